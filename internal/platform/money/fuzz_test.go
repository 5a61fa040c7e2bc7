package money_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/money"
)

func FuzzParse_IsExactAndReadsBack(f *testing.F) {
	for _, seed := range []string{"19.90", "19.9", "-0.01", "9999999999999999.99", "1e3", "0.001", "１"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		amount, err := money.Parse(text)
		if err != nil {
			require.ErrorIs(t, err, money.ErrSyntax)
			return
		}
		exact, ok := new(big.Rat).SetString(text + "e0") // or a leading zero could mean octal
		require.True(t, ok)
		require.Zero(t, exact.Cmp(big.NewRat(int64(amount), 100)))
		again, err := money.Parse(amount.String())
		require.NoError(t, err)
		require.Equal(t, amount, again)
	})
}
