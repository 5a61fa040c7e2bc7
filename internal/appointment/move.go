package appointment

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/store"
)

func notNow(english, chinese string, args ...any) error {
	return apperr.New(apperr.InvalidState, english, chinese, args...).At("id")
}

func wrongStatus(a *ent.Appointment) error {
	return notNow("This appointment is %s.", "该预约的状态是 %s。", a.Status)
}

// blame points a refusal at another field.
func blame(err error, field string) error {
	if refusal := apperr.Of(err); refusal != nil {
		return &apperr.Error{Code: refusal.Code, Phrase: refusal.Phrase, Field: []string{field}}
	}
	return err
}

// movable lets a customer move a booking once, before its start, and staff as often as they need to.
// A move that the store has made necessary does not count.
func (s *Service) movable(ctx context.Context, a *ent.Appointment) error {
	byCustomer := authz.Is(ctx, a.CustomerID)
	switch {
	case a.Status == appointment.StatusHeld:
		return notNow("Pay for this booking first, or cancel it and book another time.", "请先付款，或取消后重新预约。")
	case a.Status != appointment.StatusBooked && a.Status != appointment.StatusOverdue:
		return wrongStatus(a)
	case !byCustomer && s.pastGrace(ctx, a) && !authz.Holds(ctx, authz.ServiceEdit, a.StoreID):
		return notNow("This appointment has fallen due. Only a manager can move it.", "该预约已到期，只有店长可以改期。")
	case byCustomer && s.Clock.Reached(ctx, a.StartsAt):
		return notNow("This appointment has started. Ask the store.", "预约时间已过，请联系门店。")
	case byCustomer && a.Rescheduled && !a.Conflicted:
		return notNow("A booking can be moved only once.", "每个预约只能改期一次。")
	}
	return nil
}

// CanReschedule reports whether Reschedule would accept the appointment from a caller who can see it.
func (s *Service) CanReschedule(ctx context.Context, a *Appointment) (bool, error) {
	offered, err := s.Services.Get(ctx, a.ServiceID)
	return offered != nil && s.movable(ctx, a.Appointment) == nil, err
}

// jobAgain keeps a booking's price and length, and its staff member if the customer chose them.
func jobAgain(
	ctx context.Context, p plan, offered *ent.Service, a *ent.Appointment, price money.Fen, profile *ent.PetProfile, date clock.Date, staffID *int64,
) (*job, error) {
	j := &job{plan: p, service: offered, price: price, length: a.EndsAt.Sub(a.StartsAt), gap: a.BusyUntil.Sub(a.EndsAt)}
	if staffID == nil && !a.AnyStaff && slices.Contains(p.staffFor(offered), a.StaffID) {
		staffID = &a.StaffID
	}
	j.assign(staffID)
	return j, patient{profile: profile, unseen: profile == nil && !authz.Is(ctx, a.CustomerID)}.vaccinated(offered, date)
}

// Reschedule moves a booking to another time or person. From then on, cancelling costs at least today's rate.
func (s *Service) Reschedule(ctx context.Context, id int64, startsAt time.Time, staffID *int64) (*Appointment, error) {
	seen, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.change(ctx, seen, func(ctx context.Context, tx *db.Tx, a *ent.Appointment, o *order.Locked) error {
		sameTime := startsAt.Equal(a.StartsAt)
		stands := a.Status == appointment.StatusBooked || a.Status == appointment.StatusCheckedIn
		switch {
		case sameTime && input.Or(staffID, a.StaffID) == a.StaffID && stands && !Conflicted(&Appointment{Appointment: a}):
			return nil // a repeat
		case sameTime && !authz.Is(ctx, a.CustomerID) && s.underWay(ctx, a):
			return s.handOver(ctx, tx, a, o.Total, staffID)
		}
		if err := s.movable(ctx, a); err != nil {
			return err
		}
		j, taken, err := s.lockRoom(ctx, tx, a, o.Total, startsAt, staffID)
		if err != nil {
			return err
		}
		takerID, err := j.choose(startsAt, tx.Now(), taken, a.StaffID)
		if err != nil {
			return err
		}
		a.LeastPercent = s.floorAfterMove(ctx, a, o.Order)
		a.Rescheduled = a.Rescheduled || authz.Is(ctx, a.CustomerID) && !a.Conflicted
		a.Status, a.FormerStaffID = appointment.StatusBooked, a.StaffID
		j.place(a, startsAt, takerID, tx.Now())
		o.Terms = Tiers(a.Tiers).terms(o.Total, startsAt, tx.Now(), a.LeastPercent)
		o.Record(ctx, order.EventRescheduled, spell(a, j.store), nil)
		return s.moved(ctx, tx, a)
	})
}

func (s *Service) underWay(ctx context.Context, a *ent.Appointment) bool {
	return a.Status == appointment.StatusCheckedIn || a.Status == appointment.StatusBooked && s.Clock.Reached(ctx, a.StartsAt) && !s.pastGrace(ctx, a)
}

// handOver gives a visit that is under way to a colleague. Its time, status and terms stay.
func (s *Service) handOver(ctx context.Context, tx *db.Tx, a *ent.Appointment, price money.Fen, staffID *int64) error {
	j, taken, err := s.lockRoom(ctx, tx, a, price, a.StartsAt, staffID)
	if err != nil {
		return err
	}
	takerID, err := j.taker(a.StartsAt, taken, a.StaffID)
	if err != nil {
		return err
	}
	a.StaffID, a.FormerStaffID = takerID, a.StaffID
	return s.moved(ctx, tx, a)
}

// floorAfterMove is today's rate, unless the booking is overdue or conflicted, which is not the customer's doing.
func (s *Service) floorAfterMove(ctx context.Context, a *ent.Appointment, o *order.Order) int {
	if a.Status == appointment.StatusOverdue || a.Conflicted {
		return a.LeastPercent
	}
	return s.orders.Fee(ctx, o).Percent
}

// lockRoom returns the booking's job on the new day, and the other bookings that could be in its way.
func (s *Service) lockRoom(ctx context.Context, tx *db.Tx, a *ent.Appointment, price money.Fen, startsAt time.Time, staffID *int64) (*job, bookings, error) {
	plans, err := lockPlans(ctx, tx, []int64{a.StoreID})
	if err != nil {
		return nil, nil, err
	}
	offered, err := tx.Service.Get(ctx, a.ServiceID)
	if err != nil || offered.Deleted {
		return nil, nil, cmp.Or(err, notNow("The store no longer offers this service.", "门店已不再提供该服务。"))
	}
	profile, err := db.OrNil(tx.PetProfile.Get(ctx, a.PetProfileID))
	if err != nil {
		return nil, nil, err
	}
	p := plans[a.StoreID]
	j, err := jobAgain(ctx, p, offered, a, price, profile, p.dateOf(startsAt), staffID)
	if err != nil {
		return nil, nil, blame(err, "startsAt")
	}
	taken, err := readBookings(ctx, tx.Appointment, a.ID, j.rivals(startsAt, tx.Now())...)
	return j, taken, err
}

func (s *Service) moved(ctx context.Context, tx *db.Tx, a *ent.Appointment) error {
	// Only the store's lock guards these columns, which is why save leaves them alone.
	if err := tx.Appointment.Update().Where(appointment.ID(a.ID)).SetConflicted(false).SetDay(a.Day).Exec(ctx); err != nil {
		return err
	}
	if !authz.Is(ctx, a.CustomerID) {
		if err := audit.Record(ctx, tx, "appointmentReschedule", a.StoreID, a.ID, a.StartsAt); err != nil {
			return err
		}
	}
	told := []int64{a.CustomerID, a.StaffID}
	if stays, err := store.Employs(ctx, tx, a.StoreID, a.FormerStaffID); err != nil {
		return err
	} else if stays {
		told = append(told, a.FormerStaffID)
	}
	if err := s.tell(ctx, tx, a, apperr.Say("An appointment was moved", "预约已改期"), told...); err != nil {
		return err
	}
	return s.schedule(ctx, tx, a)
}
