package order

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

// UnitsInput names some of one line. Without a quantity, it means all that are left.
type UnitsInput struct {
	LineID   int64 `json:"lineId,string"`
	Quantity *int  `json:"quantity,omitzero"`
}

// portion is a part of an order: an amount and a number of units for each of its lines.
type portion struct {
	amounts []money.Fen
	units   []int
}

func refundableOf(line *ent.OrderLine) money.Fen { return LineTotal(line) - line.Refunded }
func unreturned(line *ent.OrderLine) int         { return line.Quantity - line.Returned }
func unrestocked(line *ent.OrderLine) int {
	if !isItem(line) || line.Kind == orderline.KindService {
		return 0
	}
	return line.Returned - line.Restocked
}

// Refundable is what was paid and has not been reserved for a refund.
func (o *Order) Refundable() money.Fen {
	if o.PaidAt == nil {
		return 0
	}
	return o.Total - o.Refunded
}

// pick counts, for each line, the units that the input names out of those that are left.
func (o *Order) pick(named []UnitsInput, left func(*ent.OrderLine) int) ([]int, error) {
	var check input.Check
	units := make([]int, len(o.Lines))
	input.Each(&check, "lines", named, func(check *input.Check, in *UnitsInput) {
		at := slices.IndexFunc(o.Lines, func(line *ent.OrderLine) bool { return line.ID == in.LineID })
		if at < 0 {
			check.Add(apperr.Missing("line", "订单行").At("lineId"))
			return
		}
		most := left(o.Lines[at]) - units[at]
		wanted := input.Or(in.Quantity, most)
		check.That(0 < wanted && wanted <= most, "quantity", "Give at least 1, and no more than the %d left on this line.", "数量至少为 1，且不能超过该行剩余的 %d 件。", most)
		units[at] += wanted
	})
	return units, check.Err()
}

// apportion spreads an amount over the named units, or over the whole order. Without an amount, the units are
// refunded at their price. The refund that empties an order takes all of its units with it.
func (o *Order) apportion(amount *money.Fen, named []UnitsInput) (portion, error) {
	units, err := o.pick(named, unreturned)
	if err != nil {
		return portion{}, err
	}
	limits := db.Map(o.Lines, refundableOf)
	for i := 0; i < len(limits) && len(named) > 0; i++ {
		limits[i] = min(limits[i], o.Lines[i].UnitPrice.Times(units[i]))
	}
	most := money.Sum(limits)
	total := input.Or(amount, most)
	if total > most {
		return portion{}, apperr.Invalid("amount", "At most ¥%s can be refunded.", "最多可退 ¥%s。", most)
	} else if total < 0 || total == 0 && len(named) == 0 && o.Total > 0 {
		return portion{}, apperr.Invalid("amount", "Must be at least 0.01.", "至少为 0.01。")
	}
	if total == o.Refundable() {
		units = db.Map(o.Lines, unreturned)
	}
	return portion{money.Spread(total, limits), units}, nil
}

// Refunding is for a store's managers, once an order is paid. Restocking is for its staff, afterwards.
var (
	Refunding = Action{name: "orderRefund", staff: authz.OrderManage, allows: func(o standing) error {
		if o.PaidAt == nil || o.Refundable() == 0 && (o.Total > 0 || o.canBecome(order.StatusRefunded) != nil) {
			return o.refusal()
		}
		return nil
	}}
	Restocking = Action{name: "orderRestock", staff: authz.StockMove, allows: func(o standing) error {
		if !slices.ContainsFunc(o.Lines, func(line *ent.OrderLine) bool { return unrestocked(line) > 0 }) {
			return notNow("Nothing that was refunded is still out of stock.", "没有待入库的退款商品。")
		}
		return nil
	}}
)

// RefundInput is money that a store, or a ruling, gives back.
type RefundInput struct {
	Amount *money.Fen   `json:"amountFen"`
	Lines  []UnitsInput `json:"lines,omitzero"`
	Reason string       `json:"reason"`
	// Restock is true unless given for what has not left the store, and false for what has.
	Restock *bool `json:"restock,omitzero"`
}

// Refund gives money back, for the store's managers.
func (s *Service) Refund(ctx context.Context, id int64, in RefundInput, key string) (*Order, error) {
	var check input.Check
	check.Reason("reason", &in.Reason)
	return s.act(ctx, request{Refunding, id, check, &key, []any{in}}, func(ctx context.Context, o *Locked) error {
		return o.refund(ctx, in, refund.CauseStore)
	})
}

// RefundByRuling carries out an admin's ruling. Money that a store took at its counter is beyond its reach.
func (o *Locked) RefundByRuling(ctx context.Context, amount money.Fen, ruling string) error {
	if o.AtCounter() {
		return errAtCounter
	}
	if err := Refunding.allows(o.service.standing(ctx, o.Order)); err != nil {
		return err
	}
	return o.refund(ctx, RefundInput{Amount: &amount, Reason: ruling}, refund.CauseRuling)
}

var errAtCounter = notNow("This was paid at the counter, and is refunded there.", "该订单在门店付款，请到门店办理退款。")

// refund also answers any open request, which would otherwise be granted on top of it.
func (o *Locked) refund(ctx context.Context, in RefundInput, cause refund.Cause) error {
	part, err := o.apportion(in.Amount, in.Lines)
	if err != nil {
		return err
	}
	var restock func(Supply, *Claim, int)
	if o.Fulfilment == Visit {
		in.Restock = nil // time comes back only if it has not been spent
	}
	if input.Or(in.Restock, o.Status == order.StatusPaid && !o.predatesHandOvers()) {
		restock = o.restocker()
	}
	o.news = apperr.Say("Your order was refunded", "你的订单已退款")
	if err := o.giveBack(ctx, part, restock, cause, in.Reason); err != nil {
		return err
	}
	if o.Refundable() == 0 && slices.Contains(next[o.Status], order.StatusRefunded) {
		o.Status, o.DueAt = order.StatusRefunded, nil
	} else if o.Status == order.StatusPaid && o.Fulfilment == Visit && unreturned(o.Lines[0]) == 0 && !o.delivered() {
		o.become(ctx, order.StatusCancelled, EventCancelled, "") // its time is free, and the store keeps the rest
	}
	return nil
}

// restocker tells what came back from what never left, which needs no looking over.
func (o *Locked) restocker() func(Supply, *Claim, int) {
	if o.delivered() {
		return Supply.TakeBack
	}
	return Supply.Release
}

// delivered reports that goods have left the store, or that a visit has begun.
func (o *Locked) delivered() bool {
	return o.predatesHandOvers() || o.count(EventShipped)+o.count(EventHandedOver)+o.count(EventCheckedIn)+o.count(EventCompleted) > 0
}

// giveBack is the one way in which money and units leave a paid order.
func (o *Locked) giveBack(ctx context.Context, part portion, restock func(Supply, *Claim, int), cause refund.Cause, reason string) error {
	o.linesChanged = true
	for i, line := range o.Lines {
		line.Refunded, line.Returned = line.Refunded+part.amounts[i], line.Returned+part.units[i]
	}
	if restock != nil {
		if err := o.restock(ctx, part.units, restock); err != nil {
			return err
		}
	}
	amount := money.Sum(part.amounts)
	if err := o.answerRequest(ctx, amount, reason); err != nil || amount == 0 && cause == refund.CauseCancellation {
		return err
	}
	if o.Record(ctx, EventRefunded, reason, &amount); amount == 0 {
		return nil
	}
	seller, err := o.seller(ctx)
	if err != nil {
		return err
	}
	r, err := o.service.payments.Refund(ctx, o.tx, o.paidBy(), o.service.billOf(o.Order, seller, part.amounts), cause, reason)
	o.Refunded, o.Refunds = o.Refunded+amount, append(o.Refunds, r)
	return err
}

func (o *Locked) restock(ctx context.Context, units []int, step func(Supply, *Claim, int)) error {
	o.linesChanged = true
	unitsOf := func(line *ent.OrderLine) int { return units[slices.Index(o.Lines, line)] }
	return o.settle(ctx, db.Filter(o.Lines, func(line *ent.OrderLine) bool { return unitsOf(line) > 0 }), func(supply Supply, c *Claim) {
		step(supply, c, unitsOf(c.OrderLine))
		c.Restocked += unitsOf(c.OrderLine)
	})
}

// Restock puts refunded units back once they have come in: those named, or else all of them.
func (s *Service) Restock(ctx context.Context, id int64, named []UnitsInput, key *string) (*Order, error) {
	return s.act(ctx, request{Action: Restocking, orderID: id, key: key, input: []any{named}}, func(ctx context.Context, o *Locked) error {
		units, err := o.pick(named, unrestocked)
		if err != nil {
			return err
		} else if len(named) == 0 {
			units = db.Map(o.Lines, unrestocked)
		}
		o.Record(ctx, EventRestocked, "", nil)
		return o.restock(ctx, units, o.restocker())
	})
}
