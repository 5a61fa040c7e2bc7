package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/pet-home/pethome/ent/schema/stored"
)

// Store is one shop.
type Store struct{ ent.Schema }

func (Store) Fields() []ent.Field {
	return row(
		line("name"),
		foldedName(),
		line("address"),
		line("phone"),
		line("time_zone"),
		field.JSON("opening_hours", []stored.Hours{}).Optional(),
		count("max_units_per_order"), // zero for no limit
		fen("delivery_fee"),
		fen("free_delivery_from"), // zero for never
		field.Bool("delivers").Default(false),
		field.Int("pickup_days").Default(7),
		field.Bool("closed").Default(false),
		instant("created_at"),
	)
}

// Category groups goods across all stores.
type Category struct{ ent.Schema }

func (Category) Fields() []ent.Field {
	return row(
		line("name"),
		field.String("folded_name").SchemaType(map[string]string{dialect.MySQL: "varchar(600)"}),
		count("position"),
	)
}

func (Category) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("folded_name").Unique(),
	}
}

// Product is a kind of goods. Its lock also guards its variants.
type Product struct{ ent.Schema }

func (Product) Fields() []ent.Field {
	return row(
		ref("store_id"),
		optionalRef("category_id"),
		line("name"),
		foldedName(),
		prose("description"),
		field.JSON("pictures", []stored.Image{}).Optional(), // the first is the cover
		fen("price"), // the lowest among the variants
		field.Bool("in_stock"),
		field.Bool("listed"),
		field.Bool("deleted").Default(false),
		instant("created_at"),
	)
}

func (Product) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("listed", "id"),
		index.Fields("listed", "price", "id"),
		index.Fields("store_id", "listed", "id"),
		index.Fields("store_id", "listed", "price", "id"),
		index.Fields("category_id", "listed", "id"),
	}
}

// Variant is one size or flavour of a product.
type Variant struct{ ent.Schema }

func (Variant) Fields() []ent.Field {
	return row(
		ref("product_id"),
		ref("store_id"),
		field.String("sku").Optional(), // cleared on deletion, so that the SKU can be used again
		line("name"),
		fen("price"),
		count("stock"), // what can still be ordered
		field.Bool("deleted").Default(false),
	)
}

func (Variant) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("product_id"),
		index.Fields("store_id", "sku").Unique(),
	}
}

// StockMovement records one change of a variant's stock.
type StockMovement struct{ ent.Schema }

func (StockMovement) Fields() []ent.Field {
	return row(
		ref("variant_id"),
		enum("kind", "RECEIVED", "WRITTEN_OFF", "ORDERED", "RELEASED", "RETURNED", "SET_ASIDE", "PUT_BACK", "COUNTED"),
		field.Int("change"),
		prose("reason"),
		optionalRef("order_id"),
		optionalRef("actor_id"),
		instant("created_at"),
	)
}

func (StockMovement) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("variant_id", "id"),
	}
}

// Pet is one animal for sale.
type Pet struct{ ent.Schema }

func (Pet) Fields() []ent.Field {
	return row(
		ref("store_id"),
		line("name"),
		foldedName(),
		prose("description"),
		enum("species", "DOG", "CAT", "OTHER"),
		line("breed"),
		enum("sex", "MALE", "FEMALE", "UNKNOWN"),
		optionalDate("birthday"),
		field.JSON("vaccinations", []stored.Vaccination{}).Optional(),
		field.JSON("pictures", []stored.Image{}).Optional(),
		fen("price"), // zero for adoption
		enum("status", "AVAILABLE", "HELD", "SOLD"),
		field.Bool("listed"),
		field.Bool("deleted").Default(false),
		instant("created_at"),
	)
}

func (Pet) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("listed", "id"),
		index.Fields("listed", "price", "id"),
		index.Fields("store_id", "listed", "id"),
	}
}

// Favourite is a product or pet that a person has marked.
type Favourite struct{ ent.Schema }

func (Favourite) Fields() []ent.Field {
	return row(
		ref("user_id"),
		enum("kind", "PRODUCT", "PET"),
		ref("item_id"),
		line("name"), // as it was when marked, for when the item can no longer be seen
		instant("created_at"),
	)
}

func (Favourite) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id", "item_id").Unique(),
		index.Fields("user_id", "kind", "id"),
	}
}
