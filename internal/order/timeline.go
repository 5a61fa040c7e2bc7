package order

import (
	"cmp"
	"context"
	"slices"

	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

// What can happen to an order, as the schema's OrderEventKind.
const (
	EventPlaced          stored.EventKind = "PLACED"
	EventPaid            stored.EventKind = "PAID"
	EventShipped         stored.EventKind = "SHIPPED"
	EventHandedOver      stored.EventKind = "HANDED_OVER"
	EventCompleted       stored.EventKind = "COMPLETED"
	EventCancelled       stored.EventKind = "CANCELLED"
	EventExpired         stored.EventKind = "EXPIRED"
	EventNote            stored.EventKind = "NOTE"
	EventRefundRequested stored.EventKind = "REFUND_REQUESTED"
	EventRefundDeclined  stored.EventKind = "REFUND_DECLINED"
	EventRefundWithdrawn stored.EventKind = "REFUND_WITHDRAWN"
	EventRefunded        stored.EventKind = "REFUNDED"
	EventRefundArrived   stored.EventKind = "REFUND_ARRIVED"
	EventStrayPayment    stored.EventKind = "STRAY_PAYMENT"
	EventRestocked       stored.EventKind = "RESTOCKED"
	EventRescheduled     stored.EventKind = "RESCHEDULED"
	EventCheckedIn       stored.EventKind = "CHECKED_IN"
	EventLapsed          stored.EventKind = "LAPSED"
	EventDisputed        stored.EventKind = "DISPUTED"
	EventRuled           stored.EventKind = "RULED"
)

// Timeline is who did what, oldest first. Placing, and paying at that moment, are read off the order
// itself, which spares a checkout writing them.
func (o *Order) Timeline() []stored.Event {
	placer := cmp.Or(o.ClerkID, o.BuyerID)
	events := []stored.Event{{Kind: EventPlaced, ActorID: placer, At: o.CreatedAt}}
	if o.PaidAt != nil && o.count(EventPaid) == 0 {
		events = append(events, stored.Event{Kind: EventPaid, ActorID: placer, Amount: &o.Total, At: *o.PaidAt})
	}
	return append(events, o.Events...)
}

func (o *Order) count(kind stored.EventKind) int {
	return len(db.Filter(o.Events, func(e stored.Event) bool { return e.Kind == kind }))
}

// Record adds what the caller, or else the system, did to the timeline.
func (o *Locked) Record(ctx context.Context, kind stored.EventKind, text string, amount *money.Fen) {
	o.Events = append(o.Events, stored.Event{Kind: kind, ActorID: authz.UserID(ctx), Text: text, Amount: amount, At: o.tx.Now()})
	if amount != nil {
		o.details = append(o.details, "¥"+amount.String())
	}
	if text != "" && !slices.Contains(o.details, text) {
		o.details = append(o.details, text)
	}
}

const maxNotes = 100

var annotate = Action{name: "orderNoteAdd", staff: authz.OrderFulfil, allows: func(o standing) error {
	if o.count(EventNote) >= maxNotes {
		return notNow("An order takes at most %d notes.", "每个订单最多添加 %d 条备注。", maxNotes)
	}
	return nil
}}

// AddNote tells the buyer something about their order, for its store's staff.
func (s *Service) AddNote(ctx context.Context, id int64, text string, key *string) (*Order, error) {
	var check input.Check
	check.Reason("text", &text)
	return s.act(ctx, request{annotate, id, check, key, []any{text}}, func(ctx context.Context, o *Locked) error {
		o.Record(ctx, EventNote, text, nil)
		o.news = apperr.Say("A note about your order", "门店给你的订单留言")
		return nil
	})
}
