package clock_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestReached_LetsAResponseBeKeptUntilItsMoment(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	buyer := shop.Customer()
	id := buyer.Hold(shop.NewStore().AddProduct("Cat food", "10.00", 1).Line(1)).OrderID()
	shop.MoveClock(15*time.Minute - time.Millisecond)
	canPay := func() bool { return buyer.Order(id, `canPay`).Get("canPay").Bool() }

	assert.Eventually(t, func() bool { return shop.Statements(func() { canPay() }) == 0 }, apitest.Patience, 10*time.Millisecond)
	assert.True(t, canPay())
	shop.MoveClock(time.Millisecond)
	assert.False(t, canPay())
}
