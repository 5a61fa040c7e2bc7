package appointment_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/appointment"
)

func TestCancel_ChargesEveryRowOfTheTableWhicheverWayItIsDone(t *testing.T) {
	s := newSalon(t)
	s.store.HireGroomer()
	for i, row := range []struct {
		price  string
		left   time.Duration
		refund string
	}{
		{"200.00", 192 * hour, "200.00"},
		{"200.00", 192*hour - time.Millisecond, "190.00"},
		{"200.00", 192*hour - time.Second, "190.00"},
		{"200.00", 48 * hour, "190.00"},
		{"200.00", 48*hour - time.Second, "180.00"},
		{"200.00", 24 * hour, "180.00"},
		{"200.00", 24*hour - time.Second, "160.00"},
		{"200.00", time.Millisecond, "160.00"},
		{"84.90", 72 * hour, "80.90"},
		{"85.00", 72 * hour, "80.50"},
		{"87.40", 30 * hour, "78.90"},
		{"87.50", 30 * hour, "78.50"},
		{"15.00", 72 * hour, "13.00"},
		{"15.00", 192 * hour, "15.00"},
		{"2.01", hour, "0.01"},
		{"1.50", hour, "0.00"},
	} {
		start, service := time.Duration(i+1)*10*day, s.store.AddService(row.price)
		one, other := s.customer.Book(service, at(start)).Booking(), s.customer.Book(service, at(start)).Booking()
		s.advanceTo(start - row.left)

		s.shows(s.customer, one, `canCancel refundIfCancelledNow`, `"canCancel": true, "refundIfCancelledNow": "`+row.refund+`"`)
		do(s.customer, "Cancel", one).OK()
		s.customer.Change(`orderCancel(id: $id)`, other.OrderID).OK()

		for _, b := range []apitest.Booking{one, other} {
			assert.Equal(t, row.refund, s.refunded(b), "%+v", row)
			s.stands(b, "CANCELLED", "CANCELLED")
		}
	}
	assert.Equal(t, "1637.00", s.customer.Balance(), "the fees of all rows, twice")
}

func TestSlots_ShowTheTermsThatTheBookingGets(t *testing.T) {
	s := newSalon(t)
	offered := s.Guest().Slots(s.bath, "2027-03-13").OK().Get("24.terms")
	assert.Equal(t, []string{"10.00", "20.00", "40.00"}, apitest.Strings(offered.Get("fees.#.amount")))
	assert.JSONEq(t, offered.Raw, s.customer.Order(s.book(3*day).OrderID, `terms { until fees { from percent amount } }`).Get("terms").Raw)
}

func TestTiers_AChangeLeavesOldBookingsAlone(t *testing.T) {
	s := newSalon(t)
	old, moved := s.book(3*day), s.book(4*day)
	s.Restart(func() { require.NoError(t, s.Options.CancellationFees.UnmarshalText([]byte("240h=50"))) })
	s.customer.Reschedule(moved, at(30*hour)).OK()

	for b, refund := range map[apitest.Booking]string{old: "190.00", moved: "180.00", s.book(5 * day): "100.00"} {
		do(s.customer, "Cancel", b).OK()
		assert.Equal(t, refund, s.refunded(b))
	}
}

func TestCancel_ByTheStoreRefundsInFull(t *testing.T) {
	s := newSalon(t)
	soon, started := s.book(2*hour), s.book(hour)
	s.advanceTo(hour + time.Minute)
	do(s.groomer, "Cancel", soon).Refused("FORBIDDEN")
	do(s.Customer(), "Cancel", soon).Refused("NOT_FOUND")

	do(s.manager, "Cancel", soon).OK()
	s.manager.Change(`orderCancel(id: $id)`, started.OrderID).OK()
	do(s.manager, "Cancel", soon).Refused("INVALID_STATE")

	assert.Equal(t, "2000.00", s.customer.Balance())
	s.book(2 * hour)
}

func TestCancel_FromTheStartTheCustomerCanOnlyAsk(t *testing.T) {
	s := newSalon(t)
	b := s.book(hour)
	s.customer.AskRefund(b.OrderID, V{"amount": "200.00"}).Refused("INVALID_STATE")
	s.advanceTo(hour)

	s.shows(s.customer, b, `canCancel canReschedule refundIfCancelledNow`, `"canCancel": false, "canReschedule": false, "refundIfCancelledNow": "0.00"`)
	do(s.customer, "Cancel", b).Refused("INVALID_STATE")
	s.customer.Change(`orderCancel(id: $id)`, b.OrderID).Refused("INVALID_STATE")
	s.customer.Reschedule(b, at(20*day)).Refused("INVALID_STATE")
	s.customer.Receive(b.OrderID).Refused("INVALID_STATE")

	s.manager.Change(`refundRequestGrant(id: $id)`, s.customer.AskRefund(b.OrderID, V{"amount": "200.00"}).RequestID()).OK()
	s.stands(b, "CANCELLED", "REFUNDED")
	assert.Equal(t, "2000.00", s.customer.Balance())
}

func TestTiers_ReadTheSetting(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]appointment.Tiers{
		"none":                 nil,
		"24h=20, 192h = 5%":    {{Within: 192 * hour, Percent: 5}, {Within: day, Percent: 20}},
		"90m=100,2h=0,1h=100%": {{Within: 2 * hour}, {Within: 90 * time.Minute, Percent: 100}, {Within: hour, Percent: 100}},
	} {
		got := appointment.Tiers{{Within: hour}}
		require.NoError(t, got.UnmarshalText([]byte(text)), text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "24h", "24=5", "8d=5", "0s=5", "-1h=5", "1h=-1", "1h=101", "1h=2.5", "1h=5,", "1h=5,60m=6", "48h=20,24h=10"} {
		assert.Error(t, new(appointment.Tiers).UnmarshalText([]byte(text)), text)
	}
}

func FuzzTiers_AreOrderedAndReadBackAlike(f *testing.F) {
	for _, seed := range []string{"192h=5,48h=10,24h=20", "none", "1ns=100%, 2562047h=0", "=,="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var tiers, again appointment.Tiers
		if tiers.UnmarshalText([]byte(text)) != nil || text == "none" {
			return
		}
		var parts []string
		for i, tier := range tiers {
			require.True(t, tier.Within > 0 && tier.Percent >= 0 && tier.Percent <= 100, tier)
			require.True(t, i == 0 || tier.Within < tiers[i-1].Within && tier.Percent >= tiers[i-1].Percent, tiers)
			parts = append(parts, fmt.Sprintf("%s=%d", tier.Within, tier.Percent))
		}
		require.NoError(t, again.UnmarshalText([]byte(strings.Join(parts, ","))))
		require.Equal(t, tiers, again)
	})
}

func TestCancel_IsFreeWhileTheStoreHasNoRoomForTheBooking(t *testing.T) {
	s := newSalon(t)
	cancelled, moved, kept := s.book(20*hour), s.book(21*hour), s.book(22*hour)
	const refund = `refundIfCancelledNow order { refundIfCancelledNow }`
	shows := func(b apitest.Booking, amount string) {
		s.shows(s.customer, b, refund, `"refundIfCancelledNow": "`+amount+`", "order": {"refundIfCancelledNow": "`+amount+`"}`)
	}
	shows(cancelled, "160.00")

	s.daysOff(thursday, thursday, "keepBookings: true").OK()
	shows(cancelled, "200.00")
	do(s.customer, "Cancel", cancelled).OK()
	assert.Equal(t, "200.00", s.refunded(cancelled))
	s.customer.Reschedule(moved, at(30*day)).OK()
	shows(moved, "200.00")

	s.daysOff("2027-03-12", "2027-03-12", "").OK()
	shows(kept, "160.00")
	s.manager.Change(`serviceDelete(id: $id, keepBookings: true)`, s.bath).OK()
	s.shows(s.customer, kept, `canReschedule refundIfCancelledNow`, `"canReschedule": false, "refundIfCancelledNow": "200.00"`)
}

func TestTerms_OfAMoveOrACheckInHoldOnAServerWhoseClockIsBehind(t *testing.T) {
	s := newSalon(t)
	moved, begun := s.book(hour), s.book(2*hour)
	s.customer.Reschedule(moved, at(30*day)).OK()
	do(s.groomer, "CheckIn", begun).OK()

	s.MoveClock(-10 * time.Second)
	defer s.MoveClock(10 * time.Second)

	s.shows(s.customer, moved, `refundIfCancelledNow`, `"refundIfCancelledNow": "160.00"`)
	s.shows(s.customer, begun, `canCancel`, `"canCancel": false`)
}
