package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/catalog"
)

func (r query) Pets(ctx context.Context, filter *catalog.PetFilter, sort *catalog.Sort, first *int, after *string, number *int) (*model.PetConnection, error) {
	return r.s.Catalog.ListPets(ctx, orEmpty(filter), sort, paging(first, after, number))
}

func (r query) Pet(ctx context.Context, id int64) (*ent.Pet, error) {
	return r.s.Catalog.Pet(ctx, id)
}

func (r mutation) PetCreate(ctx context.Context, in catalog.PetCreateInput) (*model.PetPayload, error) {
	return payload(r.s.Catalog.CreatePet(ctx, in))
}

func (r mutation) PetUpdate(ctx context.Context, id int64, in catalog.PetUpdateInput) (*model.PetPayload, error) {
	return payload(r.s.Catalog.UpdatePet(ctx, id, in))
}

func (r mutation) PetDelete(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Catalog.DeletePet(ctx, id))
}

type petFields root

func (r root) Pet() generated.PetResolver { return petFields(r) }

func (r petFields) Store(ctx context.Context, p *ent.Pet) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, p.StoreID)
}

func (petFields) Cover(_ context.Context, p *ent.Pet) (*stored.Image, error) {
	return cover(p.Pictures)
}

func (petFields) Available(_ context.Context, p *ent.Pet) (bool, error) {
	return catalog.Available(p) && !catalog.ForAdoption(p), nil
}

func (r petFields) IsFavourite(ctx context.Context, p *ent.Pet) (bool, error) {
	return r.s.Catalog.IsFavourite(ctx, p.ID)
}

func (r petFields) ForAdoption(_ context.Context, p *ent.Pet) (bool, error) {
	return catalog.ForAdoption(p), nil
}
