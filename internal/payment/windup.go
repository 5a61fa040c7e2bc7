package payment

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/db"
)

// WindUp keeps an account open while money is on its way in or out, and otherwise erases where it paid from.
func (s *Service) WindUp(ctx context.Context, c *account.Closing) error {
	var pending, returning []int64
	for _, own := range PaidBy(c.UserID) {
		payments, err := c.Tx.Payment.Query().Where(own, payment.MethodNotIn(payment.MethodWallet, payment.MethodCounter)).All(ctx)
		if err != nil {
			return err
		}
		for _, p := range payments {
			// A top-up that was given up on still fills the wallet, if its gateway takes the money.
			late := p.OrderID == 0 && p.Status == payment.StatusClosed && c.Tx.Now().Before(p.Trade.OpenUntil.Add(lastPaymentGrace))
			if p.Status == payment.StatusPending || late {
				pending = append(pending, p.ID)
			} else if err := forgetPayer(ctx, c, p); err != nil {
				return err
			}
		}
		refunds, err := c.Tx.Refund.Query().
			Where(refund.StatusIn(refund.StatusPending, refund.StatusStuck), db.Among(refund.FieldPaymentID, payment.Table, payment.FieldID, own)).IDs(ctx)
		if err != nil {
			return err
		}
		returning = append(returning, refunds...)
	}
	c.RefuseOver("pending payments", "待完成的支付", pending)
	c.RefuseOver("pending refunds", "未到账的退款", returning)
	return nil
}

// PaidBy matches a person's top-ups, and the payments of their orders. Apart, each can use an index.
func PaidBy(userID int64) []predicate.Payment {
	return []predicate.Payment{
		payment.And(payment.OrderID(0), payment.PayerID(userID)),
		db.Among(payment.FieldOrderID, order.Table, order.FieldID, order.BuyerID(userID)),
	}
}

func forgetPayer(ctx context.Context, c *account.Closing, seen *ent.Payment) error {
	if c.Refused() || seen.Trade == nil || seen.Trade.PayerAddress == "" {
		return nil
	}
	p, err := c.Tx.Payment.Query().Where(payment.ID(seen.ID), db.ForUpdate).Only(ctx)
	if err != nil {
		return err
	}
	p.Trade.PayerAddress = ""
	return c.Tx.Payment.Update().Where(payment.ID(p.ID)).SetTrade(p.Trade).Exec(ctx)
}
