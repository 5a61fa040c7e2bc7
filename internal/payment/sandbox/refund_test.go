package sandbox_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/payment/sandbox"
)

func TestRefund_NeverExceedsTheTradeWhichStaysPaid(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		r.sell()
		paid := r.state()
		assert.False(t, r.close())
		_, err := r.Refund(t.Context(), refundOf("a", 990))
		require.NoError(t, err)
		_, err = r.Refund(t.Context(), refundOf("b", 1000))
		assert.ErrorIs(t, err, gateway.ErrThrottled)
		r.advance(r.RefundGap())
		for _, wrong := range []gateway.Refund{refundOf("b", 1001), refundOf("a", 1)} {
			_, err = r.Refund(t.Context(), wrong)
			assert.True(t, gateway.IsRefusal(err), err)
		}
		assert.Equal(t, gateway.RefundDone, r.settle(refundOf("b", 1000)))
		assert.Equal(t, sandbox.Entry{Method: r.method, Number: number, Paid: price, Refunded: price}, r.entry())
		paid.Returned, paid.Refunding = r.method == payment.MethodAlipay, r.method == payment.MethodWechat
		assert.Equal(t, paid, r.state())
		assert.False(t, r.close())
	})
}

func TestRefund_RepeatedAfterALostReplyMovesMoneyOnce(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		refund := refundOf("a", 500)
		state, err := r.QueryRefund(t.Context(), refund)
		require.NoError(t, err)
		assert.Equal(t, gateway.RefundUnknown, state)
		r.sell()
		r.box.SetFaults(sandbox.Faults{RefuseRefunds: true})
		_, err = r.Refund(t.Context(), refund)
		assert.True(t, gateway.IsRefusal(err), err)

		r.box.SetFaults(sandbox.Faults{DropReplies: true})
		_, err = r.Refund(t.Context(), refund)
		require.Error(t, err)
		assert.False(t, gateway.IsRefusal(err))
		assert.Equal(t, refund.Amount, r.entry().Refunded+r.entry().Refunding)
		r.restart()
		assert.Equal(t, gateway.RefundDone, r.settle(refund))
		assert.Equal(t, refund.Amount, r.entry().Refunded)
	})
}

func TestRefund_IsDoneOnlyWhenTheGatewaySaysSo(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		r.sell()
		r.box.SetFaults(sandbox.Faults{UnconfirmedRefunds: true})
		state, err := r.Refund(t.Context(), refundOf("a", price))
		require.NoError(t, err)
		assert.Equal(t, gateway.RefundProcessing, state)
		assert.Equal(t, gateway.RefundDone, r.settle(refundOf("a", price)))
	})
}

func TestRefund_ClosedFreesTheMoneyAndAbnormalDoesNot(t *testing.T) {
	t.Parallel()
	r := newRig(t, payment.MethodWechat)
	r.sell()
	r.box.SetFaults(sandbox.Faults{CloseRefunds: true})
	assert.Equal(t, gateway.RefundClosed, r.settle(refundOf("a", price)))
	r.box.SetFaults(sandbox.Faults{AbnormalRefunds: true})
	assert.Equal(t, gateway.RefundClosed, r.settle(refundOf("a", price)))
	assert.Equal(t, gateway.RefundAbnormal, r.settle(refundOf("b", price)))
	_, err := r.Refund(t.Context(), refundOf("c", 1))
	assert.True(t, gateway.IsRefusal(err), err)
	assert.Equal(t, sandbox.Entry{Method: r.method, Number: number, Paid: price, Abnormal: price}, r.entry())
}
