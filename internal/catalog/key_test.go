package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestKey_ARepeatGetsItsFirstResultAfterAWordIsListedOrTheProductDeleted(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	home := shop.NewStore()
	staff := home.Hire()
	create := func() apitest.Reply {
		return home.Manager.Do(`mutation($id: ID!) { productCreate(input: {storeId: $id, name: "casino", idempotencyKey: "k",
			variants: [{sku: "a", price: "1.00", stock: 1}]}) { product { id name variants { id } } `+apitest.Errors+`} }`, apitest.V{"id": home.ID})
	}
	first := create().OK()
	receive := func(key string) apitest.Reply {
		return staff.Do(`mutation($id: ID!, $key: String) { stockReceive(input: {variantId: $id, quantity: 2, reason: "Delivery", idempotencyKey: $key}) {
			variant { id stock } `+apitest.Errors+`} }`, apitest.V{"id": first.Get("product.variants.0.id").String(), "key": key})
	}
	received := receive("k").OK().Raw

	shop.Admin().EditWords("sensitiveWordsAdd", "casino").OK()
	assert.JSONEq(t, first.Raw, create().OK().Raw)
	home.Manager.ActOn("productDelete", first.Get("product.id").String()).OK()
	assert.JSONEq(t, first.Raw, create().OK().Raw)
	assert.JSONEq(t, received, receive("k").OK().Raw)
	receive("another").Refused("NOT_FOUND")
}
