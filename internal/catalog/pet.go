package catalog

import (
	"cmp"
	"context"
	"reflect"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wordfilter"
)

const maxVaccinations = 50

func petID(p *ent.Pet) int64 { return p.ID }

func (s *Service) loadPets(ctx context.Context, ids []int64) (map[int64]*ent.Pet, error) {
	rows, err := s.DB.Pet.Query().Where(pet.IDIn(ids...), pet.Deleted(false)).All(ctx)
	return db.Index(rows, petID), err
}

// Pet returns a pet that the caller may see, or nil.
func (s *Service) Pet(ctx context.Context, id int64) (*ent.Pet, error) {
	p, err := s.Pets.Get(ctx, id)
	if p == nil {
		return nil, err
	}
	return visible(ctx, p, p.Listed, p.StoreID)
}

// PetDetails are the fields that a new pet can do without.
type PetDetails struct {
	Description  *string              `json:"description,omitzero"`
	Breed        *string              `json:"breed,omitzero"`
	Sex          *pet.Sex             `json:"sex,omitzero"`
	Birthday     *clock.Date          `json:"birthday,omitzero"`
	Vaccinations []stored.Vaccination `json:"vaccinations,omitzero"`
	PictureIDs   []int64              `json:"pictureIds,omitzero"`
	ForAdoption  *bool                `json:"forAdoption,omitzero"`
	Listed       *bool                `json:"listed,omitzero"`
}

// PetCreateInput describes a new pet.
type PetCreateInput struct {
	StoreID int64
	Name    string
	Species pet.Species
	Price   money.Fen
	PetDetails
}

// PetUpdateInput changes the fields that are given.
type PetUpdateInput struct {
	Name          *string      `json:"name,omitzero"`
	Species       *pet.Species `json:"species,omitzero"`
	Price         *money.Fen   `json:"priceFen,omitzero"`
	ClearBirthday *bool        `json:"clearBirthday,omitzero"`
	PetDetails
}

// vetPet needs the permission in the store, and then checks the input against the store's calendar.
func (s *Service) vetPet(ctx context.Context, needs authz.Permission, storeID int64, in PetUpdateInput) error {
	if err := authz.Require(ctx, needs, storeID); err != nil {
		return err
	}
	home, err := s.stores.Records.Get(ctx, storeID)
	if home == nil {
		return cmp.Or[error](err, store.ErrNoStore.At("storeId"))
	}
	today := clock.DateIn(s.Clock.Now(ctx), store.Zone(home))
	var check input.Check
	check.Name("name", in.Name, input.MaxName)
	if input.Or(in.ForAdoption, false) {
		check.That(input.Or(in.Price, 0) == 0, "price", "A pet for adoption costs 0.00.", "领养的宠物价格须为 0.00。")
	} else {
		check.That(in.ForAdoption == nil || in.Price != nil, "price", "Give the price to sell it at.", "请填写售价。")
		check.Price("price", in.Price)
	}
	check.Prose("description", in.Description, input.MaxDescription)
	check.Line("breed", in.Breed, input.MaxName)
	CheckHistory(&check, today, in.Birthday, in.Vaccinations)
	text := append(productText(in.Name, in.Description), wordfilter.Field(in.Breed, "breed"))
	for i, v := range in.Vaccinations {
		text = append(text, wordfilter.Field(&v.Name, "vaccinations", i, "name"))
	}
	return s.words.Vet(ctx, &check, review.SubjectPet, text...)
}

// CheckHistory wants an animal's birth and vaccinations to have happened.
func CheckHistory(check *input.Check, today clock.Date, birthday *clock.Date, shots []stored.Vaccination) {
	const future, chinese = "This day has not come yet.", "不能填写将来的日期。"
	check.That(input.Or(birthday, today) <= today, "birthday", future, chinese)
	check.Count("vaccinations", len(shots), 0, maxVaccinations)
	input.Each(check, "vaccinations", shots, func(check *input.Check, v *stored.Vaccination) {
		check.Name("name", &v.Name, input.MaxName)
		check.That(v.GivenOn <= today, "givenOn", future, chinese)
		check.That(input.Or(v.ExpiresOn, v.GivenOn) >= v.GivenOn, "expiresOn", "This is before it was given.", "到期日不能早于接种日。")
	})
}

func (in PetUpdateInput) onlyListing() bool {
	in.Listed = nil
	return reflect.ValueOf(in).IsZero()
}

// CreatePet offers an animal for sale, for the store's managers.
func (s *Service) CreatePet(ctx context.Context, in PetCreateInput) (*ent.Pet, error) {
	description := PetUpdateInput{Name: &in.Name, Species: &in.Species, Price: &in.Price, PetDetails: in.PetDetails}
	if err := s.vetPet(ctx, authz.CatalogEdit, in.StoreID, description); err != nil {
		return nil, err
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Pet, error) {
		if err := store.KeepOpen(ctx, tx, in.StoreID); err != nil {
			return nil, apperr.At(err, "storeId")
		}
		blank, err := tx.Pet.Create().SetID(tx.NewID()).SetStoreID(in.StoreID).SetFoldedName("").SetSpecies(in.Species).
			SetSex(pet.SexUnknown).SetStatus(pet.StatusAvailable).SetListed(true).SetCreatedAt(tx.Now()).Save(ctx)
		if err != nil {
			return nil, err
		}
		return s.describePet(ctx, tx, "petCreate", blank, description)
	})
}

// UpdatePet edits a pet. Staff may change only whether it is listed.
func (s *Service) UpdatePet(ctx context.Context, id int64, in PetUpdateInput) (*ent.Pet, error) {
	return s.editPet(ctx, id, editNeeds(in.onlyListing()), in, func(ctx context.Context, tx *db.Tx, p *ent.Pet) (*ent.Pet, error) {
		return s.describePet(ctx, tx, "petUpdate", p, in)
	})
}

func (s *Service) describePet(ctx context.Context, tx *db.Tx, action string, p *ent.Pet, in PetUpdateInput) (*ent.Pet, error) {
	pictures, err := s.media.Attach(ctx, tx, in.PictureIDs, p.Pictures)
	if err != nil {
		return nil, err
	}
	update := p.Update().SetNillableName(in.Name).SetNillableFoldedName(input.Folded(in.Name)).SetNillableSpecies(in.Species).
		SetNillablePrice(in.Price).SetNillableDescription(in.Description).SetNillableBreed(in.Breed).SetNillableSex(in.Sex).
		SetNillableBirthday(in.Birthday).SetPictures(pictures).SetNillableListed(in.Listed)
	if input.Or(in.ForAdoption, false) {
		update.SetPrice(0)
	}
	if input.Or(in.ClearBirthday, false) && in.Birthday == nil {
		update.ClearBirthday()
	}
	if in.Vaccinations != nil {
		update.SetVaccinations(in.Vaccinations)
	}
	return s.savePet(ctx, tx, update, action, in)
}

// DeletePet hides a pet for good, unless an unpaid order holds it.
func (s *Service) DeletePet(ctx context.Context, id int64) error {
	_, err := s.editPet(ctx, id, authz.CatalogEdit, PetUpdateInput{}, func(ctx context.Context, tx *db.Tx, p *ent.Pet) (*ent.Pet, error) {
		if p.Status == pet.StatusHeld {
			return nil, apperr.New(apperr.InvalidState, "An unpaid order holds this pet. Cancel it first.", "该宠物已被未付款订单预留，请先取消订单。").At("id")
		}
		return s.savePet(ctx, tx, p.Update().SetDeleted(true).SetListed(false), "petDelete", nil)
	})
	return err
}

func (s *Service) editPet(
	ctx context.Context, id int64, needs authz.Permission, in PetUpdateInput,
	change func(context.Context, *db.Tx, *ent.Pet) (*ent.Pet, error),
) (*ent.Pet, error) {
	seen, err := s.Pet(ctx, id)
	if seen == nil {
		return nil, cmp.Or[error](err, ErrNoPet.At("id"))
	}
	if err := s.vetPet(ctx, needs, seen.StoreID, in); err != nil {
		return nil, err
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Pet, error) {
		if err := store.KeepOpen(ctx, tx, seen.StoreID); err != nil {
			return nil, apperr.At(err, "id")
		}
		pen, err := s.LockPen(ctx, tx, []int64{id})
		if err != nil {
			return nil, err
		}
		if pen.pets[id].Deleted {
			return nil, ErrNoPet.At("id")
		}
		return change(ctx, tx, pen.pets[id])
	})
}

func (s *Service) savePet(ctx context.Context, tx *db.Tx, update *ent.PetUpdateOne, action string, detail any) (*ent.Pet, error) {
	p, err := update.Save(ctx)
	if err != nil {
		return nil, err
	}
	s.petIndex.Changed(tx, p.ID)
	if s.petsChanged(tx, p.StoreID, p.ID); p.Deleted || !ForAdoption(p) {
		if err := s.OnPetGone(ctx, tx, p.ID); err != nil {
			return nil, err
		}
	}
	return p, audit.Record(ctx, tx, action, p.StoreID, p.ID, detail)
}
