package payment

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"entgo.io/ent/dialect/sql"
	"entgo.io/ent/dialect/sql/sqljson"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/metrics"
	"github.com/pet-home/pethome/internal/wallet"
)

// NotifyPath is where gateways post, followed by the method in lower case.
const NotifyPath = "/notify/"

const maxNotification = 1 << 20

var errWrongAmount = errors.New("the amount is not the payment's")

// ServeHTTP takes the gateways' notifications.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	method := Method(strings.ToUpper(strings.TrimPrefix(r.URL.Path, NotifyPath)))
	from := s.Gateways[method]
	if from == nil {
		http.NotFound(w, r)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxNotification)
	state, err := from.ReadNotification(r)
	if err == nil && state.Paid {
		err = s.receive(r.Context(), method, state)
	}
	if err != nil {
		metrics.Payments.WithLabelValues(string(method), "refused").Inc()
		s.Log.WarnContext(r.Context(), "refused a payment notification", "method", method, "number", state.Number, "error", err)
	}
	from.Acknowledge(w, err)
}

// receive records money that a gateway has taken, once, however often it hears of it.
func (s *Service) receive(ctx context.Context, method Method, state gateway.TradeState) error {
	id, _ := strconv.ParseInt(state.Number, 10, 64) // any other number is not ours
	seen, err := db.OrNil(s.DB.Payment.Query().Where(payment.ID(id), payment.MethodEQ(method)).Only(ctx))
	switch {
	case err != nil:
		return err
	case state.Amount <= 0:
		return errWrongAmount
	case seen == nil || seen.Trade.Number != state.Number:
		return s.receiveUnknown(ctx, method, state)
	case seen.Amount != state.Amount:
		return fmt.Errorf("%w: %s and not %s", errWrongAmount, state.Amount, seen.Amount)
	case seen.Status == payment.StatusPaid:
		return nil
	}
	return s.change(ctx, seen, func(ctx context.Context, tx *db.Tx, p *ent.Payment) error {
		if p.Status == payment.StatusPaid || p.Trade.Returned {
			return nil
		}
		p.Status, p.PaidAt, p.Trade.Reference, p.Trade.Returned = payment.StatusPaid, new(tx.Now()), state.Reference, state.Refunding
		if err := s.save(ctx, tx, p); err != nil {
			return err
		}
		if count(tx, p.Method, "paid"); state.Refunding {
			return s.holdStray(ctx, tx, p, refund.CauseStrayPayment)
		} else if p.OrderID == 0 {
			return s.fillWallet(ctx, tx, p)
		}
		if accepted, err := s.Orders.Accept(ctx, tx, p); accepted || err != nil {
			return err
		}
		s.tell(tx, p, apperr.Say("Your payment is on its way back", "你的付款将原路退回"),
			apperr.Say("¥%s arrived after the order was closed or paid.", "¥%s 到账时订单已关闭或已付款。", p.Amount))
		return s.holdStray(ctx, tx, p, refund.CauseStrayPayment)
	})
}

// receiveUnknown leaves the money to an admin, since another system may share the merchant account.
func (s *Service) receiveUnknown(ctx context.Context, method Method, state gateway.TradeState) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if _, err := tx.LockCounter(ctx, "unknown payments"); err != nil {
			return err
		}
		known, err := tx.Payment.Query().Where(payment.OrderID(0), payment.PayerID(0), payment.MethodEQ(method), func(s *sql.Selector) {
			s.Where(sqljson.ValueEQ(payment.FieldTrade, state.Number, sqljson.Path("number"), sqljson.Unquote(true)))
		}).Exist(ctx)
		if known || err != nil {
			return err
		}
		p, err := tx.Payment.Create().SetID(tx.NewID()).SetPayerID(0).SetMethod(method).SetStatus(payment.StatusPaid).SetAmount(state.Amount).
			SetTrade(&stored.Trade{Number: state.Number, Reference: state.Reference}).SetCreatedAt(tx.Now()).SetPaidAt(tx.Now()).Save(ctx)
		if err != nil {
			return err
		}
		return s.holdStray(ctx, tx, p, refund.CauseUnknownPayment)
	})
}

// holdStray books money that nothing was waiting for as owed to whoever paid it.
func (s *Service) holdStray(ctx context.Context, tx *db.Tx, p *ent.Payment, cause refund.Cause) error {
	p.Stray = true
	count(tx, p.Method, "stray")
	if err := wallet.Record(ctx, tx, s.posting(p, posting.KindStray, posting.SourceGateway, posting.TargetOwed, p.Amount)); err != nil {
		return err
	}
	r, err := s.reserve(ctx, tx, p, cause, p.Amount, "")
	if err != nil {
		return err
	}
	return s.report(ctx, tx, p, r)
}
