package community

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/comment"
	"github.com/pet-home/pethome/ent/post"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
)

const maxComment = 1000

var errNoComment = apperr.Missing("comment", "评论")

// ListComments pages a post's own comments, or the replies in one thread, oldest first.
func (s *Service) ListComments(ctx context.Context, postID int64, threadID *int64, r page.Request) (*page.Page[*ent.Comment], error) {
	query := s.DB.Comment.Query().Where(comment.PostID(postID), comment.ThreadID(input.Or(threadID, 0)))
	return page.Records(ctx, r, query, page.List[*ent.Comment]{
		Records: s.Comments, Sort: page.Oldest(commentID), Lists: s.commentLists, Owner: postID, Filter: threadID,
	})
}

// CommentCreateInput describes a comment on a post, or a reply to one of its comments.
type CommentCreateInput struct {
	PostID         int64
	ReplyToID      *int64
	Text           string
	IdempotencyKey *string
}

// CreateComment tells the post's author, and whoever is being answered.
func (s *Service) CreateComment(ctx context.Context, in CommentCreateInput) (*ent.Comment, error) {
	var check input.Check
	check.Text("text", &in.Text, maxComment)
	key, err := idempotency.New(ctx, "commentCreate", in.IdempotencyKey, in)
	check.Add(err)
	made, err := s.write(ctx, &check, key, review.SubjectComment, &in.Text, func(ctx context.Context, tx *db.Tx) (int64, error) {
		return s.createComment(ctx, tx, in)
	})
	if err != nil {
		return nil, err
	}
	// A comment that has been deleted since is told back to its author from what they sent.
	c, err := s.Comments.Get(ctx, made.ID)
	return cmp.Or(c, &ent.Comment{ID: made.ID, PostID: in.PostID, AuthorID: authz.UserID(ctx), Text: in.Text, CreatedAt: made.At}), err
}

func (s *Service) createComment(ctx context.Context, tx *db.Tx, in CommentCreateInput) (int64, error) {
	p, err := s.lockPost(ctx, tx, in.PostID, "postId")
	if err != nil {
		return 0, err
	}
	create := tx.Comment.Create().SetID(tx.NewID()).SetPostID(p.ID).SetAuthorID(authz.UserID(ctx)).SetText(in.Text).SetCreatedAt(tx.Now())
	title := apperr.Say("New comment", "新评论")
	if in.ReplyToID != nil {
		answered, err := db.OrNil(tx.Comment.Query().Where(comment.ID(*in.ReplyToID), comment.PostID(p.ID)).Only(ctx))
		if answered == nil {
			return 0, cmp.Or[error](err, errNoComment.At("replyToId"))
		}
		create.SetThreadID(cmp.Or(answered.ThreadID, answered.ID)).SetAnswersID(answered.AuthorID)
		title = apperr.Say("New reply", "新回复")
	}
	c, err := create.Save(ctx)
	if err != nil {
		return 0, err
	}
	s.commentLists.Changed(tx, p.ID)
	if err := s.count(ctx, tx, c, +1); err != nil {
		return 0, err
	}
	return c.ID, s.inboxes.Notify(ctx, tx, inbox.Notice(inbox.KindComment, p.ID, title, apperr.Verbatim(c.Text)), p.AuthorID, c.AnswersID)
}

// DeleteComment removes a comment with the replies under it, for its author or an admin.
func (s *Service) DeleteComment(ctx context.Context, id int64) error {
	c, err := s.Comments.Get(ctx, id)
	if c == nil {
		return cmp.Or[error](err, errNoComment.At("id"))
	}
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if _, err := s.lockPost(ctx, tx, c.PostID, "id"); err != nil {
			return err
		}
		if err := s.allowRemoval(ctx, tx, "commentDelete", id, c.AuthorID, c.Text); err != nil {
			return err
		}
		found, err := s.removeComment(ctx, tx, c)
		if !found {
			return cmp.Or[error](err, errNoComment.At("id"))
		}
		return err
	})
}

// removeComment needs the comment's post locked.
func (s *Service) removeComment(ctx context.Context, tx *db.Tx, c *ent.Comment) (found bool, err error) {
	deleted, err := s.deleteComments(ctx, tx, c.PostID, comment.Or(comment.ID(c.ID), comment.ThreadID(c.ID)))
	if deleted == 0 {
		return false, err
	}
	return true, s.count(ctx, tx, c, -deleted)
}

func (s *Service) deleteComments(ctx context.Context, tx *db.Tx, postID int64, which ...predicate.Comment) (int, error) {
	which = append(which, comment.PostID(postID))
	ids, err := tx.Comment.Query().Where(which...).IDs(ctx)
	if err != nil {
		return 0, err
	}
	s.Comments.Changed(tx, ids...)
	s.commentLists.Changed(tx, postID)
	return tx.Comment.Delete().Where(which...).Exec(ctx)
}

// count keeps the totals on a comment's post and on the head of its thread.
func (s *Service) count(ctx context.Context, tx *db.Tx, c *ent.Comment, change int) error {
	if err := tx.Post.Update().Where(post.ID(c.PostID)).AddCommentCount(change).Exec(ctx); err != nil || c.ThreadID == 0 {
		return err
	}
	s.Comments.Changed(tx, c.ThreadID)
	return tx.Comment.Update().Where(comment.ID(c.ThreadID)).AddReplyCount(change).Exec(ctx)
}
