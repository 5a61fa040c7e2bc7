package account

import (
	"context"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/device"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
)

const (
	maxWrongPasswords = 3
	unlockHour        = 3
)

// guess is one try at a person's password, from the device that the predicate finds, if any.
type guess struct {
	field, password string
	person          *ent.User
	device          predicate.Device
}

// tally counts wrong passwords until the next 03:00. A known device has one of its own, so that
// strangers, who all share the nickname's, cannot lock the owner out.
type tally struct {
	wrong int
	until *time.Time
}

func tallyOf(person *ent.User, known *ent.Device, now time.Time) tally {
	t := tally{person.WrongPasswords, person.WrongPasswordsUntil}
	if known != nil {
		t = tally{known.WrongPasswords, known.WrongPasswordsUntil}
	}
	if t.until == nil || !now.Before(*t.until) {
		return tally{}
	}
	return t
}

func (t tally) locked() bool { return t.wrong >= maxWrongPasswords }

func (t tally) save(ctx context.Context, tx *db.Tx, person *ent.User, known *ent.Device) error {
	if known != nil {
		return tx.Device.UpdateOneID(known.ID).SetWrongPasswords(t.wrong).SetNillableWrongPasswordsUntil(t.until).Exec(ctx)
	}
	return tx.User.UpdateOneID(person.ID).SetWrongPasswords(t.wrong).SetNillableWrongPasswordsUntil(t.until).Exec(ctx)
}

// withPassword runs proceed, with the person locked, if the guess is right. Hashing happens before
// the lock and the verdict under it, so of any number of guesses at once only three get an answer.
func (s *Service) withPassword(ctx context.Context, g guess, proceed func(context.Context, *db.Tx, *ent.User, *ent.Device) error) error {
	findDevice := func(ctx context.Context, devices *ent.DeviceClient) (*ent.Device, error) {
		return db.OrNil(devices.Query().Where(device.UserID(g.person.ID), g.device).Only(ctx))
	}
	known, err := findDevice(ctx, s.DB.Device)
	if err != nil {
		return err
	}
	if t := tallyOf(g.person, known, s.Clock.Now(ctx)); t.locked() {
		return s.refusal(t, g.field)
	}
	right, err := s.passwordMatches(ctx, g.password, g.person.PasswordHash)
	if err != nil {
		return err
	}

	// A wrong guess must commit its count, so its refusal is the transaction's result.
	refusal, err := db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*apperr.Error, error) {
		person, err := Lock(ctx, tx, g.person.ID)
		if err != nil {
			return nil, err
		}
		known, err := findDevice(ctx, tx.Device)
		if err != nil {
			return nil, err
		}
		t := tallyOf(person, known, tx.Now())
		if t.locked() {
			return s.refusal(t, g.field), nil
		}
		if !right || person.PasswordHash != g.person.PasswordHash {
			t = tally{t.wrong + 1, new(s.nextUnlock(tx.Now()))}
			return s.refusal(t, g.field), t.save(ctx, tx, person, known)
		}
		if err := (tally{}).save(ctx, tx, person, known); err != nil {
			return nil, err
		}
		return nil, proceed(ctx, tx, person, known)
	})
	if refusal != nil {
		return refusal
	}
	return err
}

func (s *Service) nextUnlock(now time.Time) time.Time {
	year, month, day := now.In(s.Zone).Date()
	unlock := time.Date(year, month, day, unlockHour, 0, 0, 0, s.Zone)
	if !unlock.After(now) {
		unlock = time.Date(year, month, day+1, unlockHour, 0, 0, 0, s.Zone)
	}
	return unlock.UTC()
}

func (s *Service) refusal(t tally, field string) *apperr.Error {
	if t.locked() {
		return apperr.New(apperr.AccountLocked, "Too many wrong passwords: 0 tries left. Sign-in is locked until %s.",
			"密码错误次数过多，剩余 0 次机会。登录已锁定至 %s。", clock.Spell(*t.until, s.Zone)).At(field)
	}
	return apperr.New(apperr.WrongCredentials, "Wrong password. Tries left: %d.", "密码错误，剩余 %d 次机会。", maxWrongPasswords-t.wrong).At(field)
}

// unlock clears every count that a person has.
func unlock(ctx context.Context, tx *db.Tx, userID int64) error {
	if err := tx.Device.Update().Where(device.UserID(userID)).SetWrongPasswords(0).Exec(ctx); err != nil {
		return err
	}
	return tx.User.Update().Where(user.ID(userID)).SetWrongPasswords(0).Exec(ctx)
}
