// Package report reads the books: revenue, what each store is owed, and whether they all agree.
package report

import (
	"cmp"
	"context"
	"errors"

	"github.com/pet-home/pethome/ent/dispute"
	"github.com/pet-home/pethome/ent/feedback"
	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/store"
)

// Service keeps the totals that reports are read from.
type Service struct {
	*platform.Platform
	stores *store.Service
}

// New makes the service.
func New(p *platform.Platform, stores *store.Service) *Service {
	s := &Service{p, stores}
	p.Jobs.Every("fold postings into the reports", foldInterval, s.Fold)
	stores.OnClose(s.refuseUnsettled)
	return s
}

// authorise lets managers read their own store, and admins any or all. It returns the id that totals are kept under.
func (s *Service) authorise(ctx context.Context, storeID *int64) (int64, error) {
	id := input.Or(storeID, authz.Platform)
	if err := authz.Require(ctx, authz.RevenueRead, id); err != nil || storeID == nil {
		return id, err
	}
	if home, err := s.stores.Records.Get(ctx, id); home == nil {
		return id, cmp.Or[error](err, store.ErrNoStore.At("storeId"))
	}
	return id, nil
}

// Queues count what waits for the admins.
type Queues struct{ Disputes, Feedback, Reviews, StuckRefunds, ParkedJobs int }

// Queues is for admins.
func (s *Service) Queues(ctx context.Context) (*Queues, error) {
	if err := authz.Require(ctx, authz.PlatformOperate, authz.Platform); err != nil {
		return nil, err
	}
	var q Queues
	var errs [5]error
	q.Disputes, errs[0] = s.DB.Dispute.Query().Where(dispute.StatusEQ(dispute.StatusOpen)).Count(ctx)
	q.Feedback, errs[1] = s.DB.Feedback.Query().Where(db.Flag(feedback.FieldAnswered, false)).Count(ctx)
	q.Reviews, errs[2] = s.DB.Review.Query().Where(review.StatusEQ(review.StatusOpen)).Count(ctx)
	q.StuckRefunds, errs[3] = s.DB.Refund.Query().Where(refund.StatusEQ(refund.StatusStuck)).Count(ctx)
	q.ParkedJobs, errs[4] = s.DB.Job.Query().Where(db.Flag(job.FieldParked, true)).Count(ctx)
	return &q, errors.Join(errs[:]...)
}

// Today is one store's day. Its lists are asked of the packages that keep them.
type Today struct {
	StoreID int64
	Date    clock.Date
}

// Today is for the store's staff.
func (s *Service) Today(ctx context.Context, storeID int64) (*Today, error) {
	if err := authz.Require(ctx, authz.OrderRead, storeID); err != nil {
		return nil, err
	}
	home, err := s.stores.Records.Get(ctx, storeID)
	if home == nil {
		return nil, cmp.Or[error](err, store.ErrNoStore.At("storeId"))
	}
	return &Today{storeID, clock.DateIn(s.Clock.Now(ctx), store.Zone(home))}, nil
}
