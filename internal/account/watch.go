package account

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/stream"
)

const (
	accessCounter = "access"
	watchInterval = 250 * time.Millisecond
)

// accessChanged records that a session ended or a role changed. Every server polls for these
// numbers, so a loss of access holds everywhere within a second, whatever became of the bus.
func (s *Service) accessChanged(ctx context.Context, tx *db.Tx, userID int64) error {
	seq, err := tx.Next(ctx, accessCounter)
	if err != nil {
		return err
	}
	s.standings.Changed(tx, userID)
	tx.AfterCommit(func(context.Context) { s.watchers.wake.Raise() })
	return tx.User.Update().Where(user.ID(userID)).SetAccessSeq(seq).Exec(ctx)
}

type watchers struct {
	mu   sync.Mutex
	all  map[*watcher]struct{}
	wake stream.Signal
}

type watcher struct {
	ref    sessionRef
	notify func(*authz.Caller)
	due    time.Time // when to look again, if nothing changes before
}

// Watch tells a socket of its caller's current roles, or gives it nil once the session has ended or
// lapsed, until ctx ends. The function must not block.
func (s *Service) Watch(ctx context.Context, caller *authz.Caller, notify func(*authz.Caller)) {
	w := &watcher{ref: sessionRef{caller.UserID, caller.SessionID}, notify: notify}
	s.watchers.mu.Lock()
	defer s.watchers.mu.Unlock()
	s.watchers.all[w] = struct{}{}
	context.AfterFunc(ctx, func() {
		s.watchers.mu.Lock()
		defer s.watchers.mu.Unlock()
		delete(s.watchers.all, w)
	})
}

// WatchAccess notes where the access numbers stand, and returns the loop that follows them.
func (s *Service) WatchAccess(ctx context.Context) (func(context.Context), error) {
	seen, err := db.Counted(ctx, s.DB.Counter, accessCounter)
	return func(ctx context.Context) {
		trouble := clock.Trouble(s.Log, "cannot read changes to sessions and roles")
		for {
			select {
			case <-ctx.Done():
				return
			case <-s.watchers.wake:
			case <-time.After(watchInterval):
			}
			trouble(ctx, s.pollAccess(ctx, &seen))
		}
	}, err
}

func (s *Service) pollAccess(ctx context.Context, seen *int64) error {
	changed, err := s.DB.User.Query().Where(user.AccessSeqGT(*seen)).Select(user.FieldAccessSeq).All(ctx)
	if err != nil {
		return err
	}
	ids := db.Map(changed, func(person *ent.User) int64 { return person.ID })
	if len(ids) > 0 {
		s.standings.Forget(ctx, ids...)
	}
	for _, person := range changed {
		*seen = max(*seen, person.AccessSeq)
	}
	for _, w := range s.watchers.due(s.Clock.Now(ctx), ids) {
		st, err := s.standingOf(ctx, w.ref, anyToken)
		switch {
		case err != nil:
			return err
		case st == nil:
			w.notify(nil)
		default:
			w.due = s.lapse(w.ref.sessionID, st.LastUsedAt)
			w.notify(s.caller(w.ref, st))
		}
	}
	return nil
}

func (ws *watchers) due(now time.Time, changedUsers []int64) (due []*watcher) {
	slices.Sort(changedUsers)
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for w := range ws.all {
		if _, changed := slices.BinarySearch(changedUsers, w.ref.userID); changed {
			w.due = time.Time{}
		}
		if !w.due.After(now) {
			due = append(due, w)
		}
	}
	return due
}
