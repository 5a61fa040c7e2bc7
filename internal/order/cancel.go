package order

import (
	"context"

	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
)

// Cancel releases what an unpaid order holds, for its buyer or its store's managers.
func (s *Service) Cancel(ctx context.Context, id int64) (*Order, error) {
	seen, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	byBuyer := seen.BuyerID == authz.UserID(ctx)
	if !byBuyer {
		if err := authz.Require(ctx, authz.OrderManage, seen.StoreID); err != nil {
			return nil, err
		}
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*Order, error) {
		o, err := lock(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		if err := o.canBecome(order.StatusCancelled, tx.Now); err != nil {
			return nil, err
		}
		if !byBuyer {
			if err := audit.Record(ctx, tx, "orderCancel", o.StoreID, o.ID, nil); err != nil {
				return nil, err
			}
		}
		o.Abandoned = byBuyer
		return o, s.release(ctx, tx, o, order.StatusCancelled)
	})
}

// expire does nothing for an order that was paid, cancelled or expired first.
func (s *Service) expire(ctx context.Context, id int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		o, err := lock(ctx, tx, id)
		if err != nil || o.Status != order.StatusUnpaid {
			return err
		}
		o.Abandoned = true
		return s.release(ctx, tx, o, order.StatusExpired)
	})
}

func (s *Service) release(ctx context.Context, tx *db.Tx, o *Order, status order.Status) error {
	if err := s.settle(ctx, tx, o, supply.release); err != nil {
		return err
	}
	return s.become(ctx, tx, o, status)
}
