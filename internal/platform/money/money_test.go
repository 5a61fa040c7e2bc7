package money_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/money"
)

func TestParse_IsExactAndStringWritesTwoDecimals(t *testing.T) {
	for _, c := range []struct {
		text    string
		fen     money.Fen
		written string
	}{
		{"19.90", 1990, "19.90"},
		{"19.9", 1990, "19.90"},
		{"-19", -1900, "-19.00"},
		{"-0.05", -5, "-0.05"},
		{"-0", 0, "0.00"},
		{"010.08", 1008, "10.08"},
		{"9999999999999999.99", 999999999999999999, "9999999999999999.99"},
	} {
		fen, err := money.Parse(c.text)
		require.NoError(t, err, c.text)
		assert.Equal(t, c.fen, fen)
		assert.Equal(t, c.written, fen.String())
	}
}

func TestParse_RefusesWhatItWouldHaveToRoundOrGuess(t *testing.T) {
	for _, text := range []string{"", "-", "1.", ".5", "1.005", "+1", "1e3", "1,000", " 1", "1\n", "１", "¥1", "NaN", "99999999999999999"} {
		_, err := money.Parse(text)
		assert.ErrorIs(t, err, money.ErrSyntax, text)
	}
}
