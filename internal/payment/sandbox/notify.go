package sandbox

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/money"
)

const (
	notifyTimeout = 5 * time.Second
	repeats       = 3
)

// retryWaits are the real gateways' waits between tries, in seconds.
var retryWaits = map[payment.Method][]int{
	payment.MethodAlipay: {240, 600, 600, 3600, 7200, 21600, 54000},
	payment.MethodWechat: {15, 15, 30, 180, 600, 1200, 1800, 1800, 1800, 3600, 10800, 10800, 10800, 21600, 21600},
}

// Notice is what a notification says.
type Notice struct {
	// MerchantID is Alipay's seller, or WeChat's merchant.
	MerchantID, AppID string
	Number, Reference string
	Amount            money.Fen
	SentAt            time.Time
	// Refund makes it news of a refund instead of a payment.
	Refund bool
	// Forged signs it with a key that is not the gateway's.
	Forged bool
}

// Notification is the request that says a trade was paid, whether or not it was, after change has
// edited it. With a nil change and a paid trade, it is the genuine one. Nothing is sent.
func (s *Sandbox) Notification(ctx context.Context, method payment.Method, number string, change func(*Notice)) (*http.Request, error) {
	t, err := s.find(ctx, method, number)
	if err != nil {
		return nil, err
	}
	if !t.exists() {
		return nil, fmt.Errorf("the sandbox has no %s trade %q", method, number)
	}
	return s.notification(ctx, t, change)
}

func (s *Sandbox) notification(ctx context.Context, t *trade, change func(*Notice)) (*http.Request, error) {
	keys, err := s.Keys(ctx)
	if err != nil {
		return nil, err
	}
	notice := Notice{MerchantID: AlipaySellerID, AppID: AlipayAppID, Number: t.Number, Reference: t.reference(), Amount: t.Amount, SentAt: s.p.Clock.Now(ctx)}
	write := alipayNotification
	if t.Method == payment.MethodWechat {
		notice.MerchantID, notice.AppID, write = WechatMerchantID, WechatAppID, wechatNotification
	}
	if change != nil {
		change(&notice)
	}
	if notice.Forged {
		keys = &Keys{Gateway: keys.Merchant, APIv3: keys.APIv3}
	}
	return write(ctx, keys, t, notice)
}

// PayStray books and notifies a paid trade that the merchant never created.
func (s *Sandbox) PayStray(ctx context.Context, method payment.Method, number string, amount money.Fen) error {
	_, err := s.change(ctx, method, number, func(ctx context.Context, tx *db.Tx, t *trade) error {
		if t.exists() {
			return fmt.Errorf("the sandbox already has %s trade %q", method, number)
		}
		t.open(terms{Subject: "Stray payment", Amount: amount}, gateway.NotifyURL(s.config.PublicURL, method), tx.Now().Add(shortestTrade))
		return s.pay(ctx, tx, t)
	})
	return err
}

// pay takes the money if the trade can be paid, and tells the merchant after the commit.
func (s *Sandbox) pay(ctx context.Context, tx *db.Tx, t *trade) error {
	if !t.payable(tx.Now()) {
		return nil
	}
	t.Seen, t.PaidAt = true, tx.Now()
	if t.NotifyURL == "" {
		return nil
	}
	// The merchant's handler must see nothing of the payer's request, its context included.
	tx.AfterCommit(func(context.Context) {
		if err := s.notify(context.Background(), t); err != nil {
			s.p.Log.Warn("the sandbox cannot notify", "number", t.Number, "error", err)
		}
	})
	return s.scheduleRetry(ctx, tx, t)
}

func (s *Sandbox) scheduleRetry(ctx context.Context, tx *db.Tx, t *trade) error {
	waits := retryWaits[t.Method]
	if t.Notified || t.Retries >= len(waits) {
		return nil
	}
	t.Retries++
	return s.retry.Add(ctx, tx, jobs.Due{SubjectID: t.id, At: tx.Now().Add(time.Duration(waits[t.Retries-1]) * time.Second)})
}

func (s *Sandbox) notifyAgain(ctx context.Context, id int64) error {
	t, err := s.findByID(ctx, id)
	if err != nil || !t.paid() || t.Notified {
		return err
	}
	if err := s.notify(ctx, t); err != nil {
		return err
	}
	_, err = s.change(ctx, t.Method, t.Number, s.scheduleRetry)
	return err
}

// notify makes one try. A merchant that is away or says no is not an error.
func (s *Sandbox) notify(ctx context.Context, t *trade) error {
	faults, copies, heard := s.faultsOf(t.Method), 1, false
	if faults.Silent {
		return nil
	}
	if faults.Repeat {
		copies = repeats
	}
	for range copies {
		request, err := s.notification(ctx, t, nil)
		if err != nil {
			return err
		}
		heard = s.deliver(request, t.Method) || heard
	}
	if !heard {
		return nil
	}
	_, err := s.change(ctx, t.Method, t.Number, func(_ context.Context, _ *db.Tx, t *trade) error {
		t.Notified = true
		return nil
	})
	return err
}

// deliver reports whether the merchant acknowledged as that gateway demands.
func (s *Sandbox) deliver(request *http.Request, method payment.Method) bool {
	ctx, cancel := context.WithTimeout(request.Context(), notifyTimeout)
	defer cancel()
	response, err := s.config.Merchant.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return false
	}
	defer response.Body.Close()
	if method == payment.MethodWechat {
		return response.StatusCode == http.StatusOK || response.StatusCode == http.StatusNoContent
	}
	answer, _ := io.ReadAll(io.LimitReader(response.Body, 16))
	return response.StatusCode == http.StatusOK && string(answer) == "success"
}
