package appointment_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

type V = apitest.V

const (
	hour, day = time.Hour, 24 * time.Hour
	grace     = 30 * time.Minute
	// The day after the one on which the clock starts, at noon in Shanghai.
	thursday = "2027-03-11"
)

var unpaid = V{"payWith": nil}

// salon has one groomer who works around the clock, an hour's bath at ¥200, and a customer with ¥2000.
type salon struct {
	*apitest.Shop
	t                          *testing.T
	store                      apitest.Store
	manager, groomer, customer *apitest.Client
	bath                       string
}

func newSalon(t *testing.T, configure ...func(*app.Options)) salon {
	t.Helper()
	t.Parallel()
	shop := apitest.New(t, append(configure, apitest.LongSessions)...)
	store := shop.NewStore()
	return salon{shop, t, store, store.Manager, store.HireGroomer(), shop.Buyer("2000.00"), store.AddService("200.00")}
}

// at counts from when the clock starts.
func at(after time.Duration) time.Time { return apitest.Start.Add(after) }

func (s salon) book(after time.Duration, more ...V) apitest.Booking {
	s.t.Helper()
	return s.customer.Book(s.bath, at(after), more...).Booking()
}

func (s salon) advanceTo(after time.Duration) {
	s.t.Helper()
	s.Advance(at(after).Sub(s.Now()))
}

// branch opens another store under the same manager, in which these people work too.
func (s salon) branch(zone string, staff ...*apitest.Client) apitest.Store {
	s.t.Helper()
	store := s.store
	store.ID = s.Admin().Do(`mutation($input: StoreCreateInput!) { storeCreate(input: $input) { store { id } `+apitest.Errors+`} }`,
		V{"input": V{"name": s.Name("store"), "managerId": s.manager.ID, "timeZone": zone}}).OK().Get("store.id").String()
	for _, person := range staff {
		s.manager.Change(`staffAdd(storeId: $id, userId: "`+person.ID+`")`, store.ID).OK()
		store.SetShifts(person, apitest.Week("00:00", "24:00")).OK()
	}
	return store
}

// do sends a mutation such as appointmentCheckIn, named without its noun.
func do(c *apitest.Client, verb string, b apitest.Booking) apitest.Reply {
	return c.Change(`appointment`+verb+`(id: $id)`, b.ID)
}

// shows requires a booking to read as want, which is JSON without its outer braces.
func (s salon) shows(c *apitest.Client, b apitest.Booking, fields, want string) {
	s.t.Helper()
	require.JSONEq(s.t, "{"+want+"}", c.Appointment(b, fields).Raw)
}

// stands requires the statuses of a booking and of its order.
func (s salon) stands(b apitest.Booking, status, orderStatus string) {
	s.t.Helper()
	s.shows(s.manager, b, `status order { status }`, `"status": "`+status+`", "order": {"status": "`+orderStatus+`"}`)
}

func (s salon) refunded(b apitest.Booking) string {
	s.t.Helper()
	return s.manager.Order(b.OrderID, "refunded").Get("refunded").String()
}

func (s salon) daysOff(from, to, more string) apitest.Reply {
	return s.manager.Change(`daysOffSet(storeId: $id, userId: "`+s.groomer.ID+`", days: [{from: "`+from+`", to: "`+to+`"}] `+more+`)`, s.store.ID)
}
