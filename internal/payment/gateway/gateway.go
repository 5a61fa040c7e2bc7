// Package gateway is what Pet Home needs of Alipay and WeChat Pay, and what their two clients share.
package gateway

import (
	"context"
	"net/http"
	"time"

	"github.com/pet-home/pethome/internal/platform/money"
)

// Scene is how the payer reaches the gateway, as the schema's PaymentScene.
type Scene string

// A gateway without a page of its own for desktops answers DesktopPage with a QR code.
const (
	QR          Scene = "QR"
	DesktopPage Scene = "DESKTOP_PAGE"
	PhonePage   Scene = "PHONE_PAGE"
)

// Gateway is one merchant account. Every call can be repeated with the same arguments.
// An error is a *Refusal, or else the outcome is unknown.
type Gateway interface {
	// Create returns the link to open, or to show as a QR code.
	Create(ctx context.Context, trade Trade) (string, error)
	Query(ctx context.Context, number string) (TradeState, error)
	// Close reports true once the trade can never be paid. It reports false for one that was paid,
	// and for one that the gateway has not heard of, whose link may still work.
	Close(ctx context.Context, number string) (bool, error)
	Refund(ctx context.Context, refund Refund) (RefundState, error)
	QueryRefund(ctx context.Context, refund Refund) (RefundState, error)
	// RefundGap is how long the gateway wants after a refund, before the next of that trade or a question about it.
	RefundGap() time.Duration
	// ReadNotification checks the signature and the merchant. A genuine notification that is not
	// about a payment comes back with Paid false.
	ReadNotification(r *http.Request) (TradeState, error)
	// Acknowledge answers a notification. After an error, the gateway sends it again.
	Acknowledge(w http.ResponseWriter, err error)
}

// MinLifetime is longer than the shortest time for which either gateway opens a trade.
const MinLifetime = 2 * time.Minute

// MaxLifetime is how long a QR code works.
const MaxLifetime = 2 * time.Hour

// Trade asks for money.
type Trade struct {
	Number string
	// Subject is users' text of any length. Each gateway makes it fit.
	Subject   string
	Amount    money.Fen
	Scene     Scene
	ExpiresAt time.Time
	// PayerAddress is the payer's IP address.
	PayerAddress string
}

// TradeState is what the gateway knows of a trade. One that it has not heard of is neither paid nor closed.
type TradeState struct {
	Number string
	// Paid stays true after a refund.
	Paid bool
	// Returned says that none of it is left, and Refunding that an untold amount has gone back.
	Returned, Refunding bool
	// Closed means that it was never paid and never can be.
	Closed bool
	// Amount and Reference, the gateway's own number, are set when it is paid.
	Amount    money.Fen
	Reference string
}

// Refund returns part or all of a trade. Its number makes a repeat harmless.
type Refund struct {
	Number, TradeNumber string
	Amount, TradeAmount money.Fen
	Reason              string
}

// RefundState is where a refund stands.
type RefundState int

// Only RefundClosed frees the money to be refunded under another number.
const (
	// RefundUnknown is a refund that the gateway does not have, or will not say. Send it again.
	RefundUnknown RefundState = iota
	RefundProcessing
	RefundDone
	RefundClosed
	// RefundAbnormal has left the merchant's account without reaching the payer.
	RefundAbnormal
)

// Refusal is a gateway's definite no, which repeating the call at once will not change.
type Refusal struct{ Code, Message string }

func (r *Refusal) Error() string { return r.Code + ": " + r.Message }
