package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/pet-home/pethome/ent/schema/stored"
)

// User is a person with an account.
type User struct{ ent.Schema }

func (User) Fields() []ent.Field {
	return row(
		line("nickname"),
		field.String("folded_nickname").SchemaType(map[string]string{dialect.MySQL: "varchar(600)"}),
		field.String("password_hash").Sensitive(),
		field.JSON("avatar", &stored.Image{}).Optional(),
		prose("bio"),
		field.String("phone").Optional().Nillable(), // verified
		count("wrong_passwords"),                    // from devices that have never signed in
		optionalInstant("wrong_passwords_until"),
		digest("reset_code"),
		optionalInstant("reset_code_until"),
		field.Bool("banned").Default(false),
		optionalInstant("banned_until"), // unset for good
		prose("ban_reason"),
		field.Bool("closed").Default(false),
		field.Int64("access_seq").Default(0), // moves when a session ends or a role changes
		instant("created_at"),
	)
}

func (User) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("folded_nickname").Unique(),
		index.Fields("phone").Unique(),
		index.Fields("access_seq"),
	}
}

// Device is a client that has signed in before, and counts its own wrong passwords.
type Device struct{ ent.Schema }

func (Device) Fields() []ent.Field {
	return row(
		ref("user_id"),
		digest("token"),
		count("wrong_passwords"),
		optionalInstant("wrong_passwords_until"),
		instant("signed_in_at"),
	)
}

func (Device) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id"),
	}
}

// Session is one sign-in. It is deleted when it ends.
type Session struct{ ent.Schema }

func (Session) Fields() []ent.Field {
	return row(
		ref("user_id"),
		ref("device_id"),
		line("client"),
		digest("token"),
		digest("refresh_token"),
		digest("previous_token"),
		digest("previous_refresh_token"),
		digest("salt"), // derives the current tokens from the previous refresh token
		instant("created_at"),
		instant("refreshed_at"),
		instant("last_used_at"),
	)
}

func (Session) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id"),
	}
}

// Role is a person's place in one store, or on the platform when store_id is zero.
type Role struct{ ent.Schema }

func (Role) Fields() []ent.Field {
	return row(
		ref("user_id"),
		optionalRef("store_id"),
		enum("name", "STAFF", "MANAGER", "ADMIN"),
		instant("created_at"),
	)
}

func (Role) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id", "store_id").Unique(),
		index.Fields("store_id", "id"),
	}
}

// PhoneCode is one request for a code by SMS. It stays for a day, to be counted.
type PhoneCode struct{ ent.Schema }

func (PhoneCode) Fields() []ent.Field {
	return row(
		optionalRef("user_id"), // zero when the nickname and number did not match, and nothing was sent
		line("phone"),
		enum("purpose", "VERIFY", "RECOVER"),
		digest("code"),
		count("guesses_left"),
		instant("created_at"),
	)
}

func (PhoneCode) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("phone", "id"),
		index.Fields("user_id", "id"),
	}
}
