package cache

import (
	"context"
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bits-and-blooms/bloom/v3"

	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/id"
	"github.com/pet-home/pethome/internal/platform/reads"
)

const (
	// A filter is loaded once this many ids have been looked for in vain, and again no sooner than the interval.
	missesPerLoad  = 200
	screenInterval = 10 * time.Second
	falsePositives = 0.001
	// A filter of only a few bits lets through far more than it was sized for.
	smallestFilter = 1000
	// An id is made a while before its row commits, and by a clock that may differ from this one.
	commitLag = 30 * time.Second
	clockLead = 10 * time.Minute
)

// screen stops ids that name nothing before they cost a read, or a place in the cache.
type screen struct {
	db    *db.DB
	table string

	misses  atomic.Int64
	loading sync.Mutex
	known   atomic.Pointer[knownIDs]
}

type knownIDs struct {
	*bloom.BloomFilter
	loaded, newest time.Time
}

// Screen puts a Bloom filter of the table's ids in front of the records. It is loaded only when it is needed.
func (r *Records[V]) Screen(d *db.DB, table string) { r.screen = &screen{db: d, table: table} }

func bytesOf(value int64) []byte {
	return binary.LittleEndian.AppendUint64(make([]byte, 0, 8), uint64(value))
}

// rejects answers only for ids that were made before the last load, or that cannot have been made yet.
// A filter lapses as an entry does, so a row from a host whose clock is far out is not hidden for good.
func (s *screen) rejects(wanted int64) bool {
	if s == nil {
		return false
	}
	known := s.known.Load()
	if known == nil || time.Since(known.loaded) > maxLifetime || known.Test(bytesOf(wanted)) {
		return false
	}
	made := id.Time(wanted)
	return made.Before(known.loaded.Add(-commitLag)) || time.Until(made) > clockLead && made.Sub(known.newest) > clockLead
}

// missed makes readers of unknown ids wait for the load, or they would go on reading the database meanwhile.
func (s *screen) missed(ctx context.Context, count int) {
	if s == nil || count == 0 || s.misses.Add(int64(count)) < missesPerLoad {
		return
	}
	s.loading.Lock()
	defer s.loading.Unlock()
	if last := s.known.Load(); s.misses.Load() < missesPerLoad || last != nil && time.Since(last.loaded) < screenInterval {
		return
	}
	if known, err := s.load(reads.Unlogged(ctx)); err == nil { // without one, the ids are read as before
		s.known.Store(known)
	}
	s.misses.Store(0)
}

func (s *screen) load(ctx context.Context) (*knownIDs, error) {
	known := &knownIDs{loaded: time.Now()}
	var ids []int64
	if err := db.Scan(ctx, s.db.Client, &ids, "SELECT id FROM "+s.table); err != nil {
		return nil, err
	}
	known.BloomFilter, known.newest = bloom.NewWithEstimates(uint(max(len(ids), smallestFilter)), falsePositives), id.Time(slices.Max(append(ids, 0)))
	for _, each := range ids {
		known.Add(bytesOf(each))
	}
	return known, nil
}
