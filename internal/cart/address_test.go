package cart_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func saveAddress(c *apitest.Client, id, phone string) apitest.Reply {
	return c.Change(`addressUpdate(id: $id, input: {name: "Lan", phone: "`+phone+`", region: "Chengdu", detail: "Office", isDefault: true})`, id)
}

func TestAddresses_HaveOneDefaultAndOneOwner(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	owner, stranger := shop.Customer(), shop.Customer()
	book := func(c *apitest.Client) string {
		return c.Do(`{ viewer { addresses { detail isDefault } } }`).OK().Get("addresses").Raw
	}
	home, work := owner.AddAddress("Home"), owner.AddAddress("Work")
	assert.JSONEq(t, `[{"detail": "Home", "isDefault": true}, {"detail": "Work", "isDefault": false}]`, book(owner))

	saveAddress(owner, work, "call me").Refused("INVALID_INPUT", "input.phone")
	saveAddress(stranger, work, "13800138000").Refused("NOT_FOUND", "id")
	stranger.Change(`addressDelete(id: $id)`, home).Refused("NOT_FOUND", "id")
	saveAddress(owner, work, "13800138000").OK()
	assert.JSONEq(t, `[{"detail": "Office", "isDefault": true}, {"detail": "Home", "isDefault": false}]`, book(owner))

	owner.Change(`addressDelete(id: $id)`, home).OK()
	assert.JSONEq(t, `[{"detail": "Office", "isDefault": true}]`, book(owner))
	assert.JSONEq(t, `[]`, book(stranger))

	owner.AddAddress("Old")
	owner.AddAddress("New")
	owner.Change(`addressDelete(id: $id)`, work).OK()
	assert.JSONEq(t, `[{"detail": "New", "isDefault": true}, {"detail": "Old", "isDefault": false}]`, book(owner))
}

func TestAddresses_AreFiftyAtMost(t *testing.T) {
	t.Parallel()
	owner := apitest.New(t).Customer()
	for range 48 {
		owner.AddAddress("Home")
	}

	replies := apitest.Race(5, func(int) apitest.Reply {
		return owner.Do(`mutation { addressCreate(input: {name: "Lan", phone: "13800138000", region: "Chengdu", detail: "Office"}) {` + apitest.Errors + `} }`)
	})

	assert.Equal(t, map[string]int{"": 2, "INVALID_STATE": 3}, apitest.Tally(replies))
}
