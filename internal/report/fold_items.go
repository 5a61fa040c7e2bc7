package report

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/ent/itemtotal"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/total"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/report/tally"
)

// A busy store's tally is large, and a statement must fit in one of MySQL's packets.
const talliesPerStatement = 16

// talliedPeriods are longest first.
var talliedPeriods = []Period{total.PeriodMonth, total.PeriodWeek, total.PeriodDay}

type tallyKey struct {
	storeID int64
	period  Period
	start   clock.Date
}

func keyOf(row *ent.ItemTotal) tallyKey { return tallyKey{row.StoreID, Period(row.Period), row.Start} }

type tallies map[tallyKey]tally.Tally

// add counts a day's sales in each period that holds the day.
func (all tallies) add(storeID int64, day clock.Date, itemID int64, sales tally.Sales) {
	for _, period := range talliedPeriods {
		key := tallyKey{storeID, period, startOf(period, day)}
		if all[key] == nil {
			all[key] = tally.Tally{}
		}
		all[key].Add(itemID, sales)
	}
}

// foldItems counts what was in the orders behind these sales.
func foldItems(ctx context.Context, tx *db.Tx, sales []*ent.Posting) error {
	saleOf := db.Index(sales, func(p *ent.Posting) int64 { return p.OrderID })
	lines, err := tx.OrderLine.Query().Where(orderline.OrderIDIn(slices.Collect(maps.Keys(saleOf))...), orderline.KindNEQ(orderline.KindDelivery)).
		Select(orderline.FieldOrderID, orderline.FieldKind, orderline.FieldItemID, orderline.FieldProductID, orderline.FieldUnitPrice, orderline.FieldQuantity).All(ctx)
	if err != nil {
		return err
	}
	booked := db.Map(db.Filter(lines, func(l *ent.OrderLine) bool { return l.Kind == orderline.KindService }), func(l *ent.OrderLine) int64 { return l.ItemID })
	bookings, err := tx.Appointment.Query().Where(appointment.IDIn(booked...)).Select(appointment.FieldServiceID).All(ctx)
	if err != nil {
		return err
	}
	bookingOf, sold := db.Index(bookings, func(a *ent.Appointment) int64 { return a.ID }), tallies{}
	for _, line := range lines {
		sale, itemID := saleOf[line.OrderID], cmp.Or(line.ProductID, line.ItemID)
		if a := bookingOf[itemID]; a != nil {
			itemID = a.ServiceID
		}
		sold.add(sale.StoreID, sale.LocalDate, itemID, tally.Sales{Units: line.Quantity, Gross: order.LineTotal(line)})
	}
	for keys := range slices.Chunk(slices.Collect(maps.Keys(sold)), talliesPerStatement) {
		if err := sold.addToStored(ctx, tx, keys); err != nil {
			return err
		}
	}
	return nil
}

// addToStored needs the lock on folding.
func (all tallies) addToStored(ctx context.Context, tx *db.Tx, keys []tallyKey) error {
	earlier, err := tx.ItemTotal.Query().Where(itemtotal.Or(db.Map(keys, tallyKey.matches)...)).All(ctx)
	if err != nil {
		return err
	}
	for _, row := range earlier {
		if err := all[keyOf(row)].AddPacked(row.Tally); err != nil {
			return err
		}
	}
	return tx.Upsert(ctx, db.Rows{
		Table: itemtotal.Table, Key: []string{itemtotal.FieldStoreID, itemtotal.FieldPeriod, itemtotal.FieldStart},
		Set: []string{itemtotal.FieldTally}, Once: []string{itemtotal.FieldID},
		Values: db.Map(keys, func(k tallyKey) []any { return []any{k.storeID, k.period, k.start, all[k].Pack(), tx.NewID()} }),
	})
}

func (k tallyKey) matches() predicate.ItemTotal {
	return itemtotal.And(itemtotal.StoreID(k.storeID), itemtotal.PeriodEQ(itemtotal.Period(k.period)), itemtotal.Start(k.start))
}
