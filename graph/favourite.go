package graph

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/favourite"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/catalog"
)

func (r viewer) Favourites(ctx context.Context, _ *model.Viewer, kind *favourite.Kind, first *int, after *string, number *int) (*model.FavouriteConnection, error) {
	return r.s.Catalog.Favourites(ctx, kind, paging(first, after, number))
}

func (r mutation) FavouriteAdd(ctx context.Context, itemID int64) (*model.FavouritePayload, error) {
	return payload(r.s.Catalog.AddFavourite(ctx, itemID))
}

func (r mutation) FavouriteRemove(ctx context.Context, itemID int64) (*model.DonePayload, error) {
	return done(r.s.Catalog.RemoveFavourite(ctx, itemID))
}

type favouriteFields root

func (r root) Favourite() generated.FavouriteResolver { return favouriteFields(r) }

func (r favouriteFields) Name(ctx context.Context, f *ent.Favourite) (string, error) {
	current, err := r.s.Catalog.ItemName(ctx, f.Kind, f.ItemID)
	return cmp.Or(current, f.Name), err
}

func (r favouriteFields) Product(ctx context.Context, f *ent.Favourite) (*catalog.Product, error) {
	if f.Kind != favourite.KindProduct {
		return nil, nil
	}
	return r.s.Catalog.Product(ctx, f.ItemID)
}

func (r favouriteFields) Pet(ctx context.Context, f *ent.Favourite) (*ent.Pet, error) {
	if f.Kind != favourite.KindPet {
		return nil, nil
	}
	return r.s.Catalog.Pet(ctx, f.ItemID)
}
