package wechat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/money"
)

const (
	transactions   = "/v3/pay/transactions/"
	maxDescription = 127
)

// Create opens an H5 trade for a phone, and otherwise a Native one. An H5 link works for five
// minutes; the same call again gives a fresh one.
func (c *Client) Create(ctx context.Context, trade gateway.Trade) (string, error) {
	kind, content := "native", fields{
		"appid": c.config.AppID, "mchid": c.config.MerchantID, "out_trade_no": trade.Number, "notify_url": c.config.NotifyURL,
		"description": gateway.Fit(trade.Subject, maxDescription), "amount": fields{"total": int64(trade.Amount), "currency": "CNY"},
		"time_expire": trade.ExpiresAt.In(gateway.Beijing).Format(time.RFC3339),
	}
	if trade.Scene == gateway.PhonePage {
		kind, content["scene_info"] = "h5", fields{"payer_client_ip": trade.PayerAddress, "h5_info": fields{"type": "Wap"}}
	}
	var links struct {
		Code string `json:"code_url"`
		Page string `json:"h5_url"`
	}
	if err := c.call(ctx, transactions+kind, content, &links); err != nil {
		return "", err
	}
	if links.Code == "" && links.Page == "" {
		return "", errors.New("wechat: the reply has no link")
	}
	if strings.Contains(links.Page, "?") && c.config.ReturnURL != "" {
		links.Page += "&redirect_url=" + url.QueryEscape(gateway.ReturnURL(c.config.ReturnURL, trade.Number))
	}
	return cmp.Or(links.Page, links.Code), nil
}

// transaction is a trade as queries and notifications describe it.
type transaction struct {
	AppID      string `json:"appid"`
	MerchantID string `json:"mchid"`
	Number     string `json:"out_trade_no"`
	Reference  string `json:"transaction_id"`
	State      string `json:"trade_state"`
	Amount     struct {
		// Total includes coupons, which payer_total leaves out.
		Total    int64  `json:"total"`
		Currency string `json:"currency"`
	} `json:"amount"`
}

func (c *Client) stateOf(t transaction) (gateway.TradeState, error) {
	switch {
	case t.State != "SUCCESS" && t.State != "REFUND":
		return gateway.TradeState{Number: t.Number, Closed: t.State == "CLOSED" || t.State == "REVOKED"}, nil
	case t.MerchantID != c.config.MerchantID || t.AppID != c.config.AppID:
		return gateway.TradeState{}, fmt.Errorf("wechat: trade %q is for application %q of merchant %q", t.Number, t.AppID, t.MerchantID)
	case t.Number == "" || t.Reference == "" || t.Amount.Total <= 0 || cmp.Or(t.Amount.Currency, "CNY") != "CNY":
		return gateway.TradeState{}, fmt.Errorf("wechat: paid trade %q lacks a number or an amount in yuan", t.Number)
	}
	return gateway.TradeState{Number: t.Number, Paid: true, Refunding: t.State == "REFUND", Amount: money.Fen(t.Amount.Total), Reference: t.Reference}, nil
}

func tradePath(number string) string { return transactions + "out-trade-no/" + url.PathEscape(number) }

// Query implements gateway.Gateway.
func (c *Client) Query(ctx context.Context, number string) (gateway.TradeState, error) {
	var t transaction
	err := c.call(ctx, tradePath(number)+"?mchid="+url.QueryEscape(c.config.MerchantID), nil, &t)
	switch {
	case notHeardOf(err):
		return gateway.TradeState{Number: number}, nil
	case err != nil:
		return gateway.TradeState{}, err
	case t.Number != number:
		return gateway.TradeState{}, errors.New("wechat: the reply is about another trade")
	}
	return c.stateOf(t)
}

// Close implements gateway.Gateway.
func (c *Client) Close(ctx context.Context, number string) (bool, error) {
	err := c.call(ctx, tradePath(number)+"/close", fields{"mchid": c.config.MerchantID}, nil)
	if notHeardOf(err) {
		return false, nil
	}
	return gateway.AfterClose(ctx, c, number, err)
}
