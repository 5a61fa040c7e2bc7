package moderation

import (
	"context"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/community"
	"github.com/pet-home/pethome/internal/store"
)

// subject is a kind of thing that can be reported.
type subject struct {
	// read returns nil for one that the caller cannot see.
	read func(ctx context.Context, id int64) (*content, error)
	// remove is nil for a kind that has its own way to end.
	remove func(ctx context.Context, id int64) error
}

type content struct {
	authorID int64 // zero when it is a store's
	text     string
}

func reader[T any](get func(context.Context, int64) (*T, error), describe func(*T) content) func(context.Context, int64) (*content, error) {
	return func(ctx context.Context, id int64) (*content, error) {
		found, err := get(ctx, id)
		if found == nil {
			return nil, err
		}
		return new(describe(found)), nil
	}
}

func subjects(accounts *account.Service, stores *store.Service, goods *catalog.Service, posts *community.Service) map[review.Subject]subject {
	lines := func(first, second string) string { return strings.TrimSpace(first + "\n" + second) }
	return map[review.Subject]subject{
		review.SubjectPost: {
			reader(posts.Posts.Get, func(p *ent.Post) content { return content{p.AuthorID, p.Text} }), posts.DeletePost,
		},
		review.SubjectComment: {
			reader(posts.Comments.Get, func(c *ent.Comment) content { return content{c.AuthorID, c.Text} }), posts.DeleteComment,
		},
		review.SubjectProfile: {
			reader(accounts.Users.Get, func(u *account.User) content { return content{u.ID, lines(u.Nickname, u.Bio)} }), accounts.BlankProfile,
		},
		review.SubjectProduct: {
			reader(goods.Product, func(p *catalog.Product) content { return content{text: lines(p.Name, p.Description)} }), goods.DeleteProduct,
		},
		review.SubjectPet: {
			reader(goods.Pet, func(p *ent.Pet) content { return content{text: lines(p.Name, p.Description)} }), goods.DeletePet,
		},
		review.SubjectStore: {
			read: reader(stores.Records.Get, func(s *ent.Store) content { return content{text: lines(s.Name, s.Address)} }),
		},
	}
}
