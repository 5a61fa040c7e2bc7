package order_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestPages_CostAFixedNumberOfStatements(t *testing.T) {
	t.Parallel()
	// Without Redis a restart leaves nothing cached.
	shop := apitest.New(t, apitest.WithoutRedis)
	const size = 24
	home, buyer := shop.NewStore(), shop.Buyer("1000.00")
	food := home.AddProduct("Cat food", "1.00", size)
	for range size {
		store := home
		store.ID = shop.Admin().Do(`mutation($input: StoreCreateInput!) { storeCreate(input: $input) { store { id } } }`,
			V{"input": V{"name": shop.Name("store"), "managerId": home.Manager.ID}}).OK().Get("store.id").String()
		toy, kitten := store.AddProduct("Toy", "1.00", 5), store.AddPet("Kitten", "1.00")
		store.AddPet("Unsold", "1.00")
		shop.Customer().Hold(food.Line(1)).OK()
		buyer.Buy(toy.Line(1), V{"petId": kitten}).OK()
		buyer.Change(`favouriteAdd(itemId: $id)`, toy.ID).OK()
		buyer.Change(`favouriteAdd(itemId: $id)`, kitten).OK()
	}
	const (
		product = ` name isFavourite store { name } category { name } variants { stock } `
		pet     = ` name isFavourite store { name } `
		items   = ` product {` + product + `} pet {` + pet + `} `
		order   = ` canCancel buyer { nickname } store { name } payments { amount } lines {` + items + `} `
		// Each table is read once or, when two paths lead to it, a few times. A read per row would pass size.
		most = 20
	)

	for _, c := range []struct {
		caller *apitest.Client
		query  string
	}{
		{buyer, `products(first: 24) { totalCount nodes {` + product + `} }`},
		{buyer, `pets(first: 24) { totalCount edges { node {` + pet + `} } }`},
		{buyer, `viewer { favourites(first: 48) { totalCount nodes { name ` + items + `} } }`},
		{buyer, `viewer { orders(first: 24) { totalCount nodes {` + order + `} } }`},
		{buyer, `viewer { statement(first: 48) { totalCount nodes { order {` + order + `} } } }`},
		{shop.Admin(), `orders(first: 48) { totalCount nodes {` + order + `} }`},
		{home.Manager, `stockMovements(variantId: "` + food.VariantID + `", first: 25) { totalCount nodes { actor { nickname } order {` + order + `} } }`},
	} {
		shop.Restart(func() {})
		c.caller.Balance() // the session's own reads are not the page's
		var page string
		count := shop.Statements(func() { page = c.caller.Do(`{` + c.query + `}`).OK().Raw })

		assert.GreaterOrEqual(t, strings.Count(page, `"store"`), size, c.query)
		assert.Positive(t, count, c.query)
		assert.LessOrEqual(t, count, most, c.query)
	}
}
