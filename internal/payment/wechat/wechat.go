// Package wechat speaks WeChat Pay's APIv3, for a merchant with its own contract.
package wechat

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/clock"
)

const (
	// Endpoint is the real gateway.
	Endpoint = "https://api.mch.weixin.qq.com"
	// RefundGap is what the real gateway wants between two refunds of a trade.
	RefundGap = time.Minute
	// PublicKeyPrefix starts the id of a public key, and no certificate's serial number.
	PublicKeyPrefix = "PUB_KEY_ID_"
	// APIv3KeySize is in bytes.
	APIv3KeySize = 32

	maxSkew = 5 * time.Minute
)

// Keys sign our requests, verify WeChat's messages and open its notifications.
type Keys struct {
	Merchant *rsa.PrivateKey
	// Serial is that of the merchant's certificate.
	Serial string
	// Platform has WeChat's keys, by public key id or by certificate serial in capitals without leading zeros.
	Platform map[string]*rsa.PublicKey
	APIv3    string
}

// Config is one application of one merchant.
type Config struct {
	Endpoint, AppID, MerchantID string
	// Keys is asked at each use, so that the sandbox can make its own late.
	Keys                 func(context.Context) (Keys, error)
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

// call posts content, or gets the path when there is none, and decodes the verified reply into result.
func (c *Client) call(ctx context.Context, path string, content fields, result any) error {
	keys, err := c.config.Keys(ctx)
	if err != nil {
		return err
	}
	request, err := c.request(ctx, keys, path, content)
	if err != nil {
		return err
	}
	err = c.caller.Do(request, func(reply gateway.Reply) error {
		succeeded := reply.Status == http.StatusOK || reply.Status == http.StatusNoContent
		// WeChat leaves some errors unsigned. Checking the rest shows a wrong key before any trade exists.
		if succeeded || reply.Header.Get("Wechatpay-Signature") != "" {
			if err := c.verify(ctx, keys, reply.Header, reply.Body); err != nil {
				return err
			}
		}
		switch {
		case !succeeded:
			return failure(reply)
		case result == nil:
			return nil
		}
		return json.Unmarshal(reply.Body, result)
	})
	if err != nil {
		return fmt.Errorf("wechat %s: %w", request.URL.Path, err)
	}
	return nil
}

func (c *Client) request(ctx context.Context, keys Keys, path string, content fields) (_ *http.Request, err error) {
	method, body := http.MethodGet, []byte(nil)
	if content != nil {
		method = http.MethodPost
		if body, err = json.Marshal(content); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.config.Endpoint+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	now, nonce := strconv.FormatInt(c.config.Clock.Now(ctx).Unix(), 10), rand.Text()
	signature, err := gateway.Sign(keys.Merchant, lines(method, request.URL.RequestURI(), now, nonce, string(body)))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", fmt.Sprintf("WECHATPAY2-SHA256-RSA2048 mchid=%q,nonce_str=%q,timestamp=%q,serial_no=%q,signature=%q",
		c.config.MerchantID, nonce, now, keys.Serial, signature))
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "PetHome")
	for id := range keys.Platform {
		// A merchant who is switching from certificates asks this way for replies signed with the public key.
		if strings.HasPrefix(id, PublicKeyPrefix) {
			request.Header.Set("Wechatpay-Serial", id)
		}
	}
	return request, nil
}

func lines(each ...string) string { return strings.Join(each, "\n") + "\n" }

func (c *Client) verify(ctx context.Context, keys Keys, header http.Header, body []byte) error {
	serial, timestamp := header.Get("Wechatpay-Serial"), header.Get("Wechatpay-Timestamp")
	key, ok := keys.Platform[strings.TrimLeft(strings.ToUpper(serial), "0")]
	if !ok {
		return fmt.Errorf("signed with %.64q, which is not a configured public key or platform certificate", serial)
	}
	if err := gateway.Verify(key, lines(timestamp, header.Get("Wechatpay-Nonce"), string(body)), header.Get("Wechatpay-Signature")); err != nil {
		return err
	}
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || c.config.Clock.Now(ctx).Sub(time.Unix(seconds, 0)).Abs() >= maxSkew {
		return errors.New("signed five minutes or more from this machine's time")
	}
	return nil
}

func failure(reply gateway.Reply) error {
	var said struct{ Code, Message string }
	if json.Unmarshal(reply.Body, &said) != nil || said.Code == "" {
		return fmt.Errorf("HTTP %d without a result", reply.Status)
	}
	switch {
	case reply.Status == http.StatusTooManyRequests || strings.HasPrefix(said.Code, "FREQUENCY_LIMIT") || said.Code == "RATELIMIT_EXCEEDED":
		return fmt.Errorf("%w: %s: %s", gateway.ErrThrottled, said.Code, said.Message)
	case reply.Status/100 != 4 || said.Code == "SYSTEM_ERROR" || said.Code == "BANK_ERROR":
		return fmt.Errorf("%s: %s", said.Code, said.Message)
	}
	return &gateway.Refusal{Code: said.Code, Message: said.Message}
}

// WeChat spells "not heard of" in several ways. Its NOT_FOUND is a wrong path, and is not one of them.
func notHeardOf(err error) bool {
	return gateway.IsRefusal(err, "ORDER_NOT_EXIST", "ORDERNOTEXIST", "RESOURCE_NOT_EXISTS")
}
