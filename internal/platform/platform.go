// Package platform gathers the mechanisms that every business package builds on.
// Nothing in it or below it knows a business rule.
package platform

import (
	"log/slog"
	"time"

	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/limit"
)

// Platform looks the same to business code on both set-ups.
type Platform struct {
	DB     *db.DB
	Cache  *cache.Cache
	Bus    *bus.Bus
	Jobs   *jobs.Queue
	Limits *limit.Limiter
	Clock  clock.Clock
	Log    *slog.Logger
	// Zone is the time zone of whatever belongs to no store.
	Zone *time.Location
}
