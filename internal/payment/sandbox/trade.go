package sandbox

import (
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/internal/platform/money"
)

const (
	shortestTrade = time.Minute
	longestTrade  = 15 * 24 * time.Hour
	qrLifetime    = 2 * time.Hour
)

// A refund's states have WeChat's names.
const (
	processing = "PROCESSING"
	succeeded  = "SUCCESS"
	closed     = "CLOSED"
	abnormal   = "ABNORMAL"
)

// Both gateways tell Beijing's time.
var beijing = time.FixedZone("", 8*60*60)

// terms are what a merchant may not change when it uses a number again.
type terms struct {
	Subject, Product string
	Amount           money.Fen
}

// trade is one entry of the books, with its refunds.
type trade struct {
	id int64
	terms
	Method               payment.Method
	Number               string
	NotifyURL, ReturnURL string
	// Secret makes the cashier's link unguessable. It is empty until the trade is opened.
	Secret               string
	ExpiresAt, LinkUntil time.Time
	// Seen is whether the payer has come to the cashier.
	Seen, Closed bool
	PaidAt       time.Time
	Refunds      []refund
	Notified     bool
	Retries      int
}

type refund struct {
	Number        string
	Amount        money.Fen
	At, SettlesAt time.Time
	Outcome       string
}

func (r refund) status(now time.Time) string {
	if now.Before(r.SettlesAt) {
		return processing
	}
	return r.Outcome
}

func (t *trade) exists() bool { return t.Secret != "" }

func (t *trade) paid() bool { return !t.PaidAt.IsZero() }

func (t *trade) open(agreed terms, notifyURL string, expiresAt time.Time) {
	t.terms, t.NotifyURL, t.Secret, t.ExpiresAt, t.LinkUntil = agreed, notifyURL, rand.Text(), expiresAt, expiresAt
}

func (t *trade) payable(now time.Time) bool {
	return !t.paid() && !t.Closed && now.Before(t.ExpiresAt) && now.Before(t.LinkUntil)
}

// reference is the gateway's own number for the trade.
func (t *trade) reference() string { return fmt.Sprintf("42%026d", t.id) }

func (t *trade) cashierPath() string { return fmt.Sprint(Path, "pay/", t.id, "/", t.Secret) }

func (t *trade) refund(number string) (refund, bool) {
	if i := slices.IndexFunc(t.Refunds, func(r refund) bool { return r.Number == number }); i >= 0 {
		return t.Refunds[i], true
	}
	return refund{}, false
}

// refunded sums the refunds that are in one of the states.
func (t *trade) refunded(now time.Time, states ...string) (sum money.Fen) {
	for _, r := range t.Refunds {
		if slices.Contains(states, r.status(now)) {
			sum += r.Amount
		}
	}
	return sum
}

func (t *trade) refundable(now time.Time) money.Fen {
	return t.Amount - t.refunded(now, processing, succeeded, abnormal)
}

func (t *trade) justRefunded(now time.Time) bool {
	return len(t.Refunds) > 0 && now.Sub(t.Refunds[len(t.Refunds)-1].At) < RefundGap
}

// denial is a gateway's error. Its class is WeChat's HTTP status, or Alipay's main code.
type denial struct {
	class         int
	code, message string
}

func (d *denial) Error() string { return d.code + ": " + d.message }

type object map[string]any
