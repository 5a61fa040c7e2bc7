package appointment_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

// either is the client on the first server for an even turn, and on the other for an odd one.
func (s salon) either(c *apitest.Client, turn int) *apitest.Client {
	return c.On([]*apitest.Server{s.Server, s.Other()}[turn%2])
}

func TestBook_RacersForOnePersonNeverOverlapEvenAcrossStoresAndMoves(t *testing.T) {
	s := newSalon(t)
	services := []string{s.bath, s.branch("Asia/Tokyo", s.groomer).AddService("1.00")}
	customers := []*apitest.Client{s.customer, s.Buyer("2000.00"), s.Buyer("2000.00")}
	s.Other()
	for round := range time.Duration(4) {
		var movable []apitest.Booking
		for i := range time.Duration(4) {
			movable = append(movable, s.manager.BookByPhone(services[i/2], at((20+round)*day+i*hour)).Booking())
		}
		tally := apitest.Tally(apitest.Race(16, func(i int) apitest.Reply {
			start, service := at((round+1)*day+time.Duration(i%3%2)*30*time.Minute), services[i/2%2]
			switch {
			case i < 4:
				return s.either(s.manager, i).Reschedule(movable[i], start)
			case i < 8:
				return s.either(s.manager, i).BookByPhone(service, start)
			}
			return s.either(customers[i%3], i).Book(service, start)
		}))
		require.Equal(t, map[string]int{"": 1, "SLOT_TAKEN": 15}, tally)
	}
}

func TestBook_RacersForAnyoneFillEachGroomerOnce(t *testing.T) {
	s := newSalon(t)
	s.store.HireGroomer()
	s.store.HireGroomer()
	s.Other()
	replies := apitest.Race(12, func(i int) apitest.Reply { return s.either(s.customer, i).Book(s.bath, at(day)) })
	assert.Equal(t, map[string]int{"": 3, "SLOT_TAKEN": 9}, apitest.Tally(replies))
}

func TestBook_OrADayOffWinsButNeverBoth(t *testing.T) {
	s := newSalon(t)
	s.Other()
	for round := range time.Duration(8) {
		start := at((round + 1) * day)
		replies := apitest.Race(2, func(i int) apitest.Reply {
			if date := start.Format(time.DateOnly); i == 0 {
				return s.daysOff(date, date, "")
			}
			return s.either(s.customer, i).Book(s.bath, start)
		})
		assert.Contains(t, []string{"/SLOT_TAKEN", "INVALID_STATE/"}, replies[0].Code()+"/"+replies[1].Code())
	}
}

func TestCancel_RacingItselfRefundsOnce(t *testing.T) {
	s := newSalon(t)
	b := s.book(hour)
	s.Other()
	replies := apitest.Race(6, func(i int) apitest.Reply { return do(s.either(s.customer, i), "Cancel", b) })
	assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 5}, apitest.Tally(replies))
	assert.Equal(t, "1960.00", s.customer.Balance())
	assert.Eventually(t, func() bool { return s.refunded(b) == "160.00" }, apitest.Patience, 20*time.Millisecond)
}
