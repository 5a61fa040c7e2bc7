package order_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func (s scene) keyed(key string, quantity int) V {
	return V{"lines": []V{s.food.Line(quantity)}, "payWith": "WALLET", "idempotencyKey": key}
}

func TestKey_ARepeatGetsTheFirstOrderForAWeek(t *testing.T) {
	s := newScene(t)
	first := s.buyer.Place(s.keyed("k", 1)).OrderID()

	s.Restart(func() { s.MoveClock(7 * 24 * time.Hour) })
	assert.Equal(t, first, s.buyer.Place(s.keyed("k", 1)).OrderID())
	s.buyer.Place(s.keyed("k", 2)).Refused("KEY_REUSED", "input.idempotencyKey")
	assert.Equal(t, "80.10", s.buyer.Balance())

	s.MoveClock(time.Second)
	second := s.buyer.Place(s.keyed("k", 2)).OrderID()
	assert.NotEqual(t, first, second)
	assert.Equal(t, second, s.buyer.Place(s.keyed("k", 2)).OrderID())
}

func TestKey_BelongsToOneCallerAndMutationAndComparesByBytes(t *testing.T) {
	s := newScene(t)
	for _, key := range []string{"key", "KEY", "key ", "ｋｅｙ"} {
		s.buyer.Place(s.keyed(key, 1)).OK()
	}
	s.Buyer("20.00").Place(s.keyed("key", 1)).OK()
	payOnce(s.buyer, s.buyer.Hold(s.food.Line(1)).OrderID(), "key").OK()

	assert.Equal(t, 4, s.stock(s.food))
	assert.Equal(t, "0.50", s.buyer.Balance())
}

func TestKey_ARefusalDoesNotUseItUp(t *testing.T) {
	s := newScene(t)
	s.buyer.Place(s.keyed("k", 6)).Refused("INSUFFICIENT_BALANCE")
	s.buyer.Place(s.keyed("k", 5)).OK()
}

func TestKey_ConcurrentRepeatsShareOneResult(t *testing.T) {
	s := newScene(t)
	held, another := s.buyer.Hold(s.food.Line(1)).OrderID(), s.buyer.Hold(s.food.Line(1)).OrderID()

	for _, call := range []func(*apitest.Client) apitest.Reply{
		func(c *apitest.Client) apitest.Reply { return c.Place(s.keyed("k", 1)) },
		func(c *apitest.Client) apitest.Reply { return payOnce(c, held, "k") },
	} {
		replies := s.race(12, func(i int) apitest.Reply { return call(s.either(s.buyer, i)) })
		for _, reply := range replies {
			assert.JSONEq(t, replies[0].OK().Raw, reply.OK().Raw)
		}
	}

	payOnce(s.buyer, another, "k").Refused("KEY_REUSED", "idempotencyKey")
	assert.Equal(t, "60.20", s.buyer.Balance())
	assert.Equal(t, 7, s.stock(s.food))
}
