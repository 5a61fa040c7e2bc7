package order_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestShip_ThenTheBuyerReceivesAndTheTimelineSaysWhoDidWhat(t *testing.T) {
	s := newScene(t)
	s.store.Deliver("5.00", "0.00")
	staff := s.store.Hire()
	id := s.buyer.Place(V{"lines": []V{s.food.Line(1)}, "addressId": s.buyer.AddAddress("Home")}).OrderID()
	staff.Ship(id, "1").Refused("INVALID_STATE")
	pay(s.buyer, id).OK()
	s.buyer.Receive(id).Refused("INVALID_STATE")
	handOver(staff, id, "000000").Refused("INVALID_STATE")
	staff.Ship(s.buyer.Buy(s.food.Line(1)).OrderID(), "1").Refused("INVALID_STATE")

	for _, number := range []string{"1", "1", "2"} {
		staff.Ship(id, number).OK()
	}
	for range 2 {
		staff.Change(`orderNoteAdd(id: $id, text: "At the gate", idempotencyKey: "k")`, id).OK()
	}
	cancel(s.buyer, id).Refused("INVALID_STATE")
	cancel(s.store.Manager, id).Refused("INVALID_STATE")
	s.buyer.Receive(id).OK()
	staff.Ship(id, "3").Refused("INVALID_STATE")

	s.shows(s.buyer, id, `status dueAt shipment { trackingNumber }`, `"status": "COMPLETED", "dueAt": null, "shipment": {"trackingNumber": "2"}`)
	timeline := read(s.buyer, id, `timeline { text actor { id } }`).Get("timeline")
	assert.Equal(t, []string{"PLACED", "PAID", "SHIPPED", "SHIPPED", "NOTE", "COMPLETED"}, happened(s.buyer, id))
	assert.Equal(t, []string{"", "", "SF 1", "SF 2", "At the gate", ""}, apitest.Strings(timeline.Get("#.text")))
	assert.Equal(t, []string{s.buyer.ID, s.buyer.ID, staff.ID, staff.ID, staff.ID, s.buyer.ID}, apitest.Strings(timeline.Get("#.actor.id")))
	assert.Len(t, s.buyer.Notices(id), 3)
}

func TestHandOver_NeedsTheCodeThatOnlyTheBuyerSees(t *testing.T) {
	s := newScene(t)
	const events = `subscription($store: ID) { orderUpdated(storeId: $store) { pickupCode } }`
	staff, id := s.store.Hire(), s.buyer.Hold(s.food.Line(1)).OrderID()
	assert.Empty(t, pickupCode(s.buyer, id))
	s.MoveClock(time.Minute) // or a hiccup of Redis would replay the unpaid order
	own, desk := s.buyer.Subscribe(events), staff.Subscribe(events, V{"store": s.store.ID})
	pay(s.buyer, id).OK()
	code := pickupCode(s.buyer, id)

	assert.Len(t, code, 6)
	assert.Equal(t, code, own.Next().OK().Get("pickupCode").String())
	assert.JSONEq(t, `{"pickupCode": null}`, desk.Next().OK().Raw)
	for _, other := range []*apitest.Client{staff, s.store.Manager, s.Admin()} {
		assert.Empty(t, pickupCode(other, id))
	}
	handOver(staff, id, "wrong").Refused("INVALID_INPUT", "code")
	handOver(staff, id, code[:3]+" "+code[3:]).OK()
	handOver(staff, id, code).Refused("INVALID_STATE")
	s.Advance(pickupWait)
	s.shows(s.buyer, id, `status pickupCode`, `"status": "COMPLETED", "pickupCode": null`)
}

func TestHandOver_TenWrongCodesLeaveItToTheBuyer(t *testing.T) {
	s := newScene(t)
	id := s.buyer.Buy(s.food.Line(1)).OrderID()

	handOver(s.store.Manager, id, "").Refused("INVALID_INPUT", "code") // which is no guess
	replies := s.race(14, func(i int) apitest.Reply { return handOver(s.either(s.store.Manager, i), id, "wrong") })

	assert.Equal(t, map[string]int{"INVALID_INPUT": 10, "INVALID_STATE": 4}, apitest.Tally(replies))
	handOver(s.store.Manager, id, pickupCode(s.buyer, id)).Refused("INVALID_STATE")
	s.buyer.Receive(id).OK()
}

func TestHandOver_NeverOfAPetThatWasRefundedAndSoldAgain(t *testing.T) {
	s := newScene(t)
	kitten := V{"petId": s.store.AddPet("Tangyuan", "50.00")}
	id := s.buyer.Buy(kitten).OrderID()
	code := pickupCode(s.buyer, id)

	s.refund(id, "40.00", V{"lines": s.units(id, 0, 1)}).OK()
	s.Buyer("50.00").Buy(kitten).OK()

	handOver(s.store.Manager, id, code).Refused("INVALID_STATE")
	s.buyer.Receive(id).Refused("INVALID_STATE")
	s.Advance(pickupWait - time.Second)
	cancel(s.buyer, id).OK()
	s.Customer().Hold(kitten).Refused("OUT_OF_STOCK")
	s.holds("100.00", 10)
}

func TestPickup_TheDeadlineCancelsAndRefundsEvenWhenTheChoreIsLate(t *testing.T) {
	s := newScene(t)
	s.store.Manager.Change(`storeUpdate(id: $id, input: {pickupDays: 2})`, s.store.ID).OK()
	kitten := s.store.AddPet("Tangyuan", "50.00")
	id := s.buyer.Buy(s.food.Line(2), V{"petId": kitten}).OrderID()
	code := pickupCode(s.buyer, id)

	s.Advance(2*day - time.Second)
	s.shows(s.store.Manager, id, `status canHandOver`, `"status": "PAID", "canHandOver": true`)
	s.MoveClock(time.Second)
	s.shows(s.store.Manager, id, `status canHandOver`, `"status": "PAID", "canHandOver": false`)
	handOver(s.store.Manager, id, code).Refused("INVALID_STATE")
	s.buyer.Receive(id).Refused("INVALID_STATE")
	s.RunJobs()
	s.RunJobs()

	assert.Equal(t, []string{"PLACED", "PAID", "CANCELLED", "REFUNDED"}, happened(s.buyer, id))
	assert.Equal(t, "AVAILABLE", petStatus(s.buyer, kitten))
	assert.Len(t, s.buyer.Notices(id), 1)
	s.holds("100.00", 10)
}

func TestShipped_CompletesByItselfUnlessARequestOrDisputeIsOpen(t *testing.T) {
	s := newScene(t)
	quiet, asked, disputed := s.shipped(1), s.shipped(1), s.shipped(1)
	all := func() []string {
		return []string{status(s.buyer, quiet), status(s.buyer, asked), status(s.buyer, disputed)}
	}
	s.Advance(deliveryWait - time.Second)
	s.store.Manager.Ship(quiet, "corrected").OK()
	request := s.buyer.AskRefund(asked, V{"amount": "1.00"}).RequestID()
	dispute := s.buyer.Do(`mutation($id: ID!) { orderDisputeOpen(orderId: $id, reason: "Lost") { dispute { id } } }`, V{"id": disputed}).OK().Get("dispute.id")
	assert.Equal(t, []string{"SHIPPED", "SHIPPED", "SHIPPED"}, all())

	s.Advance(time.Second)
	assert.Equal(t, []string{"COMPLETED", "SHIPPED", "SHIPPED"}, all())

	s.buyer.Change(`refundRequestWithdraw(id: $id)`, request).OK()
	s.Admin().Change(`disputeRule(id: $id, ruling: "It arrived.")`, dispute.String()).OK()
	s.RunJobs()
	assert.Equal(t, []string{"COMPLETED", "COMPLETED", "COMPLETED"}, all())
}

func TestFollow_HearsEachStepAfterTheSale(t *testing.T) {
	s := newScene(t)
	s.store.Deliver("5.00", "0.00")
	manager := s.store.Manager
	both := []*apitest.Socket{follow(s.buyer, nil), follow(manager.On(s.Other()), s.store.ID)}
	id := s.buyer.BuyDelivered(s.food.Line(1)).OrderID()
	s.hear(id, "PAID", both...)

	manager.Change(`orderNoteAdd(id: $id, text: "Tomorrow")`, id).OK()
	s.hear(id, "PAID", both...)
	manager.Ship(id, "1").OK()
	s.hear(id, "SHIPPED", both...)
	s.Advance(deliveryWait)
	s.hear(id, "COMPLETED", both...)
	s.buyer.AskRefund(id, V{"amount": "24.90"}).OK()
	s.hear(id, "COMPLETED", both...)
	s.Advance(answerWait)
	s.hear(id, "REFUNDED", both...)
}

func TestClose_WaitsForParcelsAndRequestsAndThenTakesNoMoreRequests(t *testing.T) {
	s := newScene(t)
	closeStore := func() apitest.Reply { return s.Admin().Change(`storeClose(id: $id)`, s.store.ID) }
	id := s.shipped(1)

	assert.Contains(t, closeStore().Refused("INVALID_STATE"), id)
	s.buyer.Receive(id).OK()
	request := s.buyer.AskRefund(id, V{"amount": "1.00"}).RequestID()
	assert.Contains(t, closeStore().Refused("INVALID_STATE"), id)
	s.store.Manager.Change(`refundRequestDecline(id: $id, reason: "No")`, request).OK()
	assert.Contains(t, closeStore().Refused("INVALID_STATE"), "24.90")
	s.Admin().Change(`payoutRecord(storeId: $id, amount: "24.90", reference: "Bank", idempotencyKey: "last")`, s.store.ID).OK()
	closeStore().OK()

	// Nobody would be there to answer, so it would be granted.
	s.shows(s.buyer, id, `canRequestRefund`, `"canRequestRefund": false`)
	s.buyer.AskRefund(id, V{"amount": "1.00"}).Refused("INVALID_STATE", "id")
	s.buyer.Change(`orderDisputeOpen(orderId: $id, reason: "Torn")`, id).OK()
}
