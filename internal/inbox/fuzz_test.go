package inbox

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzCursor_IsRefusedOrReadsBack(f *testing.F) {
	for _, seed := range []string{place{3, 1 << 62, true}.String(), place{-1, 0, false}.String(), "", "MS4y"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cursor string) {
		p, err := parsePlace(cursor)
		if err != nil {
			require.ErrorIs(t, err, errBadCursor)
			return
		}
		again, err := parsePlace(p.String())
		require.NoError(t, err)
		require.Equal(t, p, again)
	})
}
