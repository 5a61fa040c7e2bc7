package flashsale

import (
	"context"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/flashsale"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
)

// List pages the sales that are coming or running, soonest first or, for a store's staff, those that are over, latest first.
func (s *Service) List(ctx context.Context, storeID *int64, over bool, r page.Request) (*page.Page[*ent.FlashSale], error) {
	if over {
		if err := authz.Require(ctx, authz.CatalogList, input.Or(storeID, authz.Platform)); err != nil {
			return nil, err
		}
	}
	ended, err := s.lastEnded(ctx)
	if err != nil {
		return nil, err
	}
	which := flashsale.And(flashsale.Closed(false), db.If(ended, flashsale.EndsAtGT))
	if over {
		which = flashsale.Not(which)
	}
	return page.Records(ctx, r, s.DB.FlashSale.Query().Where(which, db.If(storeID, flashsale.StoreID)), page.List[*ent.FlashSale]{
		Records: s.Records, Lists: s.lists, Owner: input.Or(storeID, cache.Everyone), Filter: []any{storeID, over, ended},
		Sort: page.Sort[*ent.FlashSale]{
			Column: flashsale.FieldStartsAt, Timed: true, Descending: over,
			Position: func(sale *ent.FlashSale) (int64, int64) { return sale.StartsAt.UnixMicro(), sale.ID },
		},
	})
}

// lastEnded is the latest end that has passed without its job having run, if any. Lists go by that and
// not by the time itself, so that they are right when a job is late and can still be cached.
func (s *Service) lastEnded(ctx context.Context) (ended *time.Time, err error) {
	ends, err := cache.Alongside[[]time.Time](s.lists).Get(ctx, cache.Everyone, "ends", func(ctx context.Context) ([]time.Time, error) {
		open, err := s.DB.FlashSale.Query().Where(flashsale.Closed(false)).Order(flashsale.ByEndsAt()).Select(flashsale.FieldEndsAt).All(ctx)
		return db.Map(open, func(sale *ent.FlashSale) time.Time { return sale.EndsAt.UTC() }), err
	})
	for _, end := range ends {
		if !s.Clock.Reached(ctx, end) {
			break
		}
		ended = &end
	}
	return ended, err
}
