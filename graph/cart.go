package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/cart"
	"github.com/pet-home/pethome/internal/order"
)

func (r viewer) Cart(ctx context.Context, _ *model.Viewer) (*cart.Cart, error) {
	return r.s.Carts.View(ctx)
}

func (r viewer) Addresses(ctx context.Context, _ *model.Viewer) ([]*ent.Address, error) {
	return r.s.Carts.Addresses(ctx)
}

func (r mutation) CartAdd(ctx context.Context, line order.LineInput) (*model.CartPayload, error) {
	return payload(r.s.Carts.Add(ctx, line))
}

func (r mutation) CartSet(ctx context.Context, line order.LineInput) (*model.CartPayload, error) {
	return payload(r.s.Carts.Set(ctx, line))
}

func (r mutation) CartClear(ctx context.Context, storeID *int64) (*model.CartPayload, error) {
	return payload(r.s.Carts.Clear(ctx, storeID))
}

func (r mutation) AddressCreate(ctx context.Context, in cart.AddressInput) (*model.AddressPayload, error) {
	return payload(r.s.Carts.SaveAddress(ctx, nil, in))
}

func (r mutation) AddressUpdate(ctx context.Context, id int64, in cart.AddressInput) (*model.AddressPayload, error) {
	return payload(r.s.Carts.SaveAddress(ctx, &id, in))
}

func (r mutation) AddressDelete(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Carts.DeleteAddress(ctx, id))
}

type cartGroupFields root

func (r root) CartGroup() generated.CartGroupResolver { return cartGroupFields(r) }

func (r cartGroupFields) Store(ctx context.Context, g *cart.Group) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, g.StoreID)
}
