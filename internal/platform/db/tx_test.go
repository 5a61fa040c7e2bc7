package db_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/counter"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

func TestTx_RacingCountersHaveNoGapsOrRepeats(t *testing.T) {
	t.Parallel()
	d := open(t, emptyDatabase(t))
	numbers := make([]int64, 8)
	var racers sync.WaitGroup
	for i := range numbers {
		racers.Go(func() {
			var err error
			numbers[i], err = db.Get(t.Context(), d, func(ctx context.Context, tx *db.Tx) (int64, error) { return tx.Next(ctx, "tickets") })
			assert.NoError(t, err)
		})
	}
	racers.Wait()
	assert.ElementsMatch(t, []int64{1, 2, 3, 4, 5, 6, 7, 8}, numbers)
}

func TestTx_DeadlockIsRetried(t *testing.T) {
	t.Parallel()
	apitest.NeedsServices(t)
	d := open(t, emptyDatabase(t))
	// With both rows there, the victim's retry waits for the survivor, so there is exactly one deadlock.
	for _, name := range []string{"a", "b"} {
		_, err := db.Get(t.Context(), d, func(ctx context.Context, tx *db.Tx) (int64, error) { return tx.Next(ctx, name) })
		require.NoError(t, err)
	}
	var bothLocked, racers sync.WaitGroup
	bothLocked.Add(2)
	for _, names := range [][2]string{{"a", "b"}, {"b", "a"}} {
		meet := sync.OnceFunc(func() {
			bothLocked.Done()
			bothLocked.Wait()
		})
		racers.Go(func() {
			assert.NoError(t, d.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error {
				_, err := tx.Next(ctx, names[0])
				if meet(); err == nil {
					_, err = tx.Next(ctx, names[1])
				}
				return err
			}))
		})
	}
	racers.Wait()
	assert.Equal(t, []int{3, 3}, d.Counter.Query().Select(counter.FieldValue).IntsX(t.Context()))
}

func TestBatcher_FaultyItemFailsAlone(t *testing.T) {
	t.Parallel()
	d := open(t, emptyDatabase(t))
	var asking, done sync.WaitGroup
	batcher := db.NewBatcher(d, func(ctx context.Context, tx *db.Tx, items []int) (outcomes []db.Outcome[int], _ error) {
		asking.Wait() // so that the items queue up, and share batches
		for _, item := range items {
			if _, err := tx.Next(ctx, "done"); err != nil {
				return nil, err
			}
			switch item {
			case 5:
				return nil, errors.New("faulty")
			case 9:
				panic("faulty")
			}
			outcomes = append(outcomes, db.Outcome[int]{Value: -item})
		}
		return outcomes, nil
	})

	asking.Add(12)
	for item := range 12 {
		done.Go(func() {
			asking.Done()
			value, err := batcher.Do(item)
			if item == 5 || item == 9 {
				assert.ErrorContains(t, err, "faulty")
			} else if assert.NoError(t, err) {
				assert.Equal(t, -item, value)
			}
		})
	}
	done.Wait()

	total, err := d.Counter.Query().Only(t.Context())
	require.NoError(t, err)
	assert.EqualValues(t, 10, total.Value, "each sound item is committed once")
}
