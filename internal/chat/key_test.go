package chat_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestKey_ARepeatedCardOutlivesItsProduct(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	home, customer := shop.NewStore(), shop.Customer()
	food, conversation := home.AddProduct("Cat food", "1.00", 1), customer.ChatWithStore(home)
	send := func(key string) apitest.Reply {
		return customer.Do(`mutation($id: ID!, $item: ID!, $key: String) { messageCardSend(conversationId: $id, kind: PRODUCT, itemId: $item, idempotencyKey: $key) {
			message { id seq } `+apitest.Errors+`} }`, apitest.V{"id": conversation.ID, "item": food.ID, "key": key})
	}
	first := send("k").OK().Raw

	home.Manager.ActOn("productDelete", food.ID).OK()

	assert.JSONEq(t, first, send("k").OK().Raw)
	send("another").Refused("NOT_FOUND", "itemId")
}
