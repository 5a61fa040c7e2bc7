package appointment_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestPlans_NoChangeDropsABookingSilently(t *testing.T) {
	s := newSalon(t)
	deputy := s.Customer()
	const days, mornings = `[{from: "2027-03-11", to: "2027-03-12"}]`, `[{weekday: THURSDAY, from: "09:00", to: "12:30"}]`
	for _, call := range []string{
		`shiftsSet(storeId: $id, userId: GROOMER, shifts: ` + mornings + ` KEEP)`,
		`daysOffSet(storeId: $id, userId: GROOMER, days: ` + days + ` KEEP)`,
		`holidaysSet(storeId: $id, days: ` + days + ` KEEP)`,
		`storeUpdate(id: $id, input: {openingHours: ` + mornings + ` KEEP})`,
		`storeUpdate(id: $id, input: {timeZone: "Europe/London" KEEP})`,
		`staffRemove(storeId: $id, userId: GROOMER KEEP)`,
		`serviceUpdate(id: SERVICE, input: {staffIds: [MANAGER] KEEP})`,
		`serviceDelete(id: SERVICE KEEP)`,
	} {
		store := s.branch("Asia/Shanghai", s.groomer)
		store.SetShifts(s.groomer, apitest.Week("09:00", "18:00")).OK()
		s.Admin().Change(`managerAppoint(storeId: $id, userId: "`+deputy.ID+`")`, store.ID).OK()
		service, subject := store.AddService("1.00"), store.ID
		if strings.Contains(call, "SERVICE") {
			subject = service
		}
		booked, held := s.customer.Book(service, at(day)).Booking(), s.customer.Book(service, at(day+hour), unpaid).Booking()
		change := func(keep string) apitest.Reply {
			return s.manager.Change(strings.NewReplacer("GROOMER", `"`+s.groomer.ID+`"`, "MANAGER", `"`+s.manager.ID+`"`, "SERVICE", "$id", "KEEP", keep).Replace(call), subject)
		}

		refusal := change("").Refused("INVALID_STATE")
		assert.Contains(t, refusal, booked.ID, call)
		assert.Contains(t, refusal, held.ID, call)
		assert.Len(t, s.Guest().Slots(service, "2027-03-12").OK().Array(), 17, "a refused change changes nothing")
		s.shows(s.customer, booked, `conflicted`, `"conflicted": false`)

		change("keepBookings: true").OK()
		s.shows(s.customer, booked, `status conflicted serviceName`, `"status": "BOOKED", "conflicted": true, "serviceName": "Bath"`)
		assert.Equal(t, []string{booked.ID, held.ID}, calendar(s.manager, store, V{"conflicted": true}), call)
		assert.Equal(t, []string{"Bookings that need moving: 2"}, deputy.Notices(booked.ID), call)

		do(s.manager, "Cancel", booked).OK()
		do(s.manager, "Cancel", held).OK()
		assert.Empty(t, calendar(s.manager, store, V{"conflicted": true}), call)
	}
}

func TestPlans_AConflictEndsWhenThereIsRoomAgain(t *testing.T) {
	s := newSalon(t)
	b := s.book(day)
	s.daysOff(thursday, thursday, "keepBookings: true").OK()
	s.store.AddService("1.00") // a known conflict does not block other changes
	s.daysOff("2027-03-12", "2027-03-13", "").OK()
	s.shows(s.manager, b, `conflicted`, `"conflicted": false`)
	assert.JSONEq(t, fmt.Sprintf(`[{"user": {"id": %q}, "daysOff": [{"to": "2027-03-13"}]}]`, s.groomer.ID),
		s.groomer.Do(`query($id: ID!) { rotas(storeId: $id) { user { id } daysOff { to } } }`, V{"id": s.store.ID}).OK().Raw)
}

func TestPlans_NameABookingThatHasStartedAndNotLapsed(t *testing.T) {
	s := newSalon(t)
	b := s.book(day)
	s.advanceTo(day + grace/2)
	assert.Contains(t, s.daysOff(thursday, thursday, "").Refused("INVALID_STATE"), b.ID)
	s.daysOff(thursday, thursday, "keepBookings: true").OK()
	s.daysOff("2027-03-12", "2027-03-12", "").OK() // too late to undo the conflict
	s.advanceTo(day + grace)
	s.stands(b, "OVERDUE", "PAID")
	assert.Contains(t, s.manager.Notices(b.ID), "An appointment that needed moving fell due. Honour, move, refund or lapse it")
}

func TestPlans_RefuseBadInputAndOutsiders(t *testing.T) {
	s := newSalon(t)
	s.store.SetShifts(s.customer, nil).Refused("NOT_FOUND", "userId")
	s.store.SetShifts(s.groomer, apitest.Week("18:00", "09:00")).Refused("INVALID_INPUT", "shifts.0.to")
	s.daysOff("2027-03-12", thursday, "").Refused("INVALID_INPUT")
	s.store.CreateService("0.00").Refused("INVALID_INPUT", "input.price")
	s.store.CreateService("1.00", V{"gridMinutes": 0}).Refused("INVALID_INPUT", "input.gridMinutes")
	s.store.CreateService("1.00", V{"staffIds": []string{s.customer.ID}}).Refused("NOT_FOUND", "input.staffIds")
	s.store.CreateService("1.00", V{"rates": []V{{"price": "1.00", "minutes": 5}}}).Refused("INVALID_INPUT", "input.rates.0.species")
	for _, outsider := range []*apitest.Client{s.groomer, s.NewStore().Manager} {
		outsider.Change(`holidaysSet(storeId: $id, days: [])`, s.store.ID).Refused("FORBIDDEN")
		outsider.Change(`serviceDelete(id: $id)`, s.bath).Refused("FORBIDDEN")
	}
}

func TestService_DelistingStopsNewBookingsOnly(t *testing.T) {
	s := newSalon(t)
	b := s.book(day)
	listed := func(c *apitest.Client, listing string) []string {
		return apitest.Strings(c.Do(`query($id: ID!) { services(storeId: $id, listing: `+listing+`) { nodes { id } } }`, V{"id": s.store.ID}).OK().Get("nodes.#.id"))
	}
	assert.Equal(t, []string{s.bath}, listed(s.Guest(), "LISTED"))
	s.manager.Change(`serviceUpdate(id: $id, input: {listed: false})`, s.bath).OK()

	assert.Empty(t, listed(s.Guest(), "LISTED"))
	s.customer.Slots(s.bath, thursday).Refused("NOT_FOUND", "serviceId")
	s.customer.Book(s.bath, at(2*day)).Refused("NOT_FOUND", "input.serviceId")
	s.shows(s.customer, b, `service { id } serviceId`, `"service": null, "serviceId": "`+s.bath+`"`)
	assert.NotEmpty(t, s.customer.Slots(s.bath, thursday, V{"rescheduling": b.ID}).OK().Array())
	s.customer.Reschedule(b, at(2*day)).OK()
}

func TestServices_OfABlankStoreIDLeaveEveryonesListAlone(t *testing.T) {
	s := newSalon(t)
	listed := func(arguments string) []string {
		return apitest.Strings(s.Guest().Do(`{ services` + arguments + ` { nodes { id } } }`).OK().Get("nodes.#.id"))
	}
	assert.Empty(t, listed(`(storeId: "")`))
	assert.Equal(t, []string{s.bath}, listed(""))
}

func TestStoreClose_WaitsForItsBookings(t *testing.T) {
	s := newSalon(t)
	b := s.book(10 * day)
	assert.Contains(t, s.Admin().Change(`storeClose(id: $id)`, s.store.ID).Refused("INVALID_STATE"), b.OrderID)
	do(s.manager, "Cancel", b).OK()

	s.Admin().Change(`storeClose(id: $id)`, s.store.ID).OK()
	s.Guest().Slots(s.bath, thursday).Refused("NOT_FOUND")
	s.customer.Book(s.bath, at(day)).Refused("NOT_FOUND")
	s.store.CreateService("1.00").Refused("INVALID_STATE")
}
