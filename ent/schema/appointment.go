package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/pet-home/pethome/ent/schema/stored"
)

// Service is something that a store does by appointment. Its store's lock guards it.
type Service struct{ ent.Schema }

func (Service) Fields() []ent.Field {
	return row(
		ref("store_id"),
		line("name"),
		foldedName(),
		prose("description"),
		fen("price"),
		count("minutes"),
		count("gap_minutes"),
		count("grid_minutes"),
		count("days_ahead"),
		field.JSON("rates", []stored.Rate{}).Optional(),
		field.JSON("staff_ids", []int64{}).Optional(), // empty for everyone with a shift
		line("vaccination"),
		field.Bool("listed"),
		field.Bool("deleted").Default(false),
	)
}

func (Service) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("store_id"),
	}
}

// Rota is when one person works in one store or, without a person, when the store is on holiday.
// The locks on all of a person's rotas guard their time.
type Rota struct{ ent.Schema }

func (Rota) Fields() []ent.Field {
	return row(
		ref("store_id"),
		optionalRef("user_id"),
		field.JSON("shifts", []stored.Hours{}).Optional(),
		field.JSON("days_off", []stored.Days{}).Optional(),
	)
}

func (Rota) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("store_id", "user_id").Unique(),
		index.Fields("user_id"),
	}
}

// PetProfile is a customer's own animal.
type PetProfile struct{ ent.Schema }

func (PetProfile) Fields() []ent.Field {
	return row(
		ref("owner_id"),
		line("name"),
		enum("species", "DOG", "CAT", "OTHER"),
		line("breed"),
		field.Int("weight_grams").Optional().Nillable(),
		optionalDate("birthday"),
		prose("notes"),
		field.JSON("vaccinations", []stored.Vaccination{}).Optional(),
	)
}

func (PetProfile) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("owner_id"),
	}
}

// Appointment is a booked stretch of one staff member's time. Its order's lock guards it.
type Appointment struct{ ent.Schema }

func (Appointment) Fields() []ent.Field {
	return row(
		ref("order_id"),
		ref("store_id"),
		ref("service_id"),
		line("service_name"),
		ref("staff_id"),
		optionalRef("former_staff_id"), // whose calendar it last left
		field.Bool("any_staff"),        // the customer named nobody
		optionalRef("customer_id"),
		optionalRef("pet_profile_id"),
		foldedName(), // of the contact
		line("phone_digits"),
		enum("status", "HELD", "BOOKED", "CHECKED_IN", "DONE", "CANCELLED", "LAPSED", "OVERDUE"),
		instant("starts_at"),
		instant("ends_at"),
		optionalInstant("busy_until"), // after the gap; unset once the time is free again
		date("day"),                   // in the store's time zone
		field.JSON("tiers", []stored.Tier{}).Optional(),
		count("least_percent"), // the rate that applied when it was moved
		field.Bool("rescheduled").Default(false),
		field.Bool("conflicted").Default(false), // the store's plans no longer have room for it
		count("reminded"),
		count("revision"),
		instant("updated_at"),
	)
}

func (Appointment) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("staff_id", "busy_until", "starts_at"),
		index.Fields("store_id", "starts_at"),
		index.Fields("customer_id", "starts_at"),
		index.Fields("updated_at"),
	}
}
