package money_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/money"
)

func TestSpread_IsProportionalExactAndWithinEachLimit(t *testing.T) {
	assert.Equal(t, []money.Fen{25, 0, 75}, money.Spread(100, []money.Fen{100, 0, 300}))
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		limits, scale := make([]money.Fen, 1+random.IntN(6)), int64(2)<<random.IntN(55)
		for i := range limits {
			limits[i] = money.Fen(random.Int64N(scale))
		}
		amount := money.Fen(random.Int64N(int64(money.Sum(limits)) + 1))
		shares := money.Spread(amount, limits)
		require.Equal(t, amount, money.Sum(shares), limits)
		for i, share := range shares {
			require.True(t, 0 <= share && share <= limits[i], "%v of %v", shares, limits)
		}
		require.Equal(t, limits, money.Spread(money.Sum(limits), limits))
	}
}
