package appointment_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestReschedule_IsNoWayRoundAFee(t *testing.T) {
	s := newSalon(t)
	for _, c := range []struct {
		from, to time.Duration
		refund   string
	}{
		{192 * hour, 30 * day, "200.00"}, {191 * hour, 30 * day, "190.00"}, {47 * hour, 30 * day, "180.00"},
		{hour, 30 * day, "160.00"}, {hour, 3 * day, "160.00"}, {30 * day, 2 * hour, "160.00"},
	} {
		b := s.book(c.from)
		s.customer.Reschedule(b, at(c.to)).OK()
		do(s.customer, "Cancel", b).OK()
		assert.Equal(t, c.refund, s.refunded(b), "%+v", c)
	}

	b := s.book(30 * hour)
	assert.Equal(t, "[10,20]", s.customer.Slots(s.bath, "2027-04-09", V{"rescheduling": b.ID}).OK().Get("0.terms.fees.#.percent").Raw)
	s.customer.Reschedule(b, at(30*day)).OK()
	s.groomer.Reschedule(b, at(40*day)).OK()
	s.shows(s.customer, b, `refundIfCancelledNow`, `"refundIfCancelledNow": "180.00"`)
	s.advanceTo(40*day - hour)
	s.shows(s.customer, b, `status refundIfCancelledNow`, `"status": "BOOKED", "refundIfCancelledNow": "160.00"`)
}

func TestReschedule_IsOnceForTheCustomerAndKeepsPriceAndLength(t *testing.T) {
	s := newSalon(t)
	b, held := s.book(day), s.book(day+2*hour, unpaid)
	s.manager.Change(`serviceUpdate(id: $id, input: {price: "300.00", minutes: 30})`, s.bath).OK()
	s.customer.Reschedule(held, at(2*day)).Refused("INVALID_STATE")
	s.customer.Reschedule(b, at(day+90*time.Minute)).Refused("SLOT_TAKEN", "startsAt")
	s.Customer().Reschedule(b, at(2*day)).Refused("NOT_FOUND")

	for range 2 { // onto half of its own time, and again as a repeat
		assert.WithinDuration(t, at(day+90*time.Minute), s.customer.Reschedule(b, at(day+30*time.Minute)).OK().Get("appointment.endsAt").Time(), 0)
	}
	s.shows(s.customer, b, `rescheduled canReschedule order { total }`, `"rescheduled": true, "canReschedule": false, "order": {"total": "200.00"}`)
	assert.Equal(t, []string{"An appointment was moved"}, s.groomer.Notices(b.ID))
	s.customer.Reschedule(b, at(2*day)).Refused("INVALID_STATE")
	s.customer.Slots(s.bath, thursday, V{"rescheduling": b.ID}).Refused("INVALID_STATE", "rescheduling")
	s.Guest().Slots(s.bath, thursday, V{"rescheduling": b.ID}).Refused("NOT_FOUND", "rescheduling")
	s.book(day)
}

func TestReschedule_KeepsTheChosenGroomerUnlessAnotherIsNamed(t *testing.T) {
	s := newSalon(t)
	anyone, chosen := s.book(day), s.book(2*day, V{"staffId": s.groomer.ID})
	s.book(3 * day)
	s.book(4 * day)
	other := s.store.HireGroomer()

	assert.Equal(t, other.ID, s.customer.Reschedule(anyone, at(3*day)).Booking().StaffID)
	s.customer.Reschedule(chosen, at(4*day)).Refused("SLOT_TAKEN")
	assert.Equal(t, other.ID, s.customer.Reschedule(chosen, at(4*day), V{"staffId": other.ID}).Booking().StaffID)
}

func TestReschedule_ThatTheStoreMadeNecessaryDoesNotCount(t *testing.T) {
	s := newSalon(t)
	fresh, spent := s.book(day), s.book(3*day)
	s.customer.Reschedule(spent, at(day+hour)).OK()
	s.daysOff(thursday, thursday, "keepBookings: true").OK()

	for b, to := range map[apitest.Booking]time.Duration{fresh: 5 * day, spent: 6 * day} {
		s.customer.Reschedule(b, at(to)).OK()
	}
	s.shows(s.customer, fresh, `conflicted canReschedule`, `"conflicted": false, "canReschedule": true`)
	s.shows(s.customer, spent, `conflicted canReschedule`, `"conflicted": false, "canReschedule": false`)
}

func TestReschedule_TellsNobodyWhoHasLeftTheStore(t *testing.T) {
	s := newSalon(t)
	b := s.book(day)
	s.store.HireGroomer()
	s.manager.Change(`staffRemove(storeId: $id, userId: "`+s.groomer.ID+`", keepBookings: true)`, s.store.ID).OK()
	const unread = `{ viewer { unreadNotifications } }`
	before := s.groomer.Do(unread).OK().Raw

	s.customer.Reschedule(b, at(3*day)).OK()

	assert.Equal(t, before, s.groomer.Do(unread).OK().Raw)
}

func TestReschedule_HandsAVisitUnderWayToAColleague(t *testing.T) {
	s := newSalon(t)
	late, early := s.book(hour), s.book(3*hour)
	colleague := s.store.HireGroomer()
	to := V{"staffId": colleague.ID}
	s.advanceTo(hour + 2*time.Minute)
	do(s.groomer, "CheckIn", early).OK()

	s.customer.Reschedule(late, at(hour), to).Refused("INVALID_STATE")
	s.groomer.Reschedule(early, at(5*hour), to).Refused("INVALID_STATE")
	for range 2 {
		assert.Equal(t, colleague.ID, s.groomer.Reschedule(late, at(hour), to).Booking().StaffID)
		assert.Equal(t, colleague.ID, s.groomer.Reschedule(early, at(3*hour), to).Booking().StaffID)
	}
	s.shows(s.customer, late, `status canCancel`, `"status": "BOOKED", "canCancel": false`)
	s.shows(s.customer, early, `status canCancel`, `"status": "CHECKED_IN", "canCancel": false`)

	s.customer.Book(s.bath, at(3*hour), to).Refused("SLOT_TAKEN")
	assert.Equal(t, s.groomer.ID, s.book(3*hour).StaffID)
	s.groomer.Reschedule(early, at(3*hour), V{"staffId": s.groomer.ID}).Refused("SLOT_TAKEN")
}
