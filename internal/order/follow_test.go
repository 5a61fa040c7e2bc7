package order_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func follow(c *apitest.Client, storeID any) *apitest.Socket {
	return c.Subscribe(`subscription($store: ID) { orderUpdated(storeId: $store) { id status } }`, V{"store": storeID})
}

func (s scene) hear(id, status string, sockets ...*apitest.Socket) {
	s.t.Helper()
	for _, socket := range sockets {
		assert.JSONEq(s.t, `{"id": "`+id+`", "status": "`+status+`"}`, socket.Next().OK().Raw)
	}
}

func TestFollow_TheBuyerAndTheStoreHearEachChange(t *testing.T) {
	s := newScene(t)
	both := []*apitest.Socket{follow(s.buyer, nil), follow(s.store.Hire().On(s.Other()), s.store.ID)}

	for outcome, end := range map[string]func(id string){
		"PAID":      func(id string) { pay(s.buyer, id).OK() },
		"CANCELLED": func(id string) { cancel(s.store.Manager, id).OK() },
		"EXPIRED":   func(string) { s.Advance(deadline) },
	} {
		id := s.buyer.Hold(s.food.Line(1)).OrderID()
		s.hear(id, "UNPAID", both...)
		end(id)
		s.hear(id, outcome, both...)
	}
}

func TestFollow_NobodyElseHears(t *testing.T) {
	s := newScene(t)
	rival, stranger := s.NewStore(), s.Customer()
	follow(s.buyer, s.store.ID).Next().Refused("FORBIDDEN")
	follow(rival.Manager, s.store.ID).Next().Refused("FORBIDDEN")
	follow(s.Admin(), s.buyer.ID).Next().Refused("NOT_FOUND")
	others := []*apitest.Socket{follow(stranger, nil), follow(rival.Manager, rival.ID)}
	own := follow(s.buyer, nil)

	s.hear(s.buyer.Buy(s.food.Line(1)).OrderID(), "PAID", own)

	// Events keep their order, so a leak would arrive before this one.
	s.hear(stranger.Hold(rival.AddProduct("Litter", "1.00", 1).Line(1)).OrderID(), "UNPAID", others...)
}
