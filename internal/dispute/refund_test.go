package dispute_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func ruleRefund(c *apitest.Client, id, amount string) apitest.Reply {
	return c.Change(`disputeRule(id: $id, ruling: "Pay it back.", refund: "`+amount+`")`, id)
}

func TestRule_RefundsOnceAndNoMoreThanWasPaid(t *testing.T) {
	s := newScene(t)
	admin, buyer := s.Admin(), s.Buyer("12.00")
	order := buyAt(s.home, buyer)
	id, _ := opened(buyer, order)
	ruleRefund(admin, id, "1.00").Refused("INVALID_STATE", "refund")
	buyer.Pay(order, "WALLET").OK()
	buyer.Receive(order).OK()
	ruleRefund(admin, id, "12.01").Refused("INVALID_INPUT", "refund")

	replies := apitest.Race(4, func(int) apitest.Reply { return ruleRefund(admin, id, "5.00") })

	assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 3}, apitest.Tally(replies))
	assert.Equal(t, "5.00", buyer.Balance())
	after := buyer.Order(order, `refunds { cause } timeline { kind }`)
	assert.Equal(t, []string{"RULING"}, apitest.Strings(after.Get("refunds.#.cause")))
	assert.Equal(t, []string{"PLACED", "DISPUTED", "PAID", "COMPLETED", "RULED", "REFUNDED"}, apitest.Strings(after.Get("timeline.#.kind")))
}

func TestRule_CannotRefundWhatTheStoreTookAtItsCounter(t *testing.T) {
	s := newScene(t)
	act(s.staff, "orderCounterPay", s.order).OK()
	id, _ := opened(s.buyer, s.order)

	ruleRefund(s.Admin(), id, "1.00").Refused("INVALID_STATE", "refund")

	rule(s.Admin(), id, "Refund it at the counter.").OK()
	assert.Equal(t, "0.00", s.buyer.Balance())
}
