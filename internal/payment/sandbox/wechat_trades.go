package sandbox

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
)

const (
	wechatDefaultLifetime = 7 * 24 * time.Hour
	wechatPageLifetime    = 5 * time.Minute
	wechatRefundPeriod    = 365 * 24 * time.Hour
	wechatMaxRefunds      = 50
	// Refunds are asked for by their own number alone, so each has an entry that names its trade.
	refundPrefix = "refund/"
)

var (
	wechatNumber       = regexp.MustCompile(`^[\w|*-]{6,32}$`)
	wechatRefundNumber = regexp.MustCompile(`^[\w|*@-]{1,64}$`)

	errWechatNoTrade  = &denial{http.StatusNotFound, "ORDER_NOT_EXIST", "订单不存在"}
	errWechatNoRecord = &denial{http.StatusNotFound, "RESOURCE_NOT_EXISTS", "记录不存在"}
	errWechatPaid     = &denial{http.StatusBadRequest, "ORDERPAID", "该订单已支付"}
)

func wechatBadField(name string) error {
	return &denial{http.StatusBadRequest, "PARAM_ERROR", "参数错误: " + name}
}

func wechatInvalid(message string) error {
	return &denial{http.StatusBadRequest, "INVALID_REQUEST", message}
}

// wechatText allows only characters of up to three bytes.
func wechatText(text string, maxBytes int) bool {
	return len(text) <= maxBytes && !strings.ContainsFunc(text, func(r rune) bool { return r > 0xFFFF })
}

type wechatOrder struct {
	AppID       string    `json:"appid"`
	MerchantID  string    `json:"mchid"`
	Number      string    `json:"out_trade_no"`
	Description string    `json:"description"`
	NotifyURL   string    `json:"notify_url"`
	Expires     time.Time `json:"time_expire"`
	Amount      struct {
		Total    int64
		Currency string
	}
	Scene struct {
		Address string                `json:"payer_client_ip"`
		Page    struct{ Type string } `json:"h5_info"`
	} `json:"scene_info"`
}

func (o *wechatOrder) read(body []byte, page bool) error {
	switch {
	case json.Unmarshal(body, o) != nil:
		return wechatBadField("body")
	case o.AppID != WechatAppID || o.MerchantID != WechatMerchantID:
		return &denial{http.StatusBadRequest, "APPID_MCHID_NOT_MATCH", "appid和mch_id不匹配"}
	case !wechatNumber.MatchString(o.Number):
		return wechatBadField("out_trade_no")
	case o.Description == "" || !wechatText(o.Description, 127):
		return wechatBadField("description")
	case !validNotifyURL(o.NotifyURL):
		return wechatBadField("notify_url")
	case o.Amount.Total <= 0 || o.Amount.Currency != "" && o.Amount.Currency != "CNY":
		return wechatBadField("amount")
	case page && (net.ParseIP(o.Scene.Address) == nil || o.Scene.Page.Type == ""):
		return wechatBadField("scene_info")
	}
	return nil
}

func (s *Sandbox) wechatCreate(r *http.Request, body []byte) (object, error) {
	var order wechatOrder
	page := path.Base(r.URL.Path) == "h5"
	if err := order.read(body, page); err != nil {
		return nil, err
	}
	agreed, linkLifetime := terms{order.Description, "NATIVE", money.Fen(order.Amount.Total)}, qrLifetime
	if page {
		agreed.Product, linkLifetime = "MWEB", wechatPageLifetime
	}
	t, err := s.change(r.Context(), payment.MethodWechat, order.Number, func(_ context.Context, tx *db.Tx, t *trade) error {
		now, lifetime := tx.Now(), wechatDefaultLifetime
		if !order.Expires.IsZero() {
			lifetime = min(max(order.Expires.Sub(now), shortestTrade), longestTrade)
		}
		switch {
		case !t.exists():
			t.open(agreed, order.NotifyURL, now.Add(lifetime))
		case t.paid():
			return errWechatPaid
		case t.Closed:
			return &denial{http.StatusBadRequest, "ORDER_CLOSED", "订单已关闭"}
		case t.terms != agreed:
			return &denial{http.StatusForbidden, "OUT_TRADE_NO_USED", "商户订单号重复"}
		}
		t.LinkUntil = now.Add(linkLifetime)
		return nil
	})
	if err != nil {
		return nil, err
	}
	link := s.config.PublicURL + t.cashierPath()
	if page {
		return object{"h5_url": link + "?prepay_id=wx" + t.reference()}, nil
	}
	return object{"code_url": link}, nil
}

func wechatPaid(t *trade, n Notice) object {
	return object{
		"appid": n.AppID, "mchid": n.MerchantID, "out_trade_no": n.Number, "transaction_id": n.Reference,
		"trade_type": t.Product, "trade_state": "SUCCESS", "success_time": wechatTime(t.PaidAt),
		"amount": object{"total": int64(n.Amount), "payer_total": int64(n.Amount), "currency": "CNY", "payer_currency": "CNY"},
	}
}

func (s *Sandbox) wechatQuery(r *http.Request, _ []byte) (object, error) {
	number := r.PathValue("number")
	switch {
	case r.URL.Query().Get("mchid") != WechatMerchantID:
		return nil, wechatBadField("mchid")
	case !wechatNumber.MatchString(number):
		return nil, wechatBadField("out_trade_no")
	}
	t, err := s.find(r.Context(), payment.MethodWechat, number)
	// Expiry stops payment, but only the merchant closes a trade.
	result := object{"appid": WechatAppID, "mchid": WechatMerchantID, "out_trade_no": number, "trade_state": "NOTPAY"}
	switch {
	case err != nil:
		return nil, err
	case !t.exists():
		return nil, errWechatNoTrade
	case t.Closed:
		result["trade_state"] = "CLOSED"
	case t.paid():
		result = wechatPaid(t, Notice{MerchantID: WechatMerchantID, AppID: WechatAppID, Number: number, Reference: t.reference(), Amount: t.Amount})
		if len(t.Refunds) > 0 {
			result["trade_state"] = "REFUND"
		}
	}
	return result, nil
}

func (s *Sandbox) wechatClose(r *http.Request, body []byte) (object, error) {
	var order wechatOrder
	if json.Unmarshal(body, &order) != nil || order.MerchantID != WechatMerchantID {
		return nil, wechatBadField("mchid")
	}
	_, err := s.change(r.Context(), payment.MethodWechat, r.PathValue("number"), func(_ context.Context, _ *db.Tx, t *trade) error {
		switch {
		case !t.exists():
			return errWechatNoTrade
		case t.paid():
			return errWechatPaid
		}
		t.Closed = true
		return nil
	})
	return nil, err
}

type wechatRefundOrder struct {
	Number      string `json:"out_refund_no"`
	TradeNumber string `json:"out_trade_no"`
	Reason      string
	Amount      struct {
		Refund, Total int64
		Currency      string
	}
}

func (s *Sandbox) wechatRefund(r *http.Request, body []byte) (object, error) {
	var order wechatRefundOrder
	switch {
	case json.Unmarshal(body, &order) != nil:
		return nil, wechatBadField("body")
	case !wechatRefundNumber.MatchString(order.Number):
		return nil, wechatBadField("out_refund_no")
	case !wechatText(order.Reason, 80):
		return nil, wechatBadField("reason")
	case order.Amount.Refund <= 0 || order.Amount.Currency != "CNY":
		return nil, wechatBadField("amount")
	}
	t, err := s.change(r.Context(), payment.MethodWechat, order.TradeNumber, func(ctx context.Context, tx *db.Tx, t *trade) error {
		return order.book(ctx, tx, t, s.faultsOf(payment.MethodWechat).Faults)
	})
	if err != nil {
		return nil, err
	}
	return wechatRefundOf(t, order.Number, s.p.Clock.Now(r.Context())), nil
}

func (o *wechatRefundOrder) book(ctx context.Context, tx *db.Tx, t *trade, faults Faults) error {
	usedBy, err := lookUp(ctx, tx.SandboxEntry, refundPrefix+o.Number)
	if err != nil {
		return err
	}
	now, amount, outcome := tx.Now(), money.Fen(o.Amount.Refund), succeeded
	switch earlier, repeated := t.refund(o.Number); {
	case !t.exists():
		return errWechatNoRecord
	case !t.paid():
		return wechatInvalid("订单未支付")
	case money.Fen(o.Amount.Total) != t.Amount || usedBy != nil && earlier.Amount != amount:
		return wechatInvalid("订单金额或退款金额与之前请求不一致")
	case repeated:
		return nil
	case amount > t.refundable(now):
		return wechatInvalid("退款金额超过订单可退金额")
	case len(t.Refunds) >= wechatMaxRefunds || now.Sub(t.PaidAt) > wechatRefundPeriod:
		return wechatInvalid("超过退款次数或期限")
	case t.justRefunded(now):
		return &denial{http.StatusTooManyRequests, "FREQUENCY_LIMITED", "同一笔订单退款过于频繁"}
	case faults.RefuseRefunds:
		return &denial{http.StatusForbidden, "NOT_ENOUGH", "基本账户余额不足"}
	case faults.CloseRefunds:
		outcome = closed
	case faults.AbnormalRefunds:
		outcome = abnormal
	}
	t.Refunds = append(t.Refunds, refund{o.Number, amount, now, now.Add(RefundDelay), outcome})
	return insert(ctx, tx, tx.NewID(), refundPrefix+o.Number, []byte(t.Number))
}

func (s *Sandbox) wechatQueryRefund(r *http.Request, _ []byte) (object, error) {
	ctx, number := r.Context(), r.PathValue("number")
	tradeNumber, err := lookUp(ctx, s.p.DB.SandboxEntry, refundPrefix+number)
	if err != nil {
		return nil, err
	}
	if tradeNumber == nil {
		return nil, errWechatNoRecord
	}
	t, err := s.find(ctx, payment.MethodWechat, string(tradeNumber))
	if err != nil {
		return nil, err
	}
	return wechatRefundOf(t, number, s.p.Clock.Now(ctx)), nil
}

func wechatRefundOf(t *trade, number string, now time.Time) object {
	r, _ := t.refund(number)
	return object{
		"refund_id": "50" + number, "out_refund_no": number, "transaction_id": t.reference(), "out_trade_no": t.Number,
		"channel": "ORIGINAL", "status": r.status(now), "create_time": wechatTime(r.At),
		"amount": object{"total": int64(t.Amount), "refund": int64(r.Amount), "currency": "CNY"},
	}
}
