package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/flashsale"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
)

func (r query) FlashSales(ctx context.Context, storeID *int64, over *bool, first *int, after *string, number *int) (*model.FlashSaleConnection, error) {
	return r.s.FlashSales.List(ctx, storeID, orEmpty(over), paging(first, after, number))
}

func (r query) FlashSale(ctx context.Context, id int64) (*ent.FlashSale, error) {
	return r.s.FlashSales.Records.Get(ctx, id)
}

func (r mutation) FlashSaleCreate(ctx context.Context, in flashsale.CreateInput) (*model.FlashSalePayload, error) {
	return payload(r.s.FlashSales.Create(ctx, in))
}

func (r mutation) FlashSaleEnd(ctx context.Context, id int64) (*model.FlashSalePayload, error) {
	return payload(r.s.FlashSales.End(ctx, id))
}

func (r mutation) FlashSaleBuy(ctx context.Context, id int64, addressID *int64, payWith *payment.Method, scene *gateway.Scene) (*model.OrderPayload, error) {
	return begun(r.s.FlashSales.Buy(ctx, id, order.PlaceInput{AddressID: addressID, PayWith: payWith, Scene: scene}))
}

func (r subscription) FlashSaleUpdated(ctx context.Context, id int64) (<-chan *ent.FlashSale, error) {
	return r.s.FlashSales.Follow(ctx, id)
}

type flashSaleFields root

func (r root) FlashSale() generated.FlashSaleResolver { return flashSaleFields(r) }

func (r flashSaleFields) Status(ctx context.Context, sale *ent.FlashSale) (flashsale.Status, error) {
	return r.s.FlashSales.Status(ctx, sale), nil
}

func (r flashSaleFields) Store(ctx context.Context, sale *ent.FlashSale) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, sale.StoreID)
}

func (r flashSaleFields) Product(ctx context.Context, sale *ent.FlashSale) (*catalog.Product, error) {
	return r.s.Catalog.Product(ctx, sale.ProductID)
}

func (r flashSaleFields) Variant(ctx context.Context, sale *ent.FlashSale) (*ent.Variant, error) {
	p, err := r.Product(ctx, sale)
	if p == nil {
		return nil, err
	}
	return p.Variant(sale.VariantID), nil
}

func (r flashSaleFields) HasBought(ctx context.Context, sale *ent.FlashSale) (bool, error) {
	return r.s.FlashSales.Bought.Get(ctx, sale.ID)
}
