package appointment_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

const search = `query($id: ID!, $filter: AppointmentFilter, $first: Int, $after: String) {
	appointments(storeId: $id, filter: $filter, first: $first, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }`

func calendar(c *apitest.Client, store apitest.Store, filter V) []string {
	return apitest.Strings(c.Do(search, V{"id": store.ID, "filter": filter}).OK().Get("nodes.#.id"))
}

func TestCalendar_IsSearchedByNamePhoneDayStatusAndPerson(t *testing.T) {
	s := newSalon(t)
	friday := s.book(day+12*hour, V{"contact": V{"name": "小李", "phone": "139-1234-5678"}}).ID
	held, phoned := s.book(day+11*hour, unpaid).ID, s.groomer.BookByPhone(s.bath, at(hour)).Booking().ID
	other := s.store.HireGroomer()
	theirs := s.book(3*day, V{"staffId": other.ID}).ID
	s.customer.Book(s.branch("Asia/Shanghai", other).AddService("1.00"), at(day)).OK()

	for _, c := range []struct {
		filter V
		want   []string
	}{
		{nil, []string{phoned, held, friday, theirs}},
		{V{"nickname": "ＣＵＳＴＯＭ"}, []string{held, friday, theirs}},
		{V{"nickname": "wang"}, []string{phoned}},
		{V{"nickname": "李"}, []string{friday}},
		{V{"nickname": "%"}, []string{}},
		{V{"phone": "34 56"}, []string{friday}},
		{V{"phone": "13800138000"}, []string{phoned}},
		{V{"phone": "+86 138 0013 8000"}, []string{phoned}},
		{V{"phone": "0086-13800138000"}, []string{phoned}},
		{V{"from": thursday, "to": thursday}, []string{held}},
		{V{"from": "2027-03-12", "to": "9999-12-31"}, []string{friday, theirs}},
		{V{"from": "0001-01-01", "to": "0001-01-01"}, []string{}},
		{V{"status": "HELD"}, []string{held}},
		{V{"staffId": other.ID, "status": "BOOKED"}, []string{theirs}},
	} {
		assert.Equal(t, c.want, calendar(s.groomer, s.store, c.filter), c.filter)
	}
	s.groomer.Do(search, V{"id": s.store.ID, "filter": V{"phone": "abc"}}).Refused("INVALID_INPUT")
	s.customer.Do(search, V{"id": s.store.ID}).Refused("FORBIDDEN")
	s.NewStore().Manager.Do(search, V{"id": s.store.ID}).Refused("FORBIDDEN")
}

func TestCalendar_PagesInOrderWithAFixedNumberOfStatements(t *testing.T) {
	s := newSalon(t, apitest.WithoutRedis) // so that a restart leaves nothing cached
	s.store.HireGroomer()
	const size = 24
	var booked, paged []string
	for i := range time.Duration(size) {
		booked = append(booked, s.customer.Book(s.store.AddService("1.00"), at(day+i/2*hour), V{"petProfileId": s.customer.AddProfile()}).Booking().ID)
	}
	var after any
	for more := true; more; {
		page := s.groomer.Do(search, V{"id": s.store.ID, "first": 5, "after": after}).OK()
		paged = append(paged, apitest.Strings(page.Get("nodes.#.id"))...)
		more, after = page.Get("pageInfo.hasNextPage").Bool(), page.Get("pageInfo.endCursor").String()
	}
	assert.Equal(t, booked, paged)
	const own = `{ viewer { appointments(first: 24) { nodes { id } } } }`
	slices.Reverse(booked)
	assert.Equal(t, booked, apitest.Strings(s.customer.Do(own).OK().Get("appointments.nodes.#.id")))
	assert.Empty(t, s.groomer.Do(own).OK().Get("appointments.nodes").Array())

	const fields = `store { name } service { name staff { nickname } } staff { nickname } customer { nickname } petProfile { name }
		order { total } canCancel canCheckIn canReschedule refundIfCancelledNow`
	for query, caller := range map[string]*apitest.Client{
		`appointments(storeId: "` + s.store.ID + `", first: 24) { totalCount nodes {` + fields + `} }`: s.groomer,
		`viewer { appointments(first: 24) { nodes {` + fields + `} } }`:                                s.customer,
		`viewer { orders(first: 24) { nodes { appointment {` + fields + `} } } }`:                      s.customer,
		`services(first: 24) { nodes { store { name holidays { from } } staff { nickname } } }`:        s.customer,
	} {
		s.Restart(func() {})
		caller.Balance() // the session's own reads are not the page's
		var page string
		count := s.Statements(func() { page = caller.Do(`{` + query + `}`).OK().Raw })
		assert.Equal(t, size, strings.Count(page, `"store"`), query)
		assert.Positive(t, count, query)
		assert.Less(t, count, 18, query)
	}
}

func TestCalendar_IsLiveForTheStoreOnePersonAndTheCustomer(t *testing.T) {
	s := newSalon(t)
	other := s.store.HireGroomer()
	const follow = `subscription($store: ID, $staff: ID) { appointmentUpdated(storeId: $store, staffId: $staff) { id status conflicted staff { id } } }`
	s.customer.Subscribe(follow, V{"store": s.store.ID}).Next().Refused("FORBIDDEN")
	whole := s.manager.On(s.Other()).Subscribe(follow, V{"store": s.store.ID})
	mine, customers := s.groomer.Subscribe(follow, V{"store": s.store.ID, "staff": s.groomer.ID}), s.customer.Subscribe(follow)
	hear := func(b apitest.Booking, path, want string, sockets ...*apitest.Socket) {
		t.Helper()
		for _, socket := range sockets {
			event := socket.Next().OK()
			require.Equal(t, []string{b.ID, want}, []string{event.Get("id").String(), event.Get(path).String()})
		}
	}

	hear(s.manager.BookByPhone(s.bath, at(hour), V{"staffId": other.ID}).Booking(), "status", "BOOKED", whole)
	b := s.book(day, unpaid, V{"staffId": s.groomer.ID})
	hear(b, "status", "HELD", whole, mine, customers)
	s.customer.Pay(b.OrderID, "WALLET").OK()
	hear(b, "status", "BOOKED", whole, mine, customers)
	s.daysOff(thursday, thursday, "keepBookings: true").OK()
	hear(b, "conflicted", "true", whole, mine, customers)
	s.manager.Reschedule(b, at(day), V{"staffId": other.ID}).OK()
	hear(b, "staff.id", other.ID, whole, mine, customers)
}

func TestCheck_NamesBookingsThatAreWrong(t *testing.T) {
	s := newSalon(t)
	other := s.store.HireGroomer()
	s.book(day, V{"staffId": other.ID})
	b, cancelled := s.book(day+30*time.Minute, V{"staffId": s.groomer.ID}), s.book(2*day)
	do(s.customer, "Cancel", cancelled).OK()

	for _, c := range []struct{ table, column, good, bad, where, finding string }{
		{"appointments", "staff_id", s.groomer.ID, other.ID, "id = " + b.ID, b.ID + " overlaps appointment"},
		{"appointments", "order_id", b.OrderID, "1", "id = " + b.ID, b.ID + " names order 1"},
		{"appointments", "status", "'CANCELLED'", "'HELD'", "id = " + cancelled.ID, cancelled.ID + " is waiting for its day"},
		{"appointments", "status", "'BOOKED'", "'CANCELLED'", "id = " + b.ID, b.ID + " was cancelled with order"},
		{"jobs", "kind", "'appointment.tick'", "'other'", "subject_id = " + b.ID, b.ID + " is booked with 0 jobs"},
	} {
		set := func(value string) {
			require.NoError(t, s.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error {
				_, err := tx.ExecContext(ctx, "UPDATE "+c.table+" SET "+c.column+" = "+value+" WHERE "+c.where)
				return err
			}))
		}
		set(c.bad)
		assert.Contains(t, strings.Join(s.Findings(), "\n"), c.finding)
		set(c.good)
		require.Empty(t, s.Findings(), c.finding)
	}
}
