package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/refundrequest"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
)

func (r query) RefundRequests(ctx context.Context, storeID int64, status *refundrequest.Status, first *int, after *string, number *int) (*model.RefundRequestConnection, error) {
	found, err := r.s.Orders.Requests(ctx, storeID, status, paging(first, after, number))
	expect(ctx, found, r.s.Orders.Records, func(asked *ent.RefundRequest) int64 { return asked.OrderID })
	return found, err
}

func (r query) StuckRefunds(ctx context.Context, first *int, after *string, number *int) (*model.RefundConnection, error) {
	found, err := r.s.Payments.Stuck(ctx, paging(first, after, number))
	expect(ctx, found, r.s.Payments.Loader, func(stuck *ent.Refund) int64 { return stuck.PaymentID })
	expect(ctx, found, r.s.Orders.Records, func(stuck *ent.Refund) int64 { return stuck.OrderID })
	return found, err
}

func (r mutation) OrderRefund(ctx context.Context, id int64, amount money.Fen, reason string, lines []*order.UnitsInput, restock *bool, key string) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Refund(ctx, id, order.RefundInput{Amount: &amount, Lines: db.Map(lines, orEmpty), Reason: reason, Restock: restock}, key))
}

func (r mutation) OrderRestock(ctx context.Context, id int64, lines []*order.UnitsInput, key *string) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Restock(ctx, id, db.Map(lines, orEmpty), key))
}

func (r mutation) OrderRefundRequest(ctx context.Context, id int64, in order.RefundRequestInput) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Request(ctx, id, in))
}

func (r mutation) RefundRequestWithdraw(ctx context.Context, id int64) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Withdraw(ctx, id))
}

func (r mutation) RefundRequestGrant(ctx context.Context, id int64, restock *bool) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Grant(ctx, id, restock))
}

func (r mutation) RefundRequestDecline(ctx context.Context, id int64, reason string) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Decline(ctx, id, reason))
}

func (r mutation) RefundRetry(ctx context.Context, id int64) (*model.RefundPayload, error) {
	return payload(r.s.Payments.Retry(ctx, id))
}

func (r mutation) RefundCredit(ctx context.Context, id int64, userID *int64) (*model.RefundPayload, error) {
	return payload(r.s.Payments.CreditStuck(ctx, id, userID))
}

func (r mutation) RefundSettle(ctx context.Context, id int64, note string) (*model.RefundPayload, error) {
	return payload(r.s.Payments.Settle(ctx, id, note))
}

type refundFields root

func (r root) Refund() generated.RefundResolver { return refundFields(r) }

func (r refundFields) Method(_ context.Context, of *ent.Refund) (payment.Method, error) {
	return payment.Method(of.Method), nil
}

func (r refundFields) Payment(ctx context.Context, of *ent.Refund) (*ent.Payment, error) {
	return r.s.Payments.Get(ctx, of.PaymentID)
}

func (r refundFields) Number(_ context.Context, of *ent.Refund) (string, error) {
	return payment.RefundNumber(of), nil
}

func (r refundFields) Problem(ctx context.Context, of *ent.Refund) (*string, error) {
	return payment.Problem(ctx, of), nil
}

type refundRequestFields root

func (r root) RefundRequest() generated.RefundRequestResolver { return refundRequestFields(r) }

func (r refundRequestFields) Order(ctx context.Context, asked *ent.RefundRequest) (*order.Order, error) {
	return r.s.Orders.Get(ctx, asked.OrderID)
}

func (r refundRequestFields) CanWithdraw(ctx context.Context, asked *ent.RefundRequest) (bool, error) {
	return r.s.Orders.CanAnswer(ctx, asked, order.Withdrawing)
}

func (r refundRequestFields) CanGrant(ctx context.Context, asked *ent.RefundRequest) (bool, error) {
	return r.s.Orders.CanAnswer(ctx, asked, order.Granting)
}

func (r refundRequestFields) CanDecline(ctx context.Context, asked *ent.RefundRequest) (bool, error) {
	return r.s.Orders.CanAnswer(ctx, asked, order.Declining)
}
