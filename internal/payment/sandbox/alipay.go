package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/pet-home/pethome/internal/payment/gateway"
)

const maxRequest = 64 << 10

// Alipay's main codes.
const (
	alipayUnavailable = 20000
	alipayInvalid     = 40002
	alipayFailed      = 40004
	alipayLimited     = 40005
)

var (
	alipayClasses = map[int]string{
		alipayUnavailable: "Service Currently Unavailable", alipayInvalid: "Invalid Arguments",
		alipayFailed: "Business Failed", alipayLimited: "Call Limited",
	}
	errUnknownApp = &denial{alipayInvalid, "isv.invalid-app-id", "无效的AppID参数"}
)

// alipayRequest is a request whose signature has been checked.
type alipayRequest struct {
	method, notifyURL, returnURL string
	sentAt                       time.Time

	Number       string      `json:"out_trade_no"`
	Subject      string      `json:"subject"`
	Product      string      `json:"product_code"`
	Amount       json.Number `json:"total_amount"`
	Expires      string      `json:"time_expire"`
	RefundNumber string      `json:"out_request_no"`
	RefundAmount json.Number `json:"refund_amount"`
	RefundReason string      `json:"refund_reason"`
}

// serveAlipay is gateway.do, which serves both the merchant's calls and the payer's browser.
func (s *Sandbox) serveAlipay(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxRequest)
	request, err := s.readAlipay(r)
	method := r.Form.Get("method")
	if method == alipayPagePay || method == alipayWapPay {
		var t *trade
		if err == nil {
			t, err = s.alipayOpen(r.Context(), request)
		}
		if err != nil {
			s.showProblem(w, r, err)
			return
		}
		// A form that carries the request only opens the cashier, as at Alipay.
		s.visit(w, r, t, r.Method == http.MethodPost && len(r.PostForm) == 0)
		return
	}
	call, known := alipayMethods[method]
	name, result := strings.ReplaceAll(method, ".", "_")+"_response", object(nil)
	switch {
	case !known:
		name, err = "error_response", &denial{alipayInvalid, "isv.invalid-method", "不存在的方法名"}
	case err == nil:
		result, err = call(s, r.Context(), request)
	}
	s.answerAlipay(r.Context(), w, name, result, err)
}

func (s *Sandbox) readAlipay(r *http.Request) (*alipayRequest, error) {
	if r.ParseForm() != nil {
		return nil, &denial{alipayInvalid, "isv.invalid-parameter", "参数无效"}
	}
	form := r.Form
	keys, err := s.Keys(r.Context())
	if err != nil {
		return nil, err
	}
	sentAt, timeErr := time.ParseInLocation(time.DateTime, form.Get("timestamp"), beijing)
	request := &alipayRequest{method: form.Get("method"), notifyURL: form.Get("notify_url"), returnURL: form.Get("return_url"), sentAt: sentAt}
	switch {
	case form.Get("app_id") != AlipayAppID:
		return nil, errUnknownApp
	case form.Get("sign_type") != "RSA2":
		return nil, &denial{alipayInvalid, "isv.invalid-signature-type", "无效的签名类型"}
	case !strings.EqualFold(r.URL.Query().Get("charset"), "utf-8"):
		return nil, &denial{alipayInvalid, "isv.invalid-charset", "请将charset参数放在URL查询字符串中"}
	case gateway.Verify(&keys.Merchant.PublicKey, alipayText(form), form.Get("sign")) != nil:
		return nil, &denial{alipayInvalid, "isv.invalid-signature", "验签出错"}
	case timeErr != nil:
		return nil, &denial{alipayInvalid, "isv.invalid-timestamp", "非法的时间戳参数"}
	case form.Get("version") != "1.0":
		return nil, &denial{alipayInvalid, "isv.invalid-parameter", "版本参数无效"}
	case json.Unmarshal([]byte(form.Get("biz_content")), request) != nil:
		return nil, alipayBadField("biz_content")
	case !alipayNumber.MatchString(request.Number):
		return nil, alipayBadField("out_trade_no")
	}
	return request, nil
}

// alipayText is what is signed: every parameter with a value, but the signature.
func alipayText(form url.Values) string {
	var names []string
	for name := range form {
		if name != "sign" && form.Get(name) != "" {
			names = append(names, name)
		}
	}
	sort.Strings(names)
	var text strings.Builder
	for _, name := range names {
		fmt.Fprintf(&text, "&%s=%s", name, form.Get(name))
	}
	return strings.TrimPrefix(text.String(), "&")
}

func (s *Sandbox) answerAlipay(ctx context.Context, w http.ResponseWriter, name string, result object, outcome error) {
	if outcome == nil {
		result["code"], result["msg"] = "10000", "Success"
	} else {
		denied, ok := errors.AsType[*denial](outcome)
		if !ok {
			s.logFault(ctx, outcome)
			denied = &denial{alipayUnavailable, "isp.unknow-error", "系统繁忙"}
		}
		result = object{"code": strconv.Itoa(denied.class), "msg": alipayClasses[denied.class], "sub_code": denied.code, "sub_msg": denied.message}
	}
	encoded, _ := json.Marshal(result) // strings always encode
	// Alipay escapes slashes, so a client that encodes the result again cannot verify it.
	signed := strings.ReplaceAll(string(encoded), "/", `\/`)
	w.Header().Set("Content-Type", "application/json;charset=utf-8")
	if errors.Is(outcome, errUnknownApp) {
		fmt.Fprintf(w, `{%q:%s}`, name, signed)
		return
	}
	signature, err := s.sign(ctx, signed)
	if err != nil {
		w.WriteHeader(http.StatusInternalServerError)
		return
	}
	fmt.Fprintf(w, `{%q:%s,"sign":%q}`, name, signed, signature)
}

func (s *Sandbox) sign(ctx context.Context, message string) (string, error) {
	keys, err := s.Keys(ctx)
	if err != nil {
		return "", err
	}
	return gateway.Sign(keys.Gateway, message)
}

func alipayTime(t time.Time) string { return t.In(beijing).Format(time.DateTime) }

func alipayNotification(ctx context.Context, keys *Keys, t *trade, n Notice) (*http.Request, error) {
	form := url.Values{
		"notify_type": {"trade_status_sync"}, "notify_id": {"n" + n.Reference}, "notify_time": {alipayTime(n.SentAt)},
		"charset": {"utf-8"}, "version": {"1.0"}, "app_id": {n.AppID}, "seller_id": {n.MerchantID},
		"out_trade_no": {n.Number}, "trade_no": {n.Reference}, "trade_status": {"TRADE_SUCCESS"}, "subject": {t.Subject},
		"total_amount": {n.Amount.String()}, "gmt_payment": {alipayTime(t.PaidAt)},
		"fund_bill_list": {fmt.Sprintf(`[{"amount":"%s","fundChannel":"ALIPAYACCOUNT"}]`, n.Amount)},
	}
	if n.Refund {
		form.Set("out_biz_no", "r"+n.Number)
		form.Set("refund_fee", "0.01")
		form.Set("gmt_refund", alipayTime(n.SentAt))
	}
	signature, err := gateway.Sign(keys.Gateway, alipayText(form))
	if err != nil {
		return nil, err
	}
	form.Set("sign", signature)
	form.Set("sign_type", "RSA2")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.NotifyURL, strings.NewReader(form.Encode()))
	if err == nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded; charset=utf-8")
	}
	return request, err
}
