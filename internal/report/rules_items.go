package report

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/report/tally"
)

const soldLines = "SELECT p.store_id, p.local_date, COALESCE(a.service_id, NULLIF(l.product_id, 0), l.item_id), l.quantity, l.unit_price * l.quantity " +
	"FROM (SELECT store_id, order_id, local_date FROM " + folded + " AND " + leading + ") AS p " +
	"JOIN order_lines AS l ON l.order_id = p.order_id AND l.kind <> 'DELIVERY' LEFT JOIN appointments AS a ON a.id = l.item_id ORDER BY p.store_id"

// checkTallies counts the order lines again. It has only one store's unpacked at a time.
func checkTallies(ctx context.Context, client *ent.Client) (findings []string, err error) {
	all, err := client.ItemTotal.Query().All(ctx)
	if err != nil {
		return nil, err
	}
	stored := db.Group(all, func(row *ent.ItemTotal) int64 { return row.StoreID })
	rows, err := client.QueryContext(ctx, soldLines)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	sold, current := tallies{}, int64(0)
	for rows.Next() {
		var storeID, itemID int64
		var day clock.Date
		var sales tally.Sales
		if err := rows.Scan(&storeID, &day, &itemID, &sales.Units, &sales.Gross); err != nil {
			return nil, err
		}
		if storeID != current {
			findings = append(findings, sold.disagree(stored[current])...)
			delete(stored, current)
			sold, current = tallies{}, storeID
		}
		sold.add(storeID, day, itemID, sales)
	}
	return append(findings, sold.disagree(slices.Concat(slices.Collect(maps.Values(stored))...))...), rows.Err()
}

// disagree names each item whose sales are not those in the stored rows.
func (all tallies) disagree(stored []*ent.ItemTotal) (findings []string) {
	says := tallies{}
	for _, row := range stored {
		says[keyOf(row)] = tally.Tally{}
		if err := says[keyOf(row)].AddPacked(row.Tally); err != nil {
			findings = append(findings, fmt.Sprintf("store %d, in the %s of %s: %v", row.StoreID, row.Period, row.Start, err))
		}
	}
	for key := range inEither(says, all) {
		for itemID := range inEither(says[key], all[key]) {
			if kept, sold := says[key][itemID], all[key][itemID]; kept != sold {
				findings = append(findings, fmt.Sprintf("store %d reports %d units and %d fen of item %d in the %s of %s, but its order lines add up to %d and %d",
					key.storeID, kept.Units, kept.Gross, itemID, key.period, key.start, sold.Units, sold.Gross))
			}
		}
	}
	slices.Sort(findings)
	return findings
}

func inEither[M ~map[K]V, K comparable, V any](a, b M) M {
	either := M{}
	maps.Copy(either, a)
	maps.Copy(either, b)
	return either
}
