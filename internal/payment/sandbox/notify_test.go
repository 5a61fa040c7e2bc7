package sandbox_test

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/payment/sandbox"
)

func TestNotification_IsRetriedUntilAcknowledged(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		r.box.SetFaults(sandbox.Faults{Silent: true})
		r.sell()
		assert.Empty(t, r.heard)
		r.restart()
		r.trouble = errors.New("busy")
		r.advance(time.Hour)
		assert.Len(t, r.heard, 1)
		r.trouble = nil
		r.advance(time.Hour)
		r.advance(time.Hour)
		assert.Equal(t, []gateway.TradeState{r.state(), r.state()}, r.heard)
	})
}

func TestNotification_CanBeRepeatedAndAboutAStrayTrade(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		r.box.SetFaults(sandbox.Faults{Repeat: true})
		require.NoError(t, r.box.PayStray(t.Context(), r.method, number, price))
		assert.Equal(t, []gateway.TradeState{r.state(), r.state(), r.state()}, r.heard)
		assert.Equal(t, price, r.entry().Paid)
	})
}

func TestNotification_CountsOnlyIfGenuineOursAndAboutAPayment(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		r.sell()
		rejected := map[string]func(*sandbox.Notice){
			"forged":           func(n *sandbox.Notice) { n.Forged = true },
			"another merchant": func(n *sandbox.Notice) { n.MerchantID += "1" },
			"another app":      func(n *sandbox.Notice) { n.AppID += "1" },
			"no amount":        func(n *sandbox.Notice) { n.Amount = 0 },
		}
		if r.method == payment.MethodWechat {
			rejected["stale"] = func(n *sandbox.Notice) { n.SentAt = n.SentAt.Add(-5 * time.Minute) }
		}
		for name, change := range rejected {
			_, err := r.ReadNotification(r.notification(change))
			assert.Error(t, err, name)
		}
		state, err := r.ReadNotification(r.notification(func(n *sandbox.Notice) { n.Refund = true }))
		require.NoError(t, err)
		assert.Equal(t, gateway.TradeState{Number: number}, state)
		state, err = r.ReadNotification(r.notification(func(n *sandbox.Notice) { n.Amount = 1 }))
		require.NoError(t, err)
		assert.EqualValues(t, 1, state.Amount)
	})
}

func FuzzAlipayNotification(f *testing.F) { fuzzNotification(f, payment.MethodAlipay) }

func FuzzWechatNotification(f *testing.F) { fuzzNotification(f, payment.MethodWechat) }

// fuzzNotification checks that nothing made from a genuine notification says anything else.
func fuzzNotification(f *testing.F, method payment.Method) {
	r := newRig(f, method)
	r.sell()
	paid, genuine := r.state(), r.notification(nil)
	body, signature := r.read(genuine.Body), genuine.Header.Get("Wechatpay-Signature")
	for _, seed := range [][]byte{body, nil, []byte("%zz"), body[:len(body)/2], bytes.ReplaceAll(body, []byte("19.90"), []byte("1.00"))} {
		f.Add(seed, signature)
	}
	f.Add(body, "WECHATPAY/SIGNTEST/"+signature)
	f.Fuzz(func(t *testing.T, body []byte, signature string) {
		request := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(body))
		request.Header = genuine.Header.Clone()
		request.Header.Set("Wechatpay-Signature", signature)
		if state, err := r.ReadNotification(request); err == nil && state.Paid {
			assert.Equal(t, paid, state)
		}
	})
}
