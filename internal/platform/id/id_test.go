package id_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/id"
)

var noon = time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC)

func TestIDs_GrowWhateverTheClockDoes(t *testing.T) {
	t.Parallel()
	var ids id.Generator
	ids.Assign(id.Nodes-1, time.Time{})
	last := ids.Next(noon)
	assert.Equal(t, noon, id.Time(last))

	for _, step := range []time.Duration{0, -time.Hour, time.Millisecond, -10 * 365 * 24 * time.Hour, time.Hour} {
		for range 5000 { // more than fit in a millisecond
			next := ids.Next(noon.Add(step))
			require.Greater(t, next, last)
			last = next
		}
	}
}

func TestIDs_DifferBetweenNodesAndHoldersOfOneNode(t *testing.T) {
	t.Parallel()
	seen := map[int64]bool{}
	for _, holder := range []struct {
		node  int64
		since time.Time
	}{{1, time.Time{}}, {2, time.Time{}}, {1, noon.Add(time.Second)}} {
		var ids id.Generator
		ids.Assign(holder.node, holder.since)
		for range 5000 {
			seen[ids.Next(noon)] = true
		}
	}
	assert.Len(t, seen, 15000)
}
