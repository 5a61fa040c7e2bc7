package transport_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestEvents_SharedTextNeverCrossesCallersOrVariables(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	alice, bob := shop.Customer(), shop.Customer()
	chat := V{"id": alice.Do(`mutation($id: ID!) { conversationStart(userId: $id) { conversation { id } } }`, V{"id": bob.ID}).OK().Get("conversation.id").String()}
	const (
		plain    = `subscription($id: ID!) { messageAdded(conversationId: $id) { text } }`
		keyed    = `subscription($id: ID!) { messageAdded(conversationId: $id) { idempotencyKey } }`
		optional = `subscription($id: ID!, $all: Boolean!) { messageAdded(conversationId: $id) { seq ...on Message { text @include(if: $all) } } }`
	)
	want := map[*apitest.Socket]string{}
	for range 8 {
		want[alice.Subscribe(plain, chat)] = `{"text":"Hello"}`
		want[bob.Subscribe(plain, chat)] = `{"text":"Hello"}`
		want[alice.Subscribe(keyed, chat)] = `{"idempotencyKey":"mine"}`
		want[bob.Subscribe(keyed, chat)] = `{"idempotencyKey":null}`
		want[alice.Subscribe(optional, chat, V{"all": true})] = `{"seq":1,"text":"Hello"}`
		want[alice.Subscribe(optional, chat, V{"all": false})] = `{"seq":1}`
	}

	alice.Do(`mutation($id: ID!) { messageSend(conversationId: $id, text: "Hello", idempotencyKey: "mine") {`+apitest.Errors+`} }`, chat).OK()

	for socket, event := range want {
		assert.JSONEq(t, event, socket.Next().OK().Raw)
	}
}
