package order

import (
	"context"
	"time"

	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/db"
)

// PlaceHistory places drafts that are paid at once and picked up there and then, as one batch. It calls
// travel before each, so that the caller can set the transaction's clock. One refusal fails them all.
func (s *Service) PlaceHistory(ctx context.Context, tx *db.Tx, drafts []*Draft, travel func(draft int)) ([]*Order, error) {
	b, err := s.lockBatch(ctx, tx, drafts)
	if err != nil {
		return nil, err
	}
	for i, d := range drafts {
		travel(i)
		b.now = tx.Now()
		o, err := b.decide(ctx, d)
		if err != nil {
			return nil, err
		}
		if o.Status == order.StatusPaid {
			o.collected(b.now)
		}
	}
	return b.placed, b.write(ctx)
}

func (o *Order) collected(now time.Time) {
	o.Status, o.DueAt = order.StatusCompleted, nil
	o.Events = append(o.Events, stored.Event{Kind: EventCompleted, ActorID: o.BuyerID, At: now})
}
