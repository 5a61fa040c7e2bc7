package wallet_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestStatement_PagesEveryChangeWithTheBalanceAfterIt(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	store, buyer := shop.NewStore(), shop.Buyer("100.00")
	order := buyer.Buy(store.AddProduct("Cat food", "19.90", 5).Line(2)).OrderID()
	shop.Admin().Adjust(buyer, "-60.20", "back").OK()
	const statement = `query($after: String) { viewer { statement(first: 2, after: $after) {
		totalCount pageInfo { endCursor } nodes { kind amount balance note order { id } } } } }`

	first := buyer.Do(statement).OK().Get("statement")
	second := buyer.Do(statement, apitest.V{"after": first.Get("pageInfo.endCursor").String()}).OK().Get("statement")

	assert.EqualValues(t, 3, first.Get("totalCount").Int())
	assert.JSONEq(t, `[{"kind": "ADJUSTMENT", "amount": "-60.20", "balance": "0.00", "note": "test", "order": null},
		{"kind": "SALE", "amount": "-39.80", "balance": "60.20", "note": "", "order": {"id": "`+order+`"}}]`, first.Get("nodes").Raw)
	assert.JSONEq(t, `[{"kind": "ADJUSTMENT", "amount": "100.00", "balance": "100.00", "note": "test", "order": null}]`, second.Get("nodes").Raw)
	assert.Equal(t, "[]", store.Manager.Do(statement).OK().Get("statement.nodes").Raw)
}

func TestAdjust_ARefusalNamesItsFieldAndChangesNothing(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	admin, owner := shop.Admin(), shop.Buyer("10.00")

	for _, amount := range []string{"0", "1000000.01", "-1000000.01", "0.001", "ten"} {
		admin.Adjust(owner, amount, "k").Refused("INVALID_INPUT", "amount")
	}
	admin.Adjust(owner, "-10.01", "k").Refused("INSUFFICIENT_BALANCE", "amount")
	admin.Adjust(owner, "1", "").Refused("INVALID_INPUT", "idempotencyKey")
	for _, nobody := range []string{"1", ""} {
		admin.Adjust(&apitest.Client{ID: nobody}, "1", "k").Refused("NOT_FOUND", "userId")
	}
	admin.Do(`mutation($id: ID!) { walletAdjust(userId: $id, amount: "1", reason: " ", idempotencyKey: "k") {`+apitest.Errors+`} }`,
		apitest.V{"id": owner.ID}).Refused("INVALID_INPUT", "reason")
	owner.Adjust(owner, "1", "k").Refused("FORBIDDEN")

	assert.Equal(t, "10.00", owner.Balance())
}

func TestAdjust_ConcurrentRepeatsCountOnce(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	admins, owner := []*apitest.Client{shop.Admin(), shop.Admin().On(shop.Other())}, shop.Customer()

	replies := apitest.Race(12, func(i int) apitest.Reply { return admins[i%2].Adjust(owner, "1000000", []string{"a", "b", "c"}[i%3]) })

	assert.Equal(t, map[string]int{"": 12}, apitest.Tally(replies))
	admins[0].Adjust(owner, "1", "a").Refused("KEY_REUSED", "idempotencyKey")
	admins[0].Adjust(admins[0], "1000000", "a").Refused("KEY_REUSED")
	assert.Equal(t, "3000000.00", owner.Balance())
}
