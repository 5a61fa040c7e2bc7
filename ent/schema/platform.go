package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/pet-home/pethome/ent/schema/stored"
)

// Installation is the one row that says whose database this is.
type Installation struct{ ent.Schema }

func (Installation) Fields() []ent.Field {
	return row(
		line("name"),                             // prefixes Redis keys, channels and queues
		field.Bool("demo").Optional().Nillable(), // unset until a server or worker first starts
		field.Bool("held").Default(false),        // restored, and not yet allowed to call outside
		field.Bytes("secret"),                    // signs links
	)
}

// Node is the lease on one Snowflake node number, which is the row's id.
type Node struct{ ent.Schema }

func (Node) Fields() []ent.Field {
	return row(
		line("holder"),
		instant("leased_until"),
	)
}

// Counter hands out numbers in commit order, or holds a lease that expires.
type Counter struct{ ent.Schema }

func (Counter) Fields() []ent.Field {
	return row(
		field.String("name"),
		field.Int64("value").Default(0),
	)
}

func (Counter) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("name").Unique(),
	}
}

// Job is work to do later. It is deleted when done.
type Job struct{ ent.Schema }

func (Job) Fields() []ent.Field {
	return row(
		line("kind"),
		ref("subject_id"),
		instant("run_at"),
		count("failures"),
		field.Bool("parked").Default(false),
		prose("last_error"),
		line("request_id"), // of the request that caused it
	)
}

func (Job) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("parked", "run_at"),
	}
}

// IdempotencyKey remembers the result of a mutation.
type IdempotencyKey struct{ ent.Schema }

func (IdempotencyKey) Fields() []ent.Field {
	return row(
		digest("scope"), // of the caller, the mutation and the key
		digest("input"),
		ref("result_id"),
		instant("created_at"),
	)
}

func (IdempotencyKey) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("scope").Unique(),
	}
}

// AuditEntry records one privileged change.
type AuditEntry struct{ ent.Schema }

func (AuditEntry) Fields() []ent.Field {
	return row(
		optionalRef("actor_id"), // zero for the command line
		line("action"),
		optionalRef("store_id"),
		optionalRef("subject_id"),
		prose("detail"),
		instant("created_at"),
	)
}

func (AuditEntry) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("store_id", "id"),
		index.Fields("actor_id", "id"),
		index.Fields("subject_id", "id"),
	}
}

// Picture is an upload, which only its owner can attach to something.
type Picture struct{ ent.Schema }

func (Picture) Fields() []ent.Field {
	return row(
		ref("owner_id"),
		field.JSON("image", stored.Image{}),
		field.Bool("used").Default(false),
		instant("created_at"),
	)
}

func (Picture) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("owner_id"),
		index.Fields("used", "created_at"),
	}
}

// SearchMark says when the record whose id it shares last changed for a search index.
type SearchMark struct{ ent.Schema }

func (SearchMark) Fields() []ent.Field {
	return row(
		field.String("name").SchemaType(map[string]string{dialect.MySQL: "varchar(32)"}),
		field.Int64("seq"),
	)
}

func (SearchMark) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("name", "seq"),
	}
}
