package cache_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/reads"
)

func TestRecords_CanExpectMoreWhileTheyAreFetched(t *testing.T) {
	t.Parallel()
	var loads [][]int64
	chain := cache.NewRecords(cache.New(nil, "", bus.New(nil, "", nil)), "chain", func(_ context.Context, ids []int64) (map[int64]int64, error) {
		loads = append(loads, ids)
		return db.Index(ids, func(id int64) int64 { return id }), nil
	})
	chain.Refers = func(ctx context.Context, id int64) { chain.Expect(ctx, id+10) }
	ctx, _ := reads.Start(t.Context())

	for _, id := range []int64{1, 2, 11} {
		_, err := chain.Get(ctx, id)
		require.NoError(t, err)
	}

	assert.Equal(t, [][]int64{{1}, {2, 11}}, loads)
}
