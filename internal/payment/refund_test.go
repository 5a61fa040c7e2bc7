package payment_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/money"
)

const (
	retry  = `refundRetry(id: $id)`
	credit = `refundCredit(id: $id)`
	settle = `refundSettle(id: $id, note: "By bank transfer")`
)

// refundUnder cancels a paid order while the gateway has these faults, and returns the ids of the order and its refund.
func (m *market) refundUnder(method string, trouble faults) (orderID, refundID string) {
	m.t.Helper()
	orderID = m.paidOrder(method)
	m.Sandbox.SetFaults(trouble)
	m.cancel(orderID).OK()
	m.wait(6, 5*time.Second)
	return orderID, m.refunds(orderID, "id")[0]
}

func TestRefund_GoesOneAtATimeAndNeverExceedsThePayment(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	id := m.paidOrder(wechat)
	replies := apitest.Race(8, func(int) apitest.Reply { return m.store.Manager.Refund(id, "3.00") })
	assert.Equal(t, map[string]int{"": 3, "INVALID_INPUT": 5}, apitest.Tally(replies))

	m.RunJobs()
	books, err := m.Sandbox.Books(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 3*money.Yuan, books[0].Refunding)
	m.Advance(2 * time.Second)
	assert.Equal(t, []string{"DONE", "PENDING", "PENDING"}, m.refunds(id, "status"))
	m.cancel(id).OK()
	assert.Equal(t, 1, m.DB.Job.Query().Where(job.Kind("payment.refund")).CountX(t.Context()))
	m.wait(6, 2*time.Second)
	assert.Equal(t, []string{"3.00", "3.00", "3.00", "1.00"}, m.refunds(id, "amount"))
	assert.Zero(t, m.balanced())
}

func TestRefund_TheJobEndsWithItsLastRefund(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	id := m.paidOrder(alipay)
	m.store.Manager.Refund(id, "1.00").OK()
	due, err := m.Jobs.Overdue(t.Context(), 0)
	require.NoError(t, err)
	require.NoError(t, m.Jobs.Run(t.Context(), due))
	m.store.Manager.Refund(id, "1.00").OK()
	assert.Equal(t, 1, m.DB.Job.Query().Where(job.Kind("payment.refund")).CountX(t.Context()))
}

func TestRefund_KeepsItsNumberThroughLostRepliesAndRestarts(t *testing.T) {
	t.Parallel()
	eachGateway(t, func(t *testing.T, method string) {
		m := newMarket(t)
		id := m.paidOrder(method)
		m.store.Manager.Refund(id, "4.00").OK()
		number := m.refunds(id, "number")
		for _, trouble := range []faults{{DropReplies: true}, {Down: true}} {
			m.Sandbox.SetFaults(trouble)
			m.wait(12, 5*time.Minute)
			assert.Equal(t, []string{"PENDING"}, m.refunds(id, "status"))
			m.Restart(func() {})
		}
		m.wait(2, 5*time.Minute)
		assert.Equal(t, []string{"DONE"}, m.refunds(id, "status"))
		assert.Equal(t, number, m.refunds(id, "number"))
		assert.Equal(t, 6*money.Yuan, m.balanced())
	})
}

func TestRefund_GetsANewNumberEachTimeItIsClosed(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	id, refundID := m.refundUnder(wechat, faults{CloseRefunds: true})
	assert.Equal(t, []string{"STUCK"}, m.refunds(id, "status"))
	m.Sandbox.SetFaults(faults{})
	m.Admin().Change(retry, refundID).OK()
	m.wait(2, 5*time.Second)
	assert.Equal(t, []string{refundID + "_4"}, m.refunds(id, "number"))
	assert.Zero(t, m.balanced())
}

func TestRefund_ShowsItsNewNumberAtOnce(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	id := m.paidOrder(wechat)
	m.Sandbox.SetFaults(faults{CloseRefunds: true})
	m.cancel(id).OK()
	for range 6 {
		m.Advance(5 * time.Second)
		assert.Equal(t, []string{payment.RefundNumber(m.DB.Refund.Query().OnlyX(t.Context()))}, m.refunds(id, "number"))
	}
}

// reticent is Alipay when it accepts a refund without saying that the money has moved.
type reticent struct{ gateway.Gateway }

func (reticent) RefundGap() time.Duration { return 10 * time.Second }

func (g reticent) Refund(ctx context.Context, r gateway.Refund) (gateway.RefundState, error) {
	_, err := g.Gateway.Refund(ctx, r)
	return gateway.RefundUnknown, err
}

func TestRefund_IsNotAskedAboutSoonerThanItsGatewayAllows(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	m.Payments.Gateways[alipay] = reticent{m.Payments.Gateways[alipay]}
	id := m.paidOrder(alipay)
	m.cancel(id).OK()

	m.wait(9, time.Second)
	assert.Equal(t, []string{"PENDING"}, m.refunds(id, "status"))
	m.Advance(time.Second)
	assert.Equal(t, []string{"DONE"}, m.refunds(id, "status"))
}

func TestStuck_OnlyOneOfRetryCreditAndSettlePaysIt(t *testing.T) {
	t.Parallel()
	eachGateway(t, func(t *testing.T, method string) {
		m := newMarket(t)
		for _, c := range []struct{ action, status, balance string }{
			{retry, "DONE", "0.00"}, {credit, "CREDITED", "10.00"}, {settle, "SETTLED", "10.00"},
		} {
			id, refundID := m.refundUnder(method, faults{RefuseRefunds: true})
			assert.NotEmpty(t, m.stuck()[0].Get("problem").String())
			assert.JSONEq(t, `{"refunds":[{"status":"STUCK","problem":null}]}`, m.buyer.Order(id, `refunds { status problem }`).Raw)
			m.store.Manager.Change(c.action, refundID).Refused("FORBIDDEN")
			m.Sandbox.SetFaults(faults{})
			replies := apitest.Race(3, func(int) apitest.Reply { return m.Admin().Change(c.action, refundID) })
			assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 2}, apitest.Tally(replies))
			m.wait(2, 5*time.Second)
			assert.Equal(t, []string{c.status}, m.refunds(id, "status"))
			assert.Equal(t, []string{refundID + "_1"}, m.refunds(id, "number"))
			assert.Equal(t, c.balance, m.buyer.Balance())
		}
		assert.Equal(t, 20*money.Yuan, m.balanced())

		_, refundID := m.refundUnder(method, faults{RefuseRefunds: true})
		replies := apitest.Race(3, func(i int) apitest.Reply { return m.Admin().Change([]string{retry, credit, settle}[i], refundID) })
		assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 2}, apitest.Tally(replies))
	})
}

func TestStuck_IsNotCreditedWhenTheGatewaySentItAfterAll(t *testing.T) {
	t.Parallel()
	eachGateway(t, func(t *testing.T, method string) {
		m := newMarket(t)
		id, refundID := m.refundUnder(method, faults{DropReplies: true})
		m.Advance(25 * time.Hour)
		m.Admin().Change(credit, refundID).Refused("GATEWAY_UNAVAILABLE")
		m.Sandbox.SetFaults(faults{})
		m.Admin().Change(credit, refundID).Refused("INVALID_STATE")
		assert.Equal(t, []string{"DONE"}, m.refunds(id, "status"))
		assert.Equal(t, "0.00", m.buyer.Balance())
		assert.Zero(t, m.balanced())
	})
}

func TestStuck_AnAbnormalRefundHasLeftTheGatewayAccount(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	for _, action := range []string{credit, settle} {
		_, refundID := m.refundUnder(wechat, faults{AbnormalRefunds: true})
		m.Admin().Change(action, refundID).OK()
		assert.Zero(t, m.balanced())
	}

	_, refundID := m.refundUnder(wechat, faults{AbnormalRefunds: true})
	m.Sandbox.SetFaults(faults{Down: true})
	m.Admin().Change(settle, refundID).OK()
	assert.Zero(t, m.balanced())
}

// endless is a gateway that never finishes a refund.
type endless struct{ gateway.Gateway }

func (endless) Refund(context.Context, gateway.Refund) (gateway.RefundState, error) {
	return gateway.RefundProcessing, nil
}

func TestStuck_ARefundThatNeverEndsReachesTheQueue(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	m.Payments.Gateways[alipay] = endless{m.Payments.Gateways[alipay]}
	m.refundUnder(alipay, faults{})
	m.wait(6, 24*time.Hour)
	assert.Empty(t, m.stuck())
	m.Advance(24 * time.Hour)
	assert.Len(t, m.stuck(), 1)
}

// slowToAnswer holds back its answer to the first question about a refund.
type slowToAnswer struct {
	gateway.Gateway
	once          atomic.Bool
	asked, answer chan struct{}
}

func (g *slowToAnswer) QueryRefund(ctx context.Context, r gateway.Refund) (gateway.RefundState, error) {
	state, err := g.Gateway.QueryRefund(ctx, r)
	if !g.once.Swap(true) {
		close(g.asked)
		<-g.answer
	}
	return state, err
}

func TestStuck_AJobThatOutlivedItsLeaseDoesNotSendWhatWasCredited(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	_, refundID := m.refundUnder(alipay, faults{Down: true})
	m.Sandbox.SetFaults(faults{RefuseRefunds: true})
	slow := &slowToAnswer{Gateway: m.Payments.Gateways[alipay], asked: make(chan struct{}), answer: make(chan struct{})}
	m.Payments.Gateways[alipay] = slow
	m.MoveClock(5 * time.Minute)
	done := make(chan error)
	go func() { done <- m.Jobs.RunOverdue(t.Context(), 0) }()
	<-slow.asked

	m.Advance(time.Minute)
	assert.Empty(t, m.Admin().Change(credit, refundID).Code())
	m.Sandbox.SetFaults(faults{})
	close(slow.answer)
	require.NoError(t, <-done)
	assert.Equal(t, 10*money.Yuan, m.balanced())
}

func TestRefund_LeavesTheGatewayRoomForTheLast(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	id := m.paidOrder(wechat)
	for range 48 {
		m.store.Manager.Refund(id, "0.01").OK()
	}
	m.store.Manager.Refund(id, "0.01").Refused("INVALID_INPUT", "amount")
	m.store.Manager.Refund(id, "9.52").OK()
}
