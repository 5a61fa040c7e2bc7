package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/adoption"
	"github.com/pet-home/pethome/internal/order"
)

func (r query) Adoption(ctx context.Context, id int64) (*ent.Adoption, error) {
	return r.s.Adoptions.Get(ctx, id)
}

func (r query) Adoptions(ctx context.Context, storeID int64, petID *int64, status *adoption.Status, first *int, after *string, number *int) (*model.AdoptionConnection, error) {
	found, err := r.s.Adoptions.List(ctx, storeID, petID, status, paging(first, after, number))
	r.s.expectOfAdoptions(ctx, found)
	return found, err
}

func (r viewer) Adoptions(ctx context.Context, _ *model.Viewer, first *int, after *string, number *int) (*model.AdoptionConnection, error) {
	found, err := r.s.Adoptions.Own(ctx, paging(first, after, number))
	r.s.expectOfAdoptions(ctx, found)
	return found, err
}

func (s *Services) expectOfAdoptions(ctx context.Context, found *model.AdoptionConnection) {
	for _, a := range orEmpty(found).Nodes {
		s.Accounts.Users.Expect(ctx, a.ApplicantID)
		s.Stores.Records.Expect(ctx, a.StoreID)
		s.Catalog.Pets.Expect(ctx, a.PetID)
		s.Orders.Records.Expect(ctx, a.OrderID)
	}
}

func (r mutation) AdoptionApply(ctx context.Context, in adoption.ApplyInput) (*model.AdoptionPayload, error) {
	return payload(r.s.Adoptions.Apply(ctx, in))
}

func (r mutation) AdoptionWithdraw(ctx context.Context, id int64) (*model.AdoptionPayload, error) {
	return payload(r.s.Adoptions.Withdraw(ctx, id))
}

func (r mutation) AdoptionApprove(ctx context.Context, id int64) (*model.AdoptionPayload, error) {
	return payload(r.s.Adoptions.Approve(ctx, id))
}

func (r mutation) AdoptionDecline(ctx context.Context, id int64, reason string) (*model.AdoptionPayload, error) {
	return payload(r.s.Adoptions.Decline(ctx, id, reason))
}

type adoptionFields root

func (r root) Adoption() generated.AdoptionResolver { return adoptionFields(r) }

func (r adoptionFields) Pet(ctx context.Context, a *ent.Adoption) (*ent.Pet, error) {
	return r.s.Catalog.Pet(ctx, a.PetID)
}

func (r adoptionFields) Store(ctx context.Context, a *ent.Adoption) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, a.StoreID)
}

func (r adoptionFields) Applicant(ctx context.Context, a *ent.Adoption) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, a.ApplicantID)
}

func (r adoptionFields) Order(ctx context.Context, a *ent.Adoption) (*order.Order, error) {
	return r.s.Orders.Get(ctx, a.OrderID)
}

func (adoptionFields) CanWithdraw(ctx context.Context, a *ent.Adoption) (bool, error) {
	return adoption.CanWithdraw(ctx, a), nil
}

func (adoptionFields) CanDecide(ctx context.Context, a *ent.Adoption) (bool, error) {
	return adoption.CanDecide(ctx, a), nil
}
