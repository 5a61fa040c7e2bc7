package moderation

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
)

var errDecided = apperr.New(apperr.InvalidState, "This review has been decided.", "该审核已处理。").At("id")

// overrules lists what a decision may replace. When admins decide at the same moment, the review
// must end up saying the most that was done.
var overrules = map[review.Status][]review.Status{
	review.StatusDismissed: {review.StatusOpen},
	review.StatusRemoved:   {review.StatusOpen, review.StatusDismissed},
	review.StatusBanned:    {review.StatusOpen, review.StatusDismissed, review.StatusRemoved},
}

// Dismiss closes a review and changes nothing else.
func (s *Service) Dismiss(ctx context.Context, id int64) (*ent.Review, error) {
	return s.decide(ctx, "reviewDismiss", id, review.StatusDismissed, func(*ent.Review) error { return nil })
}

// Remove takes down what was reported.
func (s *Service) Remove(ctx context.Context, id int64) (*ent.Review, error) {
	return s.decide(ctx, "reviewRemove", id, review.StatusRemoved, func(r *ent.Review) error {
		if r.SubjectID == 0 || s.subjects[r.Subject].remove == nil {
			return apperr.New(apperr.InvalidState, "There is nothing here to remove. A match was never published, and a store is edited or closed.",
				"没有可删除的内容：命中敏感词的内容从未发布，门店则应编辑或关闭。").At("id")
		}
		return s.remove(ctx, r)
	})
}

// Ban bans the author, and takes down what was reported. It is only ever an admin's decision.
func (s *Service) Ban(ctx context.Context, id int64, ban account.Ban) (*ent.Review, error) {
	return s.decide(ctx, "reviewBan", id, review.StatusBanned, func(r *ent.Review) error {
		if r.AuthorID == 0 {
			return apperr.New(apperr.InvalidState, "This has no author to ban.", "没有可封禁的作者。").At("id")
		}
		if _, err := s.accounts.Ban(ctx, r.AuthorID, ban); err != nil || r.SubjectID == 0 {
			return err
		}
		return s.remove(ctx, r)
	})
}

func (s *Service) remove(ctx context.Context, r *ent.Review) error {
	if err := s.subjects[r.Subject].remove(ctx, r.SubjectID); !apperr.Is(err, apperr.NotFound) {
		return err
	}
	return nil // its author was quicker
}

// decide acts first and closes the review afterwards. Each action can be repeated, so a failure in
// between leaves a review that can simply be decided again.
func (s *Service) decide(ctx context.Context, action string, id int64, status review.Status, act func(*ent.Review) error) (*ent.Review, error) {
	if err := authz.Require(ctx, authz.ContentModerate, authz.Platform); err != nil {
		return nil, err
	}
	r, err := db.OrNil(s.DB.Review.Get(ctx, id))
	if r == nil {
		return nil, cmp.Or[error](err, apperr.Missing("review", "审核").At("id"))
	} else if r.Status != review.StatusOpen {
		return nil, errDecided
	}
	if err := act(r); err != nil {
		return nil, err
	}
	settled := review.And(review.ID(id), review.StatusIn(overrules[status]...))
	if status != review.StatusDismissed && r.SubjectID != 0 {
		settled = review.Or(settled, review.And(review.SubjectID(r.SubjectID), review.StatusEQ(review.StatusOpen)))
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Review, error) {
		closed, err := tx.Review.Update().Where(settled).SetStatus(status).ClearFingerprint().Save(ctx)
		if closed == 0 {
			return nil, cmp.Or[error](err, errDecided)
		}
		r.Status = status
		return r, audit.Record(ctx, tx, action, authz.Platform, id, nil)
	})
}
