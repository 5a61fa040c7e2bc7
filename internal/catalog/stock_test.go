package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func (s scene) move(c *apitest.Client, mutation, input string) apitest.Reply {
	return c.Change(mutation+`(input: {variantId: $id, `+input+`})`, s.food.VariantID)
}

func TestStock_EveryChangeIsAMovement(t *testing.T) {
	s := newScene(t)
	staff, buyer := s.store.Hire(), s.Customer()
	s.move(staff, "stockReceive", `quantity: 5, reason: "Delivery"`).OK()
	order := buyer.Hold(s.food.Line(3)).OrderID()
	s.move(staff, "stockWriteOff", `quantity: 12, reason: "受潮"`).OK()
	assert.False(t, read(buyer, "product", s.food.ID, "inStock").Get("inStock").Bool())
	buyer.Change(`orderCancel(id: $id)`, order).OK()

	const history = `query($id: ID!) { stockMovements(variantId: $id) { nodes { kind change reason actor { id } order { id } } } }`
	assert.JSONEq(t, `{"nodes": [
		{"kind": "RELEASED", "change": 3, "reason": "", "actor": null, "order": {"id": "`+order+`"}},
		{"kind": "WRITTEN_OFF", "change": -12, "reason": "受潮", "actor": {"id": "`+staff.ID+`"}, "order": null},
		{"kind": "ORDERED", "change": -3, "reason": "", "actor": null, "order": {"id": "`+order+`"}},
		{"kind": "RECEIVED", "change": 5, "reason": "Delivery", "actor": {"id": "`+staff.ID+`"}, "order": null},
		{"kind": "RECEIVED", "change": 10, "reason": "", "actor": {"id": "`+s.manager.ID+`"}, "order": null}]}`,
		staff.Do(history, V{"id": s.food.VariantID}).OK().Raw)
	assert.JSONEq(t, `{"inStock": true, "variants": [{"stock": 3}]}`, read(buyer, "product", s.food.ID, "inStock variants { stock }").Raw)
	s.NewStore().Manager.Do(history, V{"id": s.food.VariantID}).Refused("FORBIDDEN")
}

func TestStock_ARefusalNamesItsFieldAndChangesNothing(t *testing.T) {
	s := newScene(t)
	for _, c := range [][4]string{
		{"stockReceive", `quantity: 0, reason: "r"`, "INVALID_INPUT", "quantity"},
		{"stockWriteOff", `quantity: -1, reason: "r"`, "INVALID_INPUT", "quantity"},
		{"stockReceive", `quantity: 999999991, reason: "r"`, "INVALID_INPUT", "quantity"},
		{"stockReceive", `quantity: 1, reason: " "`, "INVALID_INPUT", "reason"},
		{"stockWriteOff", `quantity: 11, reason: "r"`, "OUT_OF_STOCK", "quantity"},
	} {
		s.move(s.manager, c[0], c[1]).Refused(c[2], "input."+c[3])
	}
	s.manager.Change(`stockReceive(input: {variantId: $id, quantity: 1, reason: "r"})`, s.kitten).Refused("NOT_FOUND", "input.variantId")

	assert.Equal(t, 10, s.Guest().Stock(s.food))
}

func TestStock_RacingEditsAndRepeatsLoseNothing(t *testing.T) {
	s := newScene(t)
	managers := []*apitest.Client{s.manager, s.manager.On(s.Other())}

	replies := apitest.Race(18, func(i int) apitest.Reply {
		switch i % 3 {
		case 0:
			return managers[i%2].Change(`variantUpdate(id: $id, input: {price: "21"})`, s.food.VariantID)
		case 1:
			return s.move(managers[i%2], "stockReceive", `quantity: 100, reason: "Once", idempotencyKey: "k"`)
		}
		return s.move(managers[i%2], "stockWriteOff", `quantity: 1, reason: "Torn"`)
	})

	assert.Equal(t, map[string]int{"": 18}, apitest.Tally(replies))
	s.move(s.manager, "stockReceive", `quantity: 1, reason: "Once", idempotencyKey: "k"`).Refused("KEY_REUSED")
	s.move(s.manager, "stockWriteOff", `quantity: 4, reason: "Once", idempotencyKey: "k"`).OK()
	assert.Equal(t, 100, s.Guest().Stock(s.food))
}
