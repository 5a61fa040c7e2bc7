package appointment

import (
	"cmp"
	"context"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/ent/petprofile"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
)

const (
	maxProfiles = 50
	maxGrams    = 1_000_000
)

var errNoProfile = apperr.Missing("pet profile", "宠物档案")

func readProfiles(ctx context.Context, profiles *ent.PetProfileClient, ids []int64) (map[int64]*ent.PetProfile, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := profiles.Query().Where(petprofile.IDIn(ids...)).All(ctx)
	return db.Index(rows, func(p *ent.PetProfile) int64 { return p.ID }), err
}

// OwnProfiles lists the caller's animals, oldest first. Staff reach one only through a booking.
func (s *Service) OwnProfiles(ctx context.Context) ([]*ent.PetProfile, error) {
	return s.DB.PetProfile.Query().Where(petprofile.OwnerID(authz.UserID(ctx))).Order(petprofile.ByID()).All(ctx)
}

// ProfileOf is the animal that a booking is for. Cancelling takes it out of the store's sight.
func (s *Service) ProfileOf(ctx context.Context, a *Appointment) (*ent.PetProfile, error) {
	if a.Status == appointment.StatusCancelled && !authz.Is(ctx, a.CustomerID) {
		return nil, nil
	}
	return s.Profiles.Get(ctx, a.PetProfileID)
}

// ProfileInput is the whole of a profile.
type ProfileInput struct {
	Name         string
	Species      stored.Species
	Breed, Notes *string
	WeightGrams  *int
	Birthday     *clock.Date
	Vaccinations []stored.Vaccination
}

// SaveProfile replaces one of the caller's profiles or, without an id, adds one.
func (s *Service) SaveProfile(ctx context.Context, id *int64, in ProfileInput) (*ent.PetProfile, error) {
	var check input.Check
	check.Name("name", &in.Name, input.MaxName)
	check.Line("breed", in.Breed, input.MaxName)
	check.Prose("notes", in.Notes, input.MaxDescription)
	check.Between("weightGrams", in.WeightGrams, 1, maxGrams)
	// Its owner could be anywhere, so today is the latest that it is in any zone.
	if catalog.CheckHistory(&check, clock.DateIn(s.Clock.Now(ctx).Add(widestOffset), time.UTC), in.Birthday, in.Vaccinations); check.Err() != nil {
		return nil, check.Err()
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.PetProfile, error) {
		profileID, err := s.clearProfile(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		return tx.PetProfile.Create().SetID(profileID).SetOwnerID(authz.UserID(ctx)).SetName(in.Name).SetSpecies(petprofile.Species(in.Species)).
			SetNillableBreed(in.Breed).SetNillableNotes(in.Notes).SetNillableWeightGrams(in.WeightGrams).SetNillableBirthday(in.Birthday).
			SetVaccinations(in.Vaccinations).Save(ctx)
	})
}

// DeleteProfile removes one of the caller's. Its bookings stand without it.
func (s *Service) DeleteProfile(ctx context.Context, id int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		_, err := s.clearProfile(ctx, tx, &id)
		return err
	})
}

// clearProfile returns an id that has no row: that of the caller's profile, which it deletes, or a new one.
func (s *Service) clearProfile(ctx context.Context, tx *db.Tx, id *int64) (int64, error) {
	owner, err := account.Lock(ctx, tx, authz.UserID(ctx))
	if err != nil {
		return 0, err
	}
	if id == nil {
		if count, err := tx.PetProfile.Query().Where(petprofile.OwnerID(owner.ID)).Count(ctx); err != nil || count >= maxProfiles {
			return 0, cmp.Or[error](err, apperr.New(apperr.InvalidState, "You can keep at most %d profiles.", "最多只能建立 %d 份宠物档案。", maxProfiles))
		}
		return tx.NewID(), nil
	}
	if deleted, err := tx.PetProfile.Delete().Where(petprofile.ID(*id), petprofile.OwnerID(owner.ID)).Exec(ctx); deleted == 0 {
		return 0, cmp.Or[error](err, errNoProfile.At("id"))
	}
	s.Profiles.Changed(tx, *id)
	return *id, nil
}
