package order_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func (s scene) sell(clerk *apitest.Client, input V) apitest.Reply {
	input["storeId"] = s.store.ID
	return clerk.Do(`mutation($input: CounterSaleInput!) { counterSaleRecord(input: $input) {`+apitest.OrderFields+`} }`, V{"input": input})
}

func TestCounter_AWalkInTakesGoodsAndAPetAndIsRefundedThere(t *testing.T) {
	s := newScene(t)
	staff, kitten := s.store.Hire(), s.store.AddPet("Tangyuan", "50.00")
	sale := V{"lines": []V{s.food.Line(2), {"petId": kitten}}, "idempotencyKey": "k"}

	id := s.sell(staff, sale).OrderID()

	assert.Equal(t, id, s.sell(staff, sale).OrderID())
	s.shows(staff, id, `status atCounter buyer { id } pickupCode dueAt payments { method amount }`,
		`"status": "COMPLETED", "atCounter": true, "buyer": {"id": "0"}, "pickupCode": null, "dueAt": null, "payments": [{"method": "COUNTER", "amount": "89.80"}]`)
	assert.Equal(t, []string{"PLACED", "PAID", "HANDED_OVER"}, happened(staff, id))
	assert.Equal(t, "SOLD", petStatus(staff, kitten))
	assert.Empty(t, status(s.buyer, id))
	s.holds("100.00", 8)
	staff.Change(`orderDisputeOpen(orderId: $id, reason: "Rude")`, id).Refused("INVALID_STATE")

	s.refund(id, "89.80", V{"restock": true}).OK()
	s.shows(staff, id, `status refunds { method status }`, `"status": "REFUNDED", "refunds": [{"method": "COUNTER", "status": "DONE"}]`)
	s.holds("100.00", 10)
}

func TestCounter_ACustomerSeesTheSaleAndTheirWalletNeverMoves(t *testing.T) {
	s := newScene(t)
	id := s.sell(s.store.Hire(), V{"lines": []V{s.food.Line(1)}, "customerId": s.buyer.ID}).OrderID()

	s.shows(s.buyer, id, `status canCancel canRequestRefund`, `"status": "COMPLETED", "canCancel": false, "canRequestRefund": false`)
	assert.Len(t, s.buyer.Notices(id), 1)
	s.buyer.AskRefund(id, V{"amount": "1.00"}).Refused("INVALID_STATE")
	s.refund(id, "19.90", nil).OK()
	s.holds("100.00", 9)
}

func TestCounter_ARefusalSellsNothing(t *testing.T) {
	s := newScene(t)
	clerk, one := s.store.Manager, []V{s.food.Line(1)}

	s.sell(clerk, V{"lines": one, "customerId": s.food.ID}).Refused("NOT_FOUND", "input.customerId")
	s.sell(clerk, V{"lines": one, "expectedTotal": "19.00"}).Refused("PRICE_CHANGED")
	s.sell(clerk, V{"lines": []V{s.food.Line(11)}}).Refused("OUT_OF_STOCK")
	s.sell(clerk, V{"lines": []V{s.NewStore().AddProduct("Litter", "1.00", 1).Line(1)}}).Refused("INVALID_INPUT")
	s.sell(clerk, V{"lines": []V{{"petId": s.store.AddStray("Bean")}}}).Refused("INVALID_STATE")
	s.buyer.Place(V{"lines": one, "payWith": "COUNTER"}).Refused("INVALID_INPUT", "input.payWith")
	s.holds("100.00", 10)
}

func TestCounter_TakesTheMoneyForAnUnpaidOrderUntilItsDeadline(t *testing.T) {
	s := newScene(t)
	const call = `orderCounterPay(id: $id)`
	s.store.Deliver("5.00", "0.00")
	staff, one := s.store.Hire(), s.food.Line(1)
	pickup, late := s.buyer.Hold(one).OrderID(), s.buyer.Hold(one).OrderID()
	parcel := s.buyer.Place(V{"lines": []V{one}, "addressId": s.buyer.AddAddress("Home")}).OrderID()

	staff.Change(call, pickup).OK()
	staff.Change(call, pickup).Refused("INVALID_STATE")
	staff.Change(call, parcel).OK()
	s.MoveClock(deadline)
	staff.Change(call, late).Refused("INVALID_STATE")
	s.RunJobs()

	assert.Equal(t, []string{"COMPLETED", "PAID", "EXPIRED"}, []string{status(staff, pickup), status(staff, parcel), status(staff, late)})
	cancel(s.buyer, parcel).Refused("INVALID_STATE")
	cancel(s.store.Manager, parcel).OK()
	s.holds("100.00", 9)
}

func TestCounter_TakesNoSaleThatCouldOverflowTheReports(t *testing.T) {
	s := newScene(t)
	palace := s.store.AddProduct("Palace", "1000000.00", 101)

	s.sell(s.store.Manager, V{"lines": []V{palace.Line(101)}}).Refused("INVALID_INPUT", "input.lines")
	s.sell(s.store.Manager, V{"lines": []V{palace.Line(100)}}).OK()
}
