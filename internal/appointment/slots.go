package appointment

import (
	"cmp"
	"context"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/store"
)

// Slot is a time that can be booked.
type Slot struct {
	StartsAt, EndsAt time.Time
	Price            money.Fen
	StaffIDs         []int64

	tiers        Tiers
	now          time.Time
	leastPercent int
}

// Terms are what cancelling it would cost.
func (s *Slot) Terms() *stored.Terms {
	return s.tiers.terms(s.Price, s.StartsAt, s.now, s.leastPercent)
}

// SlotQuery says what a slot is wanted for: one of the caller's pets, an animal of some kind, or a booking to move.
type SlotQuery struct {
	ServiceID                           int64
	Date                                clock.Date
	StaffID, PetProfileID, Rescheduling *int64
	Animal
}

// Slots lists what can be booked on one of the store's days.
func (s *Service) Slots(ctx context.Context, q SlotQuery) ([]*Slot, error) {
	like := Slot{tiers: s.rules.Tiers, now: s.Clock.Now(ctx)}
	j, err := s.jobFor(ctx, q, &like)
	if err != nil {
		return nil, err
	}
	starts := j.starts(q.Date, like.now)
	if len(starts) == 0 || len(j.staffIDs) == 0 {
		return nil, nil
	}
	taken, err := readBookings(ctx, s.DB.Appointment, input.Or(q.Rescheduling, 0), during(j.staffIDs, span{starts[0], j.busy(starts[len(starts)-1]).to}))
	return db.Map(j.openings(q.Date, starts, taken), func(o opening) *Slot {
		slot := like
		slot.StartsAt, slot.EndsAt, slot.Price, slot.StaffIDs = o.start, j.visit(o.start).to, j.price, o.staffIDs
		return &slot
	}), err
}

func (s *Service) jobFor(ctx context.Context, q SlotQuery, like *Slot) (*job, error) {
	offered, err := s.Services.Get(ctx, q.ServiceID)
	if offered == nil || !offered.Listed && q.Rescheduling == nil {
		return nil, cmp.Or[error](err, errNoService.At("serviceId"))
	}
	p, err := s.plan(ctx, offered.StoreID)
	if err != nil {
		return nil, err
	}
	if q.Rescheduling != nil {
		return s.jobForMoving(ctx, q, p, offered, like)
	}
	pet := patient{Animal: q.Animal, unseen: q.Species != nil}
	if q.PetProfileID != nil {
		profile, err := s.Profiles.Get(ctx, *q.PetProfileID)
		if profile == nil || !authz.Is(ctx, profile.OwnerID) {
			return nil, cmp.Or[error](err, errNoProfile.At(profileField))
		}
		pet = profiled(profile)
	} else if !pet.unseen {
		pet.unseen = authz.Holds(ctx, authz.CalendarRun, offered.StoreID)
	}
	return newJob(p, offered, pet, q.Date, q.StaffID)
}

func (s *Service) jobForMoving(ctx context.Context, q SlotQuery, p plan, offered *ent.Service, like *Slot) (*job, error) {
	a, err := s.Get(ctx, *q.Rescheduling)
	if a == nil || a.ServiceID != offered.ID {
		return nil, cmp.Or[error](err, apperr.Missing("appointment", "预约").At("rescheduling"))
	}
	if err := s.movable(ctx, a.Appointment); err != nil {
		return nil, blame(err, "rescheduling")
	}
	o, err := s.Order(ctx, a)
	if err != nil {
		return nil, err
	}
	profile, err := s.Profiles.Get(ctx, a.PetProfileID)
	if err != nil {
		return nil, err
	}
	like.tiers, like.leastPercent = a.Tiers, s.floorAfterMove(ctx, a.Appointment, o)
	return jobAgain(ctx, p, offered, a.Appointment, o.Total, profile, q.Date, q.StaffID)
}

// plan is the cached one, for showing. Bookings read their own.
func (s *Service) plan(ctx context.Context, storeID int64) (plan, error) {
	home, err := s.stores.Records.Get(ctx, storeID)
	if home == nil {
		return plan{}, cmp.Or[error](err, store.ErrNoStore.At("storeId"))
	}
	rotas, err := s.rotas.Get(ctx, storeID)
	return plan{home, rotas}, err
}
