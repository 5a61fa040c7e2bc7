package account

import (
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"math/big"
	"time"

	"github.com/pet-home/pethome/ent/phonecode"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
)

// Together these give a stranger 15 guesses a day at a million codes.
const (
	codeDigits   = 6
	codeLifetime = 5 * time.Minute
	codeGuesses  = 3
	codeInterval = time.Minute
	codesPerDay  = 5
	day          = 24 * time.Hour
)

// sendCode texts a new code, which replaces the number's earlier ones. For nobody, which is a zero
// userID, it sends nothing but counts all the same, so that the limits give no number away.
func (s *Service) sendCode(ctx context.Context, tx *db.Tx, userID int64, phone string, purpose phonecode.Purpose) error {
	if !s.inboxes.CanSend() {
		return apperr.New(apperr.InvalidState, "SMS is not set up here.", "本站未开通短信。")
	}
	if _, err := tx.LockCounter(ctx, "phone codes"); err != nil {
		return err
	}
	if err := forgetOldCodes(ctx, tx); err != nil {
		return err
	}
	if err := codeAllowed(ctx, tx, phonecode.Phone(phone)); err != nil {
		return err
	}
	if purpose == phonecode.PurposeVerify { // or one account could text any number of strangers
		if err := codeAllowed(ctx, tx, phonecode.UserID(userID), phonecode.PurposeEQ(purpose)); err != nil {
			return err
		}
	}
	number, err := rand.Int(rand.Reader, big.NewInt(int64(math.Pow10(codeDigits))))
	if err != nil {
		return err
	}
	code := fmt.Sprintf("%0*d", codeDigits, number)
	err = tx.PhoneCode.Create().SetID(tx.NewID()).SetUserID(userID).SetPhone(phone).SetPurpose(purpose).
		SetCode(digest(code)).SetGuessesLeft(codeGuesses).SetCreatedAt(tx.Now()).Exec(ctx)
	if err != nil || userID == 0 {
		return err
	}
	return s.inboxes.SendCode(ctx, tx, userID, phone, code, codeLifetime)
}

// forgetOldCodes removes more rows than a request adds, so numbers that are asked for once do not pile up.
func forgetOldCodes(ctx context.Context, tx *db.Tx) error {
	oldest, err := tx.PhoneCode.Query().Order(phonecode.ByID()).Limit(codesPerDay).IDs(ctx)
	if err == nil {
		_, err = tx.PhoneCode.Delete().Where(phonecode.IDIn(oldest...), phonecode.CreatedAtLTE(tx.Now().Add(-day))).Exec(ctx)
	}
	return err
}

func codeAllowed(ctx context.Context, tx *db.Tx, whose ...predicate.PhoneCode) error {
	sent, err := tx.PhoneCode.Query().Where(whose...).Where(phonecode.CreatedAtGT(tx.Now().Add(-day))).Order(phonecode.ByCreatedAt()).All(ctx)
	if err != nil || len(sent) == 0 {
		return err
	}
	next := sent[len(sent)-1].CreatedAt.Add(codeInterval)
	if len(sent) >= codesPerDay {
		next = later(next, sent[len(sent)-codesPerDay].CreatedAt.Add(day))
	}
	if wait := next.Sub(tx.Now()); wait > 0 {
		return apperr.Later(wait, "It is too soon for another code.", "获取验证码过于频繁，")
	}
	return nil
}

// spendCode returns whom the number's latest code was sent to, if the guess is right, and uses it up.
// A wrong guess commits its count before it is refused.
func (s *Service) spendCode(ctx context.Context, phone, guess string, which ...predicate.PhoneCode) (int64, error) {
	userID, err := db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) {
		sent, err := tx.PhoneCode.Query().Where(phonecode.Phone(phone), phonecode.UserIDNEQ(0), db.ForUpdate).Where(which...).All(ctx)
		if err != nil || len(sent) == 0 {
			return 0, err
		}
		latest := sent[len(sent)-1]
		if latest.GuessesLeft == 0 || tx.Now().Sub(latest.CreatedAt) >= codeLifetime {
			return 0, nil
		}
		if !matches(input.Fold(guess), latest.Code) {
			return 0, latest.Update().AddGuessesLeft(-1).Exec(ctx)
		}
		return latest.UserID, latest.Update().SetGuessesLeft(0).Exec(ctx)
	})
	if err == nil && userID == 0 {
		return 0, errWrongCode
	}
	return userID, err
}
