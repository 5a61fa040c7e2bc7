// Package order places, pays, cancels and expires orders, whatever kind of thing they are for.
package order

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/inbox"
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

var errNoOrder = apperr.Missing("order", "订单").At("id")

// Order is an order with its lines and payments.
type Order struct {
	*ent.Order
	Lines    []*ent.OrderLine
	Payments []*ent.Payment
}

func idOf(o *Order) int64 { return o.ID }

// Summary names what was ordered, in a line.
func (o *Order) Summary() string {
	if len(o.Lines) == 1 {
		return o.Lines[0].Name
	}
	return fmt.Sprintf("%s +%d", o.Lines[0].Name, len(o.Lines)-1)
}

// Service keeps orders.
type Service struct {
	*platform.Platform
	Records *cache.Records[*Order]
	Feed    *stream.Feed[*Order]

	inboxes    *inbox.Service
	ttl        time.Duration
	kinds      []kind
	buyerLists *page.Lists
	placing    *db.Batcher[*draft, *Order]
	expiry     jobs.Kind
}

// New makes the service. An order that is not paid within ttl expires.
func New(p *platform.Platform, accounts *account.Service, stores *store.Service, goods *catalog.Service, inboxes *inbox.Service, ttl time.Duration) *Service {
	s := &Service{Platform: p, inboxes: inboxes, ttl: ttl, kinds: []kind{goodsKind(goods), petKind(goods)}}
	s.Records = cache.NewRecords(p.Cache, "order", func(ctx context.Context, ids []int64) (map[int64]*Order, error) {
		orders, err := s.load(ctx, ids)
		return db.Index(orders, idOf), err
	})
	s.Records.Refers = func(ctx context.Context, o *Order) {
		accounts.Users.Expect(ctx, o.BuyerID)
		stores.Records.Expect(ctx, o.StoreID)
		for _, line := range o.Lines {
			goods.Products.Expect(ctx, line.ProductID)
			goods.Pets.Expect(ctx, PetOf(line))
		}
	}
	s.buyerLists = cache.NewQueries[[]int64](p.Cache, "orders")
	s.Feed = stream.NewFeed(p.Bus, "order", p.Clock, p.Log, stream.Source[*Order]{Load: s.load, ChangedSince: s.changedSince, Describe: describe})
	s.placing = db.NewBatcher(p.DB, s.placeAll)
	s.expiry = p.Jobs.Register("order.expire", s.expire)
	stores.OnClose(refuseOpenOrders)
	return s
}

// Get returns an order to its buyer and its store's staff. Anyone else gets nil, and so cannot
// learn which orders exist.
func (s *Service) Get(ctx context.Context, id int64) (*Order, error) {
	o, err := s.Records.Get(ctx, id)
	if o == nil || o.BuyerID == authz.UserID(ctx) {
		return o, err
	}
	return authz.Reveal(ctx, o, authz.OrderRead, o.StoreID)
}

func (s *Service) find(ctx context.Context, id int64) (*Order, error) {
	o, err := s.Get(ctx, id)
	if o == nil {
		return nil, cmp.Or[error](err, errNoOrder)
	}
	return o, nil
}

func (s *Service) load(ctx context.Context, ids []int64) (orders []*Order, err error) {
	// One snapshot, so that an order is never seen unpaid with its payment.
	err = s.DB.Snapshot(ctx, func(client *ent.Client) error {
		orders, err = read(ctx, client, client.Order.Query().Where(order.IDIn(ids...)).Order(order.ByID()))
		return err
	})
	return orders, err
}

// lock returns an order that is known to exist.
func lock(ctx context.Context, tx *db.Tx, id int64) (*Order, error) {
	orders, err := read(ctx, tx.Client(), tx.Order.Query().Where(order.ID(id), db.ForUpdate))
	if len(orders) == 0 {
		return nil, cmp.Or[error](err, errNoOrder)
	}
	return orders[0], nil
}

func read(ctx context.Context, client *ent.Client, query *ent.OrderQuery) ([]*Order, error) {
	rows, err := query.All(ctx)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	ids := db.Map(rows, func(row *ent.Order) int64 { return row.ID })
	lines, err := client.OrderLine.Query().Where(orderline.OrderIDIn(ids...)).Order(orderline.ByID()).All(ctx)
	if err != nil {
		return nil, err
	}
	payments, err := payment.OfOrders(ctx, client.Payment, ids)
	if err != nil {
		return nil, err
	}
	linesOf := db.Group(lines, func(line *ent.OrderLine) int64 { return line.OrderID })
	return db.Map(rows, func(row *ent.Order) *Order { return &Order{row, linesOf[row.ID], payments[row.ID]} }), nil
}
