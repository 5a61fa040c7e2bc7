package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/community"
)

func (r query) Posts(ctx context.Context, authorID *int64, search *string, first *int, after *string, number *int) (*model.PostConnection, error) {
	return r.s.Community.ListPosts(ctx, authorID, search, paging(first, after, number))
}

func (r query) Post(ctx context.Context, id int64) (*ent.Post, error) {
	return r.s.Community.Posts.Get(ctx, id)
}

func (r query) Comments(ctx context.Context, postID int64, threadID *int64, first *int, after *string, number *int) (*model.CommentConnection, error) {
	return r.s.Community.ListComments(ctx, postID, threadID, paging(first, after, number))
}

func (r mutation) PostCreate(ctx context.Context, in community.PostCreateInput) (*model.PostPayload, error) {
	return payload(r.s.Community.CreatePost(ctx, in))
}

func (r mutation) PostDelete(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Community.DeletePost(ctx, id))
}

func (r mutation) PostLike(ctx context.Context, id int64) (*model.PostPayload, error) {
	return payload(r.s.Community.SetLike(ctx, id, true))
}

func (r mutation) PostUnlike(ctx context.Context, id int64) (*model.PostPayload, error) {
	return payload(r.s.Community.SetLike(ctx, id, false))
}

func (r mutation) CommentCreate(ctx context.Context, in community.CommentCreateInput) (*model.CommentPayload, error) {
	return payload(r.s.Community.CreateComment(ctx, in))
}

func (r mutation) CommentDelete(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Community.DeleteComment(ctx, id))
}

type postFields root

func (r root) Post() generated.PostResolver { return postFields(r) }

func (r postFields) Author(ctx context.Context, p *ent.Post) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, p.AuthorID)
}

func (r postFields) IsLiked(ctx context.Context, p *ent.Post) (bool, error) {
	return r.s.Community.Liked.Get(ctx, p.ID)
}

func (postFields) CanDelete(ctx context.Context, p *ent.Post) (bool, error) {
	return community.CanDelete(ctx, p.AuthorID), nil
}

type commentFields root

func (r root) Comment() generated.CommentResolver { return commentFields(r) }

func (r commentFields) Author(ctx context.Context, c *ent.Comment) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, c.AuthorID)
}

func (r commentFields) Answers(ctx context.Context, c *ent.Comment) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, c.AnswersID)
}

func (commentFields) CanDelete(ctx context.Context, c *ent.Comment) (bool, error) {
	return community.CanDelete(ctx, c.AuthorID), nil
}
