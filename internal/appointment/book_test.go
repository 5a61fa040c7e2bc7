package appointment_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestBook_HoldsTheSlotUntilPaidOrExpired(t *testing.T) {
	s := newSalon(t)
	paid, left := s.book(day, unpaid), s.book(2*day, unpaid)
	s.stands(left, "HELD", "UNPAID")
	s.customer.Book(s.bath, at(2*day)).Refused("SLOT_TAKEN", "input.startsAt")
	do(s.groomer, "CheckIn", left).Refused("INVALID_STATE")
	s.customer.Pay(paid.OrderID, "WALLET").OK()

	s.Advance(15 * time.Minute)
	s.stands(paid, "BOOKED", "PAID")
	s.stands(left, "CANCELLED", "EXPIRED")
	assert.Equal(t, paid.ID, s.customer.Order(paid.OrderID, `appointment { id }`).Get("appointment.id").String())
	s.book(2 * day)
}

func TestBook_NeverHoldsBeyondTheStart(t *testing.T) {
	s := newSalon(t)
	s.advanceTo(55 * time.Minute)
	held := s.customer.Book(s.bath, at(hour), unpaid)
	assert.WithinDuration(t, at(hour), held.OK().Get("appointment.order.expiresAt").Time(), 0)

	s.MoveClock(5 * time.Minute)
	s.customer.Pay(held.Booking().OrderID, "WALLET").Refused("INVALID_STATE")
	s.RunJobs()
	s.stands(held.Booking(), "CANCELLED", "EXPIRED")
}

func TestBook_CannotHoldADiaryForFree(t *testing.T) {
	s := newSalon(t)
	for i := range time.Duration(5) {
		s.book(day+i*hour, unpaid)
	}
	s.customer.Book(s.bath, at(2*day), unpaid).Refused("TOO_MANY_UNPAID")
	s.Customer().Book(s.bath, at(2*day)).Refused("INSUFFICIENT_BALANCE")
	s.customer.Book(s.bath, at(2*day), V{"payWith": "COUNTER"}).Refused("INVALID_INPUT", "input.payWith")
	s.customer.Book(s.bath, at(2*day), V{"expectedTotal": "199.00"}).Refused("PRICE_CHANGED")
	s.customer.BookByPhone(s.bath, at(2*day)).Refused("FORBIDDEN")
	s.NewStore().Manager.BookByPhone(s.bath, at(2*day)).Refused("FORBIDDEN")
	s.book(2 * day)
}

func TestBook_IsPaidAndRefundedThroughAGateway(t *testing.T) {
	s := newSalon(t, apitest.WithSandbox)
	started := s.customer.Book(s.bath, at(3*day), V{"payWith": "ALIPAY"})
	b := started.Booking()
	s.stands(b, "HELD", "UNPAID")
	s.customer.Scan(started)
	s.Advance(time.Minute)
	s.stands(b, "BOOKED", "PAID")

	do(s.customer, "Cancel", b).OK()
	s.Advance(time.Minute)
	s.Advance(time.Minute)
	s.shows(s.customer, b, `order { refunds { method amount status } }`, `"order": {"refunds": [{"method": "ALIPAY", "amount": "190.00", "status": "DONE"}]}`)
	assert.Equal(t, "2000.00", s.customer.Balance())
}

func TestBook_WithAKeyHappensOnce(t *testing.T) {
	s := newSalon(t)
	s.store.HireGroomer()
	key := V{"idempotencyKey": "once"}
	for start, send := range map[time.Time]func(string, time.Time, ...V) apitest.Reply{at(day): s.customer.Book, at(2 * day): s.groomer.BookByPhone} {
		replies := apitest.Race(4, func(int) apitest.Reply { return send(s.bath, start, key) })
		for _, reply := range append(replies, send(s.bath, start, key)) {
			assert.Equal(t, replies[0].Booking(), reply.Booking())
		}
		send(s.bath, start.Add(hour), key).Refused("KEY_REUSED")
	}
	assert.Equal(t, "1800.00", s.customer.Balance())

	booked, phoned := s.customer.Book(s.bath, at(day), key).Booking(), s.groomer.BookByPhone(s.bath, at(2*day), key).Booking()
	s.manager.Change(`serviceDelete(id: $id, keepBookings: true)`, s.bath).OK()
	assert.Equal(t, booked, s.customer.Book(s.bath, at(day), key).Booking())
	assert.Equal(t, phoned, s.groomer.BookByPhone(s.bath, at(2*day), key).Booking())
	s.manager.BookByPhone(s.bath, at(2*day), key).Refused("NOT_FOUND")
}

func TestBookByPhone_HoldsWithoutADeadlineAndIsPaidAtTheCounter(t *testing.T) {
	s := newSalon(t)
	b, dropped := s.groomer.BookByPhone(s.bath, at(day)).Booking(), s.groomer.BookByPhone(s.bath, at(day+hour)).Booking()
	s.groomer.BookByPhone(s.bath, at(2*day), V{"contact": V{"name": "Li", "phone": "soon"}}).Refused("INVALID_INPUT", "input.contact.phone")
	s.advanceTo(day)
	s.shows(s.groomer, b, `status customer { id } order { contact { name } }`, `"status": "BOOKED", "customer": null, "order": {"contact": {"name": "Mrs Wang"}}`)
	do(s.groomer, "Cancel", dropped).OK()
	s.stands(dropped, "CANCELLED", "CANCELLED")

	do(s.groomer, "CheckIn", b).OK()
	do(s.groomer, "Finish", b).Refused("INVALID_STATE")
	s.groomer.Change(`orderCounterPay(id: $id)`, b.OrderID).OK()
	s.stands(b, "CHECKED_IN", "PAID")
	do(s.groomer, "Cancel", b).Refused("FORBIDDEN")
	do(s.groomer, "Finish", b).OK()
	s.stands(b, "DONE", "COMPLETED")
}
