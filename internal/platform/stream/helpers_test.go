package stream_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/db"
)

const patience = 30 * time.Second

var quiet = slog.New(slog.DiscardHandler)

// committer returns a function that commits an empty transaction, for news to follow.
func committer(t *testing.T) func(func(*db.Tx)) {
	t.Helper()
	database, err := db.Open(t.Context(), db.Options{DataDir: t.TempDir(), Clock: time.Now})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, database.Close()) })
	return func(announce func(*db.Tx)) {
		require.NoError(t, database.Tx(t.Context(), func(_ context.Context, tx *db.Tx) error {
			announce(tx)
			return nil
		}))
	}
}

func next[T any](t *testing.T, events <-chan T) (event T) {
	t.Helper()
	select {
	case event = <-events:
	case <-time.After(patience):
		require.FailNow(t, "no event came")
	}
	return event
}
