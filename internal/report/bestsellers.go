package report

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/itemtotal"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/ent/service"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/report/tally"
)

// BestSeller is a product, pet or service, under its latest name.
type BestSeller struct {
	ItemID, StoreID int64
	tally.Sales
	Kind orderline.Kind
	Name string
}

// Ranking is a value of the schema's BestSellerSort.
type Ranking string

// BestSellers ranks what was paid for on these days, in one store or, for admins, in all.
func (s *Service) BestSellers(ctx context.Context, storeID *int64, from, to clock.Date, by *Ranking, first *int) ([]*BestSeller, error) {
	var check input.Check
	_, err := s.authorise(ctx, storeID)
	check.Add(err)
	check.Add(checkDays(from, to))
	if check.Between("first", first, 1, page.MaxSize); check.Err() != nil {
		return nil, check.Err()
	}
	covered := covering(db.If(storeID, itemtotal.StoreID), from, to.Plus(1), talliedPeriods)
	rows, err := s.DB.ItemTotal.Query().Where(itemtotal.Or(covered...)).Select(itemtotal.FieldStoreID, itemtotal.FieldTally).All(ctx)
	if err != nil {
		return nil, err
	}
	best := podium{places: input.Or(first, 10), byGross: input.Or(by, "") == "GROSS"}
	for storeID, own := range db.Group(rows, func(row *ent.ItemTotal) int64 { return row.StoreID }) {
		sums := tally.Tally{}
		for _, row := range own {
			if err := sums.AddPacked(row.Tally); err != nil {
				return nil, err
			}
		}
		for itemID, sales := range sums {
			best.consider(BestSeller{ItemID: itemID, StoreID: storeID, Sales: sales})
		}
	}
	ranked := db.Map(best.ranked, func(b BestSeller) *BestSeller { return &b })
	return ranked, s.name(ctx, ranked)
}

// covering selects the days from first until end, by the longest periods that fit.
func covering(inStore predicate.ItemTotal, first, end clock.Date, periods []Period) []predicate.ItemTotal {
	if first >= end {
		return nil
	}
	period, shorter := periods[0], periods[1:]
	from, until := after(period, startOf(period, first.Plus(-1))), startOf(period, end)
	if from >= until {
		return covering(inStore, first, end, shorter)
	}
	middle := itemtotal.And(inStore, itemtotal.PeriodEQ(itemtotal.Period(period)), itemtotal.StartGTE(from), itemtotal.StartLT(until))
	return append(slices.Concat(covering(inStore, first, from, shorter), covering(inStore, until, end, shorter)), middle)
}

// podium keeps the best few of what it is shown.
type podium struct {
	places  int
	byGross bool
	ranked  []BestSeller
}

func (p *podium) consider(b BestSeller) {
	if at, _ := slices.BinarySearchFunc(p.ranked, b, p.compare); at < p.places {
		p.ranked = slices.Insert(p.ranked[:min(len(p.ranked), p.places-1)], at, b)
	}
}

func (p *podium) compare(a, b BestSeller) int {
	units, gross, age := cmp.Compare(b.Units, a.Units), cmp.Compare(b.Gross, a.Gross), cmp.Compare(a.ItemID, b.ItemID)
	if p.byGross {
		return cmp.Or(gross, units, age)
	}
	return cmp.Or(units, gross, age)
}

// name finds each item in whichever table has it, deleted or not. Ids are unique across tables.
func (s *Service) name(ctx context.Context, best []*BestSeller) error {
	byID := db.Index(best, func(b *BestSeller) int64 { return b.ItemID })
	ids := slices.Collect(maps.Keys(byID))
	products, productsErr := s.DB.Product.Query().Where(product.IDIn(ids...)).Select(product.FieldName).All(ctx)
	for _, p := range products {
		byID[p.ID].Kind, byID[p.ID].Name = orderline.KindGoods, p.Name
	}
	pets, petsErr := s.DB.Pet.Query().Where(pet.IDIn(ids...)).Select(pet.FieldName).All(ctx)
	for _, p := range pets {
		byID[p.ID].Kind, byID[p.ID].Name = orderline.KindPet, p.Name
	}
	services, err := s.DB.Service.Query().Where(service.IDIn(ids...)).Select(service.FieldName).All(ctx)
	for _, offered := range services {
		byID[offered.ID].Kind, byID[offered.ID].Name = orderline.KindService, offered.Name
	}
	s.stores.Records.Expect(ctx, db.Map(best, func(b *BestSeller) int64 { return b.StoreID })...)
	return errors.Join(productsErr, petsErr, err)
}
