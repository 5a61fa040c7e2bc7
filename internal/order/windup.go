package order

import (
	"context"

	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/refundrequest"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/db"
)

// WindUp keeps an account open while it has an open order or request, and otherwise erases how to reach its buyer.
func (s *Service) WindUp(ctx context.Context, c *account.Closing) error {
	tx, own := c.Tx, order.BuyerID(c.UserID)
	all, err := tx.Order.Query().Where(own, db.ForUpdate).IDs(ctx)
	if err != nil {
		return err
	}
	open, err := tx.Order.Query().Where(own, order.StatusIn(Open...)).IDs(ctx)
	if err != nil {
		return err
	}
	c.RefuseOver("open orders", "未完成的订单", open)
	requests, err := tx.RefundRequest.Query().Where(db.Among(refundrequest.FieldOrderID, order.Table, order.FieldID, own)).All(ctx)
	if err != nil {
		return err
	}
	var unanswered []int64
	for _, r := range requests {
		if c.KeepPictures(r.Pictures...); r.Status == refundrequest.StatusOpen {
			unanswered = append(unanswered, r.ID)
		}
	}
	if c.RefuseOver("open requests for a refund", "待处理的退款申请", unanswered); c.Refused() {
		return nil
	}
	s.Records.Changed(tx, all...)
	return tx.Order.Update().Where(own).ClearContact().ClearAddress().ClearNote().Exec(ctx)
}
