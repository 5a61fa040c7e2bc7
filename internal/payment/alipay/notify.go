package alipay

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/pet-home/pethome/internal/payment/gateway"
)

// ReadNotification implements gateway.Gateway.
func (c *Client) ReadNotification(r *http.Request) (gateway.TradeState, error) {
	form, err := c.verifiedForm(r)
	if err != nil {
		return gateway.TradeState{}, fmt.Errorf("alipay notification: %w", err)
	}
	number := form.Get("out_trade_no")
	// News of a partial refund has the same status as news of the payment.
	refund := form.Get("out_biz_no") != "" || form.Get("gmt_refund") != "" || form.Get("refund_fee") != ""
	if refund || !isPaid(form.Get("trade_status")) {
		return gateway.TradeState{Number: number}, nil
	}
	return paid(number, form.Get("total_amount"), form.Get("trade_no"))
}

func (c *Client) verifiedForm(r *http.Request) (url.Values, error) {
	body, err := gateway.ReadBody(r.Body)
	if err != nil {
		return nil, err
	}
	form, err := url.ParseQuery(string(body))
	if err != nil {
		return nil, errors.New("the body is not a form")
	}
	keys, err := c.config.Keys(r.Context())
	if err != nil {
		return nil, err
	}
	signature := form.Get("sign")
	form.Del("sign")
	form.Del("sign_type")
	if err := gateway.Verify(keys.Alipay, signedText(form), signature); err != nil {
		return nil, err
	}
	if app, seller := form.Get("app_id"), form.Get("seller_id"); app != c.config.AppID || seller != c.config.SellerID {
		return nil, fmt.Errorf("it is for application %q of seller %q", app, seller)
	}
	return form, nil
}

// Acknowledge writes the one word that stops Alipay from sending again.
func (*Client) Acknowledge(w http.ResponseWriter, err error) {
	if err != nil {
		http.Error(w, "fail", http.StatusBadRequest)
		return
	}
	_, _ = io.WriteString(w, "success")
}
