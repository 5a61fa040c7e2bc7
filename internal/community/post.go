package community

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/like"
	"github.com/pet-home/pethome/ent/post"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
)

// ListPosts pages everyone's posts, or one person's, newest first.
func (s *Service) ListPosts(ctx context.Context, authorID *int64, text *string, r page.Request) (*page.Page[*ent.Post], error) {
	var check input.Check
	if term := check.Term("search", text); check.Err() != nil {
		return nil, check.Err()
	} else if term != "" {
		found, err := s.index.Find(ctx, term, authorID)
		if err != nil {
			return nil, err
		}
		return page.Known(ctx, r, found.IDs, s.Posts, postID)
	}
	return page.Records(ctx, r, s.DB.Post.Query().Where(db.If(authorID, post.AuthorID)), page.List[*ent.Post]{
		Records: s.Posts, Sort: page.Newest(postID), Lists: s.postLists, Owner: input.Or(authorID, cache.Everyone), Filter: authorID,
	})
}

// PostCreateInput describes a new post.
type PostCreateInput struct {
	Text           string
	PictureIDs     []int64
	IdempotencyKey *string
}

// CreatePost publishes the caller's text, pictures or both.
func (s *Service) CreatePost(ctx context.Context, in PostCreateInput) (*ent.Post, error) {
	var check input.Check
	if check.Prose("text", &in.Text, input.MaxDescription); len(in.PictureIDs) == 0 {
		check.Text("text", &in.Text, input.MaxDescription)
	}
	key, err := idempotency.New(ctx, "postCreate", in.IdempotencyKey, in)
	check.Add(err)
	made, err := s.write(ctx, &check, key, review.SubjectPost, &in.Text, func(ctx context.Context, tx *db.Tx) (int64, error) {
		pictures, err := s.media.Attach(ctx, tx, in.PictureIDs, nil)
		if err != nil {
			return 0, err
		}
		id, authorID := tx.NewID(), authz.UserID(ctx)
		s.postLists.Changed(tx, cache.Everyone, authorID)
		s.index.Changed(tx, id)
		return id, tx.Post.Create().SetID(id).SetAuthorID(authorID).SetText(in.Text).SetPictures(pictures).SetCreatedAt(tx.Now()).Exec(ctx)
	})
	if err != nil {
		return nil, err
	}
	// A post that has been deleted since is told back to its author from what they sent.
	p, err := s.Posts.Get(ctx, made.ID)
	return cmp.Or(p, &ent.Post{ID: made.ID, AuthorID: authz.UserID(ctx), Text: in.Text, CreatedAt: made.At}), err
}

// DeletePost removes a post with its comments and likes, for its author or an admin.
func (s *Service) DeletePost(ctx context.Context, id int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		p, err := s.lockPost(ctx, tx, id, "id")
		if err != nil {
			return err
		}
		if err := s.allowRemoval(ctx, tx, "postDelete", id, p.AuthorID, p.Text); err != nil {
			return err
		}
		return s.removePost(ctx, tx, id, p.AuthorID)
	})
}

// removePost needs the post locked.
func (s *Service) removePost(ctx context.Context, tx *db.Tx, id, authorID int64) error {
	if _, err := s.deleteComments(ctx, tx, id); err != nil {
		return err
	}
	if _, err := tx.Like.Delete().Where(like.PostID(id)).Exec(ctx); err != nil {
		return err
	}
	s.postLists.Changed(tx, cache.Everyone, authorID)
	s.index.Changed(tx, id)
	_, err := tx.Post.Delete().Where(post.ID(id)).Exec(ctx)
	return err
}

// SetLike makes the caller like a post or not, whichever they did before.
func (s *Service) SetLike(ctx context.Context, id int64, liked bool) (*ent.Post, error) {
	userID := authz.UserID(ctx)
	err := s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if err := idempotency.LockCaller(ctx, tx, userID); err != nil {
			return err
		}
		if _, err := s.lockPost(ctx, tx, id, "id"); err != nil {
			return err
		}
		removed, err := tx.Like.Delete().Where(like.PostID(id), like.UserID(userID)).Exec(ctx)
		change := -removed
		if err == nil && liked {
			change++
			err = tx.Like.Create().SetID(tx.NewID()).SetPostID(id).SetUserID(userID).Exec(ctx)
		}
		if err != nil {
			return err
		}
		return tx.Post.Update().Where(post.ID(id)).AddLikeCount(change).Exec(ctx)
	})
	if err != nil {
		return nil, err
	}
	return s.Posts.Get(ctx, id)
}

func (s *Service) loadLikes(ctx context.Context, postIDs []int64) (map[int64]bool, error) {
	liked, userID := map[int64]bool{}, authz.UserID(ctx)
	if userID == 0 {
		return liked, nil
	}
	rows, err := s.DB.Like.Query().Where(like.PostIDIn(postIDs...), like.UserID(userID)).All(ctx)
	for _, row := range rows {
		liked[row.PostID] = true
	}
	return liked, err
}
