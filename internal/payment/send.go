package payment

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/jobs"
)

const (
	firstRefundPoll, slowestRefundPoll = 2 * time.Second, 30 * time.Minute
	// A refund goes to the admins after the gateway has closed it this many times in a row,
	// or has given no answer about it for this long.
	maxClosures    = 3
	refundPatience = 24 * time.Hour
	// Banks take days over a refund to a card, so one that the gateway says is under way gets longer.
	processingPatience = 7 * 24 * time.Hour
)

// sendRefunds takes a payment's pending refunds through its gateway, one at a time.
func (s *Service) sendRefunds(ctx context.Context, paymentID int64) error {
	p, err := s.DB.Payment.Get(ctx, paymentID)
	if err != nil {
		return err
	}
	all, err := s.DB.Refund.Query().Where(refund.PaymentID(paymentID)).Order(refund.ByQueuedAt(), refund.ByID()).All(ctx)
	pending := db.Filter(all, func(r *ent.Refund) bool { return r.Status == refund.StatusPending })
	if len(pending) == 0 {
		return err
	}
	r := cmp.Or(db.Find(pending, func(r *ent.Refund) bool { return r.SentAt != nil }), pending[0])
	now := s.Clock.Now(ctx)
	through, err := s.gateway(p.Method)
	if err != nil {
		return s.setAside(ctx, p, r, err.Error())
	}
	if allowed := lastSent(all).Add(through.RefundGap()); now.Before(allowed) {
		return jobs.Again(allowed)
	}
	state, err := ask(ctx, through, p, r)
	if err != nil || state != gateway.RefundUnknown {
		return s.answered(ctx, p, r, state, err)
	}
	// This commits first, so that after a crash nobody takes the refund for one that never went out.
	// It also stops a job that was slow to ask from sending what an admin has dealt with meanwhile.
	sentAt := input.Or(r.SentAt, now)
	moved, err := s.move(ctx, p, r, func(_ context.Context, _ *db.Tx, _ *ent.Payment, update *ent.RefundUpdateOne) error {
		update.SetSentAt(sentAt)
		return nil
	})
	if !moved || err != nil {
		return cmp.Or[error](err, jobs.Again(now))
	}
	r.SentAt = &sentAt
	state, err = through.Refund(ctx, request(p, r))
	return s.answered(ctx, p, r, state, err)
}

// lastSent is the latest time at which the gateway may have accepted one of the refunds.
func lastSent(refunds []*ent.Refund) (last time.Time) {
	for _, r := range refunds {
		if r.SentAt != nil && cmp.Or(r.FinishedAt, r.SentAt).After(last) {
			last = *cmp.Or(r.FinishedAt, r.SentAt)
		}
	}
	return last
}

// ask spares the gateway a question about a refund that it cannot have.
func ask(ctx context.Context, through gateway.Gateway, p *ent.Payment, r *ent.Refund) (gateway.RefundState, error) {
	if r.SentAt == nil {
		return gateway.RefundUnknown, nil
	}
	return through.QueryRefund(ctx, request(p, r))
}

// RefundNumber is what the gateway knows a refund by. It changes only when the gateway has closed it.
func RefundNumber(r *ent.Refund) string { return fmt.Sprintf("%d_%d", r.ID, r.Closures+1) }

func request(p *ent.Payment, r *ent.Refund) gateway.Refund {
	return gateway.Refund{Number: RefundNumber(r), TradeNumber: p.Trade.Number, Amount: r.Amount, TradeAmount: p.Amount, Reason: r.Reason}
}

// abnormal is the problem of a refund that has left the merchant's account.
const abnormal = "The payer's account did not take it. Deal with it in the merchant console."

func (s *Service) answered(ctx context.Context, p *ent.Payment, r *ent.Refund, state gateway.RefundState, err error) error {
	now := s.Clock.Now(ctx)
	waited := min(now.Sub(*r.SentAt), now.Sub(r.QueuedAt))
	switch {
	case gateway.IsRefusal(err) || err != nil && waited > refundPatience:
		return s.setAside(ctx, p, r, err.Error())
	case err != nil:
		return outage(err)
	case state == gateway.RefundDone:
		return s.advance(ctx, p, r, now, s.arrival(r))
	case state == gateway.RefundClosed:
		return s.advance(ctx, p, r, now.Add(s.Gateways[p.Method].RefundGap()), renumbering(r))
	case state == gateway.RefundAbnormal:
		return s.setAside(ctx, p, r, abnormal)
	case waited > processingPatience || state == gateway.RefundUnknown && waited > refundPatience:
		return s.setAside(ctx, p, r, "The gateway has not confirmed it.")
	}
	return jobs.Again(now.Add(min(max(waited/2, firstRefundPoll, s.Gateways[p.Method].RefundGap()), slowestRefundPoll)))
}

// advance takes a step, and ends the job if that leaves nothing pending. It decides under the payment's
// lock, as wake does, so that a refund that is queued at this moment finds neither no job nor two.
func (s *Service) advance(ctx context.Context, of *ent.Payment, r *ent.Refund, next time.Time, take step) error {
	idle := false
	moved, err := s.move(ctx, of, r, func(ctx context.Context, tx *db.Tx, p *ent.Payment, update *ent.RefundUpdateOne) error {
		if err := take(ctx, tx, p, update); err != nil {
			return err
		}
		_, leaves := update.Mutation().Status()
		others, err := pendingRefunds(tx, p).Where(refund.IDNEQ(r.ID)).Exist(ctx)
		idle = leaves && !others
		return err
	})
	if err != nil || moved && idle {
		return err
	}
	return jobs.Again(next)
}

func (s *Service) arrival(r *ent.Refund) step {
	return func(ctx context.Context, tx *db.Tx, p *ent.Payment, update *ent.RefundUpdateOne) error {
		s.tell(tx, p, apperr.Say("Your refund has arrived", "退款已到账"), apperr.Say("¥%s went back through %s.", "¥%s 已通过 %s 原路退回。", r.Amount, p.Method))
		return s.finish(ctx, tx, p, update.ClearProblem(), refund.StatusDone, s.posting(p, posting.KindReturn, posting.SourceOwed, posting.TargetGateway, r.Amount))
	}
}

func renumbering(r *ent.Refund) step {
	return func(_ context.Context, _ *db.Tx, _ *ent.Payment, update *ent.RefundUpdateOne) error {
		if update.AddClosures(1).ClearSentAt(); (r.Closures+1)%maxClosures == 0 {
			update.SetStatus(refund.StatusStuck).SetProblem("The gateway keeps closing it.")
		}
		return nil
	}
}

// setAside leaves a refund to the admins, and goes on to the payment's next.
func (s *Service) setAside(ctx context.Context, of *ent.Payment, r *ent.Refund, problem string) error {
	s.Log.WarnContext(ctx, "a refund is stuck", "refund", r.ID, "problem", problem)
	return s.advance(ctx, of, r, s.Clock.Now(ctx), func(_ context.Context, _ *db.Tx, _ *ent.Payment, update *ent.RefundUpdateOne) error {
		update.SetStatus(refund.StatusStuck).SetProblem(strings.ToValidUTF8(problem, "\uFFFD"))
		return nil
	})
}
