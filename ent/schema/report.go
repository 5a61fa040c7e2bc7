package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Unfolded marks a store's posting, whose id it shares, until the totals include it.
type Unfolded struct{ ent.Schema }

func (Unfolded) Fields() []ent.Field {
	return row(
		field.Bool("leads"), // it is the first posting of a sale
	)
}

// Total is what a store, or every store when that is zero, sold and refunded in one period.
type Total struct{ ent.Schema }

func (Total) Fields() []ent.Field {
	return row(
		optionalRef("store_id"),
		enum("period", "DAY", "WEEK", "MONTH", "YEAR"),
		date("start"),
		field.String("slice").SchemaType(map[string]string{dialect.MySQL: "varchar(32)"}), // ALL, a subject or a method
		count("orders"),
		fen("gross"),
		fen("refunds"),
	)
}

func (Total) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("store_id", "period", "start", "slice").Unique(),
		index.Fields("period", "slice", "start"),
		// A store's rows lie scattered among the others', so its report is read from this alone.
		index.Fields("store_id", "period", "start", "slice", "orders", "gross", "refunds").StorageKey("total_figures"),
	}
}

// ItemTotal is how much of each product, pet and service a store sold in a period. A row for each item would
// make a ranking of all stores read a hundred times as many.
type ItemTotal struct{ ent.Schema }

func (ItemTotal) Fields() []ent.Field {
	return row(
		ref("store_id"),
		enum("period", "DAY", "WEEK", "MONTH"),
		date("start"),
		blob("tally"), // as package tally packs it
	)
}

func (ItemTotal) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("store_id", "period", "start").Unique(),
		index.Fields("period", "start"),
	}
}

// Payout is money that the platform has paid to a store. The store's lock guards them.
type Payout struct{ ent.Schema }

func (Payout) Fields() []ent.Field {
	return row(
		ref("store_id"),
		fen("amount"),
		prose("reference"),
		instant("created_at"),
	)
}

func (Payout) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("store_id", "id"),
	}
}

// Transfer is one import or export of a spreadsheet.
type Transfer struct{ ent.Schema }

func (Transfer) Fields() []ent.Field {
	return row(
		ref("user_id"),
		optionalRef("store_id"),
		enum("kind", "IMPORT", "EXPORT"),
		enum("status", "PREPARING", "RUNNING", "DONE", "FAILED"),
		count("total"),
		count("done"),
		field.Bytes("detail").Optional(),
		instant("created_at"),
		instant("updated_at"),
	)
}

func (Transfer) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id", "id"),
		index.Fields("updated_at"),
	}
}

// TransferChunk is some checked rows of an import. It is deleted as they are applied.
type TransferChunk struct{ ent.Schema }

func (TransferChunk) Fields() []ent.Field {
	return row(
		ref("transfer_id"),
		blob("content"),
	)
}

func (TransferChunk) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("transfer_id", "id"),
	}
}
