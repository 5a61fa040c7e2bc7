package dispute_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestAdmin_IsInTheConversationOnlyWhileADisputeIsOpen(t *testing.T) {
	s := newScene(t)
	chat := s.buyer.ChatWithStore(s.home)
	admin := chat.As(s.Admin().On(s.Other()))
	shutOut := func() {
		assert.True(t, admin.Hidden())
		admin.Say("Hello", V{"key": "hello"}).Refused("NOT_FOUND", "conversationId")
		admin.MarkRead(nil).Refused("NOT_FOUND", "id")
		admin.Follow(0).Next().Refused("NOT_FOUND")
	}
	chat.Say("Before").OK()
	shutOut()

	first, _ := opened(s.buyer, s.order)
	second, _ := opened(s.staff, buyAt(s.home, s.buyer))
	assert.Equal(t, "ADMIN", admin.Say("Hello", V{"key": "hello"}).OK().Get("message.side").String())
	assert.JSONEq(t, `{"unreadCount":0,"customerRead":1,"peerRead":0}`, admin.MarkRead(nil).OK().Get("conversation").Raw)
	assert.JSONEq(t, `{"side":"ADMIN","disputed":true,"messages":{"nodes":[{"text":"Before"},{"text":"Hello"}]}}`,
		admin.Ask(`side disputed messages { nodes { text } }`).OK().Raw)
	following := admin.Follow(nil)

	rule(s.Admin(), first, "Refund it").OK()
	chat.Say("And the other?").OK()
	assert.Equal(t, "And the other?", following.Next().OK().Get("text").String())

	assert.JSONEq(t, `{"status":"CLOSED","ruling":"Keep it","ruler":{"id":"`+s.Admin().ID+`"},"conversation":null}`,
		rule(s.Admin(), second, "Keep it").OK().Get("dispute").Raw)
	chat.Say("Private again").OK()
	following.Next().Refused("FORBIDDEN")
	shutOut()
}

func TestAdmin_SubscriptionEndsAtTheRulingInAQuietConversation(t *testing.T) {
	s := newScene(t)
	id, chat := opened(s.buyer, s.order)
	following := chat.As(s.Admin().On(s.Other())).Follow(nil)

	rule(s.Admin(), id, "Dismissed").OK()

	following.Next().Refused("FORBIDDEN")
}

func TestRule_HappensOnceAndIsAudited(t *testing.T) {
	s := newScene(t)
	id, chat := opened(s.buyer, s.order)
	admins := []*apitest.Client{s.Admin(), s.Admin().On(s.Other())}
	rule(s.home.Manager, id, "We win").Refused("FORBIDDEN")
	rule(s.Admin(), id, " ").Refused("INVALID_INPUT", "ruling")
	rule(s.Admin(), s.order, "Refund it").Refused("NOT_FOUND", "id")

	replies := apitest.Race(6, func(i int) apitest.Reply { return rule(admins[i%2], id, "Refund it") })

	assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 5}, apitest.Tally(replies))
	audited := s.Admin().Do(`query($id: ID!) { auditLog(filter: {subjectId: $id}) { nodes { action } } }`, V{"id": id}).OK()
	assert.Equal(t, []string{"disputeRule"}, apitest.Strings(audited.Get("nodes.#.action")))
	opened(s.buyer, s.order)
	assert.False(t, chat.As(s.Admin()).Hidden(), "the next dispute")
}

func TestRule_IsNotForAnAdminOnEitherSide(t *testing.T) {
	s := newScene(t)
	admin := s.Admin()
	employ := func(mutation string) {
		s.home.Manager.Do(`mutation($store: ID!, $user: ID!) { `+mutation+`(storeId: $store, userId: $user) {`+apitest.Errors+`} }`,
			V{"store": s.home.ID, "user": admin.ID}).OK()
	}
	asBuyer, _ := opened(s.staff, buyAt(s.home, admin))
	rule(admin, asBuyer, "I win").Refused("FORBIDDEN")

	employ("staffAdd")
	asStaff, _ := opened(s.buyer, s.order)
	asOpener, _ := opened(admin, buyAt(s.home, s.buyer))
	rule(admin, asStaff, "We win").Refused("FORBIDDEN")

	employ("staffRemove")
	rule(admin, asOpener, "I win").Refused("FORBIDDEN")
}

func TestNotices_ReachThoseConcernedButNotWhoeverActed(t *testing.T) {
	s := newScene(t)
	bystander := s.home.Hire()
	byStaff, _ := opened(s.staff, s.order)
	rule(s.Admin(), byStaff, "Refund it").OK()
	byBuyer, _ := opened(s.buyer, s.order)
	rule(s.Admin(), byBuyer, "Keep it").OK()

	assert.Equal(t, []string{"Refund it", "Mouldy"}, told(s.buyer, "DISPUTE", byStaff))
	assert.Equal(t, []string{"Refund it", "Mouldy"}, told(s.home.Manager, "DISPUTE", byStaff))
	assert.Equal(t, []string{"Refund it"}, told(s.staff, "DISPUTE", byStaff))
	assert.Equal(t, []string{"Keep it"}, told(s.buyer, "DISPUTE", byBuyer))
	assert.Empty(t, told(bystander, "DISPUTE", byStaff))
	assert.Empty(t, told(s.Admin(), "DISPUTE", byStaff))

	byLeaver, _ := opened(s.staff, s.order)
	s.home.Manager.Change(`staffRemove(storeId: $id, userId: "`+s.staff.ID+`")`, s.home.ID).OK()
	rule(s.Admin(), byLeaver, "Private").OK()
	assert.Empty(t, told(s.staff, "DISPUTE", byLeaver))
}
