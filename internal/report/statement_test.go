package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestStatement_OnlyCompleteUndisputedOrdersArePayable(t *testing.T) {
	s := newScene(t)
	s.states("0.00", "0.00", "0.00", "0.00", "0.00", "0.00")
	s.buyer.Hold(s.food.Line(9)).OK()
	waiting, asked, disputed := s.buyer.Buy(s.food.Line(1)).OrderID(), s.received(2), s.received(4)
	s.states("70.00", "0.00", "0.00", "70.00", "10.00", "60.00")

	request := s.buyer.AskRefund(asked, V{"amount": "1.00"}).RequestID()
	dispute := s.dispute(disputed)
	s.dispute(waiting) // which is not held back twice
	s.store.Manager.Refund(waiting, "3.00").OK()
	s.states("70.00", "3.00", "0.00", "67.00", "67.00", "0.00")
	s.payOut("0.01").Refused("INSUFFICIENT_BALANCE", "amount")

	s.store.Manager.Change(`refundRequestGrant(id: $id)`, request).OK()
	s.Admin().Change(`disputeRule(id: $id, ruling: "Half", refund: "20.00")`, dispute).OK()
	s.states("70.00", "24.00", "0.00", "46.00", "7.00", "39.00")
	s.payOut("39.01").Refused("INSUFFICIENT_BALANCE", "amount")
	s.payOut("39.00").OK()
	s.states("70.00", "24.00", "39.00", "7.00", "7.00", "0.00")
}

func TestStatement_LeavesOutMoneyTakenAtTheCounter(t *testing.T) {
	s := newScene(t)
	s.received(1)
	s.store.Manager.Refund(sellAtCounter(s.store, s.food.Line(5)), "20.00").OK()
	s.store.Deliver("5.00", "0.00")
	unsent := s.buyer.Place(V{"lines": []V{s.food.Line(3)}, "addressId": s.buyer.AddAddress("Home")}).OrderID()
	s.store.Manager.Change(`orderCounterPay(id: $id)`, unsent).OK()
	s.states("10.00", "0.00", "0.00", "10.00", "0.00", "10.00")
}

func TestPayout_LaterRefundsCarryForward(t *testing.T) {
	s := newScene(t)
	id := s.received(5)
	s.payOut("50.00").OK()
	s.payOut("-0.01").Refused("INSUFFICIENT_BALANCE", "amount")
	s.store.Manager.Refund(id, "30.00").OK()
	s.states("50.00", "30.00", "50.00", "-30.00", "0.00", "0.00")

	s.payOut("-30.01").Refused("INSUFFICIENT_BALANCE", "amount")
	s.payOut("-5.00").OK()
	s.received(4)
	s.states("90.00", "30.00", "45.00", "15.00", "0.00", "15.00")
	payouts := s.store.Manager.Do(`query($id: ID!) { payouts(storeId: $id) { nodes { amount } } }`, V{"id": s.store.ID}).OK()
	assert.Equal(t, []string{"-5.00", "50.00"}, apitest.Strings(payouts.Get("nodes.#.amount")))

	s.NewStore()
	assert.Equal(t, []string{"15.00", "0.00"}, apitest.Strings(s.Admin().Do(`{ storeStatements { nodes { owed } } }`).OK().Get("nodes.#.owed")))
}

func TestPayout_NeverExceedsWhatIsPayableInARace(t *testing.T) {
	s := newScene(t)
	s.received(10)
	admins := []*apitest.Client{s.Admin(), s.Admin().On(s.Other())}
	replies := apitest.Race(12, func(i int) apitest.Reply {
		assert.NoError(t, s.Other().Reports.Fold(t.Context()))
		return payOut(admins[i%2], s.store.ID, "30.00", s.Name("key"))
	})
	assert.Equal(t, map[string]int{"": 3, "INSUFFICIENT_BALANCE": 9}, apitest.Tally(replies))
	s.states("100.00", "0.00", "90.00", "10.00", "0.00", "10.00")
}

func TestPayout_IsRecordedOnceForAKeyAndRefusesBadInput(t *testing.T) {
	s := newScene(t)
	s.received(1)
	first := payOut(s.Admin(), s.store.ID, "10.00", "key").OK()
	assert.Equal(t, first.Raw, payOut(s.Admin(), s.store.ID, "10.00", "key").OK().Raw)
	payOut(s.Admin(), s.store.ID, "9.00", "key").Refused("KEY_REUSED")
	payOut(s.Admin(), s.buyer.ID, "1.00", "other").Refused("NOT_FOUND", "storeId")
	s.payOut("0.00").Refused("INVALID_INPUT", "amount")
	s.states("10.00", "0.00", "10.00", "0.00", "0.00", "0.00")
}

func TestStoreClose_WaitsUntilItsBalanceIsSettled(t *testing.T) {
	s := newScene(t)
	id := s.received(2)
	closeStore := func() apitest.Reply { return s.Admin().Change(`storeClose(id: $id)`, s.store.ID) }
	assert.Contains(t, closeStore().Refused("INVALID_STATE"), "¥20.00")
	s.payOut("20.00").OK()
	s.store.Manager.Refund(id, "1.00").OK()
	assert.Contains(t, closeStore().Refused("INVALID_STATE"), "-1.00")
	s.payOut("-1.00").OK()
	closeStore().OK()

	s.Admin().Refund(id, "2.00").OK()
	s.payOut("-2.00").OK()
	s.states("20.00", "3.00", "17.00", "0.00", "0.00", "0.00")
}
