package appointment

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/store"
)

// Filter narrows a list of appointments.
type Filter struct {
	StaffID         *int64
	Status          *Status
	Nickname, Phone *string
	From, To        *clock.Date
	Conflicted      *bool
}

// A whole number has at least this many digits.
const wholeNumber = 11

// Calendar pages a store's appointments for its staff, earliest first.
func (s *Service) Calendar(ctx context.Context, storeID int64, filter Filter, r page.Request) (*page.Page[*Appointment], error) {
	if err := authz.Require(ctx, authz.CalendarRun, storeID); err != nil {
		return nil, err
	}
	return s.list(ctx, appointment.StoreID(storeID), filter, false, r)
}

// Own pages the caller's appointments, latest first.
func (s *Service) Own(ctx context.Context, filter Filter, r page.Request) (*page.Page[*Appointment], error) {
	return s.list(ctx, appointment.CustomerID(authz.UserID(ctx)), filter, true, r)
}

func (s *Service) list(ctx context.Context, whose predicate.Appointment, f Filter, latestFirst bool, r page.Request) (*page.Page[*Appointment], error) {
	var check input.Check
	name, typed := check.Term("nickname", f.Nickname), check.Term("phone", f.Phone)
	check.That(typed == "" || digits(typed) != "", "phone", "Give some digits of the number.", "请填写号码中的数字。")
	if check.Days(f.From, f.To); check.Err() != nil {
		return nil, check.Err()
	}
	customer := func(matches predicate.User) predicate.Appointment {
		return db.Among(appointment.FieldCustomerID, user.Table, user.FieldID, matches)
	}
	query := s.DB.Appointment.Query().Where(whose,
		db.If(f.StaffID, appointment.StaffID), db.If(f.Status, appointment.StatusEQ), db.If(f.Conflicted, func(wanted bool) predicate.Appointment {
			if wanted {
				return appointment.And(appointment.Conflicted(true), upcoming)
			}
			return appointment.Or(appointment.Conflicted(false), appointment.Not(upcoming))
		}),
		// The times only narrow what is read of the index, and stay within the years that a database takes.
		db.If(f.From, func(from clock.Date) predicate.Appointment {
			return appointment.And(appointment.DayGTE(from), appointment.StartsAtGT(max(from, "1000-01-03").Midnight().Add(-widestOffset)))
		}),
		db.If(f.To, func(to clock.Date) predicate.Appointment {
			return appointment.And(appointment.DayLTE(to), appointment.StartsAtLT(min(max(to, "1000-01-03"), "9999-12-29").Midnight().Add(24*time.Hour+widestOffset)))
		}),
		db.IfSet(name, func(name string) predicate.Appointment {
			return appointment.Or(appointment.FoldedNameContains(name), customer(user.FoldedNicknameContains(name)))
		}),
		db.IfSet(digits(typed), func(number string) predicate.Appointment {
			// An account's own number is found only whole, or staff could spell it out by searching.
			if len(number) < wholeNumber {
				return appointment.PhoneDigitsContains(number)
			}
			international := strings.TrimPrefix(number, "00")
			national := strings.TrimPrefix(international, "86")
			return appointment.Or(appointment.PhoneDigitsContains(national), customer(user.PhoneIn("+"+international, "+86"+national)))
		}),
	)
	return page.Records(ctx, r, query, page.List[*Appointment]{Records: s.Records, Sort: page.Sort[*Appointment]{
		Column: appointment.FieldStartsAt, Timed: true, Descending: latestFirst,
		Position: func(a *Appointment) (int64, int64) { return a.StartsAt.UnixMicro(), a.ID },
	}})
}

// Follow pushes the caller's own appointments as they change or, for its staff, a store's calendar.
// One person's calendar also hears of the bookings that leave it.
func (s *Service) Follow(ctx context.Context, storeID, staffID *int64) (<-chan *Appointment, error) {
	audience := authz.UserID(ctx)
	if storeID != nil {
		if err := authz.Require(ctx, authz.CalendarRun, *storeID); err != nil {
			return nil, err
		}
		if home, err := s.stores.Records.Get(ctx, *storeID); home == nil {
			return nil, cmp.Or[error](err, store.ErrNoStore.At("storeId"))
		}
		audience = *storeID
	}
	return s.Feed.FollowSome(ctx, audience, func(a *Appointment) bool {
		return staffID == nil || a.StaffID == *staffID || a.FormerStaffID == *staffID
	}), nil
}
