package order

import (
	"context"

	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

// Cancelling is open until the order leaves the store, and to its buyer only within its terms.
var Cancelling = Action{name: "orderCancel", buyer: true, staff: authz.OrderManage, allows: func(o standing) error {
	switch err := o.canBecome(order.StatusCancelled); {
	case err != nil || !o.byBuyer || o.PaidAt == nil:
		return err
	case o.AtCounter():
		return notNow("This was paid at the counter. Ask the store to cancel it.", "该订单在门店付款，请联系门店取消。")
	case o.Terms != nil && o.reached(o.Terms.Until):
		return notNow("It is too late to cancel. You can ask the store for a refund.", "已过可取消的时间，可以向门店申请退款。")
	}
	return nil
}}

// Fee is the step of the order's terms that applies now.
func (s *Service) Fee(ctx context.Context, o *Order) (fee stored.Fee) {
	if o.Terms != nil {
		for _, step := range o.Terms.Fees {
			if s.Clock.Reached(ctx, step.From) {
				fee = step
			}
		}
	}
	return fee
}

// feeDue is that step's amount, unless it is waived.
func (s *Service) feeDue(ctx context.Context, tx *db.Tx, o *Order) (money.Fen, error) {
	fee := s.Fee(ctx, o).Amount
	if fee == 0 {
		return 0, nil
	}
	if waived, err := s.kind(o.Lines[0].Kind).Waives(ctx, tx, o); waived || err != nil {
		return 0, err
	}
	return fee, nil
}

// RefundIfCancelled is what the buyer would get back by cancelling now, and zero when they cannot.
func (s *Service) RefundIfCancelled(ctx context.Context, o *Order) (money.Fen, error) {
	asBuyer := s.standing(ctx, o)
	if asBuyer.byBuyer = true; Cancelling.allows(asBuyer) != nil {
		return 0, nil //nolint:nilerr // the refusal is the answer
	}
	fee, err := s.feeDue(ctx, nil, o)
	return max(o.Refundable()-fee, 0), err
}

// Cancel releases what an order holds and refunds it, for its buyer or its store's managers.
func (s *Service) Cancel(ctx context.Context, id int64, reason *string) (*Order, error) {
	return s.CancelAs(ctx, Cancelling, id, reason)
}

// UnpaidByStaff is the same action for whoever holds this permission, as long as no money is involved.
func (a Action) UnpaidByStaff(permission authz.Permission) Action {
	allows := a.allows
	a.staff, a.allows = permission, func(o standing) error {
		if !o.byBuyer && o.PaidAt != nil {
			return o.refusal()
		}
		return allows(o)
	}
	return a
}

// CancelAs is Cancel under another form of the action. Only a buyer pays a fee.
func (s *Service) CancelAs(ctx context.Context, action Action, id int64, reason *string) (*Order, error) {
	var check input.Check
	check.Prose("reason", reason, input.MaxNote)
	return s.act(ctx, request{action, id, check, nil, []any{reason}}, func(ctx context.Context, o *Locked) error {
		if !authz.Is(ctx, o.BuyerID) {
			return o.Cancel(ctx, 0, input.Or(reason, ""))
		}
		fee, err := s.feeDue(ctx, o.tx, o.Order)
		if err != nil {
			return err
		}
		o.Abandoned = o.PaidAt == nil && o.ClerkID == 0
		return o.Cancel(ctx, fee, input.Or(reason, ""))
	})
}

// Cancel releases all that the order still holds, and refunds what was paid less the fee.
func (o *Locked) Cancel(ctx context.Context, fee money.Fen, reason string) error {
	if o.become(ctx, order.StatusCancelled, EventCancelled, reason); o.PaidAt == nil {
		return o.settle(ctx, o.Lines, releaseAll)
	}
	if o.Fulfilment == Visit && unreturned(o.Lines[0]) == 0 { // a refund in mid-visit has left its time held
		if err := o.settle(ctx, o.Lines, releaseAll); err != nil {
			return err
		}
	}
	everything := portion{amounts: money.Spread(max(o.Refundable()-fee, 0), db.Map(o.Lines, refundableOf)), units: db.Map(o.Lines, unreturned)}
	release := Supply.Release
	if o.predatesHandOvers() {
		release = nil
	}
	return o.giveBack(ctx, everything, release, refund.CauseCancellation, reason)
}

func releaseAll(supply Supply, c *Claim) { supply.Release(c, c.Quantity) }

// expire does nothing for an order that was paid, cancelled or expired first.
func (s *Service) expire(ctx context.Context, id int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		o, err := s.Lock(ctx, tx, id)
		if err != nil || o.Status != order.StatusUnpaid {
			return err
		}
		o.Abandoned = true
		o.become(ctx, order.StatusExpired, EventExpired, "")
		if err := o.settle(ctx, o.Lines, releaseAll); err != nil {
			return err
		}
		return o.Save(ctx)
	})
}
