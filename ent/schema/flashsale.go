package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// FlashSale is stock that was set aside to sell at a special price. Its lock guards its buyers.
type FlashSale struct{ ent.Schema }

func (FlashSale) Fields() []ent.Field {
	return row(
		ref("store_id"),
		ref("product_id"),
		ref("variant_id"),
		fen("price"),
		count("quantity"),
		count("remaining"),
		count("put_back"), // in stock, once the sale was over
		instant("starts_at"),
		instant("ends_at"),
		field.Bool("closed").Default(false),
	)
}

func (FlashSale) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("closed", "id"),
		index.Fields("store_id", "id"),
	}
}

// FlashBuyer has had their one try in a sale.
type FlashBuyer struct{ ent.Schema }

func (FlashBuyer) Fields() []ent.Field {
	return row(
		ref("sale_id"),
		ref("user_id"),
	)
}

func (FlashBuyer) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("sale_id", "user_id").Unique(),
		index.Fields("user_id"),
	}
}
