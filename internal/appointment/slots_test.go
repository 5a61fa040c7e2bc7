package appointment_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

// model knows a store only by what its clocks show, minute by minute.
type model struct {
	zone              *time.Location
	open              []V
	shifts            map[string][]V
	holiday           string
	dayOff            map[string]string
	able              []string
	length, gap, grid int
	// taken holds each person's minutes, in every store.
	taken map[string]map[int64]bool
}

func during(week []V, t time.Time) bool {
	weekday, shown := strings.ToUpper(t.Weekday().String()), t.Format("15:04")
	return slices.ContainsFunc(week, func(h V) bool {
		return h["weekday"] == weekday && h["from"].(string) <= shown && shown < h["to"].(string)
	})
}

func (m model) works(id string, t time.Time) bool {
	date := t.Format(time.DateOnly)
	return date != m.holiday && date != m.dayOff[id] && during(m.shifts[id], t) && (len(m.open) == 0 || during(m.open, t))
}

func (m model) free(start time.Time) []string {
	return slices.DeleteFunc(slices.Clone(m.able), func(id string) bool {
		for i := range m.length + m.gap {
			if t := start.Add(time.Duration(i) * time.Minute); m.taken[id][t.Unix()] || i < m.length && !m.works(id, t) {
				return true
			}
		}
		return !start.After(apitest.Start) || (start.Hour()*60+start.Minute())%m.grid != 0
	})
}

func (m model) take(id string, start time.Time) {
	for i := range m.length + m.gap {
		m.taken[id][start.Unix()+60*int64(i)] = true
	}
}

func (m model) minutesOf(date time.Time) (all []time.Time) {
	for t := date.Add(-day).In(m.zone); t.Before(date.Add(2 * day)); t = t.Add(time.Minute) {
		if t.Day() == date.Day() {
			all = append(all, t)
		}
	}
	return all
}

func (m model) onGrid(date time.Time) []time.Time {
	return slices.DeleteFunc(m.minutesOf(date), func(t time.Time) bool { return (t.Hour()*60+t.Minute())%m.grid != 0 })
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// randomWeek favours the small hours, when clocks change, and stretches that touch or cross midnight.
func randomWeek(random *rand.Rand) (week []V) {
	spell := func(minute int) string { return fmt.Sprintf("%02d:%02d", minute/60, minute%60) }
	for _, whole := range apitest.Week("", "") {
		cuts := []int{0, 15 * random.IntN(14), 15 * random.IntN(14), random.IntN(1440), 1440 - 15*random.IntN(8), 1440}
		slices.Sort(cuts)
		cuts = slices.Compact(cuts)
		for i, to := range cuts[1:] {
			if random.IntN(4) > 0 {
				week = append(week, V{"weekday": whole["weekday"], "from": spell(cuts[i]), "to": spell(to)})
			}
		}
	}
	return week
}

func (s salon) randomStore(random *rand.Rand, zone string, date time.Time, staff []*apitest.Client) (m model, service string) {
	store := s.branch(zone, staff...)
	location, err := time.LoadLocation(zone)
	require.NoError(s.t, err)
	someDay := func() string { return date.AddDate(0, 0, pick(random, -1, 1, 1, 5, 5)).Format(time.DateOnly) }
	m = model{
		zone: location, holiday: someDay(), shifts: map[string][]V{}, dayOff: map[string]string{},
		length: pick(random, 20, 45, 60, 150), gap: pick(random, 0, 10, 35), grid: pick(random, 15, 30, 50, 60),
	}
	s.manager.Change(fmt.Sprintf(`holidaysSet(storeId: $id, days: [{from: %q, to: %[1]q}])`, m.holiday), store.ID).OK()
	if random.IntN(2) == 0 {
		m.open = randomWeek(random)
		s.manager.Do(`mutation($id: ID!, $open: [OpeningHoursInput!]) { storeUpdate(id: $id, input: {openingHours: $open}) {`+apitest.Errors+`} }`,
			V{"id": store.ID, "open": m.open}).OK()
	}
	for _, person := range staff {
		m.shifts[person.ID], m.dayOff[person.ID], m.able = randomWeek(random), someDay(), append(m.able, person.ID)
		store.SetShifts(person, m.shifts[person.ID]).OK()
		s.manager.Change(fmt.Sprintf(`daysOffSet(storeId: $id, userId: %q, days: [{from: %q, to: %[2]q}])`, person.ID, m.dayOff[person.ID]), store.ID).OK()
	}
	details := V{"minutes": m.length, "gapMinutes": m.gap, "gridMinutes": m.grid, "daysAhead": 366}
	if random.IntN(3) == 0 {
		m.able = m.able[1:]
		details["staffIds"] = m.able
	}
	return m, store.AddService("0.01", details)
}

// agrees compares a day's slots with the model's, for one person or, without one, anyone.
func (s salon) agrees(m model, service string, date time.Time, staffID any) (offered []time.Time) {
	if id, one := staffID.(string); one {
		m.able = slices.DeleteFunc(slices.Clone(m.able), func(other string) bool { return other != id })
	}
	spell := func(from, to time.Time, ids []string) string {
		return fmt.Sprint(from.In(m.zone), to.In(m.zone), slices.Sorted(slices.Values(ids)))
	}
	var want, got []string
	for _, start := range m.onGrid(date) {
		if free := m.free(start); len(free) > 0 {
			offered, want = append(offered, start), append(want, spell(start, start.Add(time.Duration(m.length)*time.Minute), free))
		}
	}
	for _, slot := range s.Guest().Slots(service, date.Format(time.DateOnly), V{"staffId": staffID}).OK().Array() {
		got = append(got, spell(slot.Get("startsAt").Time(), slot.Get("endsAt").Time(), apitest.Strings(slot.Get("staff.#.id"))))
	}
	require.Equal(s.t, want, got, "%s on %s", m.zone, date)
	return offered
}

func TestSlots_AgreeWithBruteForceAndAreExactlyWhatCanBeBooked(t *testing.T) {
	s := newSalon(t)
	random := rand.New(rand.NewPCG(12306, 1))
	staff, taken := []*apitest.Client{s.groomer, s.store.Hire(), s.store.Hire()}, map[string]map[int64]bool{}
	for _, person := range staff {
		taken[person.ID] = map[int64]bool{}
	}
	// try books a start with a person, which must work just when the model has them free.
	tally := map[bool]int{}
	try := func(m model, service string, start time.Time, staffID string) {
		reply, free := s.customer.Book(service, start, V{"staffId": staffID}), slices.Contains(m.free(start), staffID)
		if tally[free]++; free {
			m.take(reply.Booking().StaffID, start)
		} else {
			require.Contains(t, []string{"SLOT_TAKEN", "INVALID_INPUT"}, reply.Code(), "%s: %s", start, reply.Body)
		}
	}

	// The same people work in every store, so bookings in one stand in the way of those in the next.
	for _, c := range [][2]string{
		{"Asia/Shanghai", "2027-03-10"}, {"Asia/Kathmandu", "2027-06-01"}, {"Pacific/Kiritimati", "2027-12-31"}, {"Pacific/Pago_Pago", "2027-12-31"},
		{"America/New_York", "2027-03-14"}, {"America/New_York", "2027-11-07"}, {"America/Havana", "2027-03-14"}, {"America/Havana", "2027-11-07"},
		{"Australia/Lord_Howe", "2027-04-04"}, {"Australia/Lord_Howe", "2027-10-03"}, {"America/Santiago", "2027-04-03"}, {"America/Santiago", "2027-09-05"},
	} {
		date, err := time.Parse(time.DateOnly, c[1])
		require.NoError(t, err)
		m, service := s.randomStore(random, c[0], date, staff)
		m.taken = taken
		for _, date := range []time.Time{date, date.Add(-day), date.Add(day)} {
			offered := s.agrees(m, service, date, nil)
			if len(offered) > 0 {
				for _, start := range []time.Time{offered[0], offered[len(offered)-1], pick(random, offered...), pick(random, offered...)} {
					try(m, service, start, pick(random, append(m.free(start), staff[0].ID)...))
				}
			}
			try(m, service, pick(random, m.minutesOf(date)...), pick(random, staff...).ID)
			try(m, service, pick(random, m.onGrid(date)...), pick(random, staff...).ID)
			s.agrees(m, service, date, pick(random, staff...).ID)
		}
		s.agrees(m, service, date, nil)
	}
	assert.Greater(t, min(tally[true], tally[false]), 40, "both outcomes are well tried: %v", tally)
}

func TestSlots_OfADayWhoseClocksChangeCanAllBeBooked(t *testing.T) {
	s := newSalon(t)
	service := s.branch("America/New_York", s.groomer).AddService("1.00", V{"gridMinutes": 60, "daysAhead": 366})
	for date, hours := range map[string]int{"2027-03-14": 23, "2027-11-07": 25} {
		slots := s.Guest().Slots(service, date).OK().Array()
		assert.Len(t, slots, hours)
		for _, slot := range slots {
			s.customer.Book(service, slot.Get("startsAt").Time()).OK()
		}
		assert.Empty(t, s.Guest().Slots(service, date).OK().Array())
	}
}

func TestBook_RefusesThePastAndTheFarFuture(t *testing.T) {
	s := newSalon(t)
	b := s.book(180*day + 11*hour)
	west := time.FixedZone("", -12*3600)
	for _, start := range []time.Time{at(0), at(-day), at(181 * day), at(day + time.Second), {}, time.Date(9999, 12, 31, 23, 0, 0, 0, time.UTC), time.Date(9999, 12, 31, 11, 30, 0, 0, west)} {
		s.customer.Book(s.bath, start).Refused("INVALID_INPUT", "input.startsAt")
		s.customer.Reschedule(b, start).Refused("INVALID_INPUT", "startsAt")
	}
	for _, date := range []string{"0001-01-01", "2027-03-09", "2027-09-07", "9999-12-31"} {
		assert.Empty(t, s.Guest().Slots(s.bath, date).OK().Array(), date)
	}
}
