// Package tally counts sales by item, and packs the counts into the bytes that are stored.
package tally

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/pet-home/pethome/internal/platform/money"
)

// Sales are those of one item.
type Sales struct {
	Units int
	Gross money.Fen
}

// Tally has each item's sales under its id.
type Tally map[int64]Sales

// Add counts more sales of an item.
func (t Tally) Add(itemID int64, more Sales) {
	sum := t[itemID]
	t[itemID] = Sales{sum.Units + more.Units, sum.Gross + more.Gross}
}

// Pack writes three unsigned varints for each item, by ascending id: the step from the id before, units and fen.
func (t Tally) Pack() []byte {
	packed, last := []byte{}, int64(0)
	for _, itemID := range slices.Sorted(maps.Keys(t)) {
		for _, number := range [...]int64{itemID - last, int64(t[itemID].Units), int64(t[itemID].Gross)} {
			packed = binary.AppendUvarint(packed, uint64(number))
		}
		last = itemID
	}
	return packed
}

var errDamaged = errors.New("a stored tally of sales is damaged")

// AddPacked counts all the sales of a packed tally.
func (t Tally) AddPacked(packed []byte) error {
	for itemID := int64(0); len(packed) > 0; {
		var numbers [3]int64
		for i := range numbers {
			number, length := binary.Uvarint(packed)
			if length <= 0 {
				return errDamaged
			}
			numbers[i], packed = int64(number), packed[length:]
		}
		itemID += numbers[0]
		t.Add(itemID, Sales{int(numbers[1]), money.Fen(numbers[2])})
	}
	return nil
}
