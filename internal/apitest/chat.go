package apitest

import "github.com/tidwall/gjson"

// Chat is a conversation as one person uses it.
type Chat struct {
	ID     string
	caller *Client
}

// StartChat sends conversationStart with a userId or a storeId.
func (c *Client) StartChat(with V) Reply {
	c.t.Helper()
	return c.Do(`mutation($userId: ID, $storeId: ID) { conversationStart(userId: $userId, storeId: $storeId) { conversation { id } `+Errors+`} }`, with)
}

// ChatWith opens the client's conversation with a person.
func (c *Client) ChatWith(peer *Client) Chat {
	c.t.Helper()
	return c.InChat(c.StartChat(V{"userId": peer.ID}).OK().Get("conversation.id").String())
}

// ChatWithStore opens the client's conversation with a store.
func (c *Client) ChatWithStore(store Store) Chat {
	c.t.Helper()
	return c.InChat(c.StartChat(V{"storeId": store.ID}).OK().Get("conversation.id").String())
}

// InChat is the conversation with this id, whether or not the client belongs there.
func (c *Client) InChat(id string) Chat { return Chat{id, c} }

// As is the same conversation, used by someone else.
func (chat Chat) As(c *Client) Chat { return c.InChat(chat.ID) }

// Say sends text, and optionally a $key.
func (chat Chat) Say(text string, key ...V) Reply {
	chat.caller.t.Helper()
	return chat.caller.Do(`mutation($id: ID!, $text: String!, $key: String) { messageSend(conversationId: $id, text: $text, idempotencyKey: $key) {
		message { id seq side text idempotencyKey sender { id } } `+Errors+`} }`, append(key, V{"id": chat.ID, "text": text})...)
}

// Ask queries these fields of the conversation.
func (chat Chat) Ask(fields string) Reply {
	chat.caller.t.Helper()
	return chat.caller.Do(`query($id: ID!) { conversation(id: $id) {`+fields+`} }`, V{"id": chat.ID})
}

// Hidden reports that the conversation is null for this person.
func (chat Chat) Hidden() bool {
	chat.caller.t.Helper()
	return chat.Ask(`id`).OK().Type == gjson.Null
}

// MarkRead marks messages read up to a number, or with nil all of them.
func (chat Chat) MarkRead(seq any) Reply {
	chat.caller.t.Helper()
	return chat.caller.Do(`mutation($id: ID!, $seq: Int) { conversationMarkRead(id: $id, seq: $seq) {
		conversation { unreadCount customerRead peerRead } `+Errors+`} }`, V{"id": chat.ID, "seq": seq})
}

// Follow subscribes to the messages after a number, or with nil to the live ones.
func (chat Chat) Follow(afterSeq any) *Socket {
	chat.caller.t.Helper()
	return chat.caller.Subscribe(`subscription($id: ID!, $after: Int) { messageAdded(conversationId: $id, afterSeq: $after) {
		seq side text idempotencyKey picture { url } } }`, V{"id": chat.ID, "after": afterSeq})
}
