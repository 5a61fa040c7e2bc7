package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/pet-home/pethome/ent/schema/stored"
)

// Inbox holds a person's sequence, read marks and preferences. Its id is the person's.
type Inbox struct{ ent.Schema }

func (Inbox) Fields() []ent.Field {
	return row(
		field.Int64("last_seq").Default(0),
		field.Int64("announcements_read").Default(0),    // every one up to this number
		field.JSON("read_beyond", []int64{}).Optional(), // and these
		field.Bool("sms").Default(true),
		field.Bool("push").Default(true),
		enum("language", "ZH", "EN"),
	)
}

// Notification is one item in one person's inbox.
type Notification struct{ ent.Schema }

func (Notification) Fields() []ent.Field {
	return row(
		ref("user_id"),
		field.Int64("seq"),
		field.Int64("after_announcement"), // places it among the announcements
		field.JSON("content", stored.Notice{}),
		field.Bool("read").Default(false),
		instant("created_at"),
	)
}

func (Notification) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id", "seq").Unique(),
		index.Fields("user_id", "read"),
	}
}

// Announcement is one item for a whole audience.
type Announcement struct{ ent.Schema }

func (Announcement) Fields() []ent.Field {
	return row(
		field.Int64("seq"),
		ref("sender_id"),
		enum("audience", "EVERYONE", "STAFF", "MANAGERS", "ADMINS", "STORE_CUSTOMERS"),
		optionalRef("store_id"),
		field.JSON("content", stored.Notice{}),
		field.Bool("in_app"),
		optionalRef("relayed_up_to"), // the last person for whom SMS and push were queued
		instant("created_at"),
	)
}

func (Announcement) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("seq").Unique(),
	}
}

// Delivery is an SMS or push that waits for the relay. Only the demo keeps it afterwards.
type Delivery struct{ ent.Schema }

func (Delivery) Fields() []ent.Field {
	return row(
		ref("user_id"),
		enum("channel", "SMS", "PUSH"),
		line("phone"),
		line("kind"),
		optionalRef("subject_id"),
		prose("title"),
		prose("body"),
		instant("created_at"),
		instant("expires_at"),
	)
}

func (Delivery) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id"),
	}
}

// Block says that one person wants nothing from another.
type Block struct{ ent.Schema }

func (Block) Fields() []ent.Field {
	return row(
		ref("user_id"),
		ref("blocked_id"),
		instant("created_at"),
	)
}

func (Block) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id", "blocked_id").Unique(),
	}
}
