package account

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/device"
	"github.com/pet-home/pethome/ent/session"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
)

// PasswordChangeInput holds both passwords.
type PasswordChangeInput struct{ CurrentPassword, NewPassword string }

// ChangePassword ends the caller's other sessions. A wrong current password counts as it does at
// sign-in, so that a stolen token is no way to guess.
func (s *Service) ChangePassword(ctx context.Context, in PasswordChangeInput) error {
	hash, err := s.hashPassword(ctx, "newPassword", in.NewPassword)
	if err != nil {
		return err
	}
	return s.withOwnPassword(ctx, "currentPassword", in.CurrentPassword, func(ctx context.Context, tx *db.Tx, current *ent.Session) error {
		return s.setPassword(ctx, tx, current.UserID, hash, *current)
	})
}

// withOwnPassword is withPassword for someone who is signed in, on their session's device.
func (s *Service) withOwnPassword(ctx context.Context, field, password string, proceed func(context.Context, *db.Tx, *ent.Session) error) error {
	current, err := s.DB.Session.Get(ctx, authz.From(ctx).SessionID)
	if ent.IsNotFound(err) {
		return authz.ErrSignedOut
	} else if err != nil {
		return err
	}
	person, err := s.DB.User.Get(ctx, current.UserID)
	if err != nil {
		return err
	} else if person.Closed {
		return authz.ErrSignedOut
	}
	guess := guess{field: field, password: password, person: person, device: device.ID(current.DeviceID)}
	return s.withPassword(ctx, guess, func(ctx context.Context, tx *db.Tx, _ *ent.User, _ *ent.Device) error {
		return proceed(ctx, tx, current)
	})
}

// PasswordResetInput holds a one-time code and the password to set.
type PasswordResetInput struct{ Nickname, Code, NewPassword string }

var errWrongCode = apperr.New(apperr.WrongCredentials, "This code is wrong, used or expired.", "重置码有误、已使用或已过期。").At("code")

// ResetPassword spends a code, ends every session and signs in.
func (s *Service) ResetPassword(ctx context.Context, in PasswordResetInput, client string) (*Session, error) {
	accepts := func(person *ent.User) bool {
		return person != nil && matches(input.Fold(in.Code), person.ResetCode) && s.Clock.Now(ctx).Before(*person.ResetCodeUntil)
	}
	person, err := s.named(ctx, in.Nickname)
	if err != nil {
		return nil, err
	}
	if !accepts(person) {
		return nil, errWrongCode
	}
	hash, err := s.hashPassword(ctx, "newPassword", in.NewPassword)
	if err != nil {
		return nil, err
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*Session, error) {
		person, err := Lock(ctx, tx, person.ID)
		if err != nil {
			return nil, err
		}
		if !accepts(person) {
			return nil, errWrongCode
		}
		return s.startAfresh(ctx, tx, person, hash, client)
	})
}

// startAfresh leaves a locked person with a new password, and one session: the one it returns.
func (s *Service) startAfresh(ctx context.Context, tx *db.Tx, person *ent.User, hash, client string) (*Session, error) {
	if err := s.setPassword(ctx, tx, person.ID, hash, ent.Session{}); err != nil {
		return nil, err
	}
	return s.startSession(ctx, tx, person, nil, "", client)
}

// setPassword spares one session and its device. Other devices are forgotten, or whoever knew the
// old password would keep three guesses a day for each one.
func (s *Service) setPassword(ctx context.Context, tx *db.Tx, userID int64, hash string, spared ent.Session) error {
	if err := tx.User.UpdateOneID(userID).SetPasswordHash(hash).ClearResetCode().Exec(ctx); err != nil {
		return err
	}
	if _, err := tx.Device.Delete().Where(device.UserID(userID), device.IDNEQ(spared.DeviceID)).Exec(ctx); err != nil {
		return err
	}
	if err := unlock(ctx, tx, userID); err != nil {
		return err
	}
	_, err := s.endSessions(ctx, tx, userID, session.IDNEQ(spared.ID))
	return err
}
