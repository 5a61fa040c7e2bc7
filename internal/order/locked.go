package order

import (
	"cmp"
	"context"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
)

// Locked is an order that a transaction may change. Its methods work in memory until Save.
type Locked struct {
	*Order
	service *Service
	tx      *db.Tx

	// news is what the buyer will be told: the last thing that happened, in the words of all.
	news         apperr.Phrase
	details      []string
	linesChanged bool
}

// Lock takes an order that is known to exist. Its lock guards its lines, payments and requests.
func (s *Service) Lock(ctx context.Context, tx *db.Tx, id int64) (*Locked, error) {
	orders, err := read(ctx, tx.Client(), tx.Order.Query().Where(order.ID(id), db.ForUpdate))
	if err != nil || len(orders) == 0 {
		return nil, cmp.Or[error](err, ErrNoOrder.At("id"))
	}
	return &Locked{Order: orders[0], service: s, tx: tx}, nil
}

// Change locks an order, lets work change it, and saves it.
func (s *Service) Change(ctx context.Context, tx *db.Tx, id int64, work func(*Locked) error) error {
	o, err := s.Lock(ctx, tx, id)
	if err != nil {
		return err
	}
	if err := work(o); err != nil {
		return err
	}
	return o.Save(ctx)
}

// StatusNow is the order's status, counting a deadline that has passed.
func (o *Locked) StatusNow(ctx context.Context) order.Status {
	return o.service.standing(ctx, o.Order).status()
}

// become gives the order its new status, which ends the waits of the last.
func (o *Locked) become(ctx context.Context, status order.Status, event stored.EventKind, text string) {
	if o.Status, o.DueAt = status, nil; status != order.StatusExpired {
		o.ExpiresAt = nil
	}
	o.Record(ctx, event, text, nil)
	o.news = apperr.Say("Your order %s", "你的订单%s", statusNames[status])
}

func (o *Locked) seller(ctx context.Context) (*ent.Store, error) {
	return o.tx.Store.Get(ctx, o.StoreID)
}

// Save writes the order, and tells its followers and, unless they did it, its buyer.
func (o *Locked) Save(ctx context.Context) error {
	s := o.service
	if o.Status != order.StatusUnpaid {
		if err := s.payments.CloseAll(ctx, o.tx, o.Payments); err != nil {
			return err
		}
	}
	o.UpdatedAt = o.tx.Now()
	update := o.tx.Order.Update().Where(order.ID(o.ID)).SetStatus(o.Status).SetRefunded(o.Refunded).SetAbandoned(o.Abandoned).
		SetShipment(o.Shipment).SetTerms(o.Terms).SetEvents(o.Events).SetWrongCodes(o.WrongCodes).SetUpdatedAt(o.UpdatedAt).
		SetNillablePaidAt(o.PaidAt).SetNillableExpiresAt(o.ExpiresAt).SetNillableDueAt(o.DueAt)
	if o.ExpiresAt == nil {
		update.ClearExpiresAt()
	}
	if o.DueAt == nil {
		update.ClearDueAt()
	}
	if err := cmp.Or(update.Exec(ctx), o.saveLines(ctx)); err != nil {
		return err
	}
	s.Records.Changed(o.tx, o.ID)
	s.announce(o.tx, o.Order)
	if o.news != (apperr.Phrase{}) {
		body := apperr.Verbatim(strings.Join(append([]string{o.Summary()}, o.details...), "\n"))
		s.inboxes.NotifyLast(o.tx, inbox.Notice(inbox.KindOrder, o.ID, o.news, body), o.BuyerID)
	}
	return nil
}

func (o *Locked) saveLines(ctx context.Context) error {
	if !o.linesChanged {
		return nil
	}
	return o.tx.OrderLine.Update().Where(orderline.IDIn(db.Map(o.Lines, func(l *ent.OrderLine) int64 { return l.ID })...)).Modify(
		db.SetEach(orderline.FieldRefunded, o.Lines, func(l *ent.OrderLine) (int64, int64) { return l.ID, int64(l.Refunded) }),
		db.SetEach(orderline.FieldReturned, o.Lines, func(l *ent.OrderLine) (int64, int64) { return l.ID, int64(l.Returned) }),
		db.SetEach(orderline.FieldRestocked, o.Lines, func(l *ent.OrderLine) (int64, int64) { return l.ID, int64(l.Restocked) }),
	).Exec(ctx)
}
