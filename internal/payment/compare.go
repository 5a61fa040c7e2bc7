package payment

import (
	"context"
	"fmt"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/db"
)

const comparePage = 200

// heldGateway refuses even the questions that an admin sets off, until a restored copy is released.
// New payments, and the jobs that close and refund, stop before they reach it.
type heldGateway struct {
	gateway.Gateway
	db *db.DB
}

func (g heldGateway) Query(ctx context.Context, number string) (gateway.TradeState, error) {
	if err := g.db.Released(ctx); err != nil {
		return gateway.TradeState{}, err
	}
	return g.Gateway.Query(ctx, number)
}

func (g heldGateway) QueryRefund(ctx context.Context, r gateway.Refund) (gateway.RefundState, error) {
	if err := g.db.Released(ctx); err != nil {
		return gateway.RefundUnknown, err
	}
	return g.Gateway.QueryRefund(ctx, r)
}

// HoldGateways leaves Compare as the only caller of a restored copy's gateways. Call it once they are set.
func (s *Service) HoldGateways() {
	if s.DB.Home.Held {
		for method, through := range s.Gateways {
			s.Gateways[method] = heldGateway{through, s.DB}
		}
	}
}

// Comparison counts what Compare found.
type Comparison struct{ Payments, Refunds, Different, Unanswered int }

type comparer struct {
	Comparison
	say func(line string)
}

// Compare asks the gateways about every payment and refund that is unfinished or has moved since then,
// and changes nothing on either side. It says each difference, and each question that got no answer.
func (s *Service) Compare(ctx context.Context, since time.Time, say func(line string)) (Comparison, error) {
	c := &comparer{say: say}
	refunding := refund.Or(refund.StatusIn(refund.StatusPending, refund.StatusStuck), refund.FinishedAtGTE(since))
	worthAsking := payment.Or(payment.StatusEQ(payment.StatusPending), payment.CreatedAtGTE(since),
		db.Among(payment.FieldID, refund.Table, refund.FieldPaymentID, refunding))
	for after := int64(0); ; {
		rows, err := s.DB.Payment.Query().Where(payment.IDGT(after), payment.MethodNotIn(payment.MethodWallet, payment.MethodCounter), worthAsking).
			Order(payment.ByID()).Limit(comparePage).All(ctx)
		if err != nil || len(rows) == 0 {
			return c.Comparison, err
		}
		refunds, err := s.DB.Refund.Query().Where(refund.PaymentIDIn(db.Map(rows, idOf)...)).Order(refund.ByID()).All(ctx)
		if err != nil {
			return c.Comparison, err
		}
		ofPayment := db.Group(refunds, func(r *ent.Refund) int64 { return r.PaymentID })
		for _, p := range rows {
			through, err := s.gateway(p.Method)
			if held, ok := through.(heldGateway); ok {
				through = held.Gateway
			}
			c.payment(ctx, through, err, p, ofPayment[p.ID])
			after = p.ID
		}
	}
}

func (c *comparer) payment(ctx context.Context, through gateway.Gateway, err error, p *ent.Payment, refunds []*ent.Refund) {
	c.Payments++
	subject := fmt.Sprintf("%s payment %s of ¥%s", p.Method, p.Trade.Number, p.Amount)
	if p.OrderID != 0 {
		subject += fmt.Sprint(" for order ", p.OrderID)
	}
	var state gateway.TradeState
	if err == nil {
		state, err = through.Query(ctx, p.Trade.Number)
	}
	if c.note(subject, string(p.Status), tradeDifference(p, state), err); err != nil {
		return
	}
	for _, r := range refunds {
		c.Refunds++
		// One that was never sent from here may have been sent by the original.
		state, err := through.QueryRefund(ctx, request(p, r))
		c.note(fmt.Sprintf("Refund %s of ¥%s, from %s,", RefundNumber(r), r.Amount, subject), string(r.Status), refundDifference(r, state), err)
	}
}

func (c *comparer) note(subject, here, there string, err error) {
	if err != nil {
		c.Unanswered++
		c.say(fmt.Sprintf("%s is %s here, and the gateway gave no answer: %v", subject, here, err))
	} else if there != "" {
		c.Different++
		c.say(fmt.Sprintf("%s is %s here, but %s at the gateway.", subject, here, there))
	}
}

// tradeDifference is the gateway's side of the story, or empty when the two agree.
func tradeDifference(p *ent.Payment, state gateway.TradeState) string {
	switch paid := p.Status == payment.StatusPaid; {
	case state.Paid && state.Amount != p.Amount:
		return "paid with ¥" + state.Amount.String()
	case state.Returned && !paid:
		return "paid and returned"
	case state.Refunding && !paid:
		return "paid, and refunded in whole or part"
	case state.Returned && p.Reserved < p.Amount || state.Refunding && p.Reserved == 0:
		return "refunded"
	case state.Paid && !paid:
		return "paid"
	case !state.Paid && paid:
		return "not paid"
	case state.Closed && p.Status == payment.StatusPending:
		return "closed"
	}
	return ""
}

func refundDifference(r *ent.Refund, state gateway.RefundState) string {
	switch done := r.Status == refund.StatusDone; {
	case state == gateway.RefundDone && !done:
		return "returned"
	case state != gateway.RefundDone && done:
		return "not returned"
	case state == gateway.RefundProcessing && (r.Status != refund.StatusPending || r.SentAt == nil):
		return "under way"
	case state == gateway.RefundClosed && r.Status == refund.StatusPending:
		return "closed"
	case state == gateway.RefundAbnormal && r.Status == refund.StatusPending:
		return "sent without reaching the payer"
	}
	return ""
}
