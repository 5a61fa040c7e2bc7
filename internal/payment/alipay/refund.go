package alipay

import (
	"context"
	"errors"
	"time"

	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/money"
)

// RefundGap implements gateway.Gateway.
func (c *Client) RefundGap() time.Duration { return c.config.RefundGap }

// Refund is done only if Alipay says that money moved. A repeat moves none, and so needs a query.
func (c *Client) Refund(ctx context.Context, refund gateway.Refund) (gateway.RefundState, error) {
	r, err := c.call(ctx, "alipay.trade.refund", refund.TradeNumber, nil, fields{
		"out_request_no": refund.Number, "refund_amount": refund.Amount.String(), "refund_reason": gateway.Fit(refund.Reason, maxText),
	})
	switch {
	case gateway.IsRefusal(err):
		// An earlier try of this same refund may be what closed the trade or emptied the account.
		if state, queryErr := c.QueryRefund(ctx, refund); queryErr != nil || state == gateway.RefundDone {
			return state, queryErr
		}
		return gateway.RefundUnknown, err
	case err != nil:
		return gateway.RefundUnknown, err
	case r.FundChange == "Y":
		return gateway.RefundDone, nil
	}
	return gateway.RefundProcessing, nil
}

// QueryRefund reports done or unknown: Alipay answers alike for a refund that failed and one it never got.
func (c *Client) QueryRefund(ctx context.Context, refund gateway.Refund) (gateway.RefundState, error) {
	r, err := c.call(ctx, "alipay.trade.fastpay.refund.query", refund.TradeNumber, nil, fields{"out_request_no": refund.Number})
	if gateway.IsRefusal(err, tradeNotFound, "TRADE_NOT_EXIST") {
		return gateway.RefundUnknown, nil
	}
	if err != nil || r.RefundStatus != "REFUND_SUCCESS" {
		return gateway.RefundUnknown, err
	}
	if r.RefundNumber != refund.Number {
		return gateway.RefundUnknown, errors.New("alipay: the reply is about another refund")
	}
	if amount, err := money.Parse(r.RefundAmount); err != nil || amount != refund.Amount {
		return gateway.RefundUnknown, &gateway.Refusal{Code: "ACQ.DISCORDANT_REPEAT_REQUEST", Message: "this number has refunded " + r.RefundAmount}
	}
	return gateway.RefundDone, nil
}
