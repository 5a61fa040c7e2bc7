package payment

import (
	"cmp"
	"context"
	"fmt"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/wallet"
)

// WeChat Pay allows no more on one payment. The last must return all that is left.
const maxRefunds = 50

// Refund returns a bill, or part of one, from a locked order's payment.
func (s *Service) Refund(ctx context.Context, tx *db.Tx, p *ent.Payment, bill Bill, cause refund.Cause, reason string) (*ent.Refund, error) {
	r, err := s.reserve(ctx, tx, p, cause, bill.total(), reason)
	if err != nil {
		return nil, err
	}
	if err := wallet.Record(ctx, tx, bill.postings(posting.KindRefund, p)...); err != nil {
		return nil, err
	}
	if p.Method == payment.MethodWallet {
		if err := account.RefuseClosed(ctx, tx, p.PayerID); err != nil {
			return nil, err
		}
	}
	return r, s.save(ctx, tx, p)
}

// reserve records a refund, and queues it if a gateway must send it. The caller posts it and saves the payment.
func (s *Service) reserve(ctx context.Context, tx *db.Tx, p *ent.Payment, cause refund.Cause, amount money.Fen, reason string) (*ent.Refund, error) {
	if p.Reserved += amount; p.Reserved > p.Amount {
		return nil, fmt.Errorf("refunds of payment %d would come to %s of %s", p.ID, p.Reserved, p.Amount)
	}
	if p.Reserved > amount && p.Reserved < p.Amount && cause != refund.CauseCancellation {
		if earlier, err := tx.Refund.Query().Where(refund.PaymentID(p.ID)).Count(ctx); err != nil || earlier >= maxRefunds-2 {
			return nil, cmp.Or[error](err, apperr.Invalid("amount", "This payment has had so many refunds that the next must be all of the ¥%s left.",
				"该笔付款的退款次数已达上限，只能一次退回剩余的 ¥%s。", p.Amount-p.Reserved+amount))
		}
	}
	now := tx.Now() // one that was never queued again has the two times equal
	row := tx.Refund.Create().SetID(tx.NewID()).SetPaymentID(p.ID).SetOrderID(p.OrderID).SetMethod(refund.Method(p.Method)).
		SetCause(cause).SetAmount(amount).SetReason(reason).SetCreatedAt(now).SetQueuedAt(now)
	switch {
	case !ThroughGateway(p.Method):
		p.Refunded += amount
		row.SetStatus(refund.StatusDone).SetFinishedAt(now)
	case cause == refund.CauseUnknownPayment:
		row.SetStatus(refund.StatusStuck).SetProblem("No payment here has the number " + p.Trade.Number + ".")
	case p.Trade.Returned:
		row.SetStatus(refund.StatusStuck).SetProblem("Some or all of it was refunded in the merchant console. Refund any rest there, and settle this.")
	default:
		if err := s.wake(ctx, tx, p); err != nil {
			return nil, err
		}
		row.SetStatus(refund.StatusPending)
	}
	return row.Save(ctx)
}

// wake starts the job that sends a payment's refunds, before one is queued, unless it is at work already.
func (s *Service) wake(ctx context.Context, tx *db.Tx, p *ent.Payment) error {
	busy, err := pendingRefunds(tx, p).Exist(ctx)
	if busy || err != nil {
		return err
	}
	return s.refunding.Add(ctx, tx, jobs.Due{SubjectID: p.ID, At: tx.Now()})
}

func pendingRefunds(tx *db.Tx, p *ent.Payment) *ent.RefundQuery {
	return tx.Refund.Query().Where(refund.PaymentID(p.ID), refund.StatusEQ(refund.StatusPending))
}

// step is a change to a refund, and to its locked payment.
type step func(context.Context, *db.Tx, *ent.Payment, *ent.RefundUpdateOne) error

// unchanged reports that nobody has sent, renumbered, queued or ended a refund since it was seen.
func unchanged(r, seen *ent.Refund) bool {
	return r.Status == seen.Status && r.Closures == seen.Closures && r.QueuedAt.Equal(seen.QueuedAt) && (r.SentAt == nil) == (seen.SentAt == nil)
}

// move changes a refund under its payment's lock, and reports false if it is no longer as it was seen.
func (s *Service) move(ctx context.Context, of *ent.Payment, seen *ent.Refund, take step) (moved bool, err error) {
	err = s.change(ctx, of, func(ctx context.Context, tx *db.Tx, p *ent.Payment) error {
		r, err := tx.Refund.Get(ctx, seen.ID)
		if err != nil {
			return err
		}
		if moved = unchanged(r, seen); !moved {
			return nil
		}
		update := r.Update()
		if err := take(ctx, tx, p, update); err != nil {
			return err
		}
		if r, err = update.Save(ctx); err != nil || r.Status == seen.Status && r.Closures == seen.Closures {
			return err
		}
		return s.report(ctx, tx, p, r)
	})
	return moved, err
}

// finish ends a refund with the posting that says where its money went.
func (s *Service) finish(ctx context.Context, tx *db.Tx, p *ent.Payment, update *ent.RefundUpdateOne, status refund.Status, went wallet.Posting) error {
	p.Refunded += went.Amount
	update.SetStatus(status).SetFinishedAt(tx.Now())
	return wallet.Record(ctx, tx, went)
}

// RefundsOfOrders reads each order's refunds, oldest first.
func RefundsOfOrders(ctx context.Context, refunds *ent.RefundClient, orderIDs []int64) (map[int64][]*ent.Refund, error) {
	rows, err := refunds.Query().Where(refund.OrderIDIn(orderIDs...)).Order(refund.ByID()).All(ctx)
	return db.Group(rows, func(r *ent.Refund) int64 { return r.OrderID }), err
}
