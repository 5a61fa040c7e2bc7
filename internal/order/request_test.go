package order_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

const (
	grant    = `refundRequestGrant(id: $id, restock: true)`
	decline  = `refundRequestDecline(id: $id, reason: "It was opened")`
	withdraw = `refundRequestWithdraw(id: $id)`
)

func TestRequest_ForLinesWithPicturesIsGrantedOnce(t *testing.T) {
	s := newScene(t)
	id, manager := s.shipped(3), s.store.Manager
	input := V{"lines": s.units(id, 0, 2), "pictureIds": []string{s.buyer.PostPicture(3)}, "idempotencyKey": "k"}

	request := s.buyer.AskRefund(id, input).RequestID()

	s.buyer.AskRefund(id, V{"amount": "1.00"}).Refused("ALREADY_EXISTS")
	assert.Len(t, manager.Notices(id), 1)
	queue := manager.Do(`query($id: ID!) { refundRequests(storeId: $id) { nodes { amount lines { quantity } pictures { width } } } }`, V{"id": s.store.ID})
	assert.JSONEq(t, `[{"amount": "39.80", "lines": [{"quantity": 2}], "pictures": [{"width": 3}]}]`, queue.OK().Get("nodes").Raw)

	replies := s.race(4, func(i int) apitest.Reply { return s.either(manager, i).Change(grant, request) })
	assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 3}, apitest.Tally(replies))
	assert.Equal(t, request, s.buyer.AskRefund(id, input).RequestID())
	s.Advance(answerWait)
	s.holds("75.10", 9)
}

func TestRequest_IsRefusedBeforeTheOrderLeavesOrBeyondWhatWasPaid(t *testing.T) {
	s := newScene(t)
	id := s.buyer.Hold(s.food.Line(1)).OrderID()
	s.buyer.AskRefund(id, V{"amount": "1.00"}).Refused("INVALID_STATE")
	pay(s.buyer, id).OK()
	s.buyer.AskRefund(id, V{"amount": "1.00"}).Refused("INVALID_STATE")
	s.buyer.Receive(id).OK()

	for _, amount := range []any{nil, "0.00", "-1.00", "19.91"} {
		s.buyer.AskRefund(id, V{"amount": amount}).Refused("INVALID_INPUT", "input.amount")
	}
	s.buyer.AskRefund(id, V{"lines": s.units(id, 0, 2)}).Refused("INVALID_INPUT", "input.lines.0.quantity")
	s.buyer.AskRefund(id, V{"amount": "1.00", "pictureIds": []string{s.store.Manager.PostPicture(1)}}).Refused("NOT_FOUND")
	s.shows(s.buyer, id, `refundRequests { id }`, `"refundRequests": []`)
}

func TestRequest_DeclinedOrWithdrawnPaysNothingAndFiveAreTheMost(t *testing.T) {
	s := newScene(t)
	id := s.received(s.food.Line(1))
	ask := func() apitest.Reply { return s.buyer.AskRefund(id, V{"amount": "5.00"}) }
	first := ask().RequestID()
	s.buyer.Change(withdraw, first).OK()

	for range 4 {
		request := ask().RequestID()
		s.store.Manager.Change(grant, first).Refused("INVALID_STATE")
		s.store.Manager.Change(decline, request).OK()
	}

	ask().Refused("INVALID_STATE")
	s.Advance(answerWait)
	s.holds("80.10", 9)
	requests := read(s.buyer, id, `refundRequests { status answer }`).Get("refundRequests").Array()
	assert.JSONEq(t, `{"status": "WITHDRAWN", "answer": ""}`, requests[0].Raw)
	assert.JSONEq(t, `{"status": "DECLINED", "answer": "It was opened"}`, requests[4].Raw)
}

func TestRequest_UnansweredIsGrantedEvenWhenTheJobIsLate(t *testing.T) {
	s := newScene(t)
	id := s.received(s.food.Line(2))
	request := s.buyer.AskRefund(id, V{"lines": s.units(id, 0, 1), "amount": "15.00"}).RequestID()
	s.Advance(answerWait - time.Second)
	s.holds("60.20", 8)

	s.MoveClock(time.Second)
	s.store.Manager.Change(decline, request).Refused("INVALID_STATE")
	s.refund(id, "0.01", nil).Refused("INVALID_STATE")
	s.RunJobs()

	s.holds("75.20", 8)
	s.shows(s.store.Manager, id, `canRestock refundRequests { status } refunds { cause }`,
		`"canRestock": true, "refundRequests": [{"status": "GRANTED"}], "refunds": [{"cause": "REQUEST"}]`)
}

func TestRequest_AManagersOwnRefundAnswersIt(t *testing.T) {
	s := newScene(t)
	id := s.received(s.food.Line(1))

	for _, amount := range []string{"4.00", "5.00"} {
		s.buyer.AskRefund(id, V{"amount": "5.00"}).OK()
		s.refund(id, amount, nil).OK()
	}
	s.Advance(answerWait)

	s.holds("89.10", 9)
	s.shows(s.buyer, id, `refundRequests { status }`, `"refundRequests": [{"status": "DECLINED"}, {"status": "GRANTED"}]`)
	assert.Equal(t, []string{"REFUND_REQUESTED", "REFUND_DECLINED", "REFUNDED", "REFUND_REQUESTED", "REFUNDED"}, happened(s.buyer, id)[3:])
}

func TestRequest_ThatItsPaymentCannotTakeDoesNotStayOpen(t *testing.T) {
	s := newScene(t)
	id := s.received(s.food.Line(1))
	refunds := 0
	for s.refund(id, "0.01", nil).Code() == "" {
		refunds++
	}
	assert.Less(t, refunds, 100)
	s.buyer.AskRefund(id, V{"amount": "1.00"}).OK()

	s.Advance(answerWait)

	s.buyer.AskRefund(id, V{"amount": read(s.buyer, id, "refundable").Get("refundable").String()}).OK()
	s.Advance(answerWait)
	s.shows(s.buyer, id, `refundRequests { status }`, `"refundRequests": [{"status": "DECLINED"}, {"status": "GRANTED"}]`)
	s.holds("100.00", 9)
}

func TestRequest_SaysWhatEachCallerCanDo(t *testing.T) {
	s := newScene(t)
	id := s.received(s.food.Line(1))
	ask := func() string { return s.buyer.AskRefund(id, V{"amount": "5.00"}).RequestID() }
	offers := func(c *apitest.Client) string {
		return c.Order(id, `refundRequests { canWithdraw canGrant canDecline }`).Get(`refundRequests.#.[canWithdraw,canGrant,canDecline]`).Raw
	}
	s.buyer.Change(withdraw, ask()).OK()
	ask()

	assert.JSONEq(t, `[[false,false,false],[true,false,false]]`, offers(s.buyer))
	assert.JSONEq(t, `[[false,false,false],[false,false,false]]`, offers(s.store.Hire()))
	assert.JSONEq(t, `[[false,false,false],[false,true,true]]`, offers(s.store.Manager))
	s.MoveClock(answerWait)
	assert.JSONEq(t, `[[false,false,false],[false,true,false]]`, offers(s.store.Manager))
}
