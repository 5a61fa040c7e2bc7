package payment

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/wallet"
)

var errNotStuck = apperr.New(apperr.InvalidState, "This refund is not stuck.", "该退款无需人工处理。").At("id")

// Stuck pages the refunds that wait for an admin, oldest first.
func (s *Service) Stuck(ctx context.Context, r page.Request) (*page.Page[*ent.Refund], error) {
	if err := authz.Require(ctx, authz.PaymentManage, authz.Platform); err != nil {
		return nil, err
	}
	return page.Rows(ctx, r, s.DB.Refund.Query().Where(refund.StatusEQ(refund.StatusStuck)), page.Oldest(func(r *ent.Refund) int64 { return r.ID }))
}

// Retry sends a stuck refund again, under the same number. An unknown payment goes back to whoever paid it.
func (s *Service) Retry(ctx context.Context, id int64) (*ent.Refund, error) {
	p, r, err := s.findUnreturned(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.resolve(ctx, "refundRetry", p, r, nil, func(ctx context.Context, tx *db.Tx, p *ent.Payment, update *ent.RefundUpdateOne) error {
		// The time must differ from the last, which is how others see that the refund has been out again.
		update.SetStatus(refund.StatusPending).SetQueuedAt(r.QueuedAt.Add(max(tx.Now().Sub(r.QueuedAt), time.Millisecond)))
		return s.wake(ctx, tx, p)
	})
}

// CreditStuck puts a stuck refund in its payer's wallet or, for an unknown payment, in the named person's.
func (s *Service) CreditStuck(ctx context.Context, id int64, userID *int64) (*ent.Refund, error) {
	p, r, err := s.findUnreturned(ctx, id)
	if err != nil {
		return nil, err
	}
	owner := input.Or(userID, p.PayerID)
	if owner == 0 || p.PayerID != 0 && owner != p.PayerID {
		return nil, apperr.Invalid("userId", "Name a person for an unknown payment, and only then.", "仅未知付款需要且必须指定用户。")
	}
	state, err := s.confirmUnsent(ctx, p, r)
	if err != nil {
		return nil, err
	}
	return s.resolve(ctx, "refundCredit", p, r, strconv.FormatInt(owner, 10), func(ctx context.Context, tx *db.Tx, p *ent.Payment, update *ent.RefundUpdateOne) error {
		credited := *p
		credited.PayerID = owner
		s.tell(tx, &credited, apperr.Say("A refund went to your wallet", "退款已存入钱包"), apperr.Verbatim("¥"+r.Amount.String()))
		went := s.posting(&credited, posting.KindCredit, posting.SourceOwed, posting.TargetWallet, r.Amount)
		return apperr.At(cmp.Or(s.finishByHand(ctx, tx, p, update, refund.StatusCredited, went, state), account.RefuseClosed(ctx, tx, owner)), "userId")
	})
}

// Settle records that a stuck refund was paid outside Pet Home. That needs no gateway, which may be gone for good.
func (s *Service) Settle(ctx context.Context, id int64, note string) (*ent.Refund, error) {
	p, r, err := s.findStuck(ctx, id)
	var check input.Check
	check.Add(err)
	if check.Reason("note", &note); check.Err() != nil {
		return nil, check.Err()
	}
	state, err := s.confirmUnsent(ctx, p, r)
	if err != nil && !apperr.Is(err, apperr.GatewayUnavailable) {
		return nil, err
	} else if err != nil && r.Problem == abnormal {
		state = gateway.RefundAbnormal
	}
	return s.resolve(ctx, "refundSettle", p, r, note, func(ctx context.Context, tx *db.Tx, p *ent.Payment, update *ent.RefundUpdateOne) error {
		went := s.posting(p, posting.KindReturn, posting.SourceOwed, posting.TargetBank, r.Amount)
		if went.Note = note; p.Trade.Returned {
			went.Target = posting.TargetGateway
		}
		return s.finishByHand(ctx, tx, p, update, refund.StatusSettled, went, state)
	})
}

// finishByHand also books that an abnormal refund has left the merchant's account, to come out at a bank.
func (s *Service) finishByHand(
	ctx context.Context, tx *db.Tx, p *ent.Payment, update *ent.RefundUpdateOne, status refund.Status, went wallet.Posting, state gateway.RefundState,
) error {
	if err := s.finish(ctx, tx, p, update, status, went); err != nil || state != gateway.RefundAbnormal {
		return err
	}
	return wallet.Record(ctx, tx, s.posting(p, posting.KindReturn, posting.SourceBank, posting.TargetGateway, went.Amount))
}

func (s *Service) findStuck(ctx context.Context, id int64) (*ent.Payment, *ent.Refund, error) {
	if err := authz.Require(ctx, authz.PaymentManage, authz.Platform); err != nil {
		return nil, nil, err
	}
	// The original may have paid a refund that a restored copy still finds stuck.
	if err := s.DB.Released(ctx); errors.Is(err, db.ErrHeld) {
		return nil, nil, apperr.New(apperr.InvalidState, "This copy was restored, and has not been released yet.", "本站从备份恢复，尚未放行。")
	} else if err != nil {
		return nil, nil, err
	}
	r, err := db.OrNil(s.DB.Refund.Get(ctx, id))
	if r == nil {
		return nil, nil, cmp.Or[error](err, apperr.Missing("refund", "退款").At("id"))
	} else if r.Status != refund.StatusStuck {
		return nil, nil, errNotStuck
	}
	p, err := s.DB.Payment.Get(ctx, r.PaymentID)
	return p, r, err
}

// findUnreturned is findStuck for an action that would pay out the whole amount.
func (s *Service) findUnreturned(ctx context.Context, id int64) (*ent.Payment, *ent.Refund, error) {
	p, r, err := s.findStuck(ctx, id)
	if err == nil && p.Trade.Returned {
		err = apperr.New(apperr.InvalidState, "The merchant console has refunded some of this already. Settle it instead.", "该笔付款已在商户平台退过款，请改为登记已处理。").At("id")
	}
	return p, r, err
}

// confirmUnsent keeps a refund from being paid twice, when the gateway has it after all.
func (s *Service) confirmUnsent(ctx context.Context, p *ent.Payment, r *ent.Refund) (state gateway.RefundState, err error) {
	through, err := s.gateway(p.Method)
	if err == nil || r.SentAt == nil {
		state, err = ask(ctx, through, p, r)
	}
	switch {
	case err != nil:
		return state, apperr.New(apperr.GatewayUnavailable, "The gateway cannot confirm that it did not send this refund: %v.", "支付渠道无法确认该退款未曾发出：%v。", err)
	case state == gateway.RefundDone:
		_, err := s.move(ctx, p, r, s.arrival(r))
		return state, cmp.Or[error](err, apperr.New(apperr.InvalidState, "The gateway has returned it after all.", "支付渠道已完成该退款。").At("id"))
	case state == gateway.RefundProcessing:
		return state, apperr.New(apperr.InvalidState, "The gateway is still working on it. Retry it instead.", "支付渠道仍在处理该退款，请改用重试。").At("id")
	}
	return state, nil
}

func (s *Service) resolve(ctx context.Context, action string, of *ent.Payment, r *ent.Refund, detail any, take step) (*ent.Refund, error) {
	moved, err := s.move(ctx, of, r, func(ctx context.Context, tx *db.Tx, p *ent.Payment, update *ent.RefundUpdateOne) error {
		if err := take(ctx, tx, p, update); err != nil {
			return err
		}
		return audit.Record(ctx, tx, action, authz.Platform, r.ID, detail)
	})
	if !moved || err != nil {
		return nil, cmp.Or[error](err, errNotStuck)
	}
	return s.DB.Refund.Get(ctx, r.ID)
}

// Problem is for admins alone, since a gateway's words can give away the state of the merchant account.
func Problem(ctx context.Context, r *ent.Refund) *string {
	if r.Problem == "" || !authz.Holds(ctx, authz.PaymentManage, authz.Platform) {
		return nil
	}
	return &r.Problem
}
