package order_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestCancel_APaidOrderIsRefundedInFullByEitherSide(t *testing.T) {
	s := newScene(t)
	s.store.Deliver("5.00", "0.00")
	kitten := s.store.AddPet("Tangyuan", "50.00")

	for _, canceller := range []*apitest.Client{s.buyer, s.store.Manager} {
		for _, id := range []string{s.buyer.Buy(s.food.Line(1), V{"petId": kitten}).OrderID(), s.buyer.BuyDelivered(s.food.Line(1)).OrderID()} {
			before := read(s.buyer, id, "total refundIfCancelledNow")
			assert.Equal(t, before.Get("total").String(), before.Get("refundIfCancelledNow").String())
			cancel(canceller, id).OK()
			cancel(canceller, id).Refused("INVALID_STATE")
			s.refund(id, "0.01", nil).Refused("INVALID_STATE")
			s.shows(s.buyer, id, `status refundable refunds { cause }`, `"status": "CANCELLED", "refundable": "0.00", "refunds": [{"cause": "CANCELLATION"}]`)
		}
		s.holds("100.00", 10)
	}
}

func TestCancel_AfterAPartialRefundReturnsOnlyTheRest(t *testing.T) {
	s := newScene(t)
	id := s.buyer.Buy(s.food.Line(3)).OrderID()

	s.refund(id, "19.90", V{"lines": s.units(id, 0, 1)}).OK()
	s.holds("60.20", 8)
	s.refund(id, "19.90", V{"lines": s.units(id, 0, 1), "restock": false}).OK()
	cancel(s.buyer, id).OK()
	s.holds("100.00", 9)
}

func TestRefund_IsSpreadOverLinesAndStopsAtWhatWasPaid(t *testing.T) {
	s := newScene(t)
	s.refund(s.buyer.Hold(s.food.Line(1)).OrderID(), "1.00", nil).Refused("INVALID_STATE")
	id := s.received(s.store.AddProduct("Toy", "10.00", 1).Line(1), s.store.AddProduct("Bed", "20.00", 1).Line(1))

	for range 2 {
		s.refund(id, "10.00", V{"key": "k"}).OK()
	}
	s.shows(s.buyer, id, `status refundable lines { refunded returned }`,
		`"status": "COMPLETED", "refundable": "20.00", "lines": [{"refunded": "3.33", "returned": 0}, {"refunded": "6.67", "returned": 0}]`)
	s.refund(id, "11.00", V{"key": "k"}).Refused("KEY_REUSED")
	for _, amount := range []string{"20.01", "0.00", "-1.00"} {
		s.refund(id, amount, nil).Refused("INVALID_INPUT", "amount")
	}
	s.refund(id, "6.68", V{"lines": s.units(id, 0, 1)}).Refused("INVALID_INPUT", "amount")
	s.refund(id, "1.00", V{"lines": s.units(id, 0, 2)}).Refused("INVALID_INPUT", "lines.0.quantity")
	s.refund(id, "1.00", V{"lines": []V{{"lineId": id}}}).Refused("NOT_FOUND", "lines.0.lineId")

	s.refund(id, "20.00", nil).OK()
	s.shows(s.buyer, id, `status lines { refunded returned }`,
		`"status": "REFUNDED", "lines": [{"refunded": "10.00", "returned": 1}, {"refunded": "20.00", "returned": 1}]`)
	assert.Equal(t, "100.00", s.buyer.Balance())
}

func TestRestock_PutsBackEachRefundedUnitOnce(t *testing.T) {
	s := newScene(t)
	staff, id := s.store.Hire(), s.shipped(3)
	restock := func(lines []V, key any) apitest.Reply {
		return staff.Do(`mutation($id: ID!, $lines: [UnitsInput!], $key: String) { orderRestock(id: $id, lines: $lines, idempotencyKey: $key) {`+
			apitest.Errors+`} }`, V{"id": id, "lines": lines, "key": key})
	}
	restock(nil, nil).Refused("INVALID_STATE")
	s.refund(id, "64.70", nil).OK()
	s.holds("100.00", 7)

	restock(s.units(id, 0, 4), nil).Refused("INVALID_INPUT", "lines.0.quantity")
	restock(s.units(id, 1, 1), nil).Refused("INVALID_INPUT", "lines.0.quantity")
	restock(s.units(id, 0, 1), "k").OK()
	restock(s.units(id, 0, 1), "k").OK()
	s.holds("100.00", 8)

	assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 3}, apitest.Tally(s.race(4, func(int) apitest.Reply { return restock(nil, nil) })))
	s.holds("100.00", 10)
}

func TestRefund_AReturnedAnimalIsRelistedOnlyByHand(t *testing.T) {
	s := newScene(t)
	kitten := s.store.AddPet("Tangyuan", "50.00")
	line := V{"petId": kitten}

	for _, atOnce := range []bool{true, false} {
		id := s.received(line)
		s.refund(id, "50.00", V{"restock": atOnce}).OK()
		if !atOnce {
			s.buyer.Buy(line).Refused("OUT_OF_STOCK")
			s.store.Manager.Change(`orderRestock(id: $id)`, id).OK()
		}
		s.buyer.Buy(line).Refused("NOT_FOUND")
		s.store.Manager.Change(`petUpdate(id: $id, input: {listed: true})`, kitten).OK()
	}
	s.buyer.Buy(line).OK()
}

func TestRefund_IsNotStoppedByABanOrADeletion(t *testing.T) {
	s := newScene(t)
	kitten := s.store.AddPet("Tangyuan", "10.00")
	waiting, asked, refunded := s.buyer.Buy(s.food.Line(1), V{"petId": kitten}).OrderID(), s.received(s.food.Line(1)), s.received(s.food.Line(1))
	s.buyer.AskRefund(asked, V{"amount": "19.90"}).OK()
	s.Admin().Change(`userBan(id: $id, reason: "spam")`, s.buyer.ID).OK()
	s.store.Manager.Change(`productDelete(id: $id)`, s.food.ID).OK()
	s.store.Manager.Change(`petUpdate(id: $id, input: {listed: false})`, kitten).OK()

	s.refund(refunded, "19.90", V{"restock": true}).OK()
	s.Advance(pickupWait)

	assert.Equal(t, "CANCELLED", status(s.store.Manager, waiting))
	s.Admin().Change(`userUnban(id: $id)`, s.buyer.ID).OK()
	s.buyer = s.Guest().Session(s.Guest().SignIn(s.buyer.Nickname, apitest.Password))
	s.holds("100.00", 9)
	s.buyer.Buy(V{"petId": kitten}).Refused("NOT_FOUND")
}

func TestRace_RefundsNeverExceedWhatWasPaid(t *testing.T) {
	s := newScene(t)
	id := s.received(s.food.Line(5))

	replies := s.race(12, func(i int) apitest.Reply { return s.either(s.store.Manager, i).Refund(id, "30.00") })

	assert.Equal(t, map[string]int{"": 3, "INVALID_INPUT": 9}, apitest.Tally(replies))
	s.holds("90.50", 5)
}

func TestRace_CancellingAndHandingOverHaveOneWinner(t *testing.T) {
	s := newScene(t)
	toy, kept := s.store.AddProduct("Toy", "1.00", 6), 0
	for range 6 {
		id := s.buyer.Buy(toy.Line(1)).OrderID()
		code := pickupCode(s.buyer, id)

		replies := s.race(4, func(i int) apitest.Reply {
			if i < 2 {
				return handOver(s.either(s.store.Manager, i), id, code)
			}
			return cancel(s.either(s.buyer, i), id)
		})

		assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 3}, apitest.Tally(replies))
		kept += apitest.Tally(replies[:2])[""]
	}
	assert.Equal(t, 6-kept, s.stock(toy))
	assert.EqualValues(t, 100-kept, s.buyer.Do(`{ viewer { balance } }`).OK().Get("balance").Float())
}
