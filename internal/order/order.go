// Package order takes orders from placing to refund, whatever kind of thing they are for.
package order

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/refundrequest"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/platform/stream"
	"github.com/pet-home/pethome/internal/store"
)

// ErrNoOrder refuses an id that names no order which the caller may see.
var ErrNoOrder = apperr.Missing("order", "订单")

// Order is an order with all that belongs to it.
type Order struct {
	*ent.Order
	Lines    []*ent.OrderLine
	Payments []*ent.Payment
	Refunds  []*ent.Refund
	Requests []*ent.RefundRequest

	// startedID is the payment that the mutation which returned this order began or resumed.
	startedID int64
}

func idOf(o *Order) int64 { return o.ID }

// Summary names what was ordered, in a line.
func (o *Order) Summary() string {
	items := db.Filter(o.Lines, isItem)
	if len(items) == 1 {
		return items[0].Name
	}
	return fmt.Sprintf("%s +%d", items[0].Name, len(items)-1)
}

// Payment is the one that a mutation began or resumed, or else the one that paid, or else the latest.
func (o *Order) Payment() *ent.Payment {
	started := db.Find(o.Payments, func(p *ent.Payment) bool { return p.ID == o.startedID })
	if chosen := cmp.Or(started, o.paidBy()); chosen != nil || len(o.Payments) == 0 {
		return chosen
	}
	return o.Payments[len(o.Payments)-1]
}

// Waits are how long an order stays in each state before it moves on by itself.
type Waits struct {
	// Payment runs from placing, Delivery from shipping, and Answer from a request for a refund.
	Payment, Delivery, Answer time.Duration
}

// Service keeps orders.
type Service struct {
	*platform.Platform
	Records *cache.Records[*Order]
	Feed    *stream.Feed[*Order]
	// Register answers searches once there are many orders.
	Register *Register
	// OnCheckout hears of the orders that were placed from a cart, in their transaction.
	OnCheckout func(context.Context, *db.Tx, []*Order) error

	sellers          *store.Service
	payments         *payment.Service
	media            *media.Service
	inboxes          *inbox.Service
	waits            Waits
	kinds            []Kind
	buyerLists       *page.Lists
	placing          *db.Batcher[*Draft, *Order]
	expiry, granting jobs.Kind
}

// New makes the service.
func New(
	p *platform.Platform, accounts *account.Service, stores *store.Service, goods *catalog.Service,
	payments *payment.Service, pictures *media.Service, inboxes *inbox.Service, waits Waits,
) *Service {
	s := &Service{Platform: p, sellers: stores, payments: payments, media: pictures, inboxes: inboxes, waits: waits, kinds: []Kind{goodsKind(goods), petKind(goods)}}
	s.Records = cache.NewRecords(p.Cache, "order", func(ctx context.Context, ids []int64) (map[int64]*Order, error) {
		orders, err := s.load(ctx, ids)
		return db.Index(orders, idOf), err
	})
	s.Records.Refers = func(ctx context.Context, o *Order) {
		accounts.Users.Expect(ctx, append(db.Map(o.Events, func(e stored.Event) int64 { return e.ActorID }), o.BuyerID, o.ClerkID)...)
		stores.Records.Expect(ctx, o.StoreID)
		for _, r := range o.Refunds {
			payments.Loader.Expect(ctx, r.PaymentID)
		}
		for _, line := range o.Lines {
			goods.Products.Expect(ctx, line.ProductID)
			goods.Pets.Expect(ctx, PetOf(line))
		}
	}
	s.Records.Screen(p.DB, order.Table)
	s.buyerLists = cache.NewQueries[[]int64](p.Cache, "orders")
	inboxes.PurchaseStamp = s.buyerLists.Stamp
	s.Feed = stream.NewFeed(p.Bus, "order", p.Clock, p.Log, stream.Source[*Order]{Load: s.load, ChangedSince: s.changedSince, Describe: describe})
	s.Register = s.newRegister(accounts.Nicknames)
	s.placing = db.NewBatcher(p.DB, s.placeAll)
	s.expiry = p.Jobs.Register("order.expire", s.expire)
	s.granting = p.Jobs.Register("order.grant", s.grantUnanswered)
	p.Jobs.Every("move on the orders that are due", dueInterval, s.moveOnDue)
	payments.Orders = s
	stores.OnClose(refuseOpenOrders)
	return s
}

// Get returns an order to its buyer and its store's staff. Anyone else gets nil, and so cannot
// learn which orders exist.
func (s *Service) Get(ctx context.Context, id int64) (*Order, error) {
	o, err := s.Records.Get(ctx, id)
	if o == nil || authz.Is(ctx, o.BuyerID) {
		return o, err
	}
	return authz.Reveal(ctx, o, authz.OrderRead, o.StoreID)
}

func (s *Service) load(ctx context.Context, ids []int64) (orders []*Order, err error) {
	// One snapshot, so that an order is never seen unpaid with its payment.
	err = s.DB.Snapshot(ctx, func(client *ent.Client) error {
		orders, err = read(ctx, client, client.Order.Query().Where(order.IDIn(ids...)).Order(order.ByID()))
		return err
	})
	return orders, err
}

func read(ctx context.Context, client *ent.Client, query *ent.OrderQuery) ([]*Order, error) {
	rows, err := query.All(ctx)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	orders := db.Map(rows, func(row *ent.Order) *Order { return &Order{Order: row} })
	ids := db.Map(orders, idOf)
	lines, err := client.OrderLine.Query().Where(orderline.OrderIDIn(ids...)).Order(orderline.ByID()).All(ctx)
	if err != nil {
		return nil, err
	}
	payments, err := payment.OfOrders(ctx, client.Payment, ids)
	if err != nil {
		return nil, err
	}
	linesOf := db.Group(lines, func(line *ent.OrderLine) int64 { return line.OrderID })
	for _, o := range orders {
		o.Lines, o.Payments = linesOf[o.ID], payments[o.ID]
	}
	return orders, readAfterSale(ctx, client, db.Filter(orders, hasAfterSale))
}

// readAfterSale fills in the refunds and requests, which few orders have.
func readAfterSale(ctx context.Context, client *ent.Client, orders []*Order) error {
	if len(orders) == 0 {
		return nil
	}
	ids := db.Map(orders, idOf)
	refunds, err := payment.RefundsOfOrders(ctx, client.Refund, ids)
	if err != nil {
		return err
	}
	requests, err := client.RefundRequest.Query().Where(refundrequest.OrderIDIn(ids...)).Order(refundrequest.ByID()).All(ctx)
	requestsOf := db.Group(requests, func(r *ent.RefundRequest) int64 { return r.OrderID })
	for _, o := range orders {
		o.Refunds, o.Requests = refunds[o.ID], requestsOf[o.ID]
	}
	return err
}

func hasAfterSale(o *Order) bool {
	return o.count(EventRefundRequested) > 0 || slices.ContainsFunc(o.Payments, func(p *ent.Payment) bool { return p.Reserved > 0 })
}
