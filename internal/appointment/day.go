package appointment

import (
	"cmp"
	"context"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/appointment"
	orders "github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/uptime"
	"github.com/pet-home/pethome/internal/store"
)

// Reminders go out this long before the start.
var reminders = []time.Duration{24 * time.Hour, 2 * time.Hour}

const (
	// Checking in ends the customer's right to cancel, so it cannot be done long before.
	earliestCheckIn = 3 * time.Hour
	// A lapsed booking that was never paid keeps its order this long, so that a manager can still honour it.
	unpaidPatience = 24 * time.Hour
)

func remindersDue(a *ent.Appointment, now time.Time) int {
	return len(db.Filter(reminders, func(before time.Duration) bool { return !now.Before(a.StartsAt.Add(-before)) }))
}

// nextTick is when a booking that stands next needs something done.
func (s *Service) nextTick(a *ent.Appointment) time.Time {
	if a.CustomerID != 0 && a.Reminded < len(reminders) {
		return a.StartsAt.Add(-reminders[a.Reminded])
	}
	return a.StartsAt.Add(s.rules.Grace)
}

func (s *Service) schedule(ctx context.Context, tx *db.Tx, booked ...*ent.Appointment) error {
	return s.ticking.Add(ctx, tx, db.Map(booked, func(a *ent.Appointment) jobs.Due { return jobs.Due{SubjectID: a.ID, At: s.nextTick(a)} })...)
}

// tick takes a booking through its reminders to its lapse. One that was moved has two such jobs, which agree.
func (s *Service) tick(ctx context.Context, id int64) error {
	row, err := s.DB.Appointment.Get(ctx, id)
	if err != nil || row.Status != appointment.StatusBooked && row.Status != appointment.StatusLapsed {
		return err
	}
	var again error
	_, err = s.change(ctx, &Appointment{Appointment: row}, func(ctx context.Context, tx *db.Tx, a *ent.Appointment, o *order.Locked) error {
		if again = nil; a.Status == appointment.StatusBooked {
			if err := s.remindOrLapse(ctx, tx, a, o); err != nil {
				return err
			}
		}
		switch giveUp := a.StartsAt.Add(s.rules.Grace + unpaidPatience); {
		case a.Status == appointment.StatusBooked:
			again = jobs.Again(s.nextTick(a))
		case a.Status != appointment.StatusLapsed || o.Status != orders.StatusUnpaid && o.Status != orders.StatusPaid:
		case o.Status == orders.StatusPaid:
			return o.Complete(ctx, order.EventLapsed)
		case tx.Now().Before(giveUp):
			again = jobs.Again(giveUp)
		default:
			a.BusyUntil = nil
			return o.Cancel(ctx, 0, "")
		}
		return nil
	})
	return cmp.Or(err, again)
}

func (s *Service) remindOrLapse(ctx context.Context, tx *db.Tx, a *ent.Appointment, o *order.Locked) error {
	now := tx.Now()
	if now.Before(a.StartsAt.Add(s.rules.Grace)) {
		due := remindersDue(a, now)
		if owed := due > a.Reminded && now.Before(a.StartsAt); owed {
			a.Reminded = due
			return s.tell(ctx, tx, a, apperr.Say("Your appointment is coming up", "你的预约即将开始"), a.CustomerID)
		}
		a.Reminded = max(a.Reminded, due)
		return nil
	}
	excuse, err := excuseFor(ctx, tx, a)
	if err != nil {
		return err
	}
	if excuse == nil {
		a.Status = appointment.StatusLapsed
		return s.tell(ctx, tx, a, apperr.Say("Your appointment has lapsed, without a refund", "你的预约已过期，费用不予退还"), a.CustomerID)
	}
	a.Status = appointment.StatusOverdue
	managers, err := store.Managers(ctx, tx, o.StoreID)
	if err != nil {
		return err
	}
	return s.tell(ctx, tx, a, apperr.Say("%s. Honour, move, refund or lapse it", "%s，请处理", *excuse), managers...)
}

// excuseFor keeps anyone from losing their money over a visit that could not be taken, or that they could not cancel.
func excuseFor(ctx context.Context, tx *db.Tx, a *ent.Appointment) (*apperr.Phrase, error) {
	down, downErr := uptime.DownSince(ctx, tx, a.StartsAt)
	banned, banErr := account.IsBanned(ctx, tx, a.CustomerID)
	switch err := cmp.Or(downErr, banErr); {
	case err != nil:
		return nil, err
	case down:
		return new(apperr.Say("An appointment fell due during an outage", "有预约在系统中断期间到期")), nil
	case a.Conflicted:
		return new(apperr.Say("An appointment that needed moving fell due", "有待改期的预约已到期")), nil
	case banned:
		return new(apperr.Say("An appointment fell due while its customer could not sign in", "有预约在顾客无法登录期间到期")), nil
	}
	return nil, nil
}

// Step is something that staff do to a booking on its day.
type Step struct {
	name string
	// needs says who may take the step from each status.
	needs map[Status]authz.Permission
	to    Status
}

// The steps. Checking in a booking that has lapsed is how a manager honours it.
var (
	CheckIn = Step{"appointmentCheckIn", map[Status]authz.Permission{
		appointment.StatusBooked: authz.CalendarRun, appointment.StatusOverdue: authz.ServiceEdit, appointment.StatusLapsed: authz.ServiceEdit,
	}, appointment.StatusCheckedIn}
	Finish = Step{"appointmentFinish", map[Status]authz.Permission{appointment.StatusCheckedIn: authz.CalendarRun}, appointment.StatusDone}
	Lapse  = Step{"appointmentLapse", map[Status]authz.Permission{appointment.StatusOverdue: authz.ServiceEdit}, appointment.StatusLapsed}
)

func (s *Service) pastGrace(ctx context.Context, a *ent.Appointment) bool {
	return s.Clock.Reached(ctx, a.StartsAt.Add(s.rules.Grace))
}

// allows returns the permission that the step needs now, or refuses it.
func (s *Service) allows(ctx context.Context, step Step, a *ent.Appointment, o *order.Order) (authz.Permission, error) {
	status := a.Status
	if status == appointment.StatusBooked && step.to == appointment.StatusCheckedIn && s.pastGrace(ctx, a) {
		status = appointment.StatusLapsed // however late its job is
	}
	needs, ok := step.needs[status]
	switch {
	case !ok:
		return "", wrongStatus(a)
	case a.Status == appointment.StatusLapsed && (o.Status == orders.StatusCancelled || o.Status == orders.StatusRefunded):
		return "", notNow("This booking's order was cancelled or refunded.", "该预约的订单已取消或退款。")
	case !s.Clock.Reached(ctx, a.StartsAt.Add(-earliestCheckIn)):
		return "", notNow("A booking can be checked in from %.0f hours before its start.", "开始前 %.0f 小时内才能签到。", earliestCheckIn.Hours())
	case step.to == appointment.StatusDone && o.PaidAt == nil:
		return "", notNow("Take the payment first, with orderCounterPay.", "请先通过 orderCounterPay 收款。")
	}
	return needs, nil
}

// Can reports whether the caller may take the step now.
func (s *Service) Can(ctx context.Context, a *Appointment, step Step) (bool, error) {
	o, err := s.Order(ctx, a)
	if err != nil {
		return false, err
	}
	needs, refusal := s.allows(ctx, step, a.Appointment, o)
	return refusal == nil && authz.Holds(ctx, needs, a.StoreID), nil
}

// Take moves a booking on by one step.
func (s *Service) Take(ctx context.Context, id int64, step Step) (*Appointment, error) {
	seen, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := authz.Require(ctx, authz.CalendarRun, seen.StoreID); err != nil {
		return nil, err
	}
	return s.change(ctx, seen, func(ctx context.Context, tx *db.Tx, a *ent.Appointment, o *order.Locked) error {
		needs, err := s.allows(ctx, step, a, o.Order)
		if err != nil {
			return err
		}
		if err := cmp.Or(authz.Require(ctx, needs, a.StoreID), audit.Record(ctx, tx, step.name, a.StoreID, a.ID, nil)); err != nil {
			return err
		}
		switch a.Status = step.to; {
		case a.Status == appointment.StatusCheckedIn:
			o.Record(ctx, order.EventCheckedIn, "", nil)
			if until := atOnce(tx.Now()); until.Before(o.Terms.Until) {
				o.Terms.Until = until
			}
		case o.Status == orders.StatusPaid && a.Status == appointment.StatusDone:
			return o.Complete(ctx, order.EventCompleted)
		case o.Status == orders.StatusPaid:
			return o.Complete(ctx, order.EventLapsed)
		case o.Status == orders.StatusUnpaid:
			return s.ticking.Add(ctx, tx, jobs.Due{SubjectID: a.ID, At: tx.Now()})
		}
		return nil
	})
}
