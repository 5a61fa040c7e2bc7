package bus

import (
	"context"
	"time"

	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
)

// The counter advances by the age of each loss in seconds, so that its readers know how far back to look.
const unsentCounter = "unsent"

// Backstop returns a loop that carries gaps through the database. A process that has lost Redis
// goes on committing changes, and the others, who still have it, could not otherwise know.
// Start it before Run, so that it stops after the last send.
func (b *Bus) Backstop(d *db.DB) func(context.Context) {
	return func(ctx context.Context) {
		if b.redis == nil {
			return
		}
		defer b.admitUnsent(ctx, d)
		var seen int64
		var seenAt time.Time
		clock.Every(ctx, heartbeat, func(ctx context.Context) {
			b.admitUnsent(ctx, d)
			now := time.Now()
			unsent, err := db.Counted(ctx, d.Counter, unsentCounter)
			if err != nil {
				return
			}
			if unsent != seen && seenAt.IsZero() {
				b.reportGap(0)
			} else if unsent != seen {
				b.reportGap(time.Since(seenAt) + time.Duration(unsent-seen)*time.Second)
			}
			seen, seenAt = unsent, now
		})
	}
}

func (b *Bus) noteUnsent() {
	if b.unsent.Load() == nil {
		b.unsent.CompareAndSwap(nil, new(time.Now()))
	}
}

func (b *Bus) admitUnsent(ctx context.Context, d *db.DB) {
	lostAt := b.unsent.Swap(nil)
	if lostAt == nil {
		return
	}
	_, err := db.Get(ctx, d, func(ctx context.Context, tx *db.Tx) (int64, error) {
		return tx.Advance(ctx, unsentCounter, int64(time.Since(*lostAt).Seconds())+1)
	})
	if err != nil {
		b.unsent.Store(lostAt) // for the next round
	}
}
