package community

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/comment"
	"github.com/pet-home/pethome/ent/like"
	"github.com/pet-home/pethome/ent/post"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/db"
)

// WindUp takes back a closing account's likes, and deletes its comments and posts as their author could have.
func (s *Service) WindUp(ctx context.Context, c *account.Closing) error {
	if c.Refused() {
		return nil
	}
	tx := c.Tx
	likes, err := tx.Like.Query().Where(like.UserID(c.UserID)).All(ctx)
	if err != nil {
		return err
	}
	comments, err := tx.Comment.Query().Where(comment.AuthorID(c.UserID)).Select(comment.FieldPostID, comment.FieldThreadID).All(ctx)
	if err != nil {
		return err
	}
	own, err := tx.Post.Query().Where(post.AuthorID(c.UserID)).IDs(ctx)
	if err != nil {
		return err
	}
	liked := db.Map(likes, func(l *ent.Like) int64 { return l.PostID })
	if err := s.lockPosts(ctx, tx, slices.Concat(liked, own, db.Map(comments, func(c *ent.Comment) int64 { return c.PostID }))); err != nil {
		return err
	}
	if err := takeBackLikes(ctx, tx, c.UserID, liked); err != nil {
		return err
	}
	for _, written := range comments {
		if _, err := s.removeComment(ctx, tx, written); err != nil {
			return err
		}
	}
	for _, id := range own {
		if err := s.removePost(ctx, tx, id, c.UserID); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) lockPosts(ctx context.Context, tx *db.Tx, ids []int64) error {
	slices.Sort(ids)
	for chunk := range slices.Chunk(slices.Compact(ids), db.PruneChunk) {
		if _, err := tx.Post.Query().Where(post.IDIn(chunk...), db.ForUpdate).IDs(ctx); err != nil {
			return err
		}
		s.Posts.Changed(tx, chunk...)
	}
	return nil
}

func takeBackLikes(ctx context.Context, tx *db.Tx, userID int64, postIDs []int64) error {
	for chunk := range slices.Chunk(postIDs, db.PruneChunk) {
		if _, err := tx.Like.Delete().Where(like.PostIDIn(chunk...), like.UserID(userID)).Exec(ctx); err != nil {
			return err
		}
		if err := tx.Post.Update().Where(post.IDIn(chunk...)).AddLikeCount(-1).Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}
