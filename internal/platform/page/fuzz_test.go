package page

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

func FuzzCursor_IsRefusedOrReadsBackInItsOwnOrderOnly(f *testing.F) {
	byPrice := Sort[[2]int64]{Column: "price", Position: func(node [2]int64) (int64, int64) { return node[0], node[1] }}
	reversed := byPrice
	reversed.Descending = true
	for _, seed := range []string{byPrice.cursor([2]int64{-1, 1 << 62}), reversed.cursor([2]int64{1, 2}), "", "%d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cursor string) {
		w, err := byPrice.window(Request{After: &cursor})
		if err != nil {
			require.True(t, apperr.Is(err, apperr.InvalidInput))
			return
		}
		again, err := byPrice.window(Request{After: new(byPrice.cursor([2]int64{w.AfterValue, w.AfterRow}))})
		require.NoError(t, err)
		require.Equal(t, w, again)
		_, err = reversed.window(Request{After: &cursor})
		require.Error(t, err)
	})
}
