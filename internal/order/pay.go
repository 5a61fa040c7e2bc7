package order

import (
	"context"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/orderline"
	method "github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

// A buyer who keeps changing their mind about how to pay is stopped here.
const maxPayments = 30

func payable(o standing) error { return o.canBecome(order.StatusPaid) }

// Paying is for the buyer alone, since only its owner spends a wallet.
var (
	Paying          = Action{name: "orderPay", buyer: true, allows: payable}
	PayingAtCounter = Action{name: "orderCounterPay", staff: authz.OrderFulfil, allows: payable}
)

// Pay settles an unpaid order from the wallet, or starts a payment through a gateway.
func (s *Service) Pay(ctx context.Context, id int64, by payment.Method, scene *gateway.Scene, key *string) (*Order, error) {
	r := request{Action: Paying, orderID: id, key: key, input: []any{by}}
	if r.check.Add(apperr.At(s.payments.Offered(by), "method")); !payment.ThroughGateway(by) {
		return s.act(ctx, r, func(ctx context.Context, o *Locked) error { return apperr.At(o.charge(ctx, by), "method") })
	}
	way := payment.Choose(ctx, by, scene)
	r.input = append(r.input, way.Scene)
	o, err := s.act(ctx, r, func(ctx context.Context, o *Locked) error { return o.begin(ctx, way) })
	if err != nil {
		return nil, err
	}
	return s.link(ctx, o, o.startedID)
}

// PayAtCounter records that the store itself took the money for an unpaid order.
func (s *Service) PayAtCounter(ctx context.Context, id int64, key *string) (*Order, error) {
	return s.act(ctx, request{Action: PayingAtCounter, orderID: id, key: key}, func(ctx context.Context, o *Locked) error {
		return o.charge(ctx, method.MethodCounter)
	})
}

func (o *Locked) charge(ctx context.Context, by payment.Method) error {
	seller, err := o.sell(ctx)
	if err != nil {
		return err
	}
	till, err := o.service.payments.Open(ctx, o.tx, o.BuyerID)
	if err != nil {
		return err
	}
	p, err := till.Charge(o.service.bill(o.Order, seller), by)
	if err != nil {
		return err
	}
	o.Payments = append(o.Payments, p)
	o.paid(ctx, seller, authz.UserID(ctx))
	return till.Save(ctx)
}

func (o *Locked) sell(ctx context.Context) (*ent.Store, error) {
	// Selling goods changes nothing, so their products are left unlocked.
	lines := db.Filter(o.Lines, func(line *ent.OrderLine) bool { return line.Kind != orderline.KindGoods })
	if err := o.settle(ctx, lines, Supply.Sell); err != nil {
		return nil, err
	}
	return o.seller(ctx)
}

func (o *Locked) paid(ctx context.Context, seller *ent.Store, payerID int64) {
	o.become(ctx, order.StatusPaid, EventPaid, "")
	event := &o.Events[len(o.Events)-1]
	event.ActorID, event.Amount = payerID, &o.Total
	o.markPaid(seller, payerID, event.At)
}

// markPaid starts the wait for a pickup. What is paid for at the counter is handed over there and then.
func (o *Order) markPaid(seller *ent.Store, actorID int64, now time.Time) {
	o.Status, o.PaidAt = order.StatusPaid, &now
	switch {
	case o.Fulfilment != Pickup:
	case o.AtCounter():
		o.Status, o.Events = order.StatusCompleted, append(o.Events, stored.Event{Kind: EventHandedOver, ActorID: actorID, At: now})
	default:
		o.DueAt = new(now.AddDate(0, 0, seller.PickupDays))
	}
}

// paidBy is nil until the order is paid, and for one that cost nothing.
func (o *Order) paidBy() *ent.Payment {
	return db.Find(o.Payments, func(p *ent.Payment) bool { return p.Status == method.StatusPaid && !p.Stray })
}

// AtCounter reports that the store took the money itself, and so is the only one that can give it back.
func (o *Order) AtCounter() bool {
	p := o.paidBy()
	return p != nil && p.Method == method.MethodCounter
}

func (o *Locked) begin(ctx context.Context, way payment.Way) error {
	if earlier := payment.Resume(o.Payments, way, o.tx.Now()); earlier != nil {
		o.startedID = earlier.ID
		return nil
	}
	if len(o.Payments) >= maxPayments {
		return notNow("This order has had %d payments started. Finish one, or pay from the wallet.", "该订单已发起 %d 次支付，请完成其中一笔或使用钱包支付。", len(o.Payments))
	}
	seller, err := o.seller(ctx)
	if err != nil {
		return err
	}
	till, err := o.service.payments.Open(ctx, o.tx)
	if err != nil {
		return err
	}
	p := till.Begin(o.service.bill(o.Order, seller), way, input.Or(o.ExpiresAt, o.tx.Now().Add(o.service.waits.Payment)))
	o.Payments, o.startedID = append(o.Payments, p), p.ID
	return till.Save(ctx)
}

// link returns a copy of the order, whose payment has its link if the gateway gave one.
func (s *Service) link(ctx context.Context, o *Order, paymentID int64) (_ *Order, err error) {
	linked := *o
	linked.Payments, linked.startedID = slices.Clone(o.Payments), paymentID
	at := slices.Index(linked.Payments, linked.Payment())
	linked.Payments[at], err = s.payments.Link(ctx, linked.Payments[at])
	return &linked, err
}

// Accept takes a gateway's money for an order that can still be paid.
func (s *Service) Accept(ctx context.Context, tx *db.Tx, p *ent.Payment) (bool, error) {
	o, err := s.Lock(ctx, tx, p.OrderID)
	if err != nil || o.StatusNow(ctx) != order.StatusUnpaid {
		return false, err
	}
	seller, err := o.sell(ctx)
	if err != nil {
		return false, err
	}
	if err := payment.Credit(ctx, tx, s.bill(o.Order, seller), p); err != nil {
		return false, err
	}
	o.paid(ctx, seller, p.PayerID)
	return true, o.Save(ctx)
}

// PaymentChanged shows an order's readers what became of a payment or a refund.
func (s *Service) PaymentChanged(ctx context.Context, tx *db.Tx, orderID int64, r *ent.Refund) error {
	return s.Change(ctx, tx, orderID, func(o *Locked) error {
		switch {
		case r == nil:
		case r.FinishedAt != nil:
			o.Record(ctx, EventRefundArrived, "", &r.Amount)
		case r.Cause == refund.CauseStrayPayment && r.QueuedAt.Equal(r.CreatedAt) && r.Closures == 0 && r.Status == refund.StatusPending:
			o.Record(ctx, EventStrayPayment, "", &r.Amount)
		}
		return nil
	})
}

func (s *Service) bill(o *Order, seller *ent.Store) payment.Bill {
	return s.billOf(o, seller, db.Map(o.Lines, LineTotal))
}

// billOf counts an amount for each line under that line's subject.
func (s *Service) billOf(o *Order, seller *ent.Store, amounts []money.Fen) payment.Bill {
	b := payment.Bill{PayerID: o.BuyerID, OrderID: o.ID, Store: seller, Title: o.Summary()}
	for i, line := range o.Lines {
		b.Add(string(s.kind(line.Kind).Subject), amounts[i])
	}
	return b
}
