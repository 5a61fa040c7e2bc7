package appointment_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/internal/apitest"
)

const reminder = "Your appointment is coming up"

func (s salon) noJobsLeft() {
	s.t.Helper()
	left, err := s.DB.Job.Query().Where(job.Kind("appointment.tick")).Count(s.t.Context())
	require.NoError(s.t, err)
	assert.Zero(s.t, left)
}

func TestReminders_GoOutOnceADayAndTwoHoursAhead(t *testing.T) {
	s := newSalon(t)
	b, cancelled, soon := s.book(2*day), s.book(2*day+hour), s.book(hour)
	do(s.customer, "Cancel", cancelled).OK()
	for _, c := range []struct {
		now  time.Duration
		sent int
	}{{time.Minute, 0}, {day - time.Second, 0}, {day, 1}, {46*hour - time.Second, 1}, {46 * hour, 2}, {2 * day, 2}} {
		s.advanceTo(c.now)
		assert.Len(t, s.customer.Notices(b.ID), c.sent, c.now)
	}
	assert.Empty(t, s.customer.Notices(cancelled.ID))
	assert.NotContains(t, s.customer.Notices(soon.ID), reminder)
}

func TestReminders_AndTheLapseFollowAMove(t *testing.T) {
	s := newSalon(t)
	later, earlier := s.book(2*day), s.book(9*day)
	s.customer.Reschedule(later, at(5*day)).OK()
	s.customer.Reschedule(earlier, at(3*day)).OK()

	s.advanceTo(3*day + grace)
	s.stands(later, "BOOKED", "PAID")
	s.stands(earlier, "LAPSED", "COMPLETED")
	s.advanceTo(4 * day)
	assert.Equal(t, []string{reminder}, s.customer.Notices(later.ID))
	s.advanceTo(9 * day)
	s.noJobsLeft()
}

func TestDay_ABookingIsCheckedInAndThenDone(t *testing.T) {
	s := newSalon(t)
	b := s.book(4 * hour)
	do(s.groomer, "CheckIn", b).Refused("INVALID_STATE")
	s.advanceTo(hour)
	s.shows(s.groomer, b, `canCheckIn canFinish canLapse canCancel`, `"canCheckIn": true, "canFinish": false, "canLapse": false, "canCancel": false`)
	do(s.customer, "CheckIn", b).Refused("FORBIDDEN")
	do(s.NewStore().Manager, "CheckIn", b).Refused("NOT_FOUND")
	do(s.groomer, "Finish", b).Refused("INVALID_STATE")

	do(s.groomer, "CheckIn", b).OK()
	do(s.customer, "Cancel", b).Refused("INVALID_STATE")
	s.customer.Reschedule(b, at(day)).Refused("INVALID_STATE")
	s.advanceTo(6 * hour)
	s.stands(b, "CHECKED_IN", "PAID")

	do(s.groomer, "Finish", b).OK()
	s.stands(b, "DONE", "COMPLETED")
	s.noJobsLeft()
}

func TestLapse_KeepsTheMoneyUnlessAManagerHonoursOrRefunds(t *testing.T) {
	s := newSalon(t)
	honoured, refunded := s.book(hour), s.book(2*hour)
	s.advanceTo(hour + grace - time.Second)
	s.stands(honoured, "BOOKED", "PAID")
	s.MoveClock(time.Second)
	do(s.groomer, "CheckIn", honoured).Refused("FORBIDDEN") // though its job has not run
	s.groomer.Reschedule(honoured, at(day)).Refused("INVALID_STATE")
	s.RunJobs()
	s.stands(honoured, "LAPSED", "COMPLETED")
	assert.Equal(t, []string{"Your appointment has lapsed, without a refund"}, s.customer.Notices(honoured.ID))

	s.advanceTo(3 * hour)
	assert.Equal(t, "1600.00", s.customer.Balance())
	do(s.groomer, "CheckIn", honoured).Refused("FORBIDDEN")
	do(s.manager, "CheckIn", honoured).OK()
	do(s.groomer, "Finish", honoured).OK()
	s.stands(honoured, "DONE", "COMPLETED")

	s.manager.Refund(refunded.OrderID, "200.00").OK()
	s.stands(refunded, "LAPSED", "REFUNDED")
	do(s.manager, "CheckIn", refunded).Refused("INVALID_STATE")

	s.manager.Change(`orderRefund(id: $id, amount: "200.00", reason: "Sorry", restock: true, idempotencyKey: "k")`, honoured.OrderID).OK()
	s.stands(honoured, "DONE", "REFUNDED")
	assert.Equal(t, "2000.00", s.customer.Balance())
}

func TestRefund_FreesTheSlotOnlyWhenItTakesTheVisit(t *testing.T) {
	s := newSalon(t)
	b := s.book(hour)
	s.manager.Refund(b.OrderID, "50.00").OK()
	s.shows(s.customer, b, `status refundIfCancelledNow`, `"status": "BOOKED", "refundIfCancelledNow": "110.00"`)

	line := s.manager.Order(b.OrderID, `lines { id }`).Get("lines.0.id").String()
	s.manager.Change(`orderRefund(id: $id, amount: "110.00", lines: [{lineId: "`+line+`"}], restock: false, reason: "Phoned", idempotencyKey: "k")`, b.OrderID).OK()
	s.stands(b, "CANCELLED", "CANCELLED")
	assert.Equal(t, "160.00", s.refunded(b))
	s.book(hour)
}

func TestRefund_DuringAVisitLeavesItToBeFinished(t *testing.T) {
	s := newSalon(t)
	b := s.book(hour)
	do(s.groomer, "CheckIn", b).OK()

	s.manager.Refund(b.OrderID, "200.00").OK()

	s.stands(b, "CHECKED_IN", "REFUNDED")
	s.customer.Book(s.bath, at(hour)).Refused("SLOT_TAKEN")
	assert.Empty(t, s.Findings())
	assert.Contains(t, s.Admin().Change(`storeClose(id: $id)`, s.store.ID).Refused("INVALID_STATE"), b.ID)
	do(s.groomer, "Finish", b).OK()
	s.stands(b, "DONE", "REFUNDED")
}

func TestLapse_OfAPhoneBookingClosesItsOrderADayLater(t *testing.T) {
	s := newSalon(t)
	missed, paidLate := s.groomer.BookByPhone(s.bath, at(hour)).Booking(), s.groomer.BookByPhone(s.bath, at(2*hour)).Booking()
	s.advanceTo(3 * hour)
	s.stands(missed, "LAPSED", "UNPAID")
	s.groomer.Change(`orderCounterPay(id: $id)`, paidLate.OrderID).OK()

	s.Advance(day)
	s.stands(missed, "LAPSED", "CANCELLED")
	s.stands(paidLate, "LAPSED", "COMPLETED")
	s.noJobsLeft()
}

func TestOutage_SendsWhatFellDueToTheManager(t *testing.T) {
	s := newSalon(t)
	honoured, refunded, lapsed, moved, later := s.book(10*day), s.book(10*day+hour), s.book(10*day+2*hour), s.book(10*day+3*hour), s.book(11*day)
	s.advanceTo(10*day - hour)
	s.MoveClock(6 * hour)
	s.RunJobs()
	for _, b := range []apitest.Booking{honoured, refunded, lapsed, moved} {
		s.stands(b, "OVERDUE", "PAID")
		assert.Len(t, s.manager.Notices(b.ID), 1)
	}
	do(s.groomer, "CheckIn", honoured).Refused("FORBIDDEN")
	do(s.groomer, "Lapse", lapsed).Refused("FORBIDDEN")
	s.groomer.Reschedule(moved, at(30*day)).Refused("INVALID_STATE")
	s.customer.Reschedule(moved, at(30*day)).Refused("INVALID_STATE")

	do(s.manager, "CheckIn", honoured).OK()
	do(s.manager, "Cancel", refunded).OK()
	do(s.manager, "Lapse", lapsed).OK()
	assert.Equal(t, "[5,10,20]", s.manager.Slots(s.bath, "2027-04-09", V{"rescheduling": moved.ID}).OK().Get("0.terms.fees.#.percent").Raw)
	s.manager.Reschedule(moved, at(30*day)).OK()

	s.advanceTo(12 * day)
	s.stands(honoured, "CHECKED_IN", "PAID")
	s.stands(lapsed, "LAPSED", "COMPLETED")
	s.stands(later, "LAPSED", "COMPLETED")
	assert.Equal(t, "200.00", s.refunded(refunded))
	s.shows(s.customer, moved, `status refundIfCancelledNow`, `"status": "BOOKED", "refundIfCancelledNow": "200.00"`)
}

func TestOutage_CountsWithinTheGracePeriodButARestartDoesNot(t *testing.T) {
	s := newSalon(t)
	for i, c := range []struct {
		down          time.Duration
		status, order string
	}{{30 * time.Second, "LAPSED", "COMPLETED"}, {time.Minute, "OVERDUE", "PAID"}} {
		start := time.Duration(i+1) * hour
		b := s.book(start)
		s.advanceTo(start)
		s.MoveClock(c.down)
		s.RunJobs()
		s.advanceTo(start + grace)
		s.stands(b, c.status, c.order)
	}
}

func TestLapse_SparesABookingThatTheStoreHadNoRoomFor(t *testing.T) {
	s := newSalon(t)
	b := s.book(day)
	s.daysOff(thursday, thursday, "keepBookings: true").OK()
	s.advanceTo(2 * day)
	s.stands(b, "OVERDUE", "PAID")
	assert.Contains(t, s.manager.Notices(b.ID)[0], "needed moving fell due")
}

func TestLapse_SparesACustomerWhoWasBannedAndSoCouldNotCancel(t *testing.T) {
	s := newSalon(t)
	b := s.book(day)
	s.Admin().Change(`userBan(id: $id, reason: "Spam")`, s.customer.ID).OK()
	s.advanceTo(2 * day)
	s.stands(b, "OVERDUE", "PAID")
	assert.Contains(t, s.manager.Notices(b.ID)[0], "could not sign in")
}

func TestCancel_EndsAVisitThatWasPartlyRefunded(t *testing.T) {
	s := newSalon(t)
	b := s.book(hour)
	do(s.groomer, "CheckIn", b).OK()
	line := s.manager.Order(b.OrderID, `lines { id }`).Get("lines.0.id").String()
	s.manager.Change(`orderRefund(id: $id, amount: "50.00", lines: [{lineId: "`+line+`"}], reason: "Late", idempotencyKey: "k")`, b.OrderID).OK()
	s.stands(b, "CHECKED_IN", "PAID")

	do(s.manager, "Cancel", b).OK()

	s.stands(b, "CANCELLED", "CANCELLED")
	assert.Equal(t, "200.00", s.refunded(b))
	s.book(hour)
}
