// Package adoption finds homes for the pets that stores give away.
package adoption

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/adoption"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/store"
)

const maxOpen = 10

var (
	errNoApplication = apperr.Missing("application", "领养申请").At("id")
	errDecided       = apperr.New(apperr.InvalidState, "This application is no longer open.", "该申请已处理。").At("id")
)

// Status is a value of the schema's AdoptionStatus.
type Status = adoption.Status

// Service keeps applications.
type Service struct {
	*platform.Platform

	catalog *catalog.Service
	orders  *order.Service
	inboxes *inbox.Service
}

// New makes the service.
func New(p *platform.Platform, stores *store.Service, pets *catalog.Service, orders *order.Service, inboxes *inbox.Service) *Service {
	s := &Service{p, pets, orders, inboxes}
	stores.OnClose(func(ctx context.Context, tx *db.Tx, storeID int64) error {
		return s.declineAll(ctx, tx, adoption.StoreID(storeID))
	})
	pets.OnPetGone = func(ctx context.Context, tx *db.Tx, petID int64) error {
		return s.declineAll(ctx, tx, adoption.PetID(petID))
	}
	return s
}

func idOf(a *ent.Adoption) int64 { return a.ID }

var isOpen = adoption.StatusEQ(adoption.StatusOpen)

// ApplyInput says who would take the pet in.
type ApplyInput struct {
	PetID   int64
	Message string
	Contact stored.Contact
}

// Apply asks for a pet that is offered for adoption.
func (s *Service) Apply(ctx context.Context, in ApplyInput) (*ent.Adoption, error) {
	var check input.Check
	check.Text("message", &in.Message, input.MaxDescription)
	if input.Within(&check, "contact", &in.Contact, (*input.Check).Contact); check.Err() != nil {
		return nil, check.Err()
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Adoption, error) {
		animal, err := s.admit(ctx, tx, in.PetID)
		if err != nil {
			return nil, err
		}
		managers, err := store.Managers(ctx, tx, animal.StoreID)
		if err != nil {
			return nil, err
		}
		id, title := tx.NewID(), apperr.Say("Someone would like to adopt %s", "有人申请领养 %s", animal.Name)
		s.inboxes.NotifyLast(tx, inbox.Notice(inbox.KindAdoption, id, title, apperr.Verbatim(in.Message)), managers...)
		return tx.Adoption.Create().SetID(id).SetPetID(animal.ID).SetPetName(animal.Name).SetStoreID(animal.StoreID).SetApplicantID(authz.UserID(ctx)).
			SetMessage(in.Message).SetContact(&in.Contact).SetStatus(adoption.StatusOpen).SetCreatedAt(tx.Now()).Save(ctx)
	})
}

func (s *Service) admit(ctx context.Context, tx *db.Tx, petID int64) (*ent.Pet, error) {
	if err := idempotency.LockCaller(ctx, tx, authz.UserID(ctx)); err != nil {
		return nil, err
	}
	pen, err := s.catalog.LockPen(ctx, tx, []int64{petID})
	if err != nil {
		return nil, err
	}
	animal, err := pen.ForSale(petID)
	if err != nil {
		return nil, err
	}
	open, err := tx.Adoption.Query().Where(adoption.ApplicantID(authz.UserID(ctx)), isOpen).All(ctx)
	switch {
	case !catalog.ForAdoption(animal):
		return nil, apperr.New(apperr.InvalidState, "This pet is for sale, not for adoption.", "该宠物为出售，不可领养。").At("petId")
	case slices.ContainsFunc(open, func(a *ent.Adoption) bool { return a.PetID == petID }):
		return nil, apperr.New(apperr.AlreadyExists, "You have applied for this pet already.", "你已申请领养该宠物。").At("petId")
	case len(open) >= maxOpen:
		return nil, apperr.New(apperr.InvalidState, "You have %d open applications. Withdraw one first.", "你已有 %d 个待处理的申请，请先撤回一个。", len(open))
	}
	return animal, err
}

// Own pages the caller's applications, newest first.
func (s *Service) Own(ctx context.Context, r page.Request) (*page.Page[*ent.Adoption], error) {
	return page.Rows(ctx, r, s.DB.Adoption.Query().Where(adoption.ApplicantID(authz.UserID(ctx))), page.Newest(idOf))
}

// List pages a store's applications for its staff, oldest first.
func (s *Service) List(ctx context.Context, storeID int64, petID *int64, status *Status, r page.Request) (*page.Page[*ent.Adoption], error) {
	if err := authz.Require(ctx, authz.OrderRead, storeID); err != nil {
		return nil, err
	}
	query := s.DB.Adoption.Query().Where(adoption.StoreID(storeID), adoption.StatusEQ(input.Or(status, adoption.StatusOpen)), db.If(petID, adoption.PetID))
	return page.Rows(ctx, r, query, page.Oldest(idOf))
}
