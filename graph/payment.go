package graph

import (
	"context"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/payment"
)

func (r query) PaymentMethods(context.Context) ([]payment.Method, error) {
	return r.s.Payments.Methods(), nil
}

func (r query) Payment(ctx context.Context, id int64) (*ent.Payment, error) {
	return r.s.Payments.Get(ctx, id)
}

func (r mutation) GatewayTest(ctx context.Context, method payment.Method) (*model.DonePayload, error) {
	return done(r.s.Payments.TestKeys(ctx, method))
}

func (r subscription) PaymentUpdated(ctx context.Context, id int64) (<-chan *ent.Payment, error) {
	return r.s.Payments.Follow(ctx, id)
}

type paymentFields root

func (r root) Payment() generated.PaymentResolver { return paymentFields(r) }

func (r paymentFields) CashierURL(ctx context.Context, p *ent.Payment) (*string, error) {
	return r.s.Payments.CashierURL(ctx, p), nil
}

func (r paymentFields) ShowAsQR(_ context.Context, p *ent.Payment) (bool, error) {
	return payment.ShowAsQR(p), nil
}

func (r paymentFields) Reference(_ context.Context, p *ent.Payment) (*string, error) {
	return orNull(orEmpty(p.Trade).Reference), nil
}

func (r paymentFields) ExpiresAt(_ context.Context, p *ent.Payment) (*time.Time, error) {
	return orNull(orEmpty(p.Trade).Deadline), nil
}

func (r paymentFields) Order(ctx context.Context, p *ent.Payment) (*order.Order, error) {
	return r.s.Orders.Get(ctx, p.OrderID)
}
