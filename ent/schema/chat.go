package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/pet-home/pethome/ent/schema/stored"
)

// Conversation is between the customer who started it and a peer: another person, or a store.
type Conversation struct{ ent.Schema }

func (Conversation) Fields() []ent.Field {
	return row(
		ref("customer_id"),
		ref("peer_id"),
		field.Bool("with_store"),
		line("pair"),           // both ids, lowest first
		field.Bool("welcomed"), // the side that could have been approached has chosen to talk
		count("last_seq"),
		optionalRef("last_message_id"),
		count("customer_read"),
		count("peer_read"),
		count("open_disputes"),
		instant("updated_at"),
	)
}

func (Conversation) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("pair").Unique(),
		index.Fields("customer_id", "last_message_id"),
		index.Fields("peer_id", "last_message_id"),
		index.Fields("updated_at"),
	}
}

// Message never changes.
type Message struct{ ent.Schema }

func (Message) Fields() []ent.Field {
	return row(
		ref("conversation_id"),
		field.Int("seq"),
		ref("sender_id"),
		enum("side", "CUSTOMER", "PEER", "ADMIN"),
		prose("text"),
		field.JSON("picture", &stored.Image{}).Optional(),
		field.JSON("card", &stored.Card{}).Optional(),
		field.Bytes("sender_key").Optional(), // the idempotency key, echoed to the sender
		instant("created_at"),
	)
}

func (Message) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("conversation_id", "seq").Unique(),
	}
}

// Dispute lets the admins into a conversation until they rule.
type Dispute struct{ ent.Schema }

func (Dispute) Fields() []ent.Field {
	return row(
		ref("conversation_id"),
		ref("store_id"),
		ref("customer_id"),
		optionalRef("order_id"),
		ref("opener_id"),
		prose("reason"),
		enum("status", "OPEN", "CLOSED"),
		field.Text("ruling").Optional().Nillable(),
		optionalRef("ruler_id"),
		instant("created_at"),
		instant("updated_at"),
	)
}

func (Dispute) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("status", "id"),
		index.Fields("conversation_id"),
		index.Fields("customer_id", "id"),
		index.Fields("store_id", "id"),
		index.Fields("updated_at"),
	}
}

// Feedback is a note to the admins, and their answer.
type Feedback struct{ ent.Schema }

func (Feedback) Fields() []ent.Field {
	return row(
		ref("author_id"),
		prose("text"),
		field.Text("answer").Optional().Nillable(),
		field.Bool("answered").Default(false),
		instant("created_at"),
	)
}

func (Feedback) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("author_id", "id"),
		index.Fields("answered", "id"),
	}
}
