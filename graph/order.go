package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/platform/money"
)

func (r query) Order(ctx context.Context, id int64) (*order.Order, error) {
	return r.s.Orders.Get(ctx, id)
}

func (r query) Orders(ctx context.Context, filter *order.Filter, first *int, after *string, number *int) (*model.OrderConnection, error) {
	return r.s.Orders.Search(ctx, orEmpty(filter), paging(first, after, number))
}

func (r viewer) Orders(ctx context.Context, _ *model.Viewer, filter *order.Filter, first *int, after *string, number *int) (*model.OrderConnection, error) {
	return r.s.Orders.Own(ctx, orEmpty(filter), paging(first, after, number))
}

func (r mutation) OrderPlace(ctx context.Context, in order.PlaceInput) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Place(ctx, in))
}

func (r mutation) OrderPay(ctx context.Context, id int64, method payment.Method, idempotencyKey *string) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Pay(ctx, id, method, idempotencyKey))
}

func (r mutation) OrderCancel(ctx context.Context, id int64) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Cancel(ctx, id))
}

func (r subscription) OrderUpdated(ctx context.Context, storeID *int64) (<-chan *order.Order, error) {
	return r.s.Orders.Follow(ctx, storeID)
}

type orderFields root

func (r root) Order() generated.OrderResolver { return orderFields(r) }

func (r orderFields) Store(ctx context.Context, o *order.Order) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, o.StoreID)
}

func (r orderFields) Buyer(ctx context.Context, o *order.Order) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, o.BuyerID)
}

func (r orderFields) CanPay(ctx context.Context, o *order.Order) (bool, error) {
	return r.s.Orders.CanPay(ctx, o), nil
}

func (r orderFields) CanCancel(ctx context.Context, o *order.Order) (bool, error) {
	return r.s.Orders.CanCancel(ctx, o), nil
}

type orderLineFields root

func (r root) OrderLine() generated.OrderLineResolver { return orderLineFields(r) }

func (orderLineFields) Total(_ context.Context, line *ent.OrderLine) (money.Fen, error) {
	return line.UnitPrice.Times(line.Quantity), nil
}

func (r orderLineFields) Product(ctx context.Context, line *ent.OrderLine) (*catalog.Product, error) {
	return r.s.Catalog.Product(ctx, line.ProductID)
}

func (r orderLineFields) Pet(ctx context.Context, line *ent.OrderLine) (*ent.Pet, error) {
	return r.s.Catalog.Pet(ctx, order.PetOf(line))
}

type orderPayloadFields root

func (r root) OrderPayload() generated.OrderPayloadResolver { return orderPayloadFields(r) }

func (orderPayloadFields) Payment(_ context.Context, p *model.OrderPayload) (*ent.Payment, error) {
	if p.Result == nil || len(p.Result.Payments) == 0 {
		return nil, nil
	}
	return p.Result.Payments[len(p.Result.Payments)-1], nil
}
