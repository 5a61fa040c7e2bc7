package order

import (
	"context"
	"fmt"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/stream"
	"github.com/pet-home/pethome/internal/store"
)

// Follow pushes the caller's own orders as they change, or a store's for its staff.
func (s *Service) Follow(ctx context.Context, storeID *int64) (<-chan *Order, error) {
	if storeID == nil {
		return s.Feed.Follow(ctx, authz.UserID(ctx)), nil
	}
	if err := authz.Require(ctx, authz.OrderRead, *storeID); err != nil {
		return nil, err
	}
	if found, err := store.Read(ctx, s.DB.Store, []int64{*storeID}); err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, store.ErrNoStore.At("storeId")
	}
	return s.Feed.Follow(ctx, *storeID), nil
}

// announce tells the buyers' lists and every follower, once tx commits.
func (s *Service) announce(tx *db.Tx, orders ...*Order) {
	if len(orders) > 0 {
		s.buyerLists.Changed(tx, db.Map(orders, func(o *Order) int64 { return o.BuyerID })...)
		s.Feed.Changed(tx, db.Map(orders, describe)...)
	}
}

func describe(o *Order) stream.Change {
	return stream.Change{ID: o.ID, Audience: []int64{o.BuyerID, o.StoreID}, Revision: o.revision()}
}

func (o *Order) revision() string {
	if o.Events == nil && len(o.Payments) < 2 && o.Status == order.StatusPaid {
		return string(o.Status) // as every checkout is
	}
	return fmt.Sprint(o.Status, len(o.Events), db.Map(o.Payments, payment.Revision), db.Map(o.Refunds, func(r *ent.Refund) refund.Status { return r.Status }))
}

func (s *Service) changedSince(ctx context.Context, since time.Time) ([]int64, error) {
	return s.DB.Order.Query().Where(order.UpdatedAtGTE(since)).IDs(ctx)
}
