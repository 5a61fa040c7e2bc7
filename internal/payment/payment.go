// Package payment takes money for orders and top-ups, and returns it the way that it came.
package payment

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/metrics"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/platform/stream"
	"github.com/pet-home/pethome/internal/wallet"
)

// Method is a way to pay.
type Method = payment.Method

// ErrNoPayment refuses an id that names no payment which the caller may see.
var ErrNoPayment = apperr.Missing("payment", "支付记录").At("id")

// Orders is how payments report back. Each call is made under the order's lock.
type Orders interface {
	// Accept offers an order the money that a gateway took for it, and reports whether it was still wanted.
	Accept(ctx context.Context, tx *db.Tx, p *ent.Payment) (bool, error)
	// PaymentChanged says that one of the order's payments, or the refund if one is given, has moved on.
	PaymentChanged(ctx context.Context, tx *db.Tx, orderID int64, r *ent.Refund) error
}

// Service keeps payments and refunds.
type Service struct {
	*platform.Platform
	Feed *stream.Feed[*ent.Payment]
	// Loader finds payments for the records that refer to them.
	Loader *cache.Loader[*ent.Payment]
	// Orders and Gateways are set while the services are wired.
	Orders   Orders
	Gateways map[Method]gateway.Gateway

	inboxes             *inbox.Service
	watching, refunding jobs.Kind
}

// New makes the service.
func New(p *platform.Platform, inboxes *inbox.Service) *Service {
	s := &Service{Platform: p, inboxes: inboxes}
	load := func(ctx context.Context, ids []int64) ([]*ent.Payment, error) {
		return p.DB.Payment.Query().Where(payment.IDIn(ids...)).All(ctx)
	}
	s.Feed = stream.NewFeed(p.Bus, "payment", p.Clock, p.Log, stream.Source[*ent.Payment]{Load: load, Describe: describe})
	s.Loader = cache.NewLoader(func(ctx context.Context, ids []int64) (map[int64]*ent.Payment, error) {
		rows, err := load(ctx, ids)
		return db.Index(rows, idOf), err
	})
	s.watching = p.Jobs.RegisterOutside("payment.watch", s.watch)
	s.refunding = p.Jobs.RegisterOutside("payment.refund", s.sendRefunds)
	return s
}

func idOf(p *ent.Payment) int64 { return p.ID }

func describe(p *ent.Payment) stream.Change {
	return stream.Change{ID: p.ID, Audience: []int64{p.ID}, Revision: Revision(p)}
}

// Revision differs whenever a payment has changed for those who can see it.
func Revision(p *ent.Payment) string {
	return fmt.Sprint(p.Status, p.Reserved, p.Refunded, p.Trade != nil && p.Trade.Link != "")
}

// ThroughGateway tells the methods that take time from those that settle at once.
func ThroughGateway(method Method) bool {
	return method != payment.MethodWallet && method != payment.MethodCounter
}

// Methods lists the ways in which a buyer can pay here.
func (s *Service) Methods() []Method {
	return append([]Method{payment.MethodWallet}, slices.Sorted(maps.Keys(s.Gateways))...)
}

// Offered refuses a method that a buyer cannot use here.
func (s *Service) Offered(method Method) error {
	if method != payment.MethodWallet && s.Gateways[method] == nil {
		return apperr.New(apperr.InvalidInput, "%s is not offered here. Choose from %v.", "暂不支持 %s，请从 %v 中选择。", method, s.Methods())
	}
	return nil
}

// Get returns a payment to its payer and to admins, and otherwise nil.
func (s *Service) Get(ctx context.Context, id int64) (*ent.Payment, error) {
	p, err := s.Loader.Get(ctx, id)
	if p == nil || authz.Is(ctx, p.PayerID) {
		return p, err
	}
	return authz.Reveal(ctx, p, authz.PaymentManage, authz.Platform)
}

// Follow pushes a payment as it is now, and then as it changes.
func (s *Service) Follow(ctx context.Context, id int64) (<-chan *ent.Payment, error) {
	if p, err := s.Get(ctx, id); p == nil {
		return nil, cmp.Or[error](err, ErrNoPayment)
	}
	return s.Feed.FollowRecord(ctx, id), nil
}

// OfOrders reads each order's payments, oldest first.
func OfOrders(ctx context.Context, payments *ent.PaymentClient, orderIDs []int64) (map[int64][]*ent.Payment, error) {
	return byOrder(payments.Query().Where(payment.OrderIDIn(orderIDs...)).Order(payment.ByID()).All(ctx))
}

func byOrder(rows []*ent.Payment, err error) (map[int64][]*ent.Payment, error) {
	return db.Group(rows, func(p *ent.Payment) int64 { return p.OrderID }), err
}

// change runs work on a payment that was seen earlier, locked after its order.
func (s *Service) change(ctx context.Context, seen *ent.Payment, work func(context.Context, *db.Tx, *ent.Payment) error) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if seen.OrderID != 0 {
			if _, err := tx.Order.Query().Where(order.ID(seen.OrderID), db.ForUpdate).IDs(ctx); err != nil {
				return err
			}
		}
		p, err := tx.Payment.Query().Where(payment.ID(seen.ID), db.ForUpdate).Only(ctx)
		if err != nil {
			return err
		}
		return work(ctx, tx, p)
	})
}

// save writes a locked payment, and wakes its followers.
func (s *Service) save(ctx context.Context, tx *db.Tx, p *ent.Payment) error {
	update := tx.Payment.Update().Where(payment.ID(p.ID)).
		SetStatus(p.Status).SetReserved(p.Reserved).SetRefunded(p.Refunded).SetStray(p.Stray).SetNillablePaidAt(p.PaidAt)
	if p.Trade != nil {
		update.SetTrade(p.Trade)
	}
	s.Feed.Changed(tx, describe(p))
	return update.Exec(ctx)
}

// report is save for a change that the payment's order did not ask for.
func (s *Service) report(ctx context.Context, tx *db.Tx, p *ent.Payment, r *ent.Refund) error {
	if err := s.save(ctx, tx, p); err != nil || p.OrderID == 0 {
		return err
	}
	return s.Orders.PaymentChanged(ctx, tx, p.OrderID, r)
}

func (s *Service) tell(tx *db.Tx, p *ent.Payment, title, body apperr.Phrase) {
	if p.PayerID == 0 {
		return
	}
	notice := inbox.Notice(inbox.KindPayment, p.ID, title, body)
	if p.OrderID != 0 {
		notice.Kind, notice.SubjectID = inbox.KindOrder, p.OrderID
	}
	s.inboxes.NotifyLast(tx, notice, p.PayerID)
}

// posting moves money that belongs to one payment and to no store.
func (s *Service) posting(p *ent.Payment, kind posting.Kind, source posting.Source, target posting.Target, amount money.Fen) wallet.Posting {
	entry := wallet.Posting{
		Kind: kind, Source: source, Target: target, Amount: amount,
		OrderID: p.OrderID, PaymentID: p.ID, Method: string(p.Method), Zone: s.Zone,
	}
	if source == posting.SourceWallet || target == posting.TargetWallet {
		entry.WalletID = p.PayerID
	}
	return entry
}

func count(tx *db.Tx, method Method, event string) {
	tx.AfterCommit(func(context.Context) { metrics.Payments.WithLabelValues(string(method), event).Inc() })
}
