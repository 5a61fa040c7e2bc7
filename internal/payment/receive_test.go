package payment_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/payment/sandbox"
	"github.com/pet-home/pethome/internal/platform/money"
)

func TestNotify_MoneyLandsOnceHoweverItIsHeardOf(t *testing.T) {
	t.Parallel()
	eachGateway(t, func(t *testing.T, method string) {
		m := newMarket(t)
		m.Sandbox.SetFaults(faults{Silent: true})
		polled, raced := m.place(V{"payWith": method}), m.topUp("3.00", method, "QR", nil)
		m.scan(polled)
		m.scan(raced)
		assert.Equal(t, "UNPAID", m.status(polled.OrderID()))
		apitest.Race(4, func(int) apitest.Reply {
			assert.True(t, m.notify(method, paymentID(raced), nil))
			return apitest.Reply{}
		})
		m.Advance(5 * time.Second)
		assert.Equal(t, "PAID", m.status(polled.OrderID()), "polling finds it")

		m.Sandbox.SetFaults(faults{Repeat: true})
		m.scan(m.topUp("4.00", method, "QR", nil))
		m.cancel(polled.OrderID()).OK()
		m.wait(2, 5*time.Minute)
		assert.True(t, m.notify(method, paymentID(polled), nil), "after its refund")
		assert.Equal(t, "CANCELLED", m.status(polled.OrderID()))
		assert.Equal(t, "7.00", m.buyer.Balance())
		assert.Equal(t, 7*money.Yuan, m.balanced())
	})
}

func TestNotify_AWrongOneChangesNothingAndIsLogged(t *testing.T) {
	t.Parallel()
	eachGateway(t, func(t *testing.T, method string) {
		var log journal
		m := newMarket(t, log.listen)
		begun := m.place(V{"payWith": method})
		for i, change := range []func(*sandbox.Notice){
			func(n *sandbox.Notice) { n.Forged = true },
			func(n *sandbox.Notice) { n.Forged, n.Number = true, "unknown1" },
			func(n *sandbox.Notice) { n.Amount-- },
			func(n *sandbox.Notice) { n.Amount++ },
			func(n *sandbox.Notice) { n.MerchantID = "2088999" },
			func(n *sandbox.Notice) { n.AppID = "other" },
		} {
			assert.False(t, m.notify(method, paymentID(begun), change), i)
			assert.Equal(t, i+1, log.count("refused a payment notification"))
		}
		assert.True(t, m.notify(method, paymentID(begun), func(n *sandbox.Notice) { n.Refund = true }))
		assert.Equal(t, "UNPAID", m.status(begun.OrderID()))
		assert.Empty(t, m.stuck())
		assert.Zero(t, m.balanced())
	})
}

func TestStray_MoneyThatAnOrderNoLongerWantsGoesBack(t *testing.T) {
	t.Parallel()
	eachGateway(t, func(t *testing.T, method string) {
		m := newMarket(t)
		for _, c := range []struct {
			status string
			end    func(id string)
		}{
			{"EXPIRED", func(string) { m.MoveClock(15 * time.Minute) }},
			{"CANCELLED", func(id string) { m.cancel(id).OK() }},
			{"PAID", func(id string) {
				other := m.pay(id, method, "PHONE_PAGE", nil)
				m.scan(other)
				assert.True(t, m.notify(method, paymentID(other), nil))
			}},
		} {
			m.Sandbox.SetFaults(faults{Silent: true})
			begun := m.place(V{"payWith": method})
			m.scan(begun)
			c.end(begun.OrderID())
			assert.True(t, m.notify(method, paymentID(begun), nil))
			assert.Equal(t, "Your payment is on its way back", m.told()[0])
			m.wait(2, 5*time.Second)

			assert.Contains(t, m.told()[:2], "Your refund has arrived")
			assert.Equal(t, c.status, m.status(begun.OrderID()))
			assert.JSONEq(t, `["PAID",true,"10.00"]`, m.payment(m.buyer, paymentID(begun)).Get("[status,stray,refunded]").Raw)
			assert.Contains(t, m.buyer.Order(begun.OrderID(), `timeline { kind }`).Raw, "STRAY_PAYMENT")
		}
		assert.Equal(t, 10*money.Yuan, m.balanced())
		assert.Equal(t, 999, m.store.Manager.Stock(m.food))
	})
}

func TestStray_ACodeThatCannotBeClosedIsStillWatched(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	m.Sandbox.SetFaults(faults{Silent: true})
	begun := m.place(V{"payWith": alipay})
	m.cancel(begun.OrderID()).OK()
	m.wait(2, 5*time.Minute)
	m.scan(begun)
	m.wait(2, 5*time.Minute)
	assert.Equal(t, []string{"DONE"}, m.refunds(begun.OrderID(), "status"))
	assert.Zero(t, m.balanced())
}

func TestUnknown_APaymentReachesTheQueueOnce(t *testing.T) {
	t.Parallel()
	eachGateway(t, func(t *testing.T, method string) {
		m := newMarket(t)
		m.Sandbox.SetFaults(faults{Silent: true})
		for _, number := range []string{"1234567", "elsewhere", "ELSEWHERE2"} {
			require.NoError(t, m.Sandbox.PayStray(t.Context(), payment.Method(method), number, 250))
			apitest.Race(3, func(int) apitest.Reply {
				assert.True(t, m.notify(method, number, nil))
				return apitest.Reply{}
			})
		}
		m.wait(1, time.Hour)
		queue := m.stuck()
		require.Len(t, queue, 3)
		assert.Equal(t, "UNKNOWN_PAYMENT", queue[0].Get("cause").String())
		assert.Equal(t, money.Fen(750), m.balanced(), "nothing goes back by itself")

		m.Admin().Change(retry, queue[0].Get("id").String()).OK()
		m.Admin().Change(credit, queue[1].Get("id").String()).Refused("INVALID_INPUT", "userId")
		m.Admin().Change(`refundCredit(id: $id, userId: "1")`, queue[1].Get("id").String()).Refused("NOT_FOUND", "userId")
		m.Admin().Change(`refundCredit(id: $id, userId: "`+m.buyer.ID+`")`, queue[1].Get("id").String()).OK()
		m.Admin().Change(settle, queue[2].Get("id").String()).OK()
		m.wait(2, 5*time.Second)
		assert.True(t, m.notify(method, "1234567", nil))
		assert.Empty(t, m.stuck())
		assert.Equal(t, "2.50", m.buyer.Balance())
		assert.Equal(t, money.Fen(500), m.balanced())
	})
}
