package account

import (
	"context"
	"strconv"
	"time"

	"github.com/pet-home/pethome/ent/session"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
)

// Requests that were on their way when another tab refreshed still work for this long.
const previousTokenGrace = time.Minute

// standing is all that it takes to let a session in. It is nil once the session has ended.
type standing struct {
	Token, PreviousToken    []byte
	RefreshedAt, LastUsedAt time.Time
	AccessSeq               int64
	Grants                  []authz.Grant
}

// Authenticate returns the caller behind a token, and counts as a use of it.
func (s *Service) Authenticate(ctx context.Context, token string) (*authz.Caller, error) {
	ref, ok := parseToken(token)
	if !ok {
		return nil, authz.ErrSignedOut
	}
	return s.admit(ctx, ref, func(st *standing, now time.Time) bool {
		return matches(token, st.Token) || matches(token, st.PreviousToken) && now.Sub(st.RefreshedAt) < previousTokenGrace
	})
}

// Resume lets in another operation on a socket. That belongs to the session rather than to the
// token that opened it, and so outlives a refresh.
func (s *Service) Resume(ctx context.Context, opener *authz.Caller) (*authz.Caller, error) {
	return s.admit(ctx, sessionRef{opener.UserID, opener.SessionID}, anyToken)
}

func anyToken(*standing, time.Time) bool { return true }

func (s *Service) admit(ctx context.Context, ref sessionRef, accepts func(*standing, time.Time) bool) (*authz.Caller, error) {
	st, err := s.standingOf(ctx, ref, accepts)
	if err != nil {
		return nil, err
	}
	if st == nil {
		return nil, authz.ErrSignedOut
	}
	return s.caller(ref, st), s.noteUse(ctx, ref.sessionID, st.LastUsedAt)
}

func (s *Service) caller(ref sessionRef, st *standing) *authz.Caller {
	return &authz.Caller{UserID: ref.userID, SessionID: ref.sessionID, AccessSeq: st.AccessSeq, Grants: st.Grants, Reload: s.Grants}
}

// standingOf returns nil unless the session is live and accepted. Before turning a session away it
// asks the database, since another server may just have refreshed or used it.
func (s *Service) standingOf(ctx context.Context, ref sessionRef, accepts func(*standing, time.Time) bool) (*standing, error) {
	load := func(ctx context.Context) (*standing, error) { return s.loadStanding(ctx, ref) }
	now := s.Clock.Now(ctx) // before reading, so that a slow read does not age the session
	passes := func(st *standing) bool { return now.Before(s.lapse(ref.sessionID, st.LastUsedAt)) && accepts(st, now) }
	st, err := s.standings.Get(ctx, ref.userID, strconv.FormatInt(ref.sessionID, 36), load)
	if err != nil || st == nil || passes(st) {
		return st, err
	}
	if st, err = load(ctx); err != nil || st == nil || !passes(st) {
		return nil, err
	}
	return st, nil
}

func (s *Service) loadStanding(ctx context.Context, ref sessionRef) (*standing, error) {
	row, err := db.OrNil(s.DB.Session.Query().Where(session.ID(ref.sessionID), session.UserID(ref.userID)).Only(ctx))
	if row == nil {
		return nil, err
	}
	person, err := s.DB.User.Query().Where(user.ID(ref.userID)).Select(user.FieldAccessSeq).Only(ctx)
	if err != nil {
		return nil, err
	}
	grants, err := s.Grants(ctx, ref.userID)
	return &standing{row.Token, row.PreviousToken, row.RefreshedAt, row.LastUsedAt, person.AccessSeq, grants}, err
}
