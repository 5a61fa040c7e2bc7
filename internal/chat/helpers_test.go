package chat_test

import (
	"testing"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

func newShop(t *testing.T) *apitest.Shop {
	t.Helper()
	t.Parallel()
	return apitest.New(t)
}

// pair is a new private conversation, as each of its two people uses it.
func pair(shop *apitest.Shop) (mimi, bobo *apitest.Client, hers, his apitest.Chat) {
	mimi, bobo = shop.Customer(), shop.Customer()
	hers = mimi.ChatWith(bobo)
	return mimi, bobo, hers, hers.As(bobo)
}

// buyAt places an order, and returns its id.
func buyAt(store apitest.Store, buyer *apitest.Client) string {
	return buyer.Hold(store.AddProduct("Cat food", "12.00", 1).Line(1)).OrderID()
}

func note(from, to *apitest.Client, key any) apitest.Reply {
	return from.Do(`mutation($id: ID!, $key: String) { notificationSend(userId: $id, input: {title: "Hi", body: "Hello", idempotencyKey: $key}) {`+
		apitest.Errors+`} }`, V{"id": to.ID, "key": key})
}

// act requires the success of a mutation that takes only an id.
func act(c *apitest.Client, mutation, id string) {
	c.Do(`mutation($id: ID!) { `+mutation+`(id: $id) {`+apitest.Errors+`} }`, V{"id": id}).OK()
}

func dismiss(store apitest.Store, staff *apitest.Client) {
	store.Manager.Do(`mutation($store: ID!, $user: ID!) { staffRemove(storeId: $store, userId: $user) {`+apitest.Errors+`} }`,
		V{"store": store.ID, "user": staff.ID}).OK()
}

func sendCard(c *apitest.Client, chat apitest.Chat, kind, itemID string, key any) apitest.Reply {
	return c.Do(`mutation($id: ID!, $kind: CardKind!, $item: ID!, $key: String) {
		messageCardSend(conversationId: $id, kind: $kind, itemId: $item, idempotencyKey: $key) { message { id } `+apitest.Errors+`} }`,
		V{"id": chat.ID, "kind": kind, "item": itemID, "key": key})
}
