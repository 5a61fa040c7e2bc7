package chat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestSend_ChecksItsTextAndKey(t *testing.T) {
	_, _, hers, _ := pair(newShop(t))

	hers.Say(" \n").Refused("INVALID_INPUT", "text")
	hers.Say(strings.Repeat("猫", 5001)).Refused("INVALID_INPUT", "text")
	hers.Say("Hello", V{"key": ""}).Refused("INVALID_INPUT", "idempotencyKey")

	longest := strings.Repeat("🐈", 4998) + "\n。"
	hers.Say(longest).OK()
	assert.Equal(t, []string{longest}, apitest.Strings(hers.Ask(`messages { nodes { text } }`).OK().Get("messages.nodes.#.text")))
}

func TestSend_KeyIsEchoedToItsSenderAlone(t *testing.T) {
	_, _, hers, his := pair(newShop(t))
	readers := map[string]apitest.Chat{`"钥匙 1"`: hers, `null`: his}

	assert.Equal(t, "钥匙 1", hers.Say("Hello", V{"key": "钥匙 1"}).OK().Get("message.idempotencyKey").String())

	for want, chat := range readers {
		assert.Equal(t, want, chat.Follow(0).Next().OK().Get("idempotencyKey").Raw)
		assert.Equal(t, want, chat.Ask(`lastMessage { idempotencyKey }`).OK().Get("lastMessage.idempotencyKey").Raw)
	}
}

func TestSend_RacingRepeatsSendOnce(t *testing.T) {
	shop := newShop(t)
	mimi, _, hers, his := pair(shop)
	key, servers := V{"key": "once"}, []apitest.Chat{hers, hers.As(mimi.On(shop.Other()))}

	replies := apitest.Race(12, func(i int) apitest.Reply { return servers[i%2].Say("Hello", key) })

	for _, reply := range replies {
		assert.Equal(t, replies[0].OK().Raw, reply.OK().Raw)
	}
	hers.Say("Something else", key).Refused("KEY_REUSED", "idempotencyKey")
	mimi.ChatWith(shop.Customer()).Say("Hello", key).Refused("KEY_REUSED", "idempotencyKey")
	assert.EqualValues(t, 2, his.Say("Hello", key).OK().Get("message.seq").Int(), "a key is one caller's")
}

func TestSend_RefusalDoesNotFailItsNeighbours(t *testing.T) {
	shop := newShop(t)
	_, _, open, _ := pair(shop)
	mimi, bobo, blocked, _ := pair(shop)
	act(bobo, "userBlock", mimi.ID)

	replies := apitest.Race(20, func(i int) apitest.Reply { return []apitest.Chat{open, blocked}[i%2].Say(fmt.Sprint(i)) })

	assert.Equal(t, map[string]int{"": 10, "INVALID_STATE": 10}, apitest.Tally(replies))
	assert.Equal(t, "[1,2,3,4,5,6,7,8,9,10]", open.Ask(`messages { nodes { seq } }`).OK().Get("messages.nodes.#.seq").Raw)
}
