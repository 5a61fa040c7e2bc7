package payment

import (
	"context"
	"fmt"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
)

const (
	// Notifications can be lost, so a payment is also polled: often at first, and then less.
	firstPoll, slowestPoll = 5 * time.Second, 2 * time.Minute
	// A payer who opened the cashier in time may finish this long after the gateway's deadline.
	lastPaymentGrace = 5 * time.Minute
)

func nextPoll(p *ent.Payment, now time.Time) time.Time {
	wait := min(max(now.Sub(p.CreatedAt)/2, firstPoll), slowestPoll)
	if left := p.Trade.Deadline.Sub(now); left > 0 {
		wait = min(wait, left)
	}
	return now.Add(wait)
}

// watch follows a payment until its money has come, or no longer can.
func (s *Service) watch(ctx context.Context, id int64) error {
	p, err := s.DB.Payment.Get(ctx, id)
	if err != nil || p.Status == payment.StatusPaid {
		return err
	}
	now := s.Clock.Now(ctx)
	wanted := p.Status == payment.StatusPending && now.Before(p.Trade.Deadline)
	if !wanted {
		if err := s.giveUp(ctx, p); err != nil {
			return err
		}
	}
	through, err := s.gateway(p.Method)
	if err != nil {
		return err
	}
	state, err := through.Query(ctx, p.Trade.Number)
	switch {
	case err != nil:
		return outage(err)
	case state.Returned:
		return s.writeOff(ctx, p)
	case state.Paid:
		return s.receive(ctx, p.Method, state)
	case state.Closed:
		return s.giveUp(ctx, p)
	case !wanted:
		closed, err := through.Close(ctx, p.Trade.Number)
		if closed || now.After(p.Trade.OpenUntil.Add(lastPaymentGrace)) {
			return nil
		} else if err != nil {
			return outage(err)
		}
	}
	return jobs.Again(nextPoll(p, now))
}

// outage keeps a job from being parked while its gateway is only away.
func outage(err error) error {
	if gateway.IsRefusal(err) {
		return err
	}
	return fmt.Errorf("%w: %w", jobs.ErrOutage, err)
}

func (s *Service) giveUp(ctx context.Context, seen *ent.Payment) error {
	if seen.Status != payment.StatusPending {
		return nil
	}
	return s.change(ctx, seen, func(ctx context.Context, tx *db.Tx, p *ent.Payment) error {
		if p.Status != payment.StatusPending {
			return nil
		}
		p.Status = payment.StatusClosed
		return s.report(ctx, tx, p, nil)
	})
}

// writeOff closes a payment that was refunded from the merchant console, so that a late notification credits nothing.
func (s *Service) writeOff(ctx context.Context, seen *ent.Payment) error {
	return s.change(ctx, seen, func(ctx context.Context, tx *db.Tx, p *ent.Payment) error {
		if p.Status == payment.StatusPaid {
			return nil
		}
		p.Status, p.Trade.Returned = payment.StatusClosed, true
		return s.report(ctx, tx, p, nil)
	})
}

// CloseAll closes the pending payments of a locked order, and has their gateways told at once.
func (s *Service) CloseAll(ctx context.Context, tx *db.Tx, payments []*ent.Payment) error {
	for _, p := range payments {
		if p.Status != payment.StatusPending {
			continue
		}
		p.Status = payment.StatusClosed
		if err := s.save(ctx, tx, p); err != nil {
			return err
		}
		if err := s.watching.Add(ctx, tx, jobs.Due{SubjectID: p.ID, At: tx.Now()}); err != nil {
			return err
		}
	}
	return nil
}
