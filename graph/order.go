package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/money"
)

func (r query) Order(ctx context.Context, id int64) (*order.Order, error) {
	return r.s.Orders.Get(ctx, id)
}

func (r query) Orders(ctx context.Context, filter *order.Filter, first *int, after *string, number *int) (*model.OrderConnection, error) {
	return r.s.Orders.Search(ctx, orEmpty(filter), paging(first, after, number))
}

func (r query) OrderQuote(ctx context.Context, in order.PlaceInput) (*model.QuotePayload, error) {
	return payload(r.s.Orders.Quote(ctx, in))
}

func (r viewer) Orders(ctx context.Context, _ *model.Viewer, filter *order.Filter, first *int, after *string, number *int) (*model.OrderConnection, error) {
	return r.s.Orders.Own(ctx, orEmpty(filter), paging(first, after, number))
}

func (r mutation) OrderPlace(ctx context.Context, in order.PlaceInput) (*model.OrderPayload, error) {
	return begun(r.s.Orders.Place(ctx, in))
}

func (r mutation) OrderPay(ctx context.Context, id int64, method payment.Method, scene *gateway.Scene, key *string) (*model.OrderPayload, error) {
	return begun(r.s.Orders.Pay(ctx, id, method, scene, key))
}

func (r mutation) OrderCancel(ctx context.Context, id int64, reason *string) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Cancel(ctx, id, reason))
}

func (r mutation) OrderShip(ctx context.Context, id int64, carrier, trackingNumber string) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Ship(ctx, id, stored.Shipment{Carrier: carrier, TrackingNumber: trackingNumber}))
}

func (r mutation) OrderHandOver(ctx context.Context, id int64, code string) (*model.OrderPayload, error) {
	return payload(r.s.Orders.HandOver(ctx, id, code))
}

func (r mutation) OrderReceive(ctx context.Context, id int64) (*model.OrderPayload, error) {
	return payload(r.s.Orders.Receive(ctx, id))
}

func (r mutation) OrderNoteAdd(ctx context.Context, id int64, text string, key *string) (*model.OrderPayload, error) {
	return payload(r.s.Orders.AddNote(ctx, id, text, key))
}

func (r mutation) CounterSaleRecord(ctx context.Context, in order.CounterSaleInput) (*model.OrderPayload, error) {
	return payload(r.s.Orders.SellAtCounter(ctx, in))
}

func (r mutation) OrderCounterPay(ctx context.Context, id int64, key *string) (*model.OrderPayload, error) {
	return payload(r.s.Orders.PayAtCounter(ctx, id, key))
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
	return r.s.Accounts.UserOrWalkIn(ctx, o.BuyerID)
}

func (r orderFields) PickupCode(ctx context.Context, o *order.Order) (*string, error) {
	return r.s.Orders.PickupCode(ctx, o), nil
}

func (r orderFields) RefundIfCancelledNow(ctx context.Context, o *order.Order) (money.Fen, error) {
	return r.s.Orders.RefundIfCancelled(ctx, o)
}

func (r orderFields) CanPay(ctx context.Context, o *order.Order) (bool, error) {
	return r.s.Orders.Can(ctx, o, order.Paying), nil
}

func (r orderFields) CanCancel(ctx context.Context, o *order.Order) (bool, error) {
	return r.s.Orders.Can(ctx, o, order.Cancelling), nil
}

func (r orderFields) CanReceive(ctx context.Context, o *order.Order) (bool, error) {
	return r.s.Orders.Can(ctx, o, order.Receiving), nil
}

func (r orderFields) CanRequestRefund(ctx context.Context, o *order.Order) (bool, error) {
	return r.s.Orders.Can(ctx, o, order.Requesting), nil
}

func (r orderFields) CanCounterPay(ctx context.Context, o *order.Order) (bool, error) {
	return r.s.Orders.Can(ctx, o, order.PayingAtCounter), nil
}

func (r orderFields) CanShip(ctx context.Context, o *order.Order) (bool, error) {
	return r.s.Orders.Can(ctx, o, order.Shipping), nil
}

func (r orderFields) CanHandOver(ctx context.Context, o *order.Order) (bool, error) {
	return r.s.Orders.Can(ctx, o, order.HandingOver), nil
}

func (r orderFields) CanRefund(ctx context.Context, o *order.Order) (bool, error) {
	return r.s.Orders.Can(ctx, o, order.Refunding), nil
}

func (r orderFields) CanRestock(ctx context.Context, o *order.Order) (bool, error) {
	return r.s.Orders.Can(ctx, o, order.Restocking), nil
}

type orderLineFields root

func (r root) OrderLine() generated.OrderLineResolver { return orderLineFields(r) }

func (r orderLineFields) Total(_ context.Context, line *ent.OrderLine) (money.Fen, error) {
	return order.LineTotal(line), nil
}

func (r orderLineFields) Product(ctx context.Context, line *ent.OrderLine) (*catalog.Product, error) {
	return r.s.Catalog.Product(ctx, line.ProductID)
}

func (r orderLineFields) Pet(ctx context.Context, line *ent.OrderLine) (*ent.Pet, error) {
	return r.s.Catalog.Pet(ctx, order.PetOf(line))
}

func (r root) Quote() generated.QuoteResolver         { return orderFields(r) }
func (r root) QuoteLine() generated.QuoteLineResolver { return orderLineFields(r) }

type orderEventFields root

func (r root) OrderEvent() generated.OrderEventResolver { return orderEventFields(r) }

func (r orderEventFields) Actor(ctx context.Context, e *stored.Event) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, e.ActorID)
}

type orderPayloadFields root

func (r root) OrderPayload() generated.OrderPayloadResolver { return orderPayloadFields(r) }

func (orderPayloadFields) Payment(_ context.Context, p *model.OrderPayload) (*ent.Payment, error) {
	if p.Result == nil {
		return nil, nil
	}
	return p.Result.Payment(), nil
}
