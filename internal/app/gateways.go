package app

import (
	"cmp"
	"context"
	"crypto/rsa"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/payment/alipay"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/payment/sandbox"
	"github.com/pet-home/pethome/internal/payment/wechat"
	"github.com/pet-home/pethome/internal/platform"
)

// GatewaySettings are the merchant's accounts. A gateway with none of its settings is not offered.
type GatewaySettings struct {
	AlipayAppID          string `placeholder:"ID" help:"The Alipay application's APPID."`
	AlipaySellerID       string `placeholder:"ID" help:"The Alipay merchant's PID, which starts with 2088."`
	AlipayPrivateKeyFile string `placeholder:"FILE" help:"The application's private key."`
	AlipayPublicKeyFile  string `placeholder:"FILE" help:"Alipay's public key, not the application's."`
	AlipayQRProduct      string `name:"alipay-qr-product" placeholder:"CODE" help:"The contract for QR codes: FACE_TO_FACE_PAYMENT unless set, or QR_CODE_OFFLINE."`
	AlipayEndpoint       string `placeholder:"URL" help:"Another gateway.do, such as that of Alipay's own test environment."`

	WechatAppID            string   `placeholder:"ID" help:"An AppID that is bound to the WeChat Pay merchant."`
	WechatMerchantID       string   `placeholder:"ID" help:"The WeChat Pay merchant number."`
	WechatPrivateKeyFile   string   `placeholder:"FILE" help:"The merchant's apiclient_key.pem."`
	WechatSerial           string   `placeholder:"HEX" help:"The serial number of the merchant's API certificate."`
	WechatAPIv3Key         string   `name:"wechat-api-key" placeholder:"SECRET" help:"The APIv3 key, of 32 characters."`
	WechatPublicKeyID      string   `placeholder:"ID" help:"The id of WeChat Pay's public key: PUB_KEY_ID_ and then digits."`
	WechatPublicKeyFile    string   `placeholder:"FILE" help:"WeChat Pay's public key."`
	WechatCertificateFiles []string `placeholder:"FILE" help:"WeChat Pay's platform certificates, instead of its public key or beside it."`

	PaymentReturnURL string `placeholder:"URL" help:"Where a gateway's page sends the payer back to, with {id} for the payment's id. The app's page for it unless set."`
}

// any reports that a real gateway is asked for.
func (s *GatewaySettings) any() bool { return s.anyAlipay() || s.anyWechat() }

func (s *GatewaySettings) anyAlipay() bool {
	return cmp.Or(s.AlipayAppID, s.AlipaySellerID, s.AlipayPrivateKeyFile, s.AlipayPublicKeyFile, s.AlipayQRProduct, s.AlipayEndpoint) != ""
}

func (s *GatewaySettings) anyWechat() bool {
	return cmp.Or(s.WechatAppID, s.WechatMerchantID, s.WechatPrivateKeyFile, s.WechatSerial, s.WechatAPIv3Key,
		s.WechatPublicKeyID, s.WechatPublicKeyFile, cmp.Or(s.WechatCertificateFiles...)) != ""
}

// openGateways makes a client for each gateway with settings, and calls none of them. The demo gets
// both, on a sandbox that hands its notifications to the handler. Otherwise the sandbox is nil.
func openGateways(
	p *platform.Platform, settings GatewaySettings, publicURL string, demo bool, notifications http.Handler,
) (map[payment.Method]gateway.Gateway, *sandbox.Sandbox, error) {
	var check gatewayCheck
	check.need(settings.PaymentReturnURL == "" || originOf(settings.PaymentReturnURL) != "", "PETHOME_PAYMENT_RETURN_URL must look like https://shop.example.com/paid")
	check.need(!demo || !settings.any(), "the demo pays in its sandbox; unset the PETHOME_ALIPAY_ and PETHOME_WECHAT_ settings, or leave out --demo")
	if err := errors.Join(check...); err != nil {
		return nil, nil, err
	}
	settings.PaymentReturnURL = cmp.Or(settings.PaymentReturnURL, publicURL+"/payments/{id}")
	if demo {
		merchant := sandbox.InProcess(http.StripPrefix(sandbox.BasePath(publicURL), notifications))
		box := sandbox.New(p, sandbox.Config{PublicURL: publicURL, ReturnURL: settings.PaymentReturnURL, Merchant: merchant})
		return box.Gateways(), box, nil
	}
	gateways := map[payment.Method]gateway.Gateway{}
	if settings.anyAlipay() {
		gateways[payment.MethodAlipay] = settings.alipay(p, publicURL, &check)
	}
	if settings.anyWechat() {
		gateways[payment.MethodWechat] = settings.wechat(p, publicURL, &check)
	}
	if err := errors.Join(check...); err != nil {
		return nil, nil, err
	}
	return gateways, nil, nil
}

func (s *GatewaySettings) alipay(p *platform.Platform, publicURL string, check *gatewayCheck) gateway.Gateway {
	check.need(s.AlipayAppID != "", "PETHOME_ALIPAY_APP_ID is missing")
	check.need(s.AlipaySellerID != "", "PETHOME_ALIPAY_SELLER_ID is missing")
	check.need(slices.Contains([]string{"", alipay.FaceToFace, alipay.OrderCode}, s.AlipayQRProduct),
		"PETHOME_ALIPAY_QR_PRODUCT must be "+alipay.FaceToFace+" or "+alipay.OrderCode)
	endpoint := cmp.Or(s.AlipayEndpoint, alipay.Endpoint)
	check.need(strings.HasPrefix(originOf(endpoint), "https:") && !strings.Contains(endpoint, "?"), "PETHOME_ALIPAY_ENDPOINT must look like "+alipay.Endpoint)
	keys := alipay.Keys{
		App:    readKey(check, "PETHOME_ALIPAY_PRIVATE_KEY_FILE", s.AlipayPrivateKeyFile, gateway.ParsePrivateKey),
		Alipay: readKey(check, "PETHOME_ALIPAY_PUBLIC_KEY_FILE", s.AlipayPublicKeyFile, gateway.ParsePublicKey),
	}
	check.need(!isPair(keys.App, keys.Alipay), "PETHOME_ALIPAY_PUBLIC_KEY_FILE holds the application's public key; it needs Alipay's")
	return alipay.New(alipay.Config{
		Endpoint: endpoint, AppID: s.AlipayAppID, SellerID: s.AlipaySellerID, QRProduct: s.AlipayQRProduct,
		Keys:      func(context.Context) (alipay.Keys, error) { return keys, nil },
		NotifyURL: gateway.NotifyURL(publicURL, payment.MethodAlipay), ReturnURL: s.PaymentReturnURL, RefundGap: alipay.RefundGap, Clock: p.Clock,
	})
}

func (s *GatewaySettings) wechat(p *platform.Platform, publicURL string, check *gatewayCheck) gateway.Gateway {
	check.need(s.WechatAppID != "", "PETHOME_WECHAT_APP_ID is missing")
	check.need(s.WechatMerchantID != "", "PETHOME_WECHAT_MERCHANT_ID is missing")
	check.need(s.WechatSerial != "", "PETHOME_WECHAT_SERIAL is missing")
	check.need(len(s.WechatAPIv3Key) == wechat.APIv3KeySize, "PETHOME_WECHAT_API_KEY must be the APIv3 key, of 32 characters")
	keys := wechat.Keys{
		Merchant: readKey(check, "PETHOME_WECHAT_PRIVATE_KEY_FILE", s.WechatPrivateKeyFile, gateway.ParsePrivateKey),
		Serial:   strings.ToUpper(s.WechatSerial), APIv3: s.WechatAPIv3Key, Platform: map[string]*rsa.PublicKey{},
	}
	for _, file := range s.WechatCertificateFiles {
		maps.Copy(keys.Platform, readKey(check, "PETHOME_WECHAT_CERTIFICATE_FILES", file, gateway.ParseCertificates))
	}
	if s.WechatPublicKeyID != "" || s.WechatPublicKeyFile != "" || len(s.WechatCertificateFiles) == 0 {
		check.need(strings.HasPrefix(s.WechatPublicKeyID, wechat.PublicKeyPrefix), "PETHOME_WECHAT_PUBLIC_KEY_ID must start with "+wechat.PublicKeyPrefix)
		keys.Platform[s.WechatPublicKeyID] = readKey(check, "PETHOME_WECHAT_PUBLIC_KEY_FILE", s.WechatPublicKeyFile, gateway.ParsePublicKey)
	}
	for _, key := range keys.Platform {
		check.need(!isPair(keys.Merchant, key), "PETHOME_WECHAT_PUBLIC_KEY_FILE and PETHOME_WECHAT_CERTIFICATE_FILES need WeChat Pay's keys, not the merchant's own")
	}
	return wechat.New(wechat.Config{
		Endpoint: wechat.Endpoint, AppID: s.WechatAppID, MerchantID: s.WechatMerchantID,
		Keys:      func(context.Context) (wechat.Keys, error) { return keys, nil },
		NotifyURL: gateway.NotifyURL(publicURL, payment.MethodWechat), ReturnURL: s.PaymentReturnURL, RefundGap: wechat.RefundGap, Clock: p.Clock,
	})
}

func isPair(private *rsa.PrivateKey, public *rsa.PublicKey) bool {
	return private != nil && public != nil && private.PublicKey.Equal(public)
}

// gatewayCheck gathers what is wrong with the settings, so that one start shows it all.
type gatewayCheck []error

func (c *gatewayCheck) need(ok bool, problem string) {
	if !ok {
		*c = append(*c, errors.New(problem))
	}
}

// readKey never repeats the file's name, which may be the key itself, pasted by mistake.
func readKey[K any](check *gatewayCheck, setting, file string, parse func([]byte) (K, error)) (key K) {
	if file == "" {
		check.need(false, setting+" is missing")
		return key
	}
	text, err := os.ReadFile(file)
	if err != nil {
		err = fmt.Errorf("cannot read the file: %w", errors.Unwrap(err))
	} else {
		key, err = parse(text)
	}
	if err != nil {
		*check = append(*check, fmt.Errorf("%s: %w", setting, err))
	}
	return key
}
