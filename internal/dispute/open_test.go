package dispute_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestOpen_IsForTheTwoSidesOfAStoreConversation(t *testing.T) {
	s := newScene(t)
	chat, stranger := s.buyer.ChatWithStore(s.home), s.Customer()

	invite(stranger, chat, nil, "Rude").Refused("NOT_FOUND", "conversationId")
	invite(s.Admin(), chat, nil, "Rude").Refused("NOT_FOUND", "conversationId")
	invite(s.buyer, s.buyer.ChatWith(stranger), nil, "Rude").Refused("INVALID_STATE", "conversationId")
	invite(s.buyer, chat, nil, " ").Refused("INVALID_INPUT", "reason")
	invite(s.staff, chat, buyAt(s.home, stranger), "Another's").Refused("NOT_FOUND", "orderId")
	invite(s.buyer, chat, buyAt(s.NewStore(), s.buyer), "Elsewhere").Refused("NOT_FOUND", "orderId")

	invite(s.buyer, chat, nil, "Rude").OK()
	invite(s.staff, chat, nil, "Rude too").Refused("ALREADY_EXISTS")
	invite(s.Admin(), chat, s.order, "Curious").Refused("FORBIDDEN")
	invite(s.staff, chat, s.order, "Unpaid").OK()

	own := s.buyer.Do(`{ viewer { disputes { nodes { reason order { id } opener { id } } } } }`).OK().Get("disputes.nodes")
	assert.JSONEq(t, `[{"reason":"Unpaid","order":{"id":"`+s.order+`"},"opener":{"id":"`+s.staff.ID+`"}},
		{"reason":"Rude","order":null,"opener":{"id":"`+s.buyer.ID+`"}}]`, own.Raw)
}

func TestOpen_FromAnOrderOnceHoweverBothSidesRace(t *testing.T) {
	s := newScene(t)
	disputeOrder(s.Customer(), s.order).Refused("NOT_FOUND", "orderId")
	disputeOrder(s.NewStore().Manager, s.order).Refused("NOT_FOUND", "orderId")
	disputeOrder(s.Admin(), s.order).Refused("FORBIDDEN")
	sides := []*apitest.Client{s.buyer, s.staff.On(s.Other())}

	replies := apitest.Race(8, func(i int) apitest.Reply { return disputeOrder(sides[i%2], s.order) })

	assert.Equal(t, map[string]int{"": 1, "ALREADY_EXISTS": 7}, apitest.Tally(replies))
	assert.True(t, s.buyer.ChatWithStore(s.home).Ask(`disputed`).OK().Get("disputed").Bool())
}

func TestOpen_GivesTheStoreNoLastingWayToItsBuyer(t *testing.T) {
	s := newScene(t)
	id, chat := opened(s.staff, s.order)
	chat.Say("Please pay").OK()

	rule(s.Admin(), id, "Dismissed").OK()

	chat.Say("Have you seen our offers?").Refused("FORBIDDEN")
	chat.As(s.buyer).Say("One more question").OK()
	chat.Say("Of course").OK()
}

func TestOpen_PutsNoEmptyConversationInAList(t *testing.T) {
	s := newScene(t)
	list := s.buyer.Subscribe(`subscription { conversationUpdated { id } }`)
	opened(s.staff, s.order)

	chat := s.Customer().ChatWith(s.buyer)
	chat.Say("Hello").OK()

	assert.Equal(t, chat.ID, list.Next().OK().Get("id").String())
}

func TestClose_StoreWaitsForItsDisputesAndCanBeDisputedAfterwards(t *testing.T) {
	s := newScene(t)
	act(s.buyer, "orderCancel", s.order).OK()
	id, chat := opened(s.buyer, s.order)

	assert.Contains(t, act(s.Admin(), "storeClose", s.home.ID).Refused("INVALID_STATE", "id"), id)
	rule(s.Admin(), id, "Dismissed").OK()
	act(s.Admin(), "storeClose", s.home.ID).OK()
	chat.Say("Anyone?").Refused("INVALID_STATE")

	opened(s.buyer, s.order)
	chat.Say("It made my cat ill").OK()
	chat.As(s.Admin()).Say("Tell us more").OK()
}

func TestDispute_OffersARulingOnlyToAnImpartialAdmin(t *testing.T) {
	s := newScene(t)
	canRule := func(c *apitest.Client, id string) string {
		return c.Do(`query($id: ID!) { dispute(id: $id) { canRule } }`, V{"id": id}).OK().Get("canRule").Raw
	}
	id, _ := opened(s.buyer, s.order)
	own, _ := opened(s.Admin(), buyAt(s.home, s.Admin()))
	assert.Equal(t, []string{"true", "false", "false"}, []string{canRule(s.Admin(), id), canRule(s.buyer, id), canRule(s.Admin(), own)})

	rule(s.Admin(), id, "Nothing is owed").OK()

	assert.Equal(t, "false", canRule(s.Admin(), id))
}
