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
)

func (r query) Categories(ctx context.Context) ([]*ent.Category, error) {
	return r.s.Catalog.Categories(ctx)
}

func (r query) Products(ctx context.Context, filter *catalog.ProductFilter, sort *catalog.Sort, first *int, after *string, number *int) (*model.ProductConnection, error) {
	return r.s.Catalog.ListProducts(ctx, orEmpty(filter), sort, paging(first, after, number))
}

func (r query) Product(ctx context.Context, id int64) (*catalog.Product, error) {
	return r.s.Catalog.Product(ctx, id)
}

func (r query) StockMovements(ctx context.Context, variantID int64, first *int, after *string, number *int) (*model.StockMovementConnection, error) {
	movements, err := r.s.Catalog.StockMovements(ctx, variantID, paging(first, after, number))
	expect(ctx, movements, r.s.Accounts.Users, func(m *ent.StockMovement) int64 { return m.ActorID })
	expect(ctx, movements, r.s.Orders.Records, func(m *ent.StockMovement) int64 { return m.OrderID })
	return movements, err
}

func (r mutation) CategoryCreate(ctx context.Context, in catalog.CategoryInput) (*model.CategoryPayload, error) {
	return payload(r.s.Catalog.CreateCategory(ctx, in))
}

func (r mutation) CategoryUpdate(ctx context.Context, id int64, in catalog.CategoryInput) (*model.CategoryPayload, error) {
	return payload(r.s.Catalog.UpdateCategory(ctx, id, in))
}

func (r mutation) CategoryDelete(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Catalog.DeleteCategory(ctx, id))
}

func (r mutation) ProductCreate(ctx context.Context, in catalog.ProductCreateInput) (*model.ProductPayload, error) {
	return payload(r.s.Catalog.CreateProduct(ctx, in))
}

func (r mutation) ProductUpdate(ctx context.Context, id int64, in catalog.ProductUpdateInput) (*model.ProductPayload, error) {
	return payload(r.s.Catalog.UpdateProduct(ctx, id, in))
}

func (r mutation) ProductDelete(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Catalog.DeleteProduct(ctx, id))
}

func (r mutation) VariantCreate(ctx context.Context, productID int64, in catalog.VariantInput) (*model.VariantPayload, error) {
	return payload(r.s.Catalog.CreateVariant(ctx, productID, in))
}

func (r mutation) VariantUpdate(ctx context.Context, id int64, in catalog.VariantUpdateInput) (*model.VariantPayload, error) {
	return payload(r.s.Catalog.UpdateVariant(ctx, id, in))
}

func (r mutation) VariantDelete(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Catalog.DeleteVariant(ctx, id))
}

func (r mutation) StockReceive(ctx context.Context, in catalog.StockChangeInput) (*model.VariantPayload, error) {
	return payload(r.s.Catalog.ReceiveStock(ctx, in))
}

func (r mutation) StockWriteOff(ctx context.Context, in catalog.StockChangeInput) (*model.VariantPayload, error) {
	return payload(r.s.Catalog.WriteOffStock(ctx, in))
}

type productFields root

func (r root) Product() generated.ProductResolver { return productFields(r) }

func (r productFields) Store(ctx context.Context, p *catalog.Product) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, p.StoreID)
}

func (r productFields) Category(ctx context.Context, p *catalog.Product) (*ent.Category, error) {
	return r.s.Catalog.Category(ctx, p.CategoryID)
}

func (productFields) Cover(_ context.Context, p *catalog.Product) (*stored.Image, error) {
	return cover(p.Pictures)
}

func (r productFields) IsFavourite(ctx context.Context, p *catalog.Product) (bool, error) {
	return r.s.Catalog.IsFavourite(ctx, p.ID)
}

type variantFields root

func (r root) Variant() generated.VariantResolver { return variantFields(r) }

func (r variantFields) Stock(ctx context.Context, v *ent.Variant) (int, error) {
	return r.s.Catalog.Stocks.Get(ctx, v.ID)
}

type stockMovementFields root

func (r root) StockMovement() generated.StockMovementResolver { return stockMovementFields(r) }

func (r stockMovementFields) Actor(ctx context.Context, m *ent.StockMovement) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, m.ActorID)
}

func (r stockMovementFields) Order(ctx context.Context, m *ent.StockMovement) (*order.Order, error) {
	return r.s.Orders.Get(ctx, m.OrderID)
}

func (r variantFields) Product(ctx context.Context, v *ent.Variant) (*catalog.Product, error) {
	return r.s.Catalog.Product(ctx, v.ProductID)
}
