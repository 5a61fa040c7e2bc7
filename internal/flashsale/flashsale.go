// Package flashsale sells stock that was set aside, one unit to each person, to a crowd that comes at once.
package flashsale

import (
	"cmp"
	"context"
	"fmt"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/flashbuyer"
	"github.com/pet-home/pethome/ent/flashsale"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/order"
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

var errNoSale = apperr.Missing("flash sale", "秒杀活动").At("id")

// Status is a value of the schema's FlashSaleStatus.
type Status string

// A sale that has sold out is still running, since an unpaid order may give its unit back.
const (
	Coming  Status = "COMING"
	Running Status = "RUNNING"
	Over    Status = "OVER"
)

// Service keeps flash sales.
type Service struct {
	*platform.Platform
	Records *cache.Records[*ent.FlashSale]
	Feed    *stream.Feed[*ent.FlashSale]
	// Bought tells, by sale, whether the caller has had their one try.
	Bought *cache.Loader[bool]

	catalog *catalog.Service
	orders  *order.Service
	lists   *page.Lists
	gate    *gate
	ending  jobs.Kind
}

// New makes the service, and lets orders hold a sale's units.
func New(p *platform.Platform, stores *store.Service, goods *catalog.Service, orders *order.Service) *Service {
	s := &Service{Platform: p, catalog: goods, orders: orders, lists: cache.NewQueries[[]int64](p.Cache, "flashsales"), gate: newGate(p)}
	load := func(ctx context.Context, ids []int64) ([]*ent.FlashSale, error) {
		return p.DB.FlashSale.Query().Where(flashsale.IDIn(ids...)).All(ctx)
	}
	s.Records = cache.NewRecords(p.Cache, "flashsale", func(ctx context.Context, ids []int64) (map[int64]*ent.FlashSale, error) {
		rows, err := load(ctx, ids)
		return db.Index(rows, idOf), err
	})
	s.Bought = cache.NewLoader(s.loadBought)
	s.Records.Refers = func(ctx context.Context, sale *ent.FlashSale) {
		stores.Records.Expect(ctx, sale.StoreID)
		goods.Products.Expect(ctx, sale.ProductID)
		s.Bought.Expect(ctx, sale.ID)
	}
	s.Records.Screen(p.DB, flashsale.Table)
	s.Feed = stream.NewFeed(p.Bus, "flashsale", p.Clock, p.Log, stream.Source[*ent.FlashSale]{Load: load, Describe: describe})
	s.ending = p.Jobs.Register("flashsale.end", s.endOnTime)
	orders.AddKind(order.Kind{Name: orderline.KindFlash, Subject: orderline.KindGoods, Fulfilment: order.Delivery, Lock: s.lockQuota})
	stores.OnClose(refuseOpenSales)
	return s
}

func idOf(sale *ent.FlashSale) int64 { return sale.ID }

func describe(sale *ent.FlashSale) stream.Change {
	return stream.Change{ID: sale.ID, Audience: []int64{sale.ID}, Revision: fmt.Sprint(sale.Remaining, sale.Closed)}
}

func (s *Service) changed(tx *db.Tx, sale *ent.FlashSale) {
	s.Records.Changed(tx, sale.ID)
	s.Feed.Changed(tx, describe(sale))
}

// Status goes by the clock, however late the job that closes the sale.
func (s *Service) Status(ctx context.Context, sale *ent.FlashSale) Status {
	switch {
	case sale.Closed || s.Clock.Reached(ctx, sale.EndsAt):
		return Over
	case s.Clock.Reached(ctx, sale.StartsAt):
		return Running
	}
	return Coming
}

func (s *Service) loadBought(ctx context.Context, saleIDs []int64) (map[int64]bool, error) {
	bought, userID := map[int64]bool{}, authz.UserID(ctx)
	if userID == 0 {
		return bought, nil
	}
	rows, err := s.DB.FlashBuyer.Query().Where(flashbuyer.SaleIDIn(saleIDs...), flashbuyer.UserID(userID)).All(ctx)
	for _, row := range rows {
		bought[row.SaleID] = true
	}
	return bought, err
}

// Follow pushes a sale as it is now, and then as what remains of it changes.
func (s *Service) Follow(ctx context.Context, id int64) (<-chan *ent.FlashSale, error) {
	if sale, err := s.Records.Get(ctx, id); sale == nil {
		return nil, cmp.Or[error](err, errNoSale)
	}
	return s.Feed.FollowRecord(ctx, id), nil
}

func refuseOpenSales(ctx context.Context, tx *db.Tx, storeID int64) error {
	ids, err := tx.FlashSale.Query().Where(flashsale.StoreID(storeID), flashsale.Closed(false)).Order(flashsale.ByID()).IDs(ctx)
	return cmp.Or(err, store.StillOpen(apperr.Say("flash sales", "秒杀活动"), ids))
}
