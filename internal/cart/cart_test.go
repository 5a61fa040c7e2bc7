package cart_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

func put(c *apitest.Client, mutation string, line V) apitest.Reply {
	return c.Do(`mutation($line: OrderLineInput!) { `+mutation+`(input: $line) { cart { units } `+apitest.Errors+`} }`, V{"line": line})
}

func fill(c *apitest.Client, lines ...V) {
	for _, line := range lines {
		put(c, "cartAdd", line).OK()
	}
}

func view(c *apitest.Client, fields string) string {
	return c.Do(`{ viewer { cart {` + fields + `} } }`).OK().Get("cart").Raw
}

func TestCart_GroupsByStoreAtTodaysPricesAndSaysWhatIsGone(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	home, other, buyer := shop.NewStore(), shop.NewStore(), shop.Customer()
	food, toy, bed := home.AddProduct("Food", "10.00", 9), home.AddProduct("Toy", "1.00", 2), home.AddProduct("Bed", "1.00", 1)
	hay, kitten := other.AddProduct("Hay", "3.00", 1), other.AddPet("Kitten", "50.00")
	fill(buyer, food.Line(1), hay.Line(1), toy.Line(2), V{"petId": kitten}, V{"petId": kitten}, bed.Line(1), food.Line(2))
	assert.JSONEq(t, `{"units": 8, "subtotal": "86.00"}`, view(buyer, "units subtotal"))

	home.Manager.Change(`variantUpdate(id: $id, input: {price: "11.00"})`, food.VariantID).OK()
	home.Manager.Change(`productDelete(id: $id)`, bed.ID).OK()
	stranger := shop.Customer()
	stranger.Hold(toy.Line(1)).OK()
	stranger.Hold(V{"petId": kitten}).OK()

	assert.JSONEq(t, `{"subtotal": "36.00", "groups": [
		{"store": {"id": "`+home.ID+`"}, "subtotal": "33.00", "items": [
			{"name": "Bed", "availability": "GONE", "unitPrice": null},
			{"name": "Toy", "availability": "TOO_FEW", "unitPrice": "1.00"},
			{"name": "Food", "availability": "AVAILABLE", "unitPrice": "11.00"}]},
		{"store": {"id": "`+other.ID+`"}, "subtotal": "3.00", "items": [
			{"name": "Kitten", "availability": "SOLD_OUT", "unitPrice": "50.00"},
			{"name": "Hay", "availability": "AVAILABLE", "unitPrice": "3.00"}]}]}`,
		view(buyer, `subtotal groups { store { id } subtotal items { name availability unitPrice } }`))
	assert.JSONEq(t, `{"units": 0}`, view(stranger, "units"))

	assert.EqualValues(t, 7, put(buyer, "cartSet", bed.Line(0)).OK().Get("cart.units").Int())
	buyer.Change(`cartClear(storeId: $id)`, home.ID).OK()
	assert.JSONEq(t, `{"units": 2}`, view(buyer, "units"))
}

func TestCart_LosesOnlyWhatIsOrderedFromIt(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	home, buyer, stranger := shop.NewStore(), shop.Customer(), shop.Customer()
	food, toy := home.AddProduct("Food", "10.00", 9), home.AddProduct("Toy", "1.00", 2)
	fill(buyer, food.Line(2), toy.Line(1))
	fill(stranger, food.Line(1))

	buyer.Hold(food.Line(2)).OK()
	buyer.Place(V{"lines": []V{food.Line(2)}, "fromCart": true, "payWith": "WALLET"}).Refused("INSUFFICIENT_BALANCE")
	assert.JSONEq(t, `{"units": 3}`, view(buyer, "units"))

	buyer.Place(V{"lines": []V{food.Line(2)}, "fromCart": true}).OK()
	assert.JSONEq(t, `{"subtotal": "1.00"}`, view(buyer, "subtotal"))
	assert.JSONEq(t, `{"units": 1}`, view(stranger, "units"))
}

func TestCart_RefusesWhatCannotBeBought(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	home, buyer := shop.NewStore(), shop.Customer()
	food, hidden := home.AddProduct("Food", "10.00", 9), home.AddProduct("Hidden", "1.00", 1)
	home.Manager.Change(`productUpdate(id: $id, input: {listed: false})`, hidden.ID).OK()
	fill(buyer, food.Line(3))

	put(buyer, "cartAdd", food.Line(0)).Refused("INVALID_INPUT", "input.quantity")
	put(buyer, "cartSet", food.Line(-1)).Refused("INVALID_INPUT", "input.quantity")
	put(buyer, "cartAdd", V{}).Refused("INVALID_INPUT", "input.variantId")
	put(buyer, "cartAdd", hidden.Line(1)).Refused("NOT_FOUND", "input.variantId")
	put(buyer, "cartAdd", V{"variantId": home.ID}).Refused("NOT_FOUND", "input.variantId")
	put(buyer, "cartAdd", V{"petId": food.VariantID}).Refused("NOT_FOUND", "input.petId")
	put(buyer, "cartAdd", V{"petId": home.AddStray("Bean")}).Refused("INVALID_STATE", "input.petId")
	assert.JSONEq(t, `{"units": 3}`, view(buyer, "units"))
}

func TestCart_HoldsTwoHundredThingsAndShowsThemInAFewStatements(t *testing.T) {
	t.Parallel()
	// Without Redis a restart leaves nothing cached.
	shop := apitest.New(t, apitest.WithoutRedis)
	home, buyer := shop.NewStore(), shop.Customer()
	for range 18 {
		variants := make([]V, 10)
		for i := range variants {
			variants[i] = V{"sku": shop.Name("sku"), "name": shop.Name("size"), "price": "1.00", "stock": 1}
		}
		created := home.Manager.Do(`mutation($input: ProductCreateInput!) { productCreate(input: $input) { product { variants { id } } `+apitest.Errors+`} }`,
			V{"input": V{"storeId": home.ID, "name": "Collar", "variants": variants}})
		for _, id := range apitest.Strings(created.OK().Get("product.variants.#.id")) {
			fill(buyer, V{"variantId": id})
		}
		fill(buyer, V{"petId": home.AddPet("Kitten", "1.00")})
	}
	var last []V
	for range 4 {
		last = append(last, home.AddProduct("Toy", "1.00", 1).Line(1))
	}

	replies := apitest.Race(4, func(i int) apitest.Reply { return put(buyer, "cartAdd", last[i]) })
	assert.Equal(t, map[string]int{"": 2, "INVALID_STATE": 2}, apitest.Tally(replies))

	shop.Restart(func() {})
	buyer.Balance() // the session's own reads are not the cart's
	count := shop.Statements(func() {
		assert.Contains(t, view(buyer, `subtotal groups { store { name } items { product { isFavourite } variant { stock } pet { isFavourite } } }`), `"200.00"`)
	})
	assert.Positive(t, count)
	assert.LessOrEqual(t, count, 12)
}
