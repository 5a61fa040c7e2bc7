// Package platform gathers the mechanisms that every business package builds on.
// Nothing in it or below it knows a business rule.
package platform

import (
	"context"
	"log/slog"
	"time"

	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
)

// Platform looks the same to business code on both set-ups.
type Platform struct {
	DB    *db.DB
	Cache *cache.Cache
	Bus   *bus.Bus
	Jobs  *jobs.Queue
	Clock clock.Clock
	Log   *slog.Logger
	// Zone is the time zone of whatever belongs to no store.
	Zone *time.Location
}

// Trouble returns a function for a loop to report each round's error to. It logs the first of a run
// of failures, so that an outage is one line and not thousands.
func Trouble(log *slog.Logger, message string) func(context.Context, error) {
	failing := false
	return func(ctx context.Context, err error) {
		if err != nil && !failing && ctx.Err() == nil {
			log.WarnContext(ctx, message, "error", err)
		}
		failing = err != nil
	}
}
