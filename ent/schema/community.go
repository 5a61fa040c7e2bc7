package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/pet-home/pethome/ent/schema/stored"
)

// Post is public. Its lock guards its comments and likes.
type Post struct{ ent.Schema }

func (Post) Fields() []ent.Field {
	return row(
		ref("author_id"),
		prose("text"),
		field.JSON("pictures", []stored.Image{}).Optional(),
		count("like_count"),
		count("comment_count"),
		instant("created_at"),
	)
}

func (Post) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("author_id", "id"),
	}
}

// Comment is on a post, or in the thread under another comment.
type Comment struct{ ent.Schema }

func (Comment) Fields() []ent.Field {
	return row(
		ref("post_id"),
		optionalRef("thread_id"),
		ref("author_id"),
		optionalRef("answers_id"), // the person whom a reply is to
		prose("text"),
		count("reply_count"),
		instant("created_at"),
	)
}

func (Comment) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("post_id", "thread_id", "id"),
		index.Fields("author_id"),
	}
}

// Like is one person's, on one post.
type Like struct{ ent.Schema }

func (Like) Fields() []ent.Field {
	return row(
		ref("post_id"),
		ref("user_id"),
	)
}

func (Like) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("post_id", "user_id").Unique(),
		index.Fields("user_id"),
	}
}

// Word is a sensitive word, or a phrase that is allowed despite one.
type Word struct{ ent.Schema }

func (Word) Fields() []ent.Field {
	return row(
		field.String("text").SchemaType(map[string]string{dialect.MySQL: "varchar(600)"}), // folded
		field.Bool("allowed"),
	)
}

func (Word) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("allowed", "text").Unique(),
	}
}

// Review is a match or a report, for an admin to look at.
type Review struct{ ent.Schema }

func (Review) Fields() []ent.Field {
	return row(
		enum("source", "MATCH", "REPORT"),
		enum("subject", "POST", "COMMENT", "PROFILE", "PRODUCT", "PET", "STORE"),
		optionalRef("subject_id"), // zero for a match, whose text was never saved
		optionalRef("author_id"),
		optionalRef("reporter_id"),
		prose("text"),
		prose("reason"),
		digest("fingerprint"), // keeps repeats out while the review is open
		enum("status", "OPEN", "DISMISSED", "REMOVED", "BANNED"),
		instant("created_at"),
	)
}

func (Review) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("status", "id"),
		index.Fields("subject_id"),
		index.Fields("fingerprint").Unique(),
		index.Fields("author_id"),
		index.Fields("reporter_id"),
	}
}
