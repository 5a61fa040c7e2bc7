// Package alipay speaks Alipay's gateway.do protocol, signed with RSA2 in public-key mode.
package alipay

import (
	"cmp"
	"context"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/clock"
)

const (
	// Endpoint is the real gateway.
	Endpoint = "https://openapi.alipay.com/gateway.do"
	// RefundGap is what the real gateway wants before a question about a refund. Between two refunds it wants less.
	RefundGap = 10 * time.Second
)

// The products that make QR codes. A merchant's contract names one.
const (
	FaceToFace = "FACE_TO_FACE_PAYMENT"
	OrderCode  = "QR_CODE_OFFLINE"
)

// Keys are the application's private key and Alipay's public key.
type Keys struct {
	App    *rsa.PrivateKey
	Alipay *rsa.PublicKey
}

// Config is one application of one merchant.
type Config struct {
	Endpoint, AppID, SellerID string
	// Keys is asked at each use, so that the sandbox can make its own late.
	Keys func(context.Context) (Keys, error)
	// QRProduct is FaceToFace unless set.
	QRProduct            string
	NotifyURL, ReturnURL string
	RefundGap            time.Duration
	Clock                clock.Clock
	Transport            http.RoundTripper
}

// Client is a gateway.Gateway.
type Client struct {
	config Config
	caller *gateway.Caller
}

// New calls nothing.
func New(config Config) *Client { return &Client{config, gateway.NewCaller(config.Transport)} }

// ResetBreaker forgets past failures.
func (c *Client) ResetBreaker() { c.caller.Reset() }

type fields map[string]any

// result has the fields that we read from any method's response.
type result struct {
	Code         string `json:"code"`
	Message      string `json:"msg"`
	SubCode      string `json:"sub_code"`
	SubMessage   string `json:"sub_msg"`
	Number       string `json:"out_trade_no"`
	Reference    string `json:"trade_no"`
	QRCode       string `json:"qr_code"`
	Status       string `json:"trade_status"`
	Amount       string `json:"total_amount"`
	PaidAt       string `json:"send_pay_date"`
	FundChange   string `json:"fund_change"`
	RefundNumber string `json:"out_request_no"`
	RefundStatus string `json:"refund_status"`
	RefundAmount string `json:"refund_amount"`
}

const (
	codeSuccess        = "10000"
	codeUnavailable    = "20000"
	codeBusinessFailed = "40004"
	codeRateLimited    = "40005"

	tradeNotFound = "ACQ.TRADE_NOT_EXIST"
)

// signed adds the common parameters and the signature to those that the method has of its own.
func (c *Client) signed(ctx context.Context, keys Keys, method string, own url.Values, content fields) (url.Values, error) {
	encoded, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	params := url.Values{
		"app_id": {c.config.AppID}, "method": {method}, "format": {"JSON"}, "charset": {"utf-8"}, "sign_type": {"RSA2"},
		"timestamp": {spell(c.config.Clock.Now(ctx))}, "version": {"1.0"}, "biz_content": {string(encoded)},
	}
	maps.Copy(params, own)
	maps.DeleteFunc(params, func(_ string, values []string) bool { return values[0] == "" })
	signature, err := gateway.Sign(keys.App, signedText(params))
	params.Set("sign", signature)
	return params, err
}

func signedText(params url.Values) string {
	pairs := slices.Sorted(maps.Keys(params))
	for i, name := range pairs {
		pairs[i] = name + "=" + params.Get(name)
	}
	return strings.Join(pairs, "&")
}

func spell(t time.Time) string { return t.In(gateway.Beijing).Format(time.DateTime) }

// call runs a method on the trade with that number.
func (c *Client) call(ctx context.Context, method, number string, own url.Values, content fields) (result, error) {
	var r result
	keys, err := c.config.Keys(ctx)
	if err != nil {
		return r, err
	}
	content["out_trade_no"] = number
	params, err := c.signed(ctx, keys, method, own, content)
	if err != nil {
		return r, err
	}
	// Alipay reads the charset from the URL alone, and otherwise assumes GBK.
	body := url.Values{"biz_content": params["biz_content"]}
	params.Del("biz_content")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.config.Endpoint+"?"+params.Encode(), strings.NewReader(body.Encode()))
	if err != nil {
		return r, errors.New("alipay: the endpoint is not a URL")
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded;charset=utf-8")
	err = c.caller.Do(request, func(reply gateway.Reply) error {
		if err := r.read(reply, method, keys.Alipay); err != nil {
			return err
		}
		if r.Number != "" && r.Number != number {
			return errors.New("the reply is about another trade")
		}
		return r.failure()
	})
	if err != nil {
		return result{}, fmt.Errorf("%s: %w", method, err)
	}
	return r, nil
}

func (r *result) read(reply gateway.Reply, method string, key *rsa.PublicKey) error {
	var envelope map[string]json.RawMessage
	if reply.Status != http.StatusOK || json.Unmarshal(reply.Body, &envelope) != nil {
		return fmt.Errorf("HTTP %d without a result", reply.Status)
	}
	raw, ok := envelope[strings.ReplaceAll(method, ".", "_")+"_response"]
	if !ok {
		raw = envelope["error_response"]
	}
	if json.Unmarshal(raw, r) != nil || r.Code == "" {
		return errors.New("the reply has no readable result")
	}
	var signature string
	_ = json.Unmarshal(envelope["sign"], &signature) // a missing one fails below, where it matters
	// Alipay cannot sign for an application that it does not know, but it signs all news of a trade.
	if signature == "" && r.Code != codeSuccess && r.Code != codeBusinessFailed {
		return nil
	}
	return gateway.Verify(key, string(raw), signature)
}

func (r *result) failure() error {
	code, message := cmp.Or(r.SubCode, r.Code), cmp.Or(r.SubMessage, r.Message)
	switch {
	case r.Code == codeSuccess:
		return nil
	case r.Code == codeRateLimited || strings.Contains(code, "FREQUEN"):
		return fmt.Errorf("%w: %s: %s", gateway.ErrThrottled, code, message)
	case r.Code == codeUnavailable || strings.HasSuffix(code, "SYSTEM_ERROR") || strings.HasPrefix(code, "isp."):
		return fmt.Errorf("%s: %s", code, message)
	case code == "isv.invalid-signature":
		message = "Alipay does not hold the public half of the application's private key" // its own words repeat the request
	}
	return &gateway.Refusal{Code: code, Message: message}
}
