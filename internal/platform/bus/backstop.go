package bus

import (
	"context"

	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
)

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
		clock.Every(ctx, heartbeat, func(ctx context.Context) {
			b.admitUnsent(ctx, d)
			if unsent, err := db.Counted(ctx, d.Counter, unsentCounter); err == nil && unsent != seen {
				seen = unsent
				b.reportGap()
			}
		})
	}
}

func (b *Bus) admitUnsent(ctx context.Context, d *db.DB) {
	if !b.unsent.Swap(false) {
		return
	}
	if _, err := db.Get(ctx, d, func(ctx context.Context, tx *db.Tx) (int64, error) { return tx.Next(ctx, unsentCounter) }); err != nil {
		b.unsent.Store(true) // for the next round
	}
}
