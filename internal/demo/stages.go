package demo

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/pet-home/pethome/ent"
	stores "github.com/pet-home/pethome/ent/store"
	"github.com/pet-home/pethome/ent/variant"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/store"
)

// A counter under this prefix marks each stage that is finished.
const stageCounter = "demo-stage-"

type extent struct{ weeks, pixels int }

var (
	full = extent{weeks: 53, pixels: 480}
	// Many tests start a demo, and few look at its past or its pictures.
	size = map[bool]extent{false: full, true: {weeks: 2, pixels: 32}}[testing.Testing()]
)

// branch is a sample store as the database has it.
type branch struct {
	*ent.Store
	sampleStore *sampleStore
}

// liven gives the stores what they trade with, a past, and today's work. Each stage runs once in a database,
// so a demo that an earlier version made gains those that it lacks.
func (s *seeder) liven(ctx context.Context) error {
	if finished, err := db.Counted(ctx, s.Stores.DB.Counter, stageCounter+"all"); finished > 0 || err != nil {
		return err
	}
	// Visitors can rename stores, but cannot have made one before these.
	rows, err := s.Stores.DB.Store.Query().Order(stores.ByID()).Limit(len(samples)).All(ctx)
	if err != nil {
		return err
	}
	for i, row := range rows {
		s.branches = append(s.branches, &branch{row, &samples[i]})
	}
	for _, stage := range []struct {
		name string
		work func(context.Context) error
	}{
		{"delivery", s.inEachStore(s.offerDelivery)},
		{"services", s.inEachStore(s.offerServices)},
		{"regulars", s.fundRegulars},
		{"past", s.tradeForAYear},
		{"payouts", s.inEachStore(s.payOut)},
		{"customer", s.equipCustomer},
		{"orders", s.leaveOrders},
		{"purchase", s.firstPurchase},
		{"bookings", s.takeBookings},
		{"flash-sales", s.holdFlashSales},
		{"adoption", s.offerStray},
		{"queues", s.fillQueues},
		{"pictures", s.inEachStore(s.addPictures)},
		{"all", s.Reports.Fold},
	} {
		if err := s.once(ctx, stage.name, stage.work); err != nil {
			return err
		}
	}
	return nil
}

// once skips a stage that is finished. One that was interrupted runs again, and passes over what it had made.
func (s *seeder) once(ctx context.Context, name string, work func(context.Context) error) error {
	if finished, err := db.Counted(ctx, s.Stores.DB.Counter, stageCounter+name); finished > 0 || err != nil {
		return err
	}
	if err := work(ctx); !s.passes(err) {
		return fmt.Errorf("%s: %w", name, err)
	}
	return s.Stores.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error { return tx.SetCounter(ctx, stageCounter+name, 1) })
}

// passes also accepts any refusal in a demo that has been in use, where visitors may have changed what a sample needs.
func (s *seeder) passes(err error) bool {
	return done(err) || s.used && (apperr.Of(err) != nil || ent.IsNotFound(err))
}

func (s *seeder) inEachStore(work func(manager context.Context, b *branch) error) func(context.Context) error {
	return func(ctx context.Context) error {
		for _, b := range s.branches {
			manager, err := s.as(ctx, b.sampleStore.manager)
			if err == nil {
				err = work(manager, b)
			}
			if !s.passes(err) {
				return err
			}
		}
		return nil
	}
}

// at is an hour of the day that is this many from today, in the store.
func (s *seeder) at(b *branch, days, hour int) time.Time {
	year, month, day := s.now.In(store.Zone(b.Store)).Date()
	return time.Date(year, month, day+days, hour, 0, 0, 0, store.Zone(b.Store))
}

func backdate(ctx context.Context, to time.Time) context.Context {
	return clock.With(ctx, func() time.Time { return to })
}

func (s *seeder) variantID(ctx context.Context, sku string) (int64, error) {
	return s.Catalog.DB.Variant.Query().Where(variant.StoreID(s.branches[0].ID), variant.Sku(sku), variant.Deleted(false)).FirstID(ctx)
}
