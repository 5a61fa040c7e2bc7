package dispute_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestQueue_ShowsEachPersonOnlyTheirOwn(t *testing.T) {
	s := newScene(t)
	rival, stranger := s.NewStore(), s.Customer()
	here, _ := opened(s.buyer, s.order)
	there, _ := opened(stranger, buyAt(rival, stranger))
	rule(s.Admin(), there, "Dismissed").OK()
	queue := func(c *apitest.Client, filter V) apitest.Reply {
		return c.Do(`query($store: ID, $status: DisputeStatus) { disputes(storeId: $store, status: $status) { nodes { id } } }`, filter)
	}
	ids := func(reply apitest.Reply) []string { return apitest.Strings(reply.OK().Get("nodes.#.id")) }

	assert.Equal(t, []string{here, there}, ids(queue(s.Admin(), nil)))
	assert.Equal(t, []string{here}, ids(queue(s.Admin(), V{"status": "OPEN"})))
	assert.Equal(t, []string{here}, ids(queue(s.staff, V{"store": s.home.ID})))
	queue(s.staff, nil).Refused("FORBIDDEN")
	queue(s.staff, V{"store": rival.ID}).Refused("FORBIDDEN")
	queue(s.buyer, V{"store": s.home.ID}).Refused("FORBIDDEN")
	for c, sees := range map[*apitest.Client]bool{s.buyer: true, s.staff: true, s.Admin(): true, stranger: false, rival.Manager: false} {
		assert.Equal(t, sees, c.Do(`query($id: ID!) { dispute(id: $id) { id } }`, V{"id": here}).OK().IsObject(), c.Nickname)
	}
}

func TestQueue_IsLiveForAdmins(t *testing.T) {
	s := newScene(t)
	const updates = `subscription { disputeUpdated { id status conversation { disputed } } }`
	s.home.Manager.Subscribe(updates).Next().Refused("FORBIDDEN")
	queue := s.Admin().On(s.Other()).Subscribe(updates)

	id, _ := opened(s.buyer, s.order)
	assert.JSONEq(t, `{"id":"`+id+`","status":"OPEN","conversation":{"disputed":true}}`, queue.Next().OK().Raw)

	rule(s.Admin(), id, "Dismissed").OK()
	assert.JSONEq(t, `{"id":"`+id+`","status":"CLOSED","conversation":null}`, queue.Next().OK().Raw)
}

func TestPages_CostAFixedNumberOfStatements(t *testing.T) {
	t.Parallel()
	// Without Redis a restart leaves nothing cached.
	shop := apitest.New(t, apitest.WithoutRedis)
	const size, most = 16, 14
	buyer := shop.Buyer("100.00")
	for range size {
		store := shop.NewStore()
		_, chat := opened(store.Manager, buyer.Buy(store.AddProduct("Tuna", "1.00", 1).Line(1)).OrderID())
		chat.Say("Please collect it").OK()
		sendFeedback(store.Manager, "More cats", nil).OK()
	}
	const disputes = `disputes { totalCount nodes { store { name } customer { id } opener { nickname } ruler { id } order { status }
		conversation { unreadCount lastMessage { sender { id } } messages(last: 2) { nodes { text } } } } }`

	for query, caller := range map[string]*apitest.Client{
		disputes: shop.Admin(), `viewer {` + disputes + `}`: buyer, `feedback { totalCount nodes { author { nickname } } }`: shop.Admin(),
	} {
		shop.Restart(func() {})
		caller.Balance() // the session's own reads are not the page's
		var page string
		count := shop.Statements(func() { page = caller.Do(`{` + query + `}`).OK().Raw })

		assert.Equal(t, size, strings.Count(page, `"nickname"`), query)
		assert.Positive(t, count, query)
		assert.LessOrEqual(t, count, most, query)
	}
}
