package wechat

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/pet-home/pethome/internal/payment/gateway"
)

const (
	refunds   = "/v3/refund/domestic/refunds"
	maxReason = 80
)

var refundStates = map[string]gateway.RefundState{
	"PROCESSING": gateway.RefundProcessing,
	"SUCCESS":    gateway.RefundDone,
	"CLOSED":     gateway.RefundClosed,
	"ABNORMAL":   gateway.RefundAbnormal,
}

// RefundGap implements gateway.Gateway.
func (c *Client) RefundGap() time.Duration { return c.config.RefundGap }

// Refund implements gateway.Gateway.
func (c *Client) Refund(ctx context.Context, refund gateway.Refund) (gateway.RefundState, error) {
	return c.refundCall(ctx, refunds, refund, fields{
		"out_trade_no": refund.TradeNumber, "out_refund_no": refund.Number, "reason": gateway.Fit(refund.Reason, maxReason),
		"amount": fields{"refund": int64(refund.Amount), "total": int64(refund.TradeAmount), "currency": "CNY"},
	})
}

// QueryRefund implements gateway.Gateway.
func (c *Client) QueryRefund(ctx context.Context, refund gateway.Refund) (gateway.RefundState, error) {
	state, err := c.refundCall(ctx, refunds+"/"+url.PathEscape(refund.Number), refund, nil)
	if notHeardOf(err) {
		return gateway.RefundUnknown, nil
	}
	return state, err
}

func (c *Client) refundCall(ctx context.Context, path string, refund gateway.Refund, content fields) (gateway.RefundState, error) {
	var r struct {
		Number      string `json:"out_refund_no"`
		TradeNumber string `json:"out_trade_no"`
		Status      string `json:"status"`
		Amount      struct {
			Refund int64 `json:"refund"`
		} `json:"amount"`
	}
	if err := c.call(ctx, path, content, &r); err != nil {
		return gateway.RefundUnknown, err
	}
	if r.Number != refund.Number || r.TradeNumber != refund.TradeNumber || r.Amount.Refund != int64(refund.Amount) {
		return gateway.RefundUnknown, fmt.Errorf("wechat: the reply is about refund %q of %d fen from trade %q", r.Number, r.Amount.Refund, r.TradeNumber)
	}
	return refundStates[r.Status], nil
}
