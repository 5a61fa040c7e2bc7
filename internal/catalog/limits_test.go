package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestLimits_RacersShareTheLastPlaceForAVariant(t *testing.T) {
	s := newScene(t)
	var variants strings.Builder
	for i := range 99 {
		fmt.Fprintf(&variants, `{sku: "%d", price: "1", stock: 1}`, i)
	}
	id := create(s.manager, `productCreate(input: {storeId: $id, name: "Collar", variants: [`+variants.String()+`]})`, s.store.ID, "product")

	replies := apitest.Race(4, func(i int) apitest.Reply {
		return s.manager.Change(fmt.Sprintf(`variantCreate(productId: $id, input: {sku: "late %d", price: "1", stock: 1})`, i), id)
	})

	assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 3}, apitest.Tally(replies))
}

func TestLimits_RacersShareTheLastPlaceForACategory(t *testing.T) {
	s := newScene(t)
	add := func(int) apitest.Reply { return s.addCategory(`name: "` + s.Name("category") + `"`) }
	assert.Equal(t, map[string]int{"": 4}, apitest.Tally(apitest.Race(4, add)))
	for i := range 195 {
		add(i).OK()
	}

	assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 3}, apitest.Tally(apitest.Race(4, add)))
}

func TestLimits_TheNameThatFoldsLongestFitsEveryTable(t *testing.T) {
	s := newScene(t)
	const widest = "\uFDFA" // folds to 18 characters
	name := strings.Repeat(widest, 100)

	s.addCategory(`name: "` + strings.Repeat(widest, 32) + `"`).OK()
	s.manager.Hold(s.store.AddProduct(name, "1.00", 1).Line(1), V{"petId": s.store.AddPet(name, "1.00")}).OK()

	s.lists(s.Guest(), "products", V{"search": name}, name)
}
