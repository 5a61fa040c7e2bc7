// Package community keeps public posts, with their comments and likes.
package community

import (
	"cmp"
	"context"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/comment"
	"github.com/pet-home/pethome/ent/post"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/platform/search"
	"github.com/pet-home/pethome/internal/wordfilter"
)

var errNoPost = apperr.Missing("post", "帖子")

// Service keeps posts.
type Service struct {
	*platform.Platform
	Posts    *cache.Records[*ent.Post]
	Comments *cache.Records[*ent.Comment]
	// Liked tells, by post, whether the caller likes it.
	Liked *cache.Loader[bool]

	accounts                *account.Service
	media                   *media.Service
	inboxes                 *inbox.Service
	words                   *wordfilter.Service
	postLists, commentLists *page.Lists
	index                   *search.Index
}

// New makes the service.
func New(p *platform.Platform, accounts *account.Service, pictures *media.Service, inboxes *inbox.Service, words *wordfilter.Service) *Service {
	s := &Service{
		Platform: p, accounts: accounts, media: pictures, inboxes: inboxes, words: words,
		postLists: cache.NewQueries[[]int64](p.Cache, "posts"), commentLists: cache.NewQueries[[]int64](p.Cache, "comments"),
	}
	s.Liked = cache.NewLoader(s.loadLikes)
	s.Posts = cache.NewRecords(p.Cache, "post", func(ctx context.Context, ids []int64) (map[int64]*ent.Post, error) {
		rows, err := p.DB.Post.Query().Where(post.IDIn(ids...)).All(ctx)
		return db.Index(rows, postID), err
	})
	s.Posts.Refers = func(ctx context.Context, row *ent.Post) {
		accounts.Users.Expect(ctx, row.AuthorID)
		s.Liked.Expect(ctx, row.ID)
	}
	s.Comments = cache.NewRecords(p.Cache, "comment", func(ctx context.Context, ids []int64) (map[int64]*ent.Comment, error) {
		rows, err := p.DB.Comment.Query().Where(comment.IDIn(ids...)).All(ctx)
		return db.Index(rows, commentID), err
	})
	s.Comments.Refers = func(ctx context.Context, row *ent.Comment) { accounts.Users.Expect(ctx, row.AuthorID, row.AnswersID) }
	s.Posts.Screen(p.DB, post.Table)
	s.Comments.Screen(p.DB, comment.Table)
	s.index = search.New(p.DB, p.Cache, "post", func(ctx context.Context, where func(*sql.Selector)) ([]search.Document, error) {
		rows, err := p.DB.Post.Query().Where(where).Select(post.FieldAuthorID, post.FieldText).All(ctx)
		return db.Map(rows, func(row *ent.Post) search.Document {
			return search.Document{ID: row.ID, Owner: row.AuthorID, Text: input.Fold(row.Text)}
		}), err
	})
	return s
}

func postID(p *ent.Post) int64       { return p.ID }
func commentID(c *ent.Comment) int64 { return c.ID }

// write vets what the caller wrote and creates it. A repeat is not vetted, since the word lists may have changed.
func (s *Service) write(
	ctx context.Context, check *input.Check, key *idempotency.Key, subject review.Subject, text *string, create func(context.Context, *db.Tx) (int64, error),
) (idempotency.Result, error) {
	now := s.Clock.Now(ctx)
	first, err := key.First(ctx, s.DB, now)
	if err = cmp.Or(check.Err(), err); err != nil || first.ID != 0 {
		return first, err
	}
	if err := s.words.Vet(ctx, check, subject, wordfilter.Field(text, "text")); err != nil {
		return first, err
	}
	id, err := key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) {
		if err := idempotency.LockCaller(ctx, tx, authz.UserID(ctx)); err != nil {
			return 0, err
		}
		return create(ctx, tx)
	})
	return idempotency.Result{ID: id, At: now}, err
}

// lockPost takes a post in order to change it. The field is the argument that named it.
func (s *Service) lockPost(ctx context.Context, tx *db.Tx, id int64, field string) (*ent.Post, error) {
	p, err := tx.Post.Query().Where(post.ID(id), db.ForUpdate).Only(ctx)
	if ent.IsNotFound(err) {
		return nil, errNoPost.At(field)
	}
	s.Posts.Changed(tx, id)
	return p, err
}

// CanDelete reports whether the caller may delete what this person wrote.
func CanDelete(ctx context.Context, authorID int64) bool {
	return authorID == authz.UserID(ctx) || authz.Holds(ctx, authz.ContentModerate, authz.Platform)
}

// allowRemoval lets authors delete their own. An admin's removal is audited, and the author is told.
func (s *Service) allowRemoval(ctx context.Context, tx *db.Tx, action string, id, authorID int64, text string) error {
	if authorID == authz.UserID(ctx) {
		return nil
	}
	if err := authz.Require(ctx, authz.ContentModerate, authz.Platform); err != nil {
		return err
	}
	if err := audit.Record(ctx, tx, action, authz.Platform, id, text); err != nil {
		return err
	}
	title := apperr.Say("An admin removed what you wrote", "管理员删除了你发布的内容")
	return s.inboxes.Notify(ctx, tx, inbox.Notice(inbox.KindRemoval, id, title, apperr.Verbatim(text)), authorID)
}
