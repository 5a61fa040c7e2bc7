package tally_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/report/tally"
)

func TestPack_KeepsItsStoredForm(t *testing.T) {
	stored := []byte{5, 1, 0xAC, 2, 2, 3, 0}
	assert.Equal(t, stored, tally.Tally{7: {Units: 3}, 5: {Units: 1, Gross: 300}}.Pack())

	sums := tally.Tally{5: {Units: 1, Gross: 1}}
	require.NoError(t, sums.AddPacked(stored))
	assert.Equal(t, tally.Tally{7: {Units: 3}, 5: {Units: 2, Gross: 301}}, sums)
	assert.Error(t, sums.AddPacked(stored[:6]))
}

func FuzzAddPacked_IsRefusedOrReadsBack(f *testing.F) {
	f.Add(tally.Tally{1 << 62: {Units: 1_000_000, Gross: 1 << 50}, 3: {}}.Pack())
	f.Add([]byte{1, 1, 1, 0, 1, 0xFF})
	f.Fuzz(func(t *testing.T, packed []byte) {
		first, second := tally.Tally{}, tally.Tally{}
		if first.AddPacked(packed) == nil {
			require.NoError(t, second.AddPacked(first.Pack()))
			assert.Equal(t, first, second)
		}
	})
}
