package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Payment is one attempt to pay for an order.
type Payment struct{ ent.Schema }

func (Payment) Fields() []ent.Field {
	return row(
		ref("payer_id"),
		optionalRef("order_id"),
		enum("method", "WALLET", "ALIPAY", "WECHAT"),
		enum("status", "PENDING", "PAID", "CLOSED"),
		fen("amount"),
		fen("refunded"),
		instant("created_at"),
		optionalInstant("paid_at"),
	)
}

func (Payment) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("order_id"),
	}
}

// Wallet holds a person's running balance. Its id is the person's.
type Wallet struct{ ent.Schema }

func (Wallet) Fields() []ent.Field {
	return row(
		fen("balance"),
		field.Int64("entries").Default(0),
	)
}

var accounts = []string{"WALLET", "STORE", "PLATFORM"}

// Posting moves an amount from one account to another, so it always balances. It never changes.
type Posting struct{ ent.Schema }

func (Posting) Fields() []ent.Field {
	return row(
		enum("kind", "SALE", "ADJUSTMENT"),
		enum("source", accounts...),
		enum("target", accounts...),
		fen("amount"),
		line("method"),  // how a sale was paid
		line("subject"), // the kind of order line that it was for
		optionalRef("store_id"),
		optionalRef("order_id"),
		optionalRef("wallet_id"),
		field.Int64("wallet_entry").Default(0), // its place in the wallet's statement
		fen("wallet_balance"),                  // afterwards
		prose("note"),
		date("local_date"),
		instant("created_at"),
	)
}

func (Posting) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("wallet_id", "wallet_entry"),
	}
}
