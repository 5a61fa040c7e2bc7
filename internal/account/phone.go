package account

import (
	"context"
	"regexp"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/phonecode"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
)

var (
	mainlandMobile = regexp.MustCompile(`^1\d{10}$`)
	international  = regexp.MustCompile(`^\+[1-9]\d{7,14}$`)
	phoneSpacing   = strings.NewReplacer(" ", "", "-", "", "(", "", ")", "")
)

// parsePhone returns the number in E.164, so that each has one spelling to count under.
func parsePhone(typed string) (string, error) {
	number := phoneSpacing.Replace(input.Fold(typed))
	if mainlandMobile.MatchString(number) {
		number = "+86" + number
	}
	national, mainland := strings.CutPrefix(number, "+86")
	if !international.MatchString(number) || mainland && !mainlandMobile.MatchString(national) {
		return "", apperr.Invalid("phone", "Write a mainland mobile number, or start with + and the country code.", "请填写大陆手机号，或以 + 和国家代码开头。")
	}
	return number, nil
}

// Phone is the caller's verified number, or nil.
func (s *Service) Phone(ctx context.Context) (*string, error) {
	person, err := s.DB.User.Get(ctx, authz.UserID(ctx))
	if err != nil {
		return nil, err
	}
	return person.Phone, nil
}

// SendPhoneCode starts to verify a number. It needs the password, because the number can reset it.
func (s *Service) SendPhoneCode(ctx context.Context, phone, password string) error {
	phone, err := parsePhone(phone)
	if err != nil {
		return err
	}
	return s.withOwnPassword(ctx, "password", password, func(ctx context.Context, tx *db.Tx, current *ent.Session) error {
		return s.sendCode(ctx, tx, current.UserID, phone, phonecode.PurposeVerify)
	})
}

// VerifyPhone makes the number the caller's.
func (s *Service) VerifyPhone(ctx context.Context, phone, code string) error {
	phone, err := parsePhone(phone)
	if err != nil {
		return err
	}
	userID, err := s.spendCode(ctx, phone, code, phonecode.UserID(authz.UserID(ctx)), phonecode.PurposeEQ(phonecode.PurposeVerify))
	if err != nil {
		return err
	}
	err = s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if _, err := Lock(ctx, tx, userID); err != nil {
			return err
		}
		return tx.User.UpdateOneID(userID).SetPhone(phone).Exec(ctx)
	})
	if ent.IsConstraintError(err) {
		return apperr.New(apperr.AlreadyExists, "Another account has this number.", "该号码已绑定其他账号。").At("phone")
	}
	return err
}

// RemovePhone forgets the caller's number.
func (s *Service) RemovePhone(ctx context.Context) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		return tx.User.UpdateOneID(authz.UserID(ctx)).ClearPhone().Exec(ctx)
	})
}

// SendRecoveryCode texts the number only if it is that account's, and does not say whether it is.
func (s *Service) SendRecoveryCode(ctx context.Context, nickname, phone string) error {
	phone, err := parsePhone(phone)
	if err != nil {
		return err
	}
	person, err := s.named(ctx, nickname)
	if err != nil {
		return err
	}
	var userID int64
	if person != nil && input.Or(person.Phone, "") == phone {
		userID = person.ID
	}
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		return s.sendCode(ctx, tx, userID, phone, phonecode.PurposeRecover)
	})
}

// UnlockByPhone spends a recovery code on clearing every count of wrong passwords.
func (s *Service) UnlockByPhone(ctx context.Context, phone, code string) error {
	return s.withRecoveryCode(ctx, phone, code, func(ctx context.Context, tx *db.Tx, person *ent.User) error { return unlock(ctx, tx, person.ID) })
}

// ResetPasswordByPhone spends a recovery code on a new password, ends every session and signs in.
func (s *Service) ResetPasswordByPhone(ctx context.Context, phone, code, password, client string) (started *Session, err error) {
	hash, err := s.hashPassword(ctx, "newPassword", password) // first, so that a poor password does not use the code up
	if err != nil {
		return nil, err
	}
	err = s.withRecoveryCode(ctx, phone, code, func(ctx context.Context, tx *db.Tx, person *ent.User) error {
		started, err = s.startAfresh(ctx, tx, person, hash, client)
		return err
	})
	return started, err
}

func (s *Service) withRecoveryCode(ctx context.Context, phone, code string, proceed func(context.Context, *db.Tx, *ent.User) error) error {
	phone, err := parsePhone(phone)
	if err != nil {
		return err
	}
	userID, err := s.spendCode(ctx, phone, code, phonecode.PurposeEQ(phonecode.PurposeRecover))
	if err != nil {
		return err
	}
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		person, err := Lock(ctx, tx, userID)
		if err != nil {
			return err
		}
		if input.Or(person.Phone, "") != phone { // given up since the code was sent
			return errWrongCode
		}
		return proceed(ctx, tx, person)
	})
}
