package alipay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/money"
)

const maxText = 256

// Create asks Alipay for a QR code. A page needs no call: its link is a signed request.
func (c *Client) Create(ctx context.Context, trade gateway.Trade) (string, error) {
	own := url.Values{"notify_url": {c.config.NotifyURL}}
	// Until it is opened, a link cannot be closed, so its expiry is all that ends it.
	content := fields{
		"out_trade_no": trade.Number, "subject": gateway.Fit(trade.Subject, maxText),
		"total_amount": trade.Amount.String(), "time_expire": spell(trade.ExpiresAt),
	}
	back := gateway.ReturnURL(c.config.ReturnURL, trade.Number)
	switch trade.Scene {
	case gateway.DesktopPage:
		content["product_code"] = "FAST_INSTANT_TRADE_PAY"
		return c.page(ctx, "alipay.trade.page.pay", back, own, content)
	case gateway.PhonePage:
		content["product_code"] = "QUICK_WAP_WAY"
		if back != "" {
			content["quit_url"] = back
		}
		return c.page(ctx, "alipay.trade.wap.pay", back, own, content)
	}
	content["product_code"] = cmp.Or(c.config.QRProduct, FaceToFace)
	r, err := c.call(ctx, "alipay.trade.precreate", trade.Number, own, content)
	if err == nil && r.QRCode == "" {
		err = errors.New("alipay: the reply has no QR code")
	}
	return r.QRCode, err
}

func (c *Client) page(ctx context.Context, method, back string, own url.Values, content fields) (string, error) {
	keys, err := c.config.Keys(ctx)
	if err != nil {
		return "", err
	}
	own.Set("return_url", back)
	params, err := c.signed(ctx, keys, method, own, content)
	if err != nil {
		return "", err
	}
	return c.config.Endpoint + "?" + params.Encode(), nil
}

// Query implements gateway.Gateway.
func (c *Client) Query(ctx context.Context, number string) (gateway.TradeState, error) {
	r, err := c.call(ctx, "alipay.trade.query", number, nil, fields{})
	if gateway.IsRefusal(err, tradeNotFound) {
		return gateway.TradeState{Number: number}, nil
	}
	if err != nil {
		return gateway.TradeState{}, err
	}
	closed := r.Status == "TRADE_CLOSED"
	// A full refund also closes a trade. Only the time of payment tells the two apart.
	if isPaid(r.Status) || closed && r.PaidAt != "" {
		state, err := paid(number, r.Amount, r.Reference)
		state.Returned = closed
		return state, err
	}
	return gateway.TradeState{Number: number, Closed: closed}, nil
}

func isPaid(status string) bool { return status == "TRADE_SUCCESS" || status == "TRADE_FINISHED" }

func paid(number, yuan, reference string) (gateway.TradeState, error) {
	amount, err := money.Parse(yuan)
	if err != nil || amount <= 0 || number == "" || reference == "" {
		return gateway.TradeState{}, fmt.Errorf("alipay: paid trade %q lacks a number or an amount", number)
	}
	return gateway.TradeState{Number: number, Paid: true, Amount: amount, Reference: reference}, nil
}

// Close implements gateway.Gateway.
func (c *Client) Close(ctx context.Context, number string) (bool, error) {
	_, err := c.call(ctx, "alipay.trade.close", number, nil, fields{})
	if gateway.IsRefusal(err, tradeNotFound) {
		return false, nil
	}
	return gateway.AfterClose(ctx, c, number, err)
}
