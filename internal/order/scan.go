package order

import (
	"context"
	"math"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/payment"
)

// Matching a filter can mean a pass over many rows, so ids are found in far larger pages than orders are loaded in.
const (
	scanIDs    = 50_000
	scanOrders = 500
)

// Scan visits the orders of a query from Matching, newest first, a page at a time and past the cache.
func (s *Service) Scan(ctx context.Context, query *ent.OrderQuery, visit func([]*Order) error) error {
	for before := int64(math.MaxInt64); ; {
		ids, err := query.Clone().Where(order.IDLT(before)).Order(ent.Desc(order.FieldID)).Limit(scanIDs).IDs(ctx)
		if err != nil {
			return err
		}
		for some := range slices.Chunk(ids, scanOrders) {
			orders, err := s.load(ctx, some)
			if err != nil {
				return err
			}
			slices.Reverse(orders)
			if err := visit(orders); err != nil {
				return err
			}
		}
		if len(ids) < scanIDs {
			return nil
		}
		before = ids[len(ids)-1]
	}
}

// PaidWith is how the order was paid, and is empty until it has been.
func (o *Order) PaidWith() payment.Method {
	if p := o.paidBy(); p != nil {
		return p.Method
	}
	return ""
}
