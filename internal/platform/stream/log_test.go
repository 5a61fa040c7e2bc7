package stream_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/stream"
)

const (
	topic = 7
	// held is the most entries that a reader may have in hand.
	held = 64
)

var errDown = errors.New("the database is down")

// numbers is a log of one topic, in which each entry is its own number.
type numbers struct {
	*stream.Log[int64]
	head, loaded atomic.Int64
	down         atomic.Bool
}

func newNumbers() *numbers {
	n := new(numbers)
	n.Log = stream.NewLog(bus.New(nil, "", quiet), "numbers", quiet, stream.LogSource[int64]{
		Read: func(_ context.Context, _, after int64, limit int) (entries []int64, err error) {
			if n.down.Load() {
				return nil, errDown
			}
			for seq := after + 1; seq <= n.head.Load() && len(entries) < limit; seq++ {
				entries = append(entries, seq)
			}
			n.loaded.Add(int64(len(entries)))
			return entries, nil
		},
		Heads: func(context.Context, []int64) (map[int64]int64, error) {
			if n.down.Load() {
				return nil, errDown
			}
			return map[int64]int64{topic: n.head.Load()}, nil
		},
	})
	return n
}

func (n *numbers) add(count int64) func(*db.Tx) {
	return func(tx *db.Tx) { n.Appended(tx, stream.Head{Topic: topic, Seq: n.head.Add(count)}) }
}

// follow returns a reader's events from the start, and counts the entries handed out for it.
func (n *numbers) follow(ctx context.Context, t *testing.T) (<-chan int64, *atomic.Int64) {
	t.Helper()
	wake, handed := stream.NewSignal(), new(atomic.Int64)
	cursor, err := n.Open(ctx, topic, wake)
	require.NoError(t, err)
	require.True(t, cursor.Rewind(0))
	return stream.Pump(ctx, wake, func(ctx context.Context) ([]int64, error) {
		entries, err := cursor.Take(ctx)
		handed.Add(int64(len(entries)))
		return entries, err
	}), handed
}

func expect(t *testing.T, events <-chan int64, from, to int64) {
	t.Helper()
	for seq := from; seq <= to; seq++ {
		require.Equal(t, seq, next(t, events))
	}
}

func TestLog_ReaderThatStopsHoldsNobodyUpAndOneBatchAtMost(t *testing.T) {
	t.Parallel()
	const total, step = 5000, 50
	n, commit := newNumbers(), committer(t)
	stalled, handed := n.follow(t.Context(), t)
	var others [5]<-chan int64
	for i := range others {
		others[i], _ = n.follow(t.Context(), t)
	}

	for seq := int64(0); seq < total; seq += step {
		commit(n.add(step))
		for _, events := range others {
			expect(t, events, seq+1, seq+step)
		}
	}

	assert.LessOrEqual(t, handed.Load(), int64(held))
	assert.LessOrEqual(t, n.loaded.Load(), int64(total+held), "each entry is loaded once for all who keep up")
	expect(t, stalled, 1, total)
	assert.GreaterOrEqual(t, n.loaded.Load(), int64(2*total-2*held), "what it missed was not kept in memory")
}

func TestLog_ReadersAtAnyDistanceGetEachEntryOnceInOrder(t *testing.T) {
	t.Parallel()
	n, random := newNumbers(), rand.New(rand.NewPCG(1, 2))
	var cursors []*stream.Cursor[int64]
	for range 300 {
		head := n.head.Add(random.Int64N(2 * held))
		joined, err := n.Open(t.Context(), topic, stream.NewSignal())
		require.NoError(t, err)
		require.False(t, joined.Rewind(head+1))
		require.True(t, joined.Rewind(max(0, head-random.Int64N(3*held))))
		cursors = append(cursors[max(0, len(cursors)-5):], joined)

		for range 8 {
			cursor := cursors[random.IntN(len(cursors))]
			seq := cursor.After
			entries, err := cursor.Take(t.Context())
			require.NoError(t, err)
			require.Equal(t, seq == head, len(entries) == 0)
			for _, entry := range entries {
				seq++
				require.Equal(t, seq, entry)
			}
			require.Equal(t, seq, cursor.After)
		}
	}
}

func TestLog_FindsAnEntryThatNobodyAnnounced(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		n := newNumbers()
		go n.Run(t.Context())
		events, _ := n.follow(t.Context(), t)
		synctest.Wait()

		n.head.Add(1)

		expect(t, events, 1, 1)
	})
}

func TestLog_FaultEndsTheSubscriptionAndTheTopicGoesWithItsLastReader(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		n := newNumbers()
		n.head.Add(2 * held)
		ctx, stop := context.WithCancelCause(t.Context())
		events, _ := n.follow(stream.WithStop(ctx, stop), t)
		synctest.Wait()
		assert.Equal(t, []int64{topic}, n.Topics())

		n.down.Store(true)
		expect(t, events, 1, held)
		synctest.Wait()

		assert.ErrorIs(t, context.Cause(ctx), errDown)
		assert.Empty(t, n.Topics())
	})
}
