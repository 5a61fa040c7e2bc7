package appointment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/ent/role"
	"github.com/pet-home/pethome/ent/rota"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/ent/service"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/store"
)

const (
	maxDaysOff = 200
	maxNamed   = 10
)

// readRotas gives each store an entry, even without any, so that the cache keeps that too.
func readRotas(ctx context.Context, rotas *ent.RotaClient, storeIDs []int64) (map[int64][]*ent.Rota, error) {
	rows, err := rotas.Query().Where(rota.StoreIDIn(storeIDs...)).Order(rota.ByID()).All(ctx)
	rotasOf := db.Group(rows, func(r *ent.Rota) int64 { return r.StoreID })
	for _, id := range storeIDs {
		rotasOf[id] = append([]*ent.Rota{}, rotasOf[id]...)
	}
	return rotasOf, err
}

func staffIn(rotas []*ent.Rota) []int64 {
	return db.Filter(db.Map(rotas, func(r *ent.Rota) int64 { return r.UserID }), func(id int64) bool { return id != 0 })
}

// Rotas lists who has shifts or days off in a store, for its staff.
func (s *Service) Rotas(ctx context.Context, storeID int64) ([]*ent.Rota, error) {
	if err := authz.Require(ctx, authz.CalendarRun, storeID); err != nil {
		return nil, err
	}
	p, err := s.plan(ctx, storeID)
	return db.Filter(p.rotas, func(r *ent.Rota) bool { return r.UserID != 0 && len(r.Shifts)+len(r.DaysOff) > 0 }), err
}

// Holidays are the days on which a store takes no bookings.
func (s *Service) Holidays(ctx context.Context, storeID int64) ([]stored.Days, error) {
	p, err := s.plan(ctx, storeID)
	if err != nil {
		return nil, err
	}
	return p.rotaOf(0).DaysOff, nil
}

// SetShifts replaces a staff member's week, for the store's managers.
func (s *Service) SetShifts(ctx context.Context, storeID, userID int64, shifts []stored.Hours, keepBookings bool) error {
	var check input.Check
	store.CheckWeek(&check, "shifts", shifts)
	return s.editRota(ctx, "shiftsSet", storeID, &userID, check, shifts, keepBookings, func(update *ent.RotaUpdateOne) { update.SetShifts(shifts) })
}

// SetDaysOff replaces a staff member's days off or, without one, the store's holidays.
func (s *Service) SetDaysOff(ctx context.Context, storeID int64, userID *int64, days []stored.Days, keepBookings bool) error {
	var check input.Check
	check.Count("days", len(days), 0, maxDaysOff)
	input.Each(&check, "days", days, func(check *input.Check, d *stored.Days) { check.Days(&d.From, &d.To) })
	action := "daysOffSet"
	if userID == nil {
		action = "holidaysSet"
	}
	return s.editRota(ctx, action, storeID, userID, check, days, keepBookings, func(update *ent.RotaUpdateOne) { update.SetDaysOff(days) })
}

func (s *Service) editRota(
	ctx context.Context, action string, storeID int64, userID *int64, check input.Check, detail any, keepBookings bool, change func(*ent.RotaUpdateOne),
) error {
	if err := cmp.Or(authz.Require(ctx, authz.ServiceEdit, storeID), check.Err()); err != nil {
		return err
	}
	return s.editPlan(ctx, storeID, keepBookings, func(ctx context.Context, tx *db.Tx) error {
		if userID != nil {
			if err := employed(ctx, tx, storeID, *userID); err != nil {
				return apperr.At(err, "userId")
			}
		}
		owner := input.Or(userID, 0)
		r, err := tx.Rota.Query().Where(rota.StoreID(storeID), rota.UserID(owner)).Only(ctx)
		if ent.IsNotFound(err) {
			r, err = tx.Rota.Create().SetID(tx.NewID()).SetStoreID(storeID).SetUserID(owner).Save(ctx)
		}
		if err != nil {
			return err
		}
		update := r.Update()
		change(update)
		return cmp.Or(update.Exec(ctx), audit.Record(ctx, tx, action, storeID, cmp.Or(owner, storeID), detail))
	})
}

func employed(ctx context.Context, tx *db.Tx, storeID int64, userIDs ...int64) error {
	all, err := store.Employs(ctx, tx, storeID, userIDs...)
	if err == nil && !all {
		return apperr.Missing("staff member", "店员")
	}
	return err
}

// editPlan makes a change under the store's lock, which waits out the bookings being made.
func (s *Service) editPlan(ctx context.Context, storeID int64, keepBookings bool, change func(context.Context, *db.Tx) error) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if _, err := store.LockOpen(ctx, tx, storeID); err != nil {
			return apperr.At(err, "storeId")
		}
		if err := change(ctx, tx); err != nil {
			return err
		}
		return s.replan(ctx, tx, storeID, keepBookings)
	})
}

var upcoming = appointment.StatusIn(appointment.StatusHeld, appointment.StatusBooked)

// Conflicted reports a booking that is still to happen, and that the store's plans have no room for.
func Conflicted(a *Appointment) bool {
	return a.Conflicted && (a.Status == appointment.StatusHeld || a.Status == appointment.StatusBooked)
}

// waives spares the customer the fee for cancelling such a booking.
func (s *Service) waives(ctx context.Context, tx *db.Tx, o *order.Order) (bool, error) {
	if tx != nil {
		return tx.Appointment.Query().Where(appointment.ID(IDIn(o)), appointment.Conflicted(true)).Exist(ctx)
	}
	a, err := s.Records.Get(ctx, IDIn(o))
	return a != nil && a.Conflicted, err
}

// replan holds the coming bookings against the store's plans as they are now. It refuses the change and names
// those that have lost their place or, if they are to be kept, marks them and tells the managers.
func (s *Service) replan(ctx context.Context, tx *db.Tx, storeID int64, keepBookings bool) error {
	p, services, err := s.readPlan(ctx, tx, storeID)
	if err != nil {
		return err
	}
	notLapsed := appointment.StartsAtGT(tx.Now().Add(-s.rules.Grace))
	coming, err := tx.Appointment.Query().Where(appointment.StoreID(storeID), notLapsed, upcoming).Order(appointment.ByStartsAt()).All(ctx)
	if err != nil {
		return err
	}
	var displaced []*ent.Appointment
	for _, a := range coming {
		offered, day := services[a.ServiceID], p.dateOf(a.StartsAt)
		conflicted := offered == nil || !slices.Contains(p.staffFor(offered), a.StaffID) || !within(p.working(a.StaffID, p.around(day)), span{a.StartsAt, a.EndsAt})
		conflicted = conflicted || a.Conflicted && !tx.Now().Before(a.StartsAt) // room that comes after the start is no use
		if conflicted == a.Conflicted && day == a.Day {
			continue
		} else if conflicted && !a.Conflicted {
			displaced = append(displaced, a)
		}
		s.changed(tx, a)
		if err := tx.Appointment.Update().Where(appointment.ID(a.ID)).SetConflicted(conflicted).SetDay(day).AddRevision(1).SetUpdatedAt(tx.Now()).Exec(ctx); err != nil {
			return err
		}
	}
	if len(displaced) == 0 {
		return nil
	}
	named := strings.Join(db.Map(displaced[:min(len(displaced), maxNamed)], func(a *ent.Appointment) string { return fmt.Sprintf("%d (%s)", a.ID, spell(a, p.store)) }), "; ")
	if !keepBookings {
		return apperr.New(apperr.InvalidState, "This leaves no room for bookings (%d), starting with %s. Move or cancel them first, or send keepBookings: true.",
			"此更改会影响 %d 个预约，最早的是 %s。请先改期或取消，或传入 keepBookings: true。", len(displaced), named)
	}
	managers, err := store.Managers(ctx, tx, storeID)
	title := apperr.Say("Bookings that need moving: %d", "有 %d 个预约需要改期", len(displaced))
	s.inboxes.NotifyLast(tx, inbox.Notice(inbox.KindAppointment, displaced[0].ID, title, apperr.Verbatim(named)), managers...)
	return err
}

// readPlan first takes the shifts of whoever has left the store. Their rota stays, as the lock on their bookings.
func (s *Service) readPlan(ctx context.Context, tx *db.Tx, storeID int64) (p plan, services map[int64]*ent.Service, err error) {
	s.rotas.Changed(tx, storeID)
	left := rota.Not(db.Among(rota.FieldUserID, role.Table, role.FieldUserID, role.StoreID(storeID)))
	// By id, since an update that searched would lock everyone's rota out of order.
	ids, err := tx.Rota.Query().Where(rota.StoreID(storeID), rota.UserIDNEQ(0), left, rota.Or(rota.ShiftsNotNil(), rota.DaysOffNotNil())).IDs(ctx)
	if err == nil && len(ids) > 0 {
		err = tx.Rota.Update().Where(rota.IDIn(ids...)).ClearShifts().ClearDaysOff().Exec(ctx)
	}
	if err != nil {
		return p, nil, err
	}
	if p.store, err = tx.Store.Get(ctx, storeID); err != nil {
		return p, nil, err
	}
	if p.rotas, err = tx.Rota.Query().Where(rota.StoreID(storeID)).All(ctx); err != nil {
		return p, nil, err
	}
	rows, err := tx.Service.Query().Where(service.StoreID(storeID), service.Deleted(false)).All(ctx)
	return p, db.Index(rows, serviceID), err
}
