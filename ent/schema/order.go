package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/pet-home/pethome/ent/schema/stored"
)

// Order is one purchase from one store.
type Order struct{ ent.Schema }

func (Order) Fields() []ent.Field {
	return row(
		ref("store_id"),
		ref("buyer_id"), // zero for someone without an account
		enum("status", "UNPAID", "PAID", "SHIPPED", "COMPLETED", "CANCELLED", "EXPIRED", "REFUNDED"),
		fen("total"),
		fen("refunded"),
		field.Text("note").Optional().Nillable(),
		optionalRef("clerk_id"), // who placed it for the buyer
		field.String("fulfilment").GoType(stored.Fulfilment("")).Default("PICKUP"),
		field.JSON("contact", &stored.Contact{}).Optional(),
		field.JSON("address", &stored.Address{}).Optional(),
		field.JSON("shipment", &stored.Shipment{}).Optional(),
		field.JSON("terms", &stored.Terms{}).Optional(),   // unset when cancelling is free
		field.JSON("events", []stored.Event{}).Optional(), // all but its placing and its payment
		count("wrong_codes"),
		date("placed_on"),                      // in the store's time zone
		field.Bool("abandoned").Default(false), // its buyer cancelled it unpaid, or let it expire
		instant("created_at"),
		instant("updated_at"),
		optionalInstant("expires_at"),
		optionalInstant("paid_at"),
		optionalInstant("due_at"), // when a paid order is cancelled, or a shipped one completes
	)
}

func (Order) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("buyer_id", "status", "updated_at"),
		index.Fields("buyer_id", "id"),
		index.Fields("store_id", "id"),
		index.Fields("store_id", "status"),
		index.Fields("updated_at"),
		index.Fields("due_at"),
	}
}

// OrderLine is one thing in an order, with the name and price that it was sold at.
type OrderLine struct{ ent.Schema }

func (OrderLine) Fields() []ent.Field {
	return row(
		ref("order_id"),
		enum("kind", "GOODS", "PET", "DELIVERY", "SERVICE", "FLASH"),
		ref("item_id"), // what its kind holds
		optionalRef("product_id"),
		line("name"),
		foldedName(),
		line("variant_name"),
		line("sku"),
		fen("unit_price"),
		field.Int("quantity"),
		fen("refunded"),
		count("returned"),  // units that were refunded
		count("restocked"), // those of them that are back in the store
	)
}

func (OrderLine) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("order_id"),
	}
}

// RefundRequest is a buyer's request for money back. Its order's lock guards it.
type RefundRequest struct{ ent.Schema }

func (RefundRequest) Fields() []ent.Field {
	return row(
		ref("order_id"),
		ref("store_id"),
		fen("amount"),
		field.JSON("lines", []stored.Units{}).Optional(),
		prose("reason"),
		field.JSON("pictures", []stored.Image{}).Optional(),
		enum("status", "OPEN", "GRANTED", "DECLINED", "WITHDRAWN"),
		prose("answer"),
		instant("created_at"),
		instant("due_at"),
	)
}

func (RefundRequest) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("order_id"),
		index.Fields("store_id", "status", "id"),
	}
}
