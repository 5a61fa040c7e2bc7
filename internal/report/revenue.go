package report

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/total"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/platform/page"
)

const (
	maxPeriods = 1100
	// Side by side, this bounds the stores on a page times the periods.
	maxCells = 6000
)

// Takings are what was sold and refunded.
type Takings struct {
	Orders         int
	Gross, Refunds money.Fen
}

// Net can be below zero, in a period that refunds an earlier one's sales.
func (t Takings) Net() money.Fen { return t.Gross - t.Refunds }

func (t Takings) plus(more Takings) Takings {
	return Takings{t.Orders + more.Orders, t.Gross + more.Gross, t.Refunds + more.Refunds}
}

// MethodTakings are those through one way of paying.
type MethodTakings struct {
	Method payment.Method
	Takings
}

// Methods are those that reports list, in their order.
var Methods = []payment.Method{payment.MethodWallet, payment.MethodAlipay, payment.MethodWechat, payment.MethodCounter}

// Revenue is one period's.
type Revenue struct {
	Start clock.Date
	Takings

	storeID int64
	// sums are the whole report's, from one statement, so that the splits always add up to the period.
	sums map[totalKey]Takings
}

func (r *Revenue) slice(name string) Takings {
	return r.sums[totalKey{storeID: r.storeID, start: r.Start, slice: name}]
}

// Goods include flash sales and delivery fees.
func (r *Revenue) Goods() Takings { return r.slice(string(orderline.KindGoods)) }

// Pets are live animals.
func (r *Revenue) Pets() Takings { return r.slice(string(orderline.KindPet)) }

// Services are appointments.
func (r *Revenue) Services() Takings { return r.slice(string(orderline.KindService)) }

// ByMethod lists every method, used or not.
func (r *Revenue) ByMethod() []*MethodTakings {
	return db.Map(Methods, func(method payment.Method) *MethodTakings { return &MethodTakings{method, r.slice(string(method))} })
}

// StoreRevenue is one store's periods, with their total.
type StoreRevenue struct {
	Store   *ent.Store
	Total   Takings
	Periods []*Revenue
}

// Revenue reports on one store or, for admins, on all of them together.
func (s *Service) Revenue(ctx context.Context, storeID *int64, r Range) (*StoreRevenue, error) {
	id, err := s.authorise(ctx, storeID)
	if err != nil {
		return nil, err
	}
	reports, err := s.read(ctx, []*ent.Store{{ID: id}}, r)
	if err != nil {
		return nil, err
	}
	return reports[0], nil
}

// SideBySide pages every store's revenue, closed ones included, for admins.
func (s *Service) SideBySide(ctx context.Context, r Range, paging page.Request) (*page.Page[*StoreRevenue], error) {
	stores, err := s.allStores(ctx, paging)
	if err != nil {
		return nil, err
	}
	reports, err := s.read(ctx, stores.Nodes, r)
	if err != nil {
		return nil, err
	}
	return page.Convert(stores, reports), nil
}

func storeID(row *ent.Store) int64 { return row.ID }

func (s *Service) allStores(ctx context.Context, r page.Request) (*page.Page[*ent.Store], error) {
	if _, err := s.authorise(ctx, nil); err != nil {
		return nil, err
	}
	return page.Records(ctx, r, s.DB.Store.Query(), page.List[*ent.Store]{Records: s.stores.Records, Sort: page.Oldest(storeID)})
}

func (s *Service) read(ctx context.Context, stores []*ent.Store, r Range) ([]*StoreRevenue, error) {
	starts, err := r.starts(min(maxPeriods, maxCells/max(len(stores), 1)))
	if err != nil {
		return nil, err
	}
	sums, err := s.readSums(ctx, db.Map(stores, storeID), starts[0], r)
	if err != nil {
		return nil, err
	}
	return db.Map(stores, func(home *ent.Store) *StoreRevenue {
		report := &StoreRevenue{Store: home}
		for _, start := range starts {
			period := &Revenue{Start: start, storeID: home.ID, sums: sums}
			period.Takings = period.slice(whole)
			report.Periods, report.Total = append(report.Periods, period), report.Total.plus(period.Takings)
		}
		return report
	}), nil
}

func (s *Service) readSums(ctx context.Context, storeIDs []int64, first clock.Date, r Range) (map[totalKey]Takings, error) {
	query := s.DB.Total.Query().Where(total.StoreIDIn(storeIDs...), total.PeriodEQ(r.Period), total.StartGTE(first), total.StartLTE(r.To))
	if r.Unsplit && len(storeIDs) == 1 {
		// Given an equality, SQLite would take the index by slice, and read every store's rows.
		query.Where(total.SliceHasPrefix(whole))
	} else if r.Unsplit {
		query.Where(total.Slice(whole))
	}
	rows, err := query.Select(total.FieldStoreID, total.FieldStart, total.FieldSlice, total.FieldOrders, total.FieldGross, total.FieldRefunds).All(ctx)
	sums := make(map[totalKey]Takings, len(rows))
	for _, row := range rows {
		sums[totalKey{storeID: row.StoreID, start: row.Start, slice: row.Slice}] = Takings{row.Orders, row.Gross, row.Refunds}
	}
	return sums, err
}
