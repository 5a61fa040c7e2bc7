package payment_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/money"
)

func (m *market) returnable() string {
	return m.buyer.Do(`{ viewer { returnable } }`).OK().Get("returnable").String()
}

func TestTopUp_IsBoundedAndLandsHoweverLate(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	m.buyer.TopUp("0", alipay).Refused("INVALID_INPUT", "amount")
	m.buyer.TopUp("1.00", "WALLET").Refused("INVALID_INPUT", "method")
	late := m.buyer.TopUp("5.00", wechat)
	replies := apitest.Race(21, func(int) apitest.Reply { return m.topUp("1.00", alipay, "DESKTOP_PAGE", nil) })
	assert.Equal(t, map[string]int{"": 19, "TOO_MANY_UNPAID": 2}, apitest.Tally(replies))

	m.Sandbox.SetFaults(faults{Silent: true, Down: true})
	m.scan(late)
	m.Advance(time.Hour)
	assert.Equal(t, "CLOSED", m.payment(m.buyer, paymentID(late)).Get("status").String())
	m.Sandbox.SetFaults(faults{Silent: true})
	m.Advance(time.Hour)
	assert.Equal(t, "5.00", m.buyer.Balance())
	m.buyer.TopUp("1.00", alipay).OK()
}

func TestTopUp_ThatFindsTheAccountClosedGoesBack(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	late := m.buyer.TopUp("5.00", wechat)
	m.Sandbox.SetFaults(faults{Silent: true, Down: true})
	m.scan(late)
	m.Advance(time.Hour)
	m.buyer.Do(`mutation { accountClose(password: "` + apitest.Password + `") {` + apitest.Errors + `} }`).OK()

	m.Sandbox.SetFaults(faults{Silent: true})
	m.Advance(time.Hour)
	m.wait(3, 5*time.Second)

	returned := m.DB.Refund.Query().OnlyX(t.Context())
	assert.Equal(t, "DONE 5.00", fmt.Sprint(returned.Status, " ", returned.Amount))
	assert.Zero(t, m.balanced())
}

func TestTopUp_ThatAlipayHasReturnedUnheardOfFillsNoWallet(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	begun := m.buyer.TopUp("5.00", alipay)
	m.Sandbox.SetFaults(faults{Silent: true})
	m.scan(begun)
	_, err := m.Payments.Gateways[alipay].Refund(t.Context(), gateway.Refund{Number: "console", TradeNumber: paymentID(begun), Amount: 500, TradeAmount: 500})
	require.NoError(t, err)

	m.Advance(time.Minute)
	m.Sandbox.SetFaults(faults{})
	m.wait(3, 10*time.Minute) // in which its notification is tried again

	assert.Equal(t, "CLOSED", m.payment(m.buyer, paymentID(begun)).Get("status").String())
	assert.Equal(t, "0.00", m.buyer.Balance())
}

func TestPayment_ThatWeChatHasRefundedUnheardOfPaysForNothing(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	topUp, order := m.buyer.TopUp("10.00", wechat), m.place(V{"payWith": wechat})
	m.Sandbox.SetFaults(faults{Silent: true})
	for _, begun := range []apitest.Reply{topUp, order} {
		m.scan(begun)
		number := paymentID(begun)
		_, err := m.Payments.Gateways[wechat].Refund(t.Context(), gateway.Refund{Number: "r" + number, TradeNumber: number, Amount: 400, TradeAmount: 1000})
		require.NoError(t, err)
	}

	m.Advance(time.Minute)
	m.Sandbox.SetFaults(faults{})
	m.wait(3, time.Minute)

	queue := m.stuck()
	require.Len(t, queue, 2)
	for _, held := range queue {
		assert.Contains(t, held.Get("problem").String(), "merchant console")
		m.Admin().Change(credit, held.Get("id").String()).Refused("INVALID_STATE", "id")
		m.Admin().Change(retry, held.Get("id").String()).Refused("INVALID_STATE", "id")
		m.Admin().Change(settle, held.Get("id").String()).OK()
	}
	assert.Equal(t, 2, m.DB.Posting.Query().Where(posting.TargetEQ(posting.TargetGateway)).CountX(t.Context()), "the money left by the gateway")
	assert.Equal(t, "0.00", m.buyer.Balance())
	assert.Equal(t, "UNPAID", m.status(order.OrderID()))
	m.scan(m.pay(order.OrderID(), wechat, "QR", nil))
	assert.Equal(t, "PAID", m.status(order.OrderID()))
}

func TestReturn_SendsUnspentTopUpsBackTheLatestFirst(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	m.scan(m.buyer.TopUp("20.00", alipay))
	m.scan(m.buyer.TopUp("5.00", wechat))
	m.buyer.Buy(m.food.Line(1)).OK()
	m.giveBack("0", newKey()).Refused("INVALID_INPUT", "amount")
	m.giveBack("15.01", newKey()).Refused("INSUFFICIENT_BALANCE", "amount")
	m.giveBack("7.00", "once").OK()
	m.giveBack("7.00", "once").OK()
	m.giveBack("1.00", "once").Refused("KEY_REUSED")
	m.wait(2, 5*time.Second)
	assert.Equal(t, []string{"5.00", "2.00"}, apitest.Strings(m.buyer.Do(`{ viewer { topUps { nodes { refunded } } } }`).OK().Get("topUps.nodes.#.refunded")))

	replies := apitest.Race(5, func(int) apitest.Reply { return m.giveBack("3.00", newKey()) })
	assert.Equal(t, map[string]int{"": 2, "INSUFFICIENT_BALANCE": 3}, apitest.Tally(replies))
	m.wait(3, 5*time.Second)
	assert.Equal(t, "2.00", m.buyer.Balance())
	assert.Equal(t, 12*money.Yuan, m.balanced())
}

func TestReturn_NeverCashesOutAGift(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	m.scan(m.buyer.TopUp("10.00", alipay))
	m.Admin().Adjust(m.buyer, "30.00", newKey()).OK()
	assert.Equal(t, "10.00", m.returnable())
	m.Admin().Adjust(m.buyer, "-10.00", newKey()).OK()
	assert.Equal(t, "10.00", m.returnable(), "taking a gift back leaves the top-up alone")

	id := m.buyer.Buy(m.food.Line(2)).OrderID()
	assert.Equal(t, "0.00", m.returnable())
	m.giveBack("0.01", newKey()).Refused("INSUFFICIENT_BALANCE")
	m.cancel(id).OK()
	m.giveBack("10.01", newKey()).Refused("INSUFFICIENT_BALANCE")
	m.giveBack("10.00", newKey()).OK()
	assert.Equal(t, []string{"20.00", "0.00"}, []string{m.buyer.Balance(), m.returnable()})
}
