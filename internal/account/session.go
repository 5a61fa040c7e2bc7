package account

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/session"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
)

const refreshLifetime = 30 * 24 * time.Hour

// Session holds the secrets that a client gets when it signs in or refreshes.
type Session struct {
	UserID                           int64
	Token, RefreshToken, DeviceToken string
	ExpiresAt                        time.Time
}

// issue ends the refresh token with the device token, so that a refresh can return that too.
func (s *Service) issue(ref sessionRef, secret string, salt []byte, deviceToken string, now time.Time) *Session {
	token, refreshToken := ref.tokens(secret, salt)
	return &Session{ref.userID, token, refreshToken + "." + deviceToken, deviceToken, now.Add(s.sessionTTL)}
}

var errSessionOver = apperr.New(apperr.WrongCredentials, "This session has ended. Sign in again.", "会话已结束，请重新登录。").At("refreshToken")

// Refresh rotates a session's tokens. The refresh token before the current one still gets the
// current pair, which is how a lost reply or a second tab catches up.
func (s *Service) Refresh(ctx context.Context, refreshToken string) (*Session, error) {
	own, deviceToken, _ := strings.Cut(refreshToken, ".")
	ref, ok := parseToken(own)
	if !ok {
		return nil, errSessionOver
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*Session, error) {
		row, err := db.OrNil(tx.Session.Query().Where(session.ID(ref.sessionID), db.ForUpdate).Only(ctx))
		if err != nil {
			return nil, err
		}
		now := tx.Now()
		if row == nil || now.Sub(row.RefreshedAt) >= refreshLifetime {
			return nil, errSessionOver
		}
		update := row.Update().SetLastUsedAt(now)
		switch {
		case matches(refreshToken, row.RefreshToken):
			row.Salt = randomBytes(32)
			update.SetSalt(row.Salt).SetRefreshedAt(now).SetPreviousRefreshToken(row.RefreshToken)
			if now.Before(s.lapse(row.ID, row.LastUsedAt)) {
				update.SetPreviousToken(row.Token)
			} else {
				update.ClearPreviousToken()
			}
		case !matches(refreshToken, row.PreviousRefreshToken):
			return nil, errSessionOver
		}
		issued := s.issue(ref, refreshToken, row.Salt, deviceToken, now)
		s.standings.Changed(tx, row.UserID)
		return issued, update.SetToken(digest(issued.Token)).SetRefreshToken(digest(issued.RefreshToken)).Exec(ctx)
	})
}

// Sessions lists the caller's sessions, most recently used first.
func (s *Service) Sessions(ctx context.Context) ([]*ent.Session, error) {
	rows, err := s.DB.Session.Query().
		Where(session.UserID(authz.UserID(ctx)), session.RefreshedAtGT(s.Clock.Now(ctx).Add(-refreshLifetime))).
		Order(ent.Desc(session.FieldID)).All(ctx)
	for _, row := range rows {
		row.LastUsedAt = s.uses.latest(row.ID, row.LastUsedAt)
	}
	slices.SortStableFunc(rows, func(a, b *ent.Session) int { return b.LastUsedAt.Compare(a.LastUsedAt) })
	return rows, err
}

// EndSession ends one of the caller's own sessions.
func (s *Service) EndSession(ctx context.Context, id int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		person, err := Lock(ctx, tx, authz.UserID(ctx))
		if err != nil {
			return err
		}
		ended, err := s.endSessions(ctx, tx, person.ID, session.ID(id))
		if err == nil && ended == 0 {
			return apperr.Missing("session", "会话").At("id")
		}
		return err
	})
}

// endSessions needs the person locked.
func (s *Service) endSessions(ctx context.Context, tx *db.Tx, userID int64, which ...predicate.Session) (int, error) {
	ended, err := tx.Session.Delete().Where(session.UserID(userID)).Where(which...).Exec(ctx)
	if err != nil {
		return 0, err
	}
	return ended, s.accessChanged(ctx, tx, userID)
}

// pruneSessions deletes those that can no longer be refreshed, and whose token has lapsed too.
func (s *Service) pruneSessions(ctx context.Context) error {
	now := s.Clock.Now(ctx)
	over := session.And(session.RefreshedAtLT(now.Add(-refreshLifetime)), session.LastUsedAtLT(now.Add(-s.sessionTTL-useMemory)))
	for after := int64(0); ; {
		ids, err := s.DB.Session.Query().Where(over, session.IDGT(after)).Order(session.ByID()).Limit(db.PruneChunk).IDs(ctx)
		if err != nil || len(ids) == 0 {
			return err
		}
		after = ids[len(ids)-1]
		err = s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
			_, err := tx.Session.Delete().Where(session.IDIn(ids...), over).Exec(ctx)
			return err
		})
		if err != nil {
			return err
		}
	}
}
