// Package uptime remembers outages, so that nobody is held to a deadline that they could not have met.
package uptime

import (
	"context"
	"time"

	"github.com/pet-home/pethome/internal/platform/db"
)

const (
	// Interval is how often a server says that it is up.
	Interval = 5 * time.Second
	// A silence this long is an outage, and not a restart.
	silence = 45 * time.Second

	// LastSeen and lastOutage name counters that hold Unix seconds.
	LastSeen   = "uptime.seen"
	lastOutage = "uptime.outage"
)

// Pulse records that a server is up and can write. After a silence, it records when that ended.
func Pulse(ctx context.Context, d *db.DB) error {
	return d.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		seen, err := tx.LockCounter(ctx, LastSeen)
		if err != nil {
			return err
		}
		if silent(seen.Value, tx.Now()) {
			if err := tx.SetCounter(ctx, lastOutage, tx.Now().Unix()); err != nil {
				return err
			}
		}
		return tx.SetCounter(ctx, LastSeen, tx.Now().Unix())
	})
}

func silent(seen int64, now time.Time) bool { return now.Sub(time.Unix(seen, 0)) > silence }

// DownSince reports whether there has been a moment since then when no server was up.
func DownSince(ctx context.Context, tx *db.Tx, since time.Time) (bool, error) {
	// In this order, a pulse that comes in between cannot hide the outage that it ends.
	seen, err := db.Counted(ctx, tx.Counter, LastSeen)
	if err != nil || silent(seen, tx.Now()) {
		return true, err
	}
	ended, err := db.Counted(ctx, tx.Counter, lastOutage)
	return ended >= since.Unix(), err
}
