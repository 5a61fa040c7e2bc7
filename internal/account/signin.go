package account

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/device"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/ent/session"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/wordfilter"
)

// A person keeps this many sessions and as many devices; the least recent make way.
const maxSessions = 100

// SignUpInput describes a new account.
type SignUpInput struct{ Nickname, Password string }

// SignUp creates an account and signs in. The client is the caller's User-Agent.
func (s *Service) SignUp(ctx context.Context, in SignUpInput, client string) (*Session, error) {
	var check input.Check
	check.Name("nickname", &in.Nickname, maxNickname)
	if err := s.words.Vet(ctx, &check, review.SubjectProfile, wordfilter.Field(&in.Nickname, "nickname")); err != nil {
		return nil, err
	}
	hash, err := s.hashPassword(ctx, "password", in.Password)
	if err != nil {
		return nil, err
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*Session, error) {
		person, err := s.create(ctx, tx, in.Nickname, hash)
		if err != nil {
			return nil, err
		}
		return s.startSession(ctx, tx, person, nil, "", client)
	})
}

func (s *Service) create(ctx context.Context, tx *db.Tx, nickname, passwordHash string) (*ent.User, error) {
	person, err := tx.User.Create().SetID(tx.NewID()).SetNickname(nickname).SetFoldedNickname(input.Fold(nickname)).
		SetPasswordHash(passwordHash).SetCreatedAt(tx.Now()).Save(ctx)
	if err != nil {
		return nil, nicknameTaken(err)
	}
	if err := inbox.Create(ctx, tx, person.ID); err != nil {
		return nil, err
	}
	for _, setUp := range s.onCreate {
		if err := setUp(ctx, tx, person.ID); err != nil {
			return nil, err
		}
	}
	s.Users.Changed(tx, person.ID)
	return person, nil
}

// SignInInput holds credentials, and the token of a device that has signed in before.
type SignInInput struct {
	Nickname, Password string
	DeviceToken        *string
}

// SignIn starts a session. Only someone with the right password learns of a ban.
func (s *Service) SignIn(ctx context.Context, in SignInInput, client string) (*Session, error) {
	person, err := s.named(ctx, in.Nickname)
	if err != nil {
		return nil, err
	}
	if person == nil {
		// Nicknames are public, so this tells a stranger nothing new.
		return nil, apperr.New(apperr.WrongCredentials, "Nobody has this nickname.", "该昵称尚未注册。").At("nickname")
	}
	deviceToken := input.Or(in.DeviceToken, "")
	var started *Session
	guess := guess{field: "password", password: in.Password, person: person, device: device.Token(digest(deviceToken))}
	err = s.withPassword(ctx, guess, func(ctx context.Context, tx *db.Tx, person *ent.User, known *ent.Device) (err error) {
		started, err = s.startSession(ctx, tx, person, known, deviceToken, client)
		return err
	})
	if err != nil {
		return nil, err
	}
	return started, nil
}

// startSession needs the person locked. It registers a new device unless one is known.
func (s *Service) startSession(ctx context.Context, tx *db.Tx, person *ent.User, known *ent.Device, deviceToken, client string) (*Session, error) {
	now := tx.Now()
	if ban := banOf(person, now); ban != nil {
		return nil, s.banned(ban)
	}
	var err error
	if known == nil {
		deviceToken = rand.Text()
		known, err = tx.Device.Create().SetID(tx.NewID()).SetUserID(person.ID).SetToken(digest(deviceToken)).SetSignedInAt(now).Save(ctx)
	} else {
		err = tx.Device.UpdateOneID(known.ID).SetSignedInAt(now).Exec(ctx)
	}
	if err != nil {
		return nil, err
	}

	ref := sessionRef{person.ID, tx.NewID()}
	started := s.issue(ref, rand.Text(), nil, deviceToken, now)
	client = strings.ToValidUTF8(client[:min(len(client), 255)], "")
	err = tx.Session.Create().SetID(ref.sessionID).SetUserID(person.ID).SetDeviceID(known.ID).SetClient(client).
		SetToken(digest(started.Token)).SetRefreshToken(digest(started.RefreshToken)).
		SetCreatedAt(now).SetRefreshedAt(now).SetLastUsedAt(now).Exec(ctx)
	if err != nil {
		return nil, err
	}
	return started, s.makeRoom(ctx, tx, person.ID)
}

func (s *Service) makeRoom(ctx context.Context, tx *db.Tx, userID int64) error {
	devices, err := tx.Device.Query().Where(device.UserID(userID)).
		Order(ent.Desc(device.FieldSignedInAt, device.FieldID)).Offset(maxSessions).IDs(ctx)
	if err == nil && len(devices) > 0 {
		_, err = tx.Device.Delete().Where(device.IDIn(devices...)).Exec(ctx)
	}
	if err != nil {
		return err
	}
	sessions, err := tx.Session.Query().Where(session.UserID(userID)).
		Order(ent.Desc(session.FieldLastUsedAt, session.FieldID)).Offset(maxSessions).IDs(ctx)
	if err == nil && len(sessions) > 0 {
		_, err = s.endSessions(ctx, tx, userID, session.IDIn(sessions...))
	}
	return err
}
