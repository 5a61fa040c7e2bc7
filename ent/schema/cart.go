package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/pet-home/pethome/ent/schema/stored"
)

// CartItem is a variant or a pet that a person means to order. That person's lock guards it.
type CartItem struct{ ent.Schema }

func (CartItem) Fields() []ent.Field {
	return row(
		ref("user_id"),
		ref("store_id"),
		ref("item_id"),
		optionalRef("product_id"), // zero for a pet
		line("name"),              // as it was when added, for when the item can no longer be seen
		field.Int("quantity"),
	)
}

func (CartItem) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id", "item_id").Unique(),
	}
}

// Address is one entry in a person's address book.
type Address struct{ ent.Schema }

func (Address) Fields() []ent.Field {
	return row(
		ref("user_id"),
		line("name"),
		line("phone"),
		line("region"),
		line("detail"),
		field.Bool("is_default"),
	)
}

func (Address) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id"),
	}
}

// Adoption is one person's application for a pet. The pet's lock guards it.
type Adoption struct{ ent.Schema }

func (Adoption) Fields() []ent.Field {
	return row(
		ref("pet_id"),
		ref("store_id"),
		ref("applicant_id"),
		line("pet_name"),
		prose("message"),
		field.JSON("contact", &stored.Contact{}),
		enum("status", "OPEN", "APPROVED", "DECLINED", "WITHDRAWN"),
		prose("answer"),
		optionalRef("order_id"),
		instant("created_at"),
	)
}

func (Adoption) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("pet_id"),
		index.Fields("store_id", "status", "id"),
		index.Fields("applicant_id", "id"),
	}
}
