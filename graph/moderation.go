package graph

import (
	"context"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/wordfilter"
)

func (r query) SensitiveWords(ctx context.Context, search *string, first *int, after *string, number *int) (*model.WordConnection, error) {
	return r.s.Words.List(ctx, wordfilter.Sensitive, search, paging(first, after, number))
}

func (r query) AllowedPhrases(ctx context.Context, search *string, first *int, after *string, number *int) (*model.WordConnection, error) {
	return r.s.Words.List(ctx, wordfilter.Allowed, search, paging(first, after, number))
}

func (r query) Reviews(ctx context.Context, status *review.Status, first *int, after *string, number *int) (*model.ReviewConnection, error) {
	found, err := r.s.Moderation.Queue(ctx, status, paging(first, after, number))
	for _, item := range orEmpty(found).Nodes {
		r.s.Accounts.Users.Expect(ctx, item.AuthorID, item.ReporterID)
	}
	return found, err
}

func (r mutation) SensitiveWordsAdd(ctx context.Context, words []string) (*model.DonePayload, error) {
	return done(r.s.Words.Add(ctx, wordfilter.Sensitive, words))
}

func (r mutation) SensitiveWordsRemove(ctx context.Context, words []string) (*model.DonePayload, error) {
	return done(r.s.Words.Remove(ctx, wordfilter.Sensitive, words))
}

func (r mutation) AllowedPhrasesAdd(ctx context.Context, words []string) (*model.DonePayload, error) {
	return done(r.s.Words.Add(ctx, wordfilter.Allowed, words))
}

func (r mutation) AllowedPhrasesRemove(ctx context.Context, words []string) (*model.DonePayload, error) {
	return done(r.s.Words.Remove(ctx, wordfilter.Allowed, words))
}

func (r mutation) ReportSend(ctx context.Context, subject review.Subject, id int64, reason string) (*model.DonePayload, error) {
	return done(r.s.Moderation.Report(ctx, subject, id, reason))
}

func (r mutation) ReviewDismiss(ctx context.Context, id int64) (*model.ReviewPayload, error) {
	return payload(r.s.Moderation.Dismiss(ctx, id))
}

func (r mutation) ReviewRemove(ctx context.Context, id int64) (*model.ReviewPayload, error) {
	return payload(r.s.Moderation.Remove(ctx, id))
}

func (r mutation) ReviewBan(ctx context.Context, id int64, reason string, until *time.Time) (*model.ReviewPayload, error) {
	return payload(r.s.Moderation.Ban(ctx, id, account.Ban{Reason: reason, Until: until}))
}

type reviewFields root

func (r root) Review() generated.ReviewResolver { return reviewFields(r) }

func (r reviewFields) Author(ctx context.Context, item *ent.Review) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, item.AuthorID)
}

func (r reviewFields) Reporter(ctx context.Context, item *ent.Review) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, item.ReporterID)
}

func (reviewFields) SubjectID(_ context.Context, item *ent.Review) (*int64, error) {
	if item.SubjectID == 0 {
		return nil, nil
	}
	return &item.SubjectID, nil
}
