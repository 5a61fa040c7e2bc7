package chat_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func lastCard(chat apitest.Chat) string {
	return chat.Ask(`lastMessage { card { kind title price product { id } pet { id } order { id } } }`).OK().Get("lastMessage.card").Raw
}

func TestCard_KeepsWhatItWasSentWithAndLinksOnlyToWhatTheReaderMaySee(t *testing.T) {
	shop := newShop(t)
	mimi, _, hers, his := pair(shop)
	home := shop.NewStore()
	food, kitten := home.AddProduct("Tuna", "9.50", 1), home.AddPet("Snowy", "800.00")

	sendCard(mimi, hers, "PET", kitten, nil).OK()
	assert.JSONEq(t, `{"kind":"PET","title":"Snowy","price":"800.00","product":null,"pet":{"id":"`+kitten+`"},"order":null}`, lastCard(his))

	first := sendCard(mimi, hers, "PRODUCT", food.ID, "tuna").OK()
	assert.Contains(t, lastCard(his), food.ID)
	home.Manager.Do(`mutation($id: ID!) { productUpdate(id: $id, input: {name: "Secret", listed: false}) {`+apitest.Errors+`} }`, V{"id": food.ID}).OK()
	assert.JSONEq(t, `{"kind":"PRODUCT","title":"Tuna","price":"9.50","product":null,"pet":null,"order":null}`, lastCard(his))
	assert.Equal(t, first.Raw, sendCard(mimi, hers, "PRODUCT", food.ID, "tuna").OK().Raw, "a repeat")
	sendCard(mimi, hers, "PRODUCT", food.ID, nil).Refused("NOT_FOUND", "itemId")
	sendCard(mimi, hers, "PRODUCT", kitten, nil).Refused("NOT_FOUND", "itemId")

	order := buyAt(home, mimi)
	sendCard(mimi, hers, "ORDER", order, nil).OK()
	assert.Contains(t, lastCard(hers), order)
	assert.Contains(t, lastCard(his), `"12.00"`)
	assert.NotContains(t, lastCard(his), order)
}

func TestCard_StaffCannotShowOneCustomerAnothersOrder(t *testing.T) {
	shop := newShop(t)
	mimi, friend, home := shop.Customer(), shop.Customer(), shop.NewStore()
	chat, own, others := mimi.ChatWithStore(home), buyAt(home, mimi), buyAt(home, shop.Customer())

	sendCard(home.Manager, chat, "ORDER", own, nil).OK()
	assert.Contains(t, lastCard(chat), own)

	sendCard(home.Manager, chat, "ORDER", others, nil).Refused("NOT_FOUND", "itemId")
	sendCard(home.Manager, chat, "ORDER", buyAt(shop.NewStore(), mimi), nil).Refused("NOT_FOUND", "itemId")
	sendCard(home.Manager, home.Manager.ChatWith(friend), "ORDER", own, nil).Refused("NOT_FOUND", "itemId")
	sendCard(mimi, chat, "ORDER", others, nil).Refused("NOT_FOUND", "itemId")
}
