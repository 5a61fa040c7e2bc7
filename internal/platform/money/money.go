// Package money counts yuan in whole fen, so that no amount is ever rounded.
package money

import (
	"errors"
	"math/bits"
	"regexp"
	"strconv"
)

// Fen is a hundredth of a yuan.
type Fen int64

const (
	// Yuan is a hundred fen.
	Yuan Fen = 100
	// MaxAmount bounds one price, adjustment or top-up. Totals may be far larger.
	MaxAmount = 1_000_000 * Yuan
)

// ErrSyntax reports text that is not an exact amount of yuan.
var ErrSyntax = errors.New("not an amount of yuan with at most two decimals")

// Sixteen digits of yuan always fit in an int64 of fen.
var decimal = regexp.MustCompile(`^(-?\d{1,16})(?:\.(\d{1,2}))?$`)

// Parse reads yuan written as "19.90", "19.9" or "-19".
func Parse(yuan string) (Fen, error) {
	parts := decimal.FindStringSubmatch(yuan)
	if parts == nil {
		return 0, ErrSyntax
	}
	fen, err := strconv.ParseInt(parts[1]+(parts[2] + "00")[:2], 10, 64)
	return Fen(fen), err
}

// String writes the amount as yuan with two decimals.
func (f Fen) String() string {
	digits := make([]byte, 0, 24)
	if f < 0 {
		digits, f = append(digits, '-'), -f
	}
	digits = strconv.AppendInt(digits, int64(f/Yuan), 10)
	return string(append(digits, '.', '0'+byte(f/10%10), '0'+byte(f%10)))
}

// Times is the cost of quantity units at this price.
func (f Fen) Times(quantity int) Fen { return f * Fen(quantity) }

// Spread splits an amount in proportion to the limits, which add up to at least that much.
// The shares add up to it exactly, and none is above its limit.
func Spread(amount Fen, limits []Fen) []Fen {
	shares, rest := make([]Fen, len(limits)), Sum(limits)
	for i := 0; amount > 0; i++ {
		high, low := bits.Mul64(uint64(amount), uint64(limits[i]))
		share, _ := bits.Div64(high, low, uint64(rest))
		shares[i], amount, rest = Fen(share), amount-Fen(share), rest-limits[i]
	}
	return shares
}

// Sum adds amounts up.
func Sum(amounts []Fen) (total Fen) {
	for _, amount := range amounts {
		total += amount
	}
	return total
}
