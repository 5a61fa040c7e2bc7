package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Order is one purchase from one store.
type Order struct{ ent.Schema }

func (Order) Fields() []ent.Field {
	return row(
		ref("store_id"),
		ref("buyer_id"),
		enum("status", "UNPAID", "PAID", "SHIPPED", "COMPLETED", "CANCELLED", "EXPIRED", "REFUNDED"),
		fen("total"),
		fen("refunded"),
		field.Text("note").Optional().Nillable(),
		date("placed_on"),                      // in the store's time zone
		field.Bool("abandoned").Default(false), // its buyer cancelled it unpaid, or let it expire
		instant("created_at"),
		instant("updated_at"),
		optionalInstant("expires_at"),
		optionalInstant("paid_at"),
	)
}

func (Order) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("buyer_id", "status", "updated_at"),
		index.Fields("buyer_id", "id"),
		index.Fields("store_id", "id"),
		index.Fields("updated_at"),
	}
}

// OrderLine is one thing in an order, with the name and price that it was sold at.
type OrderLine struct{ ent.Schema }

func (OrderLine) Fields() []ent.Field {
	return row(
		ref("order_id"),
		enum("kind", "GOODS", "PET"),
		ref("item_id"), // the variant or pet, by kind
		optionalRef("product_id"),
		line("name"),
		foldedName(),
		line("variant_name"),
		line("sku"),
		fen("unit_price"),
		field.Int("quantity"),
	)
}

func (OrderLine) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("order_id"),
	}
}
