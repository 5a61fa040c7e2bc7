package sandbox_test

import (
	"context"
	"crypto/rsa"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/sony/gobreaker/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/payment/alipay"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/payment/sandbox"
	"github.com/pet-home/pethome/internal/payment/wechat"
)

var awkwardText = "<script>a&b=c/d 🐱\n" + strings.Repeat("猫", 200)

func TestCashier_EverySceneIsPaidOnceAtItsLink(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		for i, scene := range []gateway.Scene{gateway.QR, gateway.DesktopPage, gateway.PhonePage} {
			trade := r.trade()
			trade.Number, trade.Scene, trade.Subject = "trade_"+string(scene), scene, awkwardText
			link := r.create(trade)
			assert.Equal(t, link, r.create(trade))
			assert.True(t, strings.HasPrefix(link, shopURL+sandbox.Path), link)
			page := r.visit(http.MethodGet, link).Body.String()
			assert.Contains(t, page, "¥19.90")
			assert.Contains(t, page, shopURL+"/paid")
			assert.NotContains(t, page, "<script>")
			assert.Len(t, r.heard, i, "looking pays nothing")

			assert.Equal(t, []int{200, 200}, []int{r.pay(link), r.pay(link)})
			state, err := r.Query(t.Context(), trade.Number)
			require.NoError(t, err)
			assert.Equal(t, price, state.Amount)
			assert.Equal(t, []gateway.TradeState{state}, r.heard[i:])
		}
	})
}

func TestTrade_KeepsItsTermsAndEndsAtItsExpiry(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		link, dearer := r.create(r.trade()), r.trade()
		dearer.Amount++
		_, err := r.Create(t.Context(), dearer)
		assert.True(t, gateway.IsRefusal(err), err)
		assert.Equal(t, http.StatusNotFound, r.pay(link+"A"))
		r.visit(http.MethodGet, link)
		r.advance(15 * time.Minute)
		assert.Equal(t, http.StatusConflict, r.pay(link))
		assert.Equal(t, r.method == payment.MethodAlipay, r.state().Closed, "WeChat waits to be told")
		assert.True(t, r.close())
	})
}

func TestTrade_UnderAMinuteIsRefusedOrRaised(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		trade := r.trade()
		trade.ExpiresAt = r.now().Add(10 * time.Second)
		link, err := r.Create(t.Context(), trade)
		if r.method == payment.MethodAlipay {
			assert.True(t, gateway.IsRefusal(err), err)
			return
		}
		r.advance(59 * time.Second)
		assert.Equal(t, http.StatusOK, r.pay(link))
	})
}

func TestClose_IsTrueOnlyWhenNoMoneyCanCome(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		assert.False(t, r.close())
		assert.Equal(t, gateway.TradeState{Number: number}, r.state())
		link := r.create(r.trade())
		r.visit(http.MethodGet, link)
		assert.Equal(t, []bool{true, true, true}, []bool{r.close(), r.close(), r.state().Closed})
		assert.Equal(t, http.StatusConflict, r.pay(link))
	})
}

func TestClose_LeavesAnUnscannedAlipayCodePayable(t *testing.T) {
	t.Parallel()
	r := newRig(t, payment.MethodAlipay)
	link := r.create(r.trade())
	assert.False(t, r.close())
	assert.Equal(t, http.StatusOK, r.pay(link))
}

func TestQuery_ShowsAWrongKeyOrMerchant(t *testing.T) {
	t.Parallel()
	r := newRig(t, payment.MethodAlipay)
	keys, err := r.box.Keys(t.Context())
	require.NoError(t, err)
	ali := func(app string, own, theirs *rsa.PrivateKey) gateway.Gateway {
		config := r.box.AlipayConfig()
		config.AppID = app
		config.Keys = func(context.Context) (alipay.Keys, error) {
			return alipay.Keys{App: own, Alipay: &theirs.PublicKey}, nil
		}
		return alipay.New(config)
	}
	we := func(merchant string, own, theirs *rsa.PrivateKey) gateway.Gateway {
		config := r.box.WechatConfig()
		platform := map[string]*rsa.PublicKey{sandbox.WechatPublicKeyID: &theirs.PublicKey, "1A": &keys.Gateway.PublicKey}
		config.MerchantID = merchant
		config.Keys = func(context.Context) (wechat.Keys, error) {
			return wechat.Keys{Merchant: own, Serial: sandbox.WechatSerial, Platform: platform}, nil
		}
		return wechat.New(config)
	}
	for id, client := range map[string]func(string, *rsa.PrivateKey, *rsa.PrivateKey) gateway.Gateway{sandbox.AlipayAppID: ali, sandbox.WechatMerchantID: we} {
		query := func(g gateway.Gateway) error {
			_, err := g.Query(t.Context(), number)
			return err
		}
		assert.NoError(t, query(client(id, keys.Merchant, keys.Gateway)))
		assert.True(t, gateway.IsRefusal(query(client("123", keys.Merchant, keys.Gateway))), id)
		assert.True(t, gateway.IsRefusal(query(client(id, keys.Gateway, keys.Gateway))), id)
		assert.ErrorIs(t, query(client(id, keys.Merchant, keys.Merchant)), gateway.ErrSignature)
	}
}

func TestBreaker_OpensForAnOutageButNotForRefusals(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		tenCalls := func() (err error) {
			for range 10 {
				_, err = r.Query(t.Context(), "not a number")
			}
			return err
		}
		r.box.SetFaults(sandbox.Faults{Down: true, Only: payment.MethodWechat})
		assert.Equal(t, r.method == payment.MethodAlipay, gateway.IsRefusal(tenCalls()))
		r.box.SetFaults(sandbox.Faults{Down: true})
		assert.ErrorIs(t, tenCalls(), gobreaker.ErrOpenState)
		r.box.SetFaults(sandbox.Faults{})
		assert.True(t, gateway.IsRefusal(tenCalls()))
	})
}

func TestHang_EndsWithTheContextOrTheFault(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		r.state()
		r.box.SetFaults(sandbox.Faults{Hang: true})
		held := make(chan error)
		go func() {
			_, err := r.Query(t.Context(), number)
			held <- err
		}()
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, err := r.Query(ctx, number)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		r.box.SetFaults(sandbox.Faults{})
		assert.NoError(t, <-held)
	})
}
