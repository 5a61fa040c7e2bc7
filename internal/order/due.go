package order

import (
	"context"
	"errors"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/dispute"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/refundrequest"
	"github.com/pet-home/pethome/internal/platform/db"
)

// Paid orders carry their next deadline in a column rather than a job, which a checkout would have to write.
const (
	dueInterval = time.Second
	duePerRound = 500
)

// Requested matches the orders with an open request for a refund.
func Requested() predicate.Order {
	return db.Among(order.FieldID, refundrequest.Table, refundrequest.FieldOrderID, refundrequest.StatusEQ(refundrequest.StatusOpen))
}

// Contested matches the orders with an open request or dispute.
func Contested() predicate.Order {
	return order.Or(Requested(), db.Among(order.FieldID, dispute.Table, dispute.FieldOrderID, dispute.StatusEQ(dispute.StatusOpen)))
}

// ContestedIDs lists the same orders for some stores, without reading the others.
func ContestedIDs(ctx context.Context, client *ent.Client, storeIDs []int64) (ids []int64, err error) {
	requested := client.RefundRequest.Query().Where(refundrequest.StoreIDIn(storeIDs...), refundrequest.StatusEQ(refundrequest.StatusOpen))
	disputed := client.Dispute.Query().Where(dispute.StoreIDIn(storeIDs...), dispute.StatusEQ(dispute.StatusOpen))
	err = errors.Join(requested.Select(refundrequest.FieldOrderID).Scan(ctx, &ids), disputed.Select(dispute.FieldOrderID).Scan(ctx, &ids))
	return ids, err
}

func due(now time.Time) predicate.Order {
	return order.And(order.DueAtLTE(now), order.Or(order.StatusEQ(order.StatusPaid), order.Not(Contested())))
}

// moveOnDue cancels what was not picked up in time, and completes what was shipped long enough ago.
func (s *Service) moveOnDue(ctx context.Context) error {
	// The original may have handed over what a restored copy finds uncollected.
	if err := s.DB.Released(ctx); errors.Is(err, db.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	for {
		ids, err := s.DB.Order.Query().Where(due(s.Clock.Now(ctx))).Order(order.ByDueAt()).Limit(duePerRound).IDs(ctx)
		for _, id := range ids {
			err = errors.Join(err, ctx.Err(), s.moveOn(ctx, id))
			if ctx.Err() != nil {
				break
			}
		}
		if err != nil || len(ids) < duePerRound {
			return err
		}
	}
}

func (s *Service) moveOn(ctx context.Context, id int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		o, err := s.Lock(ctx, tx, id)
		if err != nil {
			return err
		}
		if still, err := tx.Order.Query().Where(order.ID(id), due(tx.Now())).Exist(ctx); !still {
			return err
		}
		if o.Status == order.StatusShipped {
			err = o.Complete(ctx, EventCompleted)
		} else {
			err = o.Cancel(ctx, 0, "逾期未取货 Not picked up in time")
		}
		if err != nil {
			return err
		}
		return o.Save(ctx)
	})
}
