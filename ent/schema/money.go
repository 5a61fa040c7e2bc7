package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/pet-home/pethome/ent/schema/stored"
)

var methods = []string{"WALLET", "ALIPAY", "WECHAT", "COUNTER"}

// Payment is one attempt to pay for an order, or without one to top up a wallet.
// Its order's lock is taken before its own, which guards its refunds.
type Payment struct{ ent.Schema }

func (Payment) Fields() []ent.Field {
	return row(
		ref("payer_id"), // zero for someone without an account
		optionalRef("order_id"),
		enum("method", methods...),
		enum("status", "PENDING", "PAID", "CLOSED"),
		fen("amount"),
		fen("reserved"),                    // by refunds that were decided
		fen("refunded"),                    // by those that have finished
		field.Bool("stray").Default(false), // it arrived when nothing was waiting for it
		field.JSON("trade", &stored.Trade{}).Optional(),
		instant("created_at"),
		optionalInstant("paid_at"),
	)
}

func (Payment) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("order_id", "payer_id"),
	}
}

// Refund returns part of a payment, the way that it came.
type Refund struct{ ent.Schema }

func (Refund) Fields() []ent.Field {
	return row(
		ref("payment_id"),
		optionalRef("order_id"),
		enum("method", methods...),
		enum("cause", "CANCELLATION", "REQUEST", "STORE", "RULING", "STRAY_PAYMENT", "UNKNOWN_PAYMENT", "TOP_UP"),
		enum("status", "PENDING", "STUCK", "DONE", "CREDITED", "SETTLED"),
		fen("amount"),
		prose("reason"),
		count("closures"),          // by the gateway, each of which changes its number
		optionalInstant("sent_at"), // first, under its present number
		prose("problem"),
		instant("created_at"),
		instant("queued_at"),
		optionalInstant("finished_at"),
	)
}

func (Refund) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("payment_id"),
		index.Fields("order_id"),
		index.Fields("status", "id"),
	}
}

// SandboxEntry is one record in the books of the demo's gateways.
type SandboxEntry struct{ ent.Schema }

func (SandboxEntry) Fields() []ent.Field {
	return row(
		field.String("name"),
		field.Bytes("content"),
	)
}

func (SandboxEntry) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("name").Unique(),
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

var accounts = []string{"WALLET", "STORE", "PLATFORM", "GATEWAY", "OWED", "BANK", "CASH", "TILL"}

// Posting moves an amount from one account to another, so it always balances. It never changes.
type Posting struct{ ent.Schema }

func (Posting) Fields() []ent.Field {
	return row(
		enum("kind", "SALE", "ADJUSTMENT", "TOP_UP", "REFUND", "TOP_UP_RETURN", "CREDIT", "STRAY", "RETURN", "PAYOUT"),
		enum("source", accounts...),
		enum("target", accounts...),
		fen("amount"),
		line("method"),  // how a sale was paid
		line("subject"), // the kind of order line that it was for
		optionalRef("store_id"),
		optionalRef("order_id"),
		optionalRef("payment_id"),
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
