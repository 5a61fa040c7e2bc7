// Package moderation keeps the review queue: refused text and people's reports, for an admin to decide.
package moderation

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/community"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wordfilter"
)

// Service keeps the queue.
type Service struct {
	*platform.Platform
	accounts *account.Service
	subjects map[review.Subject]subject
}

// New makes the service, which from then on records every match of the word filter.
func New(p *platform.Platform, words *wordfilter.Service, accounts *account.Service, stores *store.Service, goods *catalog.Service, posts *community.Service) *Service {
	s := &Service{Platform: p, accounts: accounts, subjects: subjects(accounts, stores, goods, posts)}
	words.OnMatch = func(ctx context.Context, m wordfilter.Match) error {
		return s.enqueue(ctx, ent.Review{Source: review.SourceMatch, Subject: m.Subject, AuthorID: authz.UserID(ctx), Text: m.Text, Reason: m.Word})
	}
	return s
}

// Report asks the admins to look at something that the caller can see.
func (s *Service) Report(ctx context.Context, kind review.Subject, id int64, reason string) error {
	var check input.Check
	if check.Reason("reason", &reason); check.Err() != nil {
		return check.Err()
	}
	found, err := s.subjects[kind].read(ctx, id)
	if found == nil {
		return cmp.Or[error](err, apperr.Missing("item", "内容").At("id"))
	}
	return s.enqueue(ctx, ent.Review{
		Source: review.SourceReport, Subject: kind, SubjectID: id, AuthorID: found.authorID,
		ReporterID: authz.UserID(ctx), Text: found.text, Reason: reason,
	})
}

// enqueue passes over a repeat of what is still waiting, so that nobody can flood the queue with one thing.
func (s *Service) enqueue(ctx context.Context, r ent.Review) error {
	fingerprint := sha256.Sum256(fmt.Appendln(nil, r.Subject, r.SubjectID, r.AuthorID, r.ReporterID, r.Text))
	err := s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		return tx.Review.Create().SetID(tx.NewID()).SetSource(r.Source).SetSubject(r.Subject).SetSubjectID(r.SubjectID).
			SetAuthorID(r.AuthorID).SetReporterID(r.ReporterID).SetText(r.Text).SetReason(r.Reason).
			SetFingerprint(fingerprint[:]).SetStatus(review.StatusOpen).SetCreatedAt(tx.Now()).Exec(ctx)
	})
	if ent.IsConstraintError(err) {
		return nil
	}
	return err
}

// Queue pages reviews for admins, oldest first. Without a status it shows the open ones.
func (s *Service) Queue(ctx context.Context, status *review.Status, r page.Request) (*page.Page[*ent.Review], error) {
	if err := authz.Require(ctx, authz.ContentModerate, authz.Platform); err != nil {
		return nil, err
	}
	query := s.DB.Review.Query().Where(review.StatusEQ(input.Or(status, review.StatusOpen)))
	return page.Rows(ctx, r, query, page.Oldest(func(r *ent.Review) int64 { return r.ID }))
}
