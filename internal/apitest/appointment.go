package apitest

import (
	"maps"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// BookingFields is what most tests want to know of a booking.
const BookingFields = ` appointment { id status startsAt endsAt staff { id } order { id status total expiresAt } } ` + Errors

// Week is the same hours on every day, as shifts or opening hours.
func Week(from, to string) []V {
	var week []V
	for day := range time.Weekday(7) {
		week = append(week, V{"weekday": strings.ToUpper(day.String()), "from": from, "to": to})
	}
	return week
}

// SetShifts sends shiftsSet as the store's manager.
func (st Store) SetShifts(staff *Client, shifts []V) Reply {
	st.shop.t.Helper()
	return st.Manager.Do(`mutation($store: ID!, $user: ID!, $shifts: [ShiftInput!]!) { shiftsSet(storeId: $store, userId: $user, shifts: $shifts) {`+Errors+`} }`,
		V{"store": st.ID, "user": staff.ID, "shifts": append([]V{}, shifts...)})
}

// HireGroomer makes a staff member who works around the clock.
func (st Store) HireGroomer() *Client {
	st.shop.t.Helper()
	staff := st.Hire()
	st.SetShifts(staff, Week("00:00", "24:00")).OK()
	return staff
}

// CreateService sends serviceCreate for an hour's bath, with whatever else is given.
func (st Store) CreateService(price string, more ...V) Reply {
	st.shop.t.Helper()
	return st.Manager.Do(`mutation($input: ServiceCreateInput!) { serviceCreate(input: $input) { service { id } `+Errors+`} }`,
		V{"input": merge(V{"storeId": st.ID, "name": "Bath", "price": price, "minutes": 60}, more)})
}

// AddService requires CreateService to succeed, and returns the id.
func (st Store) AddService(price string, more ...V) string {
	st.shop.t.Helper()
	return st.CreateService(price, more...).OK().Get("service.id").String()
}

// AddProfile describes one of the client's animals, a dog unless given, and returns the profile's id.
func (c *Client) AddProfile(more ...V) string {
	c.t.Helper()
	return c.Do(`mutation($input: PetProfileInput!) { petProfileCreate(input: $input) { petProfile { id } `+Errors+`} }`,
		V{"input": merge(V{"name": "Doudou", "species": "DOG"}, more)}).OK().Get("petProfile.id").String()
}

// Slots asks what can be booked on a day. More can give the other arguments, by name.
func (c *Client) Slots(serviceID, date string, more ...V) Reply {
	c.t.Helper()
	return c.Do(`query($serviceId: ID!, $date: Date!, $staffId: ID, $petProfileId: ID, $species: Species, $weightGrams: Int, $rescheduling: ID) {
		slots(serviceId: $serviceId, date: $date, staffId: $staffId, petProfileId: $petProfileId, species: $species, weightGrams: $weightGrams, rescheduling: $rescheduling) {
			startsAt endsAt price staff { id } terms { until fees { from percent amount } } } }`, merge(V{"serviceId": serviceID, "date": date}, more))
}

// Book sends appointmentBook, which pays from the wallet unless more sets payWith.
func (c *Client) Book(serviceID string, start time.Time, more ...V) Reply {
	c.t.Helper()
	return c.Do(`mutation($input: AppointmentBookInput!) { appointmentBook(input: $input) {`+PaymentFields+BookingFields+`} }`,
		V{"input": merge(V{"serviceId": serviceID, "startsAt": start, "payWith": "WALLET"}, more)})
}

// BookByPhone sends appointmentBookByPhone.
func (c *Client) BookByPhone(serviceID string, start time.Time, more ...V) Reply {
	c.t.Helper()
	return c.Do(`mutation($input: PhoneBookInput!) { appointmentBookByPhone(input: $input) {`+BookingFields+`} }`,
		V{"input": merge(V{"serviceId": serviceID, "startsAt": start, "contact": V{"name": "Mrs Wang", "phone": "13800138000"}}, more)})
}

// Reschedule sends appointmentReschedule. More can give staffId.
func (c *Client) Reschedule(b Booking, start time.Time, more ...V) Reply {
	c.t.Helper()
	return c.Do(`mutation($id: ID!, $start: DateTime!, $staffId: ID) { appointmentReschedule(id: $id, startsAt: $start, staffId: $staffId) {`+BookingFields+`} }`,
		merge(V{"id": b.ID, "start": start}, more))
}

// Booking is an appointment with its order and its staff member.
type Booking struct{ ID, OrderID, StaffID string }

// Booking requires a success, and returns the appointment in it.
func (r Reply) Booking() Booking {
	r.t.Helper()
	a := r.OK().Get("appointment")
	return Booking{a.Get("id").String(), a.Get("order.id").String(), a.Get("staff.id").String()}
}

// Appointment reads some fields of a booking.
func (c *Client) Appointment(b Booking, fields string) gjson.Result {
	c.t.Helper()
	return c.Do(`query($id: ID!) { appointment(id: $id) {`+fields+`} }`, V{"id": b.ID}).OK()
}

func merge(into V, more []V) V {
	for _, some := range more {
		maps.Copy(into, some)
	}
	return into
}
