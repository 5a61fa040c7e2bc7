package order_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// holdFive uses up the buyer's unpaid orders.
func (s scene) holdFive() (ids []string) {
	s.t.Helper()
	for range 5 {
		ids = append(ids, s.buyer.Hold(s.food.Line(1)).OrderID())
	}
	return ids
}

func TestUnpaid_FiveAtATime(t *testing.T) {
	s := newScene(t)
	held, one := s.holdFive(), s.food.Line(1)

	s.buyer.Hold(one).Refused("TOO_MANY_UNPAID")
	s.buyer.Buy(one).OK()
	pay(s.buyer, held[0]).OK()
	s.buyer.Hold(one).OK()
	cancel(s.buyer, held[1]).OK()
	s.buyer.Hold(one).OK()
	s.buyer.Hold(one).Refused("TOO_MANY_UNPAID")
	s.MoveClock(deadline)
	s.buyer.Hold(one).OK() // a late job does not count against the buyer
}

func TestUnpaid_RepeatedExpiriesEarnAPause(t *testing.T) {
	s := newScene(t)
	one := s.food.Line(1)
	for range 2 {
		s.holdFive()
		s.Advance(deadline)
	}

	assert.Contains(t, s.buyer.Hold(one).Refused("TOO_MANY_UNPAID"), "2027-03-11 12:15")
	s.buyer.Buy(one).OK()
	s.Customer().Hold(one).OK()
	s.Advance(24*time.Hour - deadline - time.Second)
	s.buyer.Hold(one).Refused("TOO_MANY_UNPAID")
	s.Advance(time.Second)
	s.buyer.Hold(one).OK()
}

func TestUnpaid_ThePauseCountsTimeThatTheBuyerHeld(t *testing.T) {
	for name, c := range map[string]struct {
		held      time.Duration
		byManager bool
		code      string
	}{
		"cancelled at the last moment": {deadline - time.Second, false, "TOO_MANY_UNPAID"},
		"cancelled promptly":           {time.Minute, false, ""},
		"cancelled by the store":       {deadline - time.Second, true, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			canceller := s.buyer
			if c.byManager {
				canceller = s.store.Manager
			}
			for range 3 {
				held := s.holdFive()
				s.MoveClock(c.held)
				for _, id := range held {
					cancel(canceller, id).OK()
				}
			}
			assert.Equal(t, c.code, s.buyer.Hold(s.food.Line(1)).Code())
		})
	}
}

func TestUnits_AStoreLimitsTheSumOfAnOrdersLines(t *testing.T) {
	s := newScene(t)
	toy := s.store.AddProduct("Toy", "1.00", 10)

	s.store.Manager.Change(`storeUpdate(id: $id, input: {maxUnitsPerOrder: 3})`, s.store.ID).OK()
	s.buyer.Hold(s.food.Line(2), toy.Line(2)).Refused("INVALID_INPUT", "input.lines")
	s.buyer.Hold(s.food.Line(2), toy.Line(1)).OK()

	s.store.Manager.Change(`storeUpdate(id: $id, input: {maxUnitsPerOrder: 0})`, s.store.ID).OK()
	s.buyer.Hold(s.food.Line(2), toy.Line(2)).OK()
}
