package stream_test

import (
	"context"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/stream"
)

// records is a feed for one audience, in which each record is its own id.
type records struct {
	*stream.Feed[int64]
	loaded, failures atomic.Int64
}

func describe(id int64) stream.Change {
	return stream.Change{ID: id, Audience: []int64{topic}, Revision: "first"}
}

func newRecords(t *testing.T) *records {
	t.Helper()
	r := new(records)
	r.Feed = stream.NewFeed(bus.New(nil, "", quiet), "records", time.Now, quiet, stream.Source[int64]{
		Load: func(_ context.Context, ids []int64) ([]int64, error) {
			if r.failures.Add(-1) >= 0 {
				return nil, errDown
			}
			r.loaded.Add(int64(len(ids)))
			return ids, nil
		},
		Describe: describe,
	})
	go r.Run(t.Context())
	return r
}

func (r *records) change(from, to int64) func(*db.Tx) {
	return func(tx *db.Tx) {
		for id := from; id <= to; id++ {
			r.Changed(tx, describe(id))
		}
	}
}

func TestFeed_ReaderThatStopsIsCutOffAndHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	const total, step = 2000, 100
	r, commit := newRecords(t), committer(t)
	ctx, stop := context.WithCancelCause(t.Context())
	stalled, reading := r.Follow(stream.WithStop(ctx, stop), topic), r.Follow(t.Context(), topic)

	for id := int64(0); id < total; id += step {
		commit(r.change(id+1, id+step))
		expect(t, reading, id+1, id+step)
	}

	assert.ErrorIs(t, context.Cause(ctx), stream.ErrTooSlow)
	assert.LessOrEqual(t, len(stalled), 512)
	assert.EqualValues(t, total, r.loaded.Load(), "each record is loaded once")
}

func TestFeed_LoadsOnlyForReadersAndOutlastsAFault(t *testing.T) {
	t.Parallel()
	r, commit := newRecords(t), committer(t)
	commit(r.change(1, 10))
	events := r.Follow(t.Context(), topic)
	r.failures.Store(1)

	commit(r.change(11, 11))

	expect(t, events, 11, 11)
	assert.EqualValues(t, 1, r.loaded.Load())
}

func TestFeed_FollowRecordStartsWithItsStateAndRepeatsNothingToOthers(t *testing.T) {
	t.Parallel()
	var version atomic.Int64
	commit := committer(t)
	own := func(version int64) stream.Change {
		return stream.Change{ID: topic, Audience: []int64{topic}, Revision: strconv.FormatInt(version, 10)}
	}
	feed := stream.NewFeed(bus.New(nil, "", quiet), "record", time.Now, quiet, stream.Source[int64]{
		Load:     func(context.Context, []int64) ([]int64, error) { return []int64{version.Load()}, nil },
		Describe: own,
	})
	go feed.Run(t.Context())

	first := feed.FollowRecord(t.Context(), topic)
	assert.Zero(t, next(t, first))
	second := feed.FollowRecord(t.Context(), topic)
	assert.Zero(t, next(t, second))
	commit(func(tx *db.Tx) { feed.Changed(tx, own(version.Add(1))) })
	assert.Equal(t, []int64{1, 1}, []int64{next(t, first), next(t, second)})
}
