package account

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pet-home/pethome/ent/session"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
)

const (
	maxSaveInterval = 5 * time.Second
	// A use is remembered until no cached standing can be older than it.
	useMemory = 2 * time.Minute
	saveChunk = 1000
)

// uses holds when this server last saw each session, so that a request writes nothing.
type uses struct {
	mu        sync.Mutex
	bySession map[int64]use
}

type use struct{ seen, saved time.Time }

func (u *uses) latest(sessionID int64, stored time.Time) time.Time {
	u.mu.Lock()
	defer u.mu.Unlock()
	return later(u.bySession[sessionID].seen, stored)
}

func (u *uses) update(sessionID int64, change use) use {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.bySession == nil {
		u.bySession = map[int64]use{}
	}
	known := u.bySession[sessionID]
	known = use{later(known.seen, change.seen), later(known.saved, change.saved)}
	u.bySession[sessionID] = known
	return known
}

// unsaved groups sessions by their last use, rounded down to step so that few statements save all.
func (u *uses) unsaved(now time.Time, step time.Duration) map[time.Time][]int64 {
	u.mu.Lock()
	defer u.mu.Unlock()
	groups := map[time.Time][]int64{}
	for id, known := range u.bySession {
		if at := known.seen.Truncate(step); at.After(known.saved) {
			groups[at] = append(groups[at], id)
		} else if now.Sub(known.seen) > useMemory {
			delete(u.bySession, id)
		}
	}
	return groups
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// lapse is when a session's token stops working unless it is used.
func (s *Service) lapse(sessionID int64, storedUse time.Time) time.Time {
	return s.uses.latest(sessionID, storedUse).Add(s.sessionTTL)
}

// noteUse writes at once only if other servers could otherwise think that the token had lapsed.
func (s *Service) noteUse(ctx context.Context, sessionID int64, storedUse time.Time) error {
	now := s.Clock.Now(ctx)
	if known := s.uses.update(sessionID, use{now, storedUse}); now.Sub(known.saved) < s.sessionTTL/2 {
		return nil
	}
	return s.saveUse(ctx, now, sessionID)
}

func (s *Service) saveUse(ctx context.Context, at time.Time, sessionIDs ...int64) error {
	err := s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		return tx.Session.Update().Where(session.IDIn(sessionIDs...), session.LastUsedAtLT(at)).SetLastUsedAt(at).Exec(ctx)
	})
	if err == nil {
		for _, id := range sessionIDs {
			s.uses.update(id, use{saved: at})
		}
	}
	return err
}

// SaveUses writes sessions' last uses in batches until ctx ends, and once more then.
func (s *Service) SaveUses(ctx context.Context) {
	interval := min(s.sessionTTL/4, maxSaveInterval)
	save := func(ctx context.Context) {
		for at, ids := range s.uses.unsaved(s.Clock.Now(ctx), interval/5) {
			for chunk := range slices.Chunk(ids, saveChunk) {
				if err := s.saveUse(ctx, at, chunk...); err != nil {
					s.Log.WarnContext(ctx, "could not save when sessions were last used", "error", err)
					return
				}
			}
		}
	}
	clock.Every(ctx, interval, save)
	save(ctx)
}
