package payment_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/money"
)

func TestPay_EverySceneOfBothGatewaysPaysOrdersAndTopsUp(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	for _, method := range []string{alipay, wechat} {
		for scene, asQR := range map[string]bool{"QR": true, "DESKTOP_PAGE": method == wechat, "PHONE_PAGE": false} {
			placed := m.place(V{"payWith": method, "scene": scene})
			later := m.pay(m.place(V{}).OrderID(), method, scene, nil)
			for _, begun := range []apitest.Reply{placed, later, m.topUp("0.01", method, scene, nil)} {
				assert.Equal(t, asQR, begun.OK().Get("payment.showAsQr").Bool(), method, scene)
				assert.Equal(t, "PENDING", begun.OK().Get("payment.status").String())
				m.scan(begun)
				p := m.payment(m.buyer, paymentID(begun))
				assert.Equal(t, "PAID", p.Get("status").String())
				assert.NotEmpty(t, p.Get("reference").String())
				assert.Empty(t, p.Get("cashierUrl").String())
			}
			assert.Equal(t, []string{"PAID", "PAID"}, []string{m.status(placed.OrderID()), m.status(later.OrderID())})
		}
	}
	assert.Equal(t, "0.06", m.buyer.Balance())
	assert.Equal(t, money.Fen(12006), m.balanced())
	m.Advance(time.Hour)
	assert.Zero(t, m.DB.Job.Query().CountX(t.Context()), "nothing is left polling")
}

func TestPay_ResumesTheSameWayAndRepeatsAKey(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	first := m.place(V{"payWith": wechat, "idempotencyKey": "place"})
	id := first.OrderID()
	assert.Equal(t, first.OK().Raw, m.place(V{"payWith": wechat, "idempotencyKey": "place"}).OK().Raw)
	m.Advance(time.Minute)
	assert.Equal(t, first.OK().Get("payment").Raw, m.pay(id, wechat, "QR", nil).OK().Get("payment").Raw)

	phone := paymentID(m.pay(id, wechat, "PHONE_PAGE", "pay"))
	assert.NotEqual(t, paymentID(first), phone)
	m.Advance(5 * time.Minute)
	assert.NotEqual(t, phone, paymentID(m.pay(id, wechat, "PHONE_PAGE", nil)), "a phone's link has lapsed")
	assert.Equal(t, phone, paymentID(m.pay(id, wechat, "PHONE_PAGE", "pay")))
	m.pay(id, alipay, "PHONE_PAGE", "pay").Refused("KEY_REUSED")

	for _, start := range []func(int) apitest.Reply{
		func(int) apitest.Reply { return m.topUp("5.00", alipay, "QR", "top") },
		func(int) apitest.Reply { return m.pay(id, alipay, "QR", nil) },
	} {
		replies := apitest.Race(4, start)
		for _, reply := range replies {
			assert.Equal(t, replies[0].OK().Get("payment").Raw, reply.OK().Get("payment").Raw)
		}
	}
	m.topUp("6.00", alipay, "QR", "top").Refused("KEY_REUSED")
}

func TestPay_GoesOnAfterALostLink(t *testing.T) {
	t.Parallel()
	eachGateway(t, func(t *testing.T, method string) {
		m := newMarket(t)
		m.Sandbox.SetFaults(faults{DropReplies: true})
		failed := m.place(V{"payWith": method})
		failed.Refused("GATEWAY_UNAVAILABLE")
		m.topUp("1.00", method, "QR", "top").Refused("GATEWAY_UNAVAILABLE")
		m.Sandbox.SetFaults(faults{})

		resumed := m.pay(failed.Get("data.orderPlace.order.id").String(), method, "QR", nil)
		assert.Equal(t, failed.Get("data.orderPlace.payment.id").String(), paymentID(resumed))
		m.scan(resumed)
		assert.Equal(t, "PAID", m.status(resumed.OrderID()))

		m.MoveClock(time.Hour)
		assert.Empty(t, m.topUp("1.00", method, "QR", "top").OK().Get("payment.cashierUrl").String(), "it is too late to open")
	})
}

func TestPay_StartsUntilTheDeadlineWhateverTheOrdersLifetime(t *testing.T) {
	t.Parallel()
	for _, ttl := range []time.Duration{time.Second, 15 * time.Minute, 30 * 24 * time.Hour} {
		for _, method := range []string{alipay, wechat} {
			m := newMarket(t, func(options *app.Options) { options.OrderTTL = ttl })
			early, missed := m.place(V{"payWith": method}), m.place(V{}).OrderID()
			assert.WithinDuration(t, m.Now().Add(min(ttl, 2*time.Hour)), early.OK().Get("payment.expiresAt").Time(), 0)
			m.Advance(ttl - time.Millisecond)

			last := m.pay(early.OrderID(), method, "QR", nil)
			assert.Equal(t, ttl > 2*time.Hour, paymentID(early) != paymentID(last), "only a lapsed code is replaced")
			m.scan(last)
			assert.Equal(t, "PAID", m.status(early.OrderID()))

			tooSlow := m.pay(missed, method, "QR", nil)
			m.MoveClock(time.Millisecond)
			m.pay(missed, method, "QR", nil).Refused("INVALID_STATE")
			assert.Empty(t, m.payment(m.buyer, paymentID(tooSlow)).Get("cashierUrl").String())
			m.RunJobs()
			assert.Equal(t, "CLOSED", m.payment(m.buyer, paymentID(tooSlow)).Get("status").String())
			if method == wechat {
				assert.Equal(t, http.StatusConflict, m.buyer.Scan(tooSlow).Status)
			}
			m.Advance(time.Hour)
			assert.Equal(t, 10*money.Yuan, m.balanced())
		}
	}
}

func TestPayment_IsForItsPayerAndAdminsAndStreamsItsStateFirst(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	begun := m.place(V{"payWith": alipay})
	id := paymentID(begun)
	assert.NotEmpty(t, m.payment(m.buyer, id).Get("cashierUrl").String())
	assert.JSONEq(t, `{"status":"PENDING","stray":false,"refunded":"0.00","cashierUrl":null,"reference":null}`, m.payment(m.Admin(), id).Raw)
	assert.Equal(t, "null", m.payment(m.store.Manager, id).Raw)
	assert.NotEmpty(t, m.buyer.Order(begun.OrderID(), `payments { cashierUrl }`).Get("payments.0.cashierUrl").String())
	assert.JSONEq(t, `{"payments":[{"cashierUrl":null}]}`, m.store.Manager.Order(begun.OrderID(), `payments { cashierUrl }`).Raw)

	const follow = `subscription($id: ID!) { paymentUpdated(id: $id) { status cashierUrl } }`
	m.store.Manager.Subscribe(follow, V{"id": id}).Next().Refused("NOT_FOUND")
	payer := m.buyer.On(m.Other()).Subscribe(follow, V{"id": id})
	assert.NotEmpty(t, payer.Next().OK().Get("cashierUrl").String())
	admin := m.Admin().Subscribe(follow, V{"id": id})
	assert.JSONEq(t, `{"status":"PENDING","cashierUrl":null}`, admin.Next().OK().Raw)
	m.scan(begun)
	assert.Equal(t, "PAID", payer.Next().OK().Get("status").String())
	assert.Equal(t, "PAID", admin.Next().OK().Get("status").String())
	assert.Equal(t, "PAID", m.buyer.Subscribe(follow, V{"id": id}).Next().OK().Get("status").String())
}

func testKeys(c *apitest.Client, method string) apitest.Reply {
	return c.Do(`mutation($method: PaymentMethod!) { gatewayTest(method: $method) {`+apitest.Errors+`} }`, V{"method": method})
}

func TestGateways_AreListedAndTested(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	assert.Equal(t, []string{"WALLET", alipay, wechat}, apitest.Strings(m.Guest().Do(`{ paymentMethods }`).OK()))
	testKeys(m.Admin(), alipay).OK()
	m.Sandbox.SetFaults(faults{Only: alipay, Down: true})
	testKeys(m.Admin(), alipay).Refused("GATEWAY_UNAVAILABLE")
	testKeys(m.Admin(), wechat).OK()
	testKeys(m.Admin(), "WALLET").Refused("INVALID_INPUT", "method")
	testKeys(m.store.Manager, wechat).Refused("FORBIDDEN")
}

func TestGateways_WithoutSettingsAreNotOffered(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	food, buyer := shop.NewStore().AddProduct("Cat food", "10.00", 1), shop.Customer()
	assert.Equal(t, []string{"WALLET"}, apitest.Strings(shop.Guest().Do(`{ paymentMethods }`).OK()))
	buyer.Place(V{"lines": []V{food.Line(1)}, "payWith": alipay}).Refused("INVALID_INPUT", "input.payWith")
	id := buyer.Hold(food.Line(1)).OrderID()
	for _, method := range []string{wechat, "COUNTER"} {
		buyer.Pay(id, method).Refused("INVALID_INPUT", "method")
		buyer.TopUp("1.00", method).Refused("INVALID_INPUT", "method")
	}
	testKeys(shop.Admin(), alipay).Refused("INVALID_INPUT", "method")
	assert.Equal(t, http.StatusNotFound, shop.Guest().Send(http.MethodPost, "/notify/alipay", "", nil).Status)

	options := shop.Options
	options.AlipayAppID = "1"
	_, err := app.StartServer(t.Context(), options)
	require.ErrorContains(t, err, "PETHOME_PUBLIC_URL")
}

func TestPay_ResumesADesktopPageOnlyWhileAlipayWouldOpenIt(t *testing.T) {
	t.Parallel()
	m := newMarket(t)
	first := m.place(V{"payWith": alipay, "scene": "DESKTOP_PAGE"})
	again := func() string { return paymentID(m.pay(first.OrderID(), alipay, "DESKTOP_PAGE", nil)) }

	m.MoveClock(13 * time.Minute)
	assert.Equal(t, paymentID(first), again())
	m.MoveClock(90 * time.Second)
	assert.NotEqual(t, paymentID(first), again())
}
