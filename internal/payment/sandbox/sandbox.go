// Package sandbox stands in for Alipay and WeChat Pay in the demo and in tests. It speaks their
// protocols and keeps its books in the database, so every process sees the same trades.
//
// It shares no parsing or formatting with the clients, so that a mistake in one shows in the other.
package sandbox

import (
	"cmp"
	"context"
	"crypto/rsa"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/payment/alipay"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/payment/wechat"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/jobs"
)

// Path is where the cashier is served.
const Path = "/sandbox/"

// The one merchant that the sandbox knows.
const (
	AlipayAppID       = "2021000000000001"
	AlipaySellerID    = "2088000000000001"
	WechatAppID       = "wx0000000000000001"
	WechatMerchantID  = "1900000001"
	WechatSerial      = "5A0D0B0C00000000000000000000000000000001"
	WechatPublicKeyID = "PUB_KEY_ID_0119000000010000000000000000000001"
)

const (
	// RefundGap is the least time between two refunds of a trade.
	RefundGap = time.Second
	// RefundDelay is how long a WeChat refund is processing.
	RefundDelay = time.Second

	alipayPath = Path + "alipay/gateway.do"
	// nowhere stands for the address of a process that has none. Nothing connects to it.
	nowhere = "http://sandbox.invalid"
)

// Config says where the merchant is.
type Config struct {
	// PublicURL starts every link. A process that makes none may leave it empty.
	PublicURL string
	// ReturnURL is where the cashier sends the payer back to.
	ReturnURL string
	// Merchant carries notifications to their notify URL.
	Merchant http.RoundTripper
}

// Sandbox is both gateways. As a handler, it serves the cashier under Path.
type Sandbox struct {
	p      *platform.Platform
	config Config
	pages  *http.ServeMux
	retry  jobs.Kind
	keys   atomic.Pointer[Keys]
	faults atomic.Pointer[faultsInForce]
	alipay *alipay.Client
	wechat *wechat.Client
}

// New registers the job that repeats notifications. Keys are made or read on first use.
func New(p *platform.Platform, config Config) *Sandbox {
	config.PublicURL = cmp.Or(config.PublicURL, nowhere)
	s := &Sandbox{p: p, config: config, pages: http.NewServeMux()}
	s.retry = p.Jobs.RegisterOutside("sandbox.notify", s.notifyAgain)
	s.faults.Store(&faultsInForce{replaced: make(chan struct{})})
	s.alipay, s.wechat = alipay.New(s.AlipayConfig()), wechat.New(s.WechatConfig())
	for _, method := range []string{"GET ", "POST "} {
		s.pages.HandleFunc(method+alipayPath, s.serveAlipay)
		s.pages.HandleFunc(method+Path+"pay/{id}/{secret}", s.serveCashier)
	}
	return s
}

func (s *Sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.pages.ServeHTTP(w, r) }

// Gateways are the production clients, set up as the sandbox's merchant.
func (s *Sandbox) Gateways() map[payment.Method]gateway.Gateway {
	return map[payment.Method]gateway.Gateway{payment.MethodAlipay: s.alipay, payment.MethodWechat: s.wechat}
}

// AlipayConfig sets a client up to reach the sandbox within this process.
func (s *Sandbox) AlipayConfig() alipay.Config {
	return alipay.Config{
		Endpoint: s.config.PublicURL + alipayPath, AppID: AlipayAppID, SellerID: AlipaySellerID,
		NotifyURL: gateway.NotifyURL(s.config.PublicURL, payment.MethodAlipay), ReturnURL: s.config.ReturnURL,
		RefundGap: RefundGap, Clock: s.p.Clock, Transport: s.line(payment.MethodAlipay, http.HandlerFunc(s.serveAlipay)),
		Keys: func(ctx context.Context) (alipay.Keys, error) {
			keys, err := s.Keys(ctx)
			if err != nil {
				return alipay.Keys{}, err
			}
			return alipay.Keys{App: keys.Merchant, Alipay: &keys.Gateway.PublicKey}, nil
		},
	}
}

// WechatConfig sets a client up to reach the sandbox within this process.
func (s *Sandbox) WechatConfig() wechat.Config {
	return wechat.Config{
		Endpoint: nowhere, AppID: WechatAppID, MerchantID: WechatMerchantID,
		NotifyURL: gateway.NotifyURL(s.config.PublicURL, payment.MethodWechat), ReturnURL: s.config.ReturnURL,
		RefundGap: RefundGap, Clock: s.p.Clock, Transport: s.line(payment.MethodWechat, s.WechatAPI()),
		Keys: func(ctx context.Context) (wechat.Keys, error) {
			keys, err := s.Keys(ctx)
			if err != nil {
				return wechat.Keys{}, err
			}
			platform := map[string]*rsa.PublicKey{WechatPublicKeyID: &keys.Gateway.PublicKey}
			return wechat.Keys{Merchant: keys.Merchant, Serial: WechatSerial, Platform: platform, APIv3: keys.APIv3}, nil
		},
	}
}
