package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
)

const (
	alipayPrecreate = "alipay.trade.precreate"
	alipayPagePay   = "alipay.trade.page.pay"
	alipayWapPay    = "alipay.trade.wap.pay"

	alipayMaxText   = 256
	alipayMaxAmount = 100_000_000 * money.Yuan
)

var (
	alipayMethods = map[string]func(*Sandbox, context.Context, *alipayRequest) (object, error){
		alipayPrecreate:                     (*Sandbox).alipayPrecreate,
		"alipay.trade.query":                (*Sandbox).alipayQuery,
		"alipay.trade.close":                (*Sandbox).alipayClose,
		"alipay.trade.refund":               (*Sandbox).alipayRefund,
		"alipay.trade.fastpay.refund.query": (*Sandbox).alipayQueryRefund,
	}
	alipayProducts = map[string][]string{
		alipayPrecreate: {"", "FACE_TO_FACE_PAYMENT", "QR_CODE_OFFLINE"},
		alipayPagePay:   {"FAST_INSTANT_TRADE_PAY"},
		alipayWapPay:    {"QUICK_WAP_WAY"},
	}
	alipayNumber = regexp.MustCompile(`^\w{1,64}$`)

	errAlipayNoTrade = &denial{alipayFailed, "ACQ.TRADE_NOT_EXIST", "交易不存在"}
	errAlipayStatus  = &denial{alipayFailed, "ACQ.TRADE_STATUS_ERROR", "交易状态不合法"}
	errAlipayClosed  = &denial{alipayFailed, "ACQ.TRADE_HAS_CLOSE", "交易已经关闭"}
)

func alipayBadField(name string) error {
	return &denial{alipayFailed, "ACQ.INVALID_PARAMETER", "参数无效: " + name}
}

func alipayAmount(yuan json.Number) (money.Fen, bool) {
	amount, err := money.Parse(string(yuan))
	return amount, err == nil && amount > 0 && amount <= alipayMaxAmount
}

func validNotifyURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && len(address) < 256 && parsed.Host != "" && parsed.RawQuery == "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

func alipayStatus(t *trade, now time.Time) string {
	switch {
	case t.paid() && t.refundable(now) > 0:
		return "TRADE_SUCCESS"
	case t.paid() || t.Closed || !now.Before(t.ExpiresAt):
		return "TRADE_CLOSED"
	}
	return "WAIT_BUYER_PAY"
}

func (r *alipayRequest) terms() (terms, time.Time, error) {
	amount, ok := alipayAmount(r.Amount)
	expiresAt, err := r.sentAt.Add(longestTrade), error(nil)
	if r.Expires != "" {
		expiresAt, err = time.ParseInLocation(time.DateTime, r.Expires, beijing)
	}
	switch {
	case err != nil:
		err = alipayBadField("time_expire")
	case !ok:
		err = alipayBadField("total_amount")
	case r.Subject == "" || len(r.Subject) > alipayMaxText || strings.ContainsAny(r.Subject, "/=&"):
		err = alipayBadField("subject")
	case !slices.Contains(alipayProducts[r.method], r.Product):
		err = alipayBadField("product_code")
	case r.notifyURL != "" && !validNotifyURL(r.notifyURL):
		err = alipayBadField("notify_url")
	}
	return terms{r.Subject, r.method, amount}, expiresAt, err
}

// alipayOpen books a trade, or finds the one that the same request booked before.
func (s *Sandbox) alipayOpen(ctx context.Context, r *alipayRequest) (*trade, error) {
	agreed, expiresAt, err := r.terms()
	if err != nil {
		return nil, err
	}
	return s.change(ctx, payment.MethodAlipay, r.Number, func(_ context.Context, tx *db.Tx, t *trade) error {
		// A page's link is opened some time after it was signed.
		start := r.sentAt
		if r.method == alipayPrecreate {
			start = tx.Now().Truncate(time.Second)
		}
		switch lifetime := expiresAt.Sub(start); {
		case t.exists() && t.terms != agreed:
			return &denial{alipayFailed, "ACQ.CONTEXT_INCONSISTENT", "交易信息被篡改"}
		case t.exists():
			return nil
		case lifetime < shortestTrade || lifetime > longestTrade:
			return alipayBadField("time_expire")
		}
		t.open(agreed, r.notifyURL, expiresAt)
		if t.ReturnURL = r.returnURL; r.method == alipayPrecreate {
			t.LinkUntil = start.Add(qrLifetime)
		}
		return nil
	})
}

func (s *Sandbox) alipayPrecreate(ctx context.Context, r *alipayRequest) (object, error) {
	t, err := s.alipayOpen(ctx, r)
	switch {
	case err != nil:
		return nil, err
	case t.paid():
		return nil, &denial{alipayFailed, "ACQ.TRADE_HAS_SUCCESS", "交易已被支付"}
	case !t.payable(s.p.Clock.Now(ctx)):
		return nil, errAlipayClosed
	}
	return object{"out_trade_no": t.Number, "qr_code": s.config.PublicURL + t.cashierPath()}, nil
}

// alipayFind knows a trade only once its payer has been to the cashier.
func (s *Sandbox) alipayFind(ctx context.Context, number string) (*trade, error) {
	t, err := s.find(ctx, payment.MethodAlipay, number)
	if err == nil && !t.Seen {
		return nil, errAlipayNoTrade
	}
	return t, err
}

func alipayIDs(t *trade) object { return object{"out_trade_no": t.Number, "trade_no": t.reference()} }

func (s *Sandbox) alipayQuery(ctx context.Context, r *alipayRequest) (object, error) {
	t, err := s.alipayFind(ctx, r.Number)
	if err != nil {
		return nil, err
	}
	result := alipayIDs(t)
	result["trade_status"], result["total_amount"] = alipayStatus(t, s.p.Clock.Now(ctx)), t.Amount.String()
	if t.paid() {
		result["send_pay_date"] = alipayTime(t.PaidAt)
	}
	return result, nil
}

func (s *Sandbox) alipayClose(ctx context.Context, r *alipayRequest) (object, error) {
	t, err := s.change(ctx, payment.MethodAlipay, r.Number, func(_ context.Context, tx *db.Tx, t *trade) error {
		switch {
		case !t.Seen:
			return errAlipayNoTrade
		case alipayStatus(t, tx.Now()) != "WAIT_BUYER_PAY":
			return errAlipayStatus
		}
		t.Closed = true
		return nil
	})
	if err != nil {
		return nil, err
	}
	return alipayIDs(t), nil
}

func (s *Sandbox) alipayRefund(ctx context.Context, r *alipayRequest) (object, error) {
	amount, ok := alipayAmount(r.RefundAmount)
	number, faults, moved := cmp.Or(r.RefundNumber, r.Number), s.faultsOf(payment.MethodAlipay), false
	switch {
	case !ok:
		return nil, &denial{alipayFailed, "ACQ.REASON_TRADE_REFUND_FEE_ERR", "退款金额无效"}
	case len(number) > 64:
		return nil, alipayBadField("out_request_no")
	case len(r.RefundReason) > alipayMaxText:
		return nil, alipayBadField("refund_reason")
	}
	t, err := s.change(ctx, payment.MethodAlipay, r.Number, func(_ context.Context, tx *db.Tx, t *trade) error {
		now := tx.Now()
		earlier, repeated := t.refund(number)
		switch moved = !repeated; {
		case !t.Seen:
			return errAlipayNoTrade
		case repeated && earlier.Amount != amount:
			return &denial{alipayFailed, "ACQ.DISCORDANT_REPEAT_REQUEST", "请求信息不一致"}
		case repeated:
			return nil
		case alipayStatus(t, now) != "TRADE_SUCCESS":
			return errAlipayStatus
		case amount > t.refundable(now) || r.RefundNumber == "" && amount != t.Amount:
			return &denial{alipayFailed, "ACQ.REFUND_AMT_NOT_EQUAL_TOTAL", "退款金额超限"}
		case t.justRefunded(now):
			return &denial{alipayLimited, "isv.method-call-limited", "同一笔交易退款过于频繁"}
		case faults.RefuseRefunds:
			return &denial{alipayFailed, "ACQ.SELLER_BALANCE_NOT_ENOUGH", "卖家余额不足"}
		}
		t.Refunds = append(t.Refunds, refund{Number: number, Amount: amount, At: now, Outcome: succeeded})
		return nil
	})
	if err != nil {
		return nil, err
	}
	result := alipayIDs(t)
	result["refund_fee"], result["fund_change"] = t.refunded(s.p.Clock.Now(ctx), succeeded).String(), "N"
	if moved && !faults.UnconfirmedRefunds {
		result["fund_change"] = "Y"
	}
	return result, nil
}

func (s *Sandbox) alipayQueryRefund(ctx context.Context, r *alipayRequest) (object, error) {
	if r.RefundNumber == "" {
		return nil, alipayBadField("out_request_no")
	}
	t, err := s.alipayFind(ctx, r.Number)
	if err != nil {
		return nil, err
	}
	done, ok := t.refund(r.RefundNumber)
	if !ok {
		return object{}, nil // a success, with nothing in it
	}
	result := alipayIDs(t)
	result["out_request_no"], result["refund_status"] = done.Number, "REFUND_SUCCESS"
	result["refund_amount"], result["total_amount"] = done.Amount.String(), t.Amount.String()
	return result, nil
}
