package apitest

import (
	"crypto/rand"
	"net/http"
	"net/url"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/app"
)

// PaymentFields is what most tests want to know of a payment.
const PaymentFields = ` payment { id method status amount refunded cashierUrl } `

// Pay sends orderPay.
func (c *Client) Pay(orderID, method string) Reply {
	c.t.Helper()
	return c.Do(`mutation($id: ID!, $method: PaymentMethod!) { orderPay(id: $id, method: $method) {`+PaymentFields+OrderFields+`} }`,
		V{"id": orderID, "method": method})
}

// TopUp sends walletTopUp.
func (c *Client) TopUp(amount, method string) Reply {
	c.t.Helper()
	return c.Do(`mutation($amount: Money!, $method: PaymentMethod!) { walletTopUp(amount: $amount, method: $method) {`+PaymentFields+Errors+`} }`,
		V{"amount": amount, "method": method})
}

// Scan pays at the sandbox's cashier for the payment in a reply, and returns the cashier's answer.
func (c *Client) Scan(started Reply) Reply {
	c.t.Helper()
	link, err := url.Parse(started.OK().Get("payment.cashierUrl").String())
	require.NoError(c.t, err)
	return c.Send(http.MethodPost, link.RequestURI(), "", nil)
}

// Refund sends orderRefund, under a new key.
func (c *Client) Refund(orderID, amount string) Reply {
	c.t.Helper()
	return c.Do(`mutation($id: ID!, $amount: Money!, $key: String!) { orderRefund(id: $id, amount: $amount, reason: "test", idempotencyKey: $key) {`+OrderFields+`} }`,
		V{"id": orderID, "amount": amount, "key": rand.Text()})
}

// Order reads some fields of an order.
func (c *Client) Order(id, fields string) gjson.Result {
	c.t.Helper()
	return c.Do(`query($id: ID!) { order(id: $id) {`+fields+`} }`, V{"id": id}).OK()
}

// WithSandbox gives a shop the demo's gateways, without its sample data.
func WithSandbox(options *app.Options) { options.SandboxOnly = true }
