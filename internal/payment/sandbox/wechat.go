package sandbox

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pet-home/pethome/internal/payment/gateway"
)

var authorizationField = regexp.MustCompile(`(\w+)="([^"]*)"`)

// wechatCall answers a request whose signature has been checked. A nil result is 204.
type wechatCall func(r *http.Request, body []byte) (object, error)

// WechatAPI serves WeChat Pay's paths, which start with /v3/.
func (s *Sandbox) WechatAPI() http.Handler {
	mux := http.NewServeMux()
	for pattern, call := range map[string]wechatCall{
		"POST /v3/pay/transactions/native":                      s.wechatCreate,
		"POST /v3/pay/transactions/h5":                          s.wechatCreate,
		"GET /v3/pay/transactions/out-trade-no/{number}":        s.wechatQuery,
		"POST /v3/pay/transactions/out-trade-no/{number}/close": s.wechatClose,
		"POST /v3/refund/domestic/refunds":                      s.wechatRefund,
		"GET /v3/refund/domestic/refunds/{number}":              s.wechatQueryRefund,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serveWechat(w, r, call) })
	}
	return mux
}

func (s *Sandbox) serveWechat(w http.ResponseWriter, r *http.Request, call wechatCall) {
	ctx := r.Context()
	keys, err := s.Keys(ctx)
	if err != nil {
		s.logFault(ctx, err)
		w.WriteHeader(http.StatusInternalServerError)
		return
	}
	var result object
	body, err := s.readWechat(r, keys)
	if err == nil {
		result, err = call(r, body)
	}
	status, reply := http.StatusNoContent, []byte(nil)
	if err != nil {
		denied, ok := errors.AsType[*denial](err)
		if !ok {
			s.logFault(ctx, err)
			denied = &denial{http.StatusInternalServerError, "SYSTEM_ERROR", "系统错误"}
		}
		status, result = denied.class, object{"code": denied.code, "message": denied.message}
	} else if result != nil {
		status = http.StatusOK
	}
	if result != nil {
		reply, _ = json.Marshal(result) // strings and integers always encode
	}
	// WeChat signs nothing for a caller that it cannot identify.
	if status != http.StatusUnauthorized && signWechat(w.Header(), keys, s.p.Clock.Now(ctx), reply) != nil {
		status, reply = http.StatusInternalServerError, nil
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(reply)
}

func (s *Sandbox) readWechat(r *http.Request, keys *Keys) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxRequest))
	if err != nil {
		return nil, wechatBadField("body")
	}
	list, ok := strings.CutPrefix(r.Header.Get("Authorization"), "WECHATPAY2-SHA256-RSA2048 ")
	given := map[string]string{}
	for _, field := range authorizationField.FindAllStringSubmatch(list, -1) {
		given[field[1]] = field[2]
	}
	seconds, _ := strconv.ParseInt(given["timestamp"], 10, 64) // zero is long ago
	signed := fmt.Sprintf("%s\n%s\n%s\n%s\n%s\n", r.Method, r.RequestURI, given["timestamp"], given["nonce_str"], body)
	unauthorized := func(message string) error { return &denial{http.StatusUnauthorized, "SIGN_ERROR", message} }
	switch {
	case r.Header.Get("Accept") == "" || r.UserAgent() == "":
		return nil, wechatInvalid("Http头缺少Accept或User-Agent")
	case r.Method == http.MethodPost && !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json"):
		return nil, wechatInvalid("Content-Type必须为application/json")
	case !ok || given["nonce_str"] == "" || given["mchid"] != WechatMerchantID:
		return nil, unauthorized("Authorization不合法，或商户号不存在")
	case given["serial_no"] != WechatSerial:
		return nil, unauthorized("商户证书序列号有误")
	case s.p.Clock.Now(r.Context()).Sub(time.Unix(seconds, 0)).Abs() > 5*time.Minute:
		return nil, unauthorized("timestamp与发起请求的时间不得超过5分钟")
	case gateway.Verify(&keys.Merchant.PublicKey, signed, given["signature"]) != nil:
		return nil, unauthorized("签名错误")
	}
	return body, nil
}

func signWechat(header http.Header, keys *Keys, at time.Time, body []byte) error {
	nonce := rand.Text()
	signature, err := gateway.Sign(keys.Gateway, fmt.Sprintf("%d\n%s\n%s\n", at.Unix(), nonce, body))
	header.Set("Wechatpay-Timestamp", fmt.Sprint(at.Unix()))
	header.Set("Wechatpay-Nonce", nonce)
	header.Set("Wechatpay-Serial", WechatPublicKeyID)
	header.Set("Wechatpay-Signature", signature)
	header.Set("Wechatpay-Signature-Type", "WECHATPAY2-SHA256-RSA2048")
	return err
}

func wechatTime(t time.Time) string { return t.In(beijing).Format(time.RFC3339) }

func wechatNotification(ctx context.Context, keys *Keys, t *trade, n Notice) (*http.Request, error) {
	kind, content := "transaction", wechatPaid(t, n)
	if n.Refund {
		kind, content = "refund", object{
			"mchid": n.MerchantID, "out_trade_no": n.Number, "transaction_id": n.Reference, "out_refund_no": "r" + n.Number,
			"refund_status": succeeded, "amount": object{"total": int64(n.Amount), "refund": 1},
		}
	}
	block, err := aes.NewCipher([]byte(keys.APIv3))
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		return nil, err
	}
	nonce := rand.Text()[:aead.NonceSize()]
	plain, _ := json.Marshal(content) // strings and integers always encode
	body, _ := json.Marshal(object{
		"id": "n" + n.Reference, "create_time": wechatTime(n.SentAt), "summary": "成功",
		"event_type": strings.ToUpper(kind) + ".SUCCESS", "resource_type": "encrypt-resource",
		"resource": object{
			"algorithm": "AEAD_AES_256_GCM", "original_type": kind, "associated_data": kind, "nonce": nonce,
			"ciphertext": aead.Seal(nil, []byte(nonce), plain, []byte(kind)),
		},
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.NotifyURL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	return request, signWechat(request.Header, keys, n.SentAt, body)
}
