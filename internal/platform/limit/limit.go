// Package limit keeps clients within their rates, and a server within its capacity.
package limit

import (
	"context"
	"fmt"
	"hash/maphash"
	"math"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/metrics"
	"github.com/pet-home/pethome/internal/platform/redisref"
)

const (
	settleInterval = 250 * time.Millisecond
	shards         = 64
	// Past this many buckets in a shard, a new one takes the place of any other, so that a flood of addresses
	// neither takes more memory nor keeps honest newcomers out.
	shardSize = 8192
)

type key struct {
	rule *Rule
	Client
}

type bucket struct {
	tokens    float64
	filled    time.Time
	unsettled spending
}

// spending is what was spent here and has not been told to Redis.
type spending struct {
	tokens float64
	since  time.Time
}

func (s *spending) add(tokens float64, now time.Time) {
	if s.tokens == 0 {
		s.since = now
	}
	s.tokens += tokens
}

type shard struct {
	sync.Mutex
	buckets map[key]*bucket
}

// Limiter keeps every client's budgets. Without Redis, each server keeps its own.
type Limiter struct {
	factor    float64
	clock     clock.Clock
	redis     redisref.Ref
	prefix    string
	connected func() bool

	seed   maphash.Seed
	shards [shards]shard

	sockets, subscriptions holdings
}

// New makes a limiter that multiplies every limit by factor. The client may be nil.
func New(factor float64, now clock.Clock, client redis.UniversalClient, prefix string, connected func() bool) *Limiter {
	l := &Limiter{factor: factor, clock: now, redis: client, prefix: prefix + "limit:", connected: connected, seed: maphash.MakeSeed()}
	for i := range l.shards {
		l.shards[i].buckets = map[key]*bucket{}
	}
	return l
}

func (l *Limiter) shared() bool { return l.redis != nil && l.connected() }

// size is a rule's burst, and how many tokens it gains in a second.
func (l *Limiter) size(rule *Rule) (burst, rate float64) {
	burst = max(rule.Burst*l.factor, 1)
	return burst, burst / rule.Per.Seconds()
}

func (l *Limiter) shardOf(k key) *shard { return &l.shards[maphash.Comparable(l.seed, k)%shards] }

func (s *shard) makeRoom() {
	for k := range s.buckets {
		if len(s.buckets) < shardSize {
			return
		}
		delete(s.buckets, k)
	}
}

// empty reports that a bucket lacks a token, without making one for a client that has none.
func (l *Limiter) empty(k key) bool {
	s := l.shardOf(k)
	s.Lock()
	defer s.Unlock()
	b := s.buckets[k]
	if b == nil {
		return false
	}
	_, rate := l.size(k.rule)
	return b.tokens+l.clock().Sub(b.filled).Seconds()*rate < 1
}

// with lets use see a bucket as it stands now.
func (l *Limiter) with(k key, use func(*bucket)) {
	s, now := l.shardOf(k), l.clock()
	s.Lock()
	defer s.Unlock()
	b := s.buckets[k]
	burst, rate := l.size(k.rule)
	if b == nil {
		s.makeRoom()
		b = &bucket{tokens: burst, filled: now}
		s.buckets[k] = b
	}
	b.tokens, b.filled = min(b.tokens+max(now.Sub(b.filled).Seconds(), 0)*rate, burst), now
	use(b)
}

// take lets half a bucket pay for anything, so that a low factor makes no operation impossible.
func (l *Limiter) take(ctx context.Context, k key, tokens float64) error {
	burst, rate := l.size(k.rule)
	needed := min(tokens, max(burst/2, 1))
	var had float64
	l.with(k, func(b *bucket) {
		if had = b.tokens; had >= needed {
			b.tokens -= tokens
			if !k.rule.Exact {
				b.unsettled.add(tokens, b.filled)
			}
		}
	})
	if had >= needed && k.rule.Exact && l.shared() {
		if left, err := script(ctx, l, redisref.Client(l.redis).Eval, k, l.clock(), tokens, needed).Float64(); err == nil && left < needed {
			had = left
			l.with(k, func(b *bucket) { b.tokens = left })
		}
	}
	if had >= needed {
		return nil
	}
	metrics.Limited.WithLabelValues(k.rule.Name).Inc()
	return apperr.Later(time.Duration((needed-had)/rate*float64(time.Second)), "You are doing this too often.", "操作过于频繁，")
}

// spendScript refills a bucket, spends from it if it holds what is needed, and returns what it held.
const spendScript = `
local burst, rate, now, spent, needed = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local bucket = redis.call('HMGET', KEYS[1], 'tokens', 'filled')
local filled = math.max(tonumber(bucket[2]) or now, now)
local had = math.min((tonumber(bucket[1]) or burst) + (filled - (tonumber(bucket[2]) or now)) / 1000 * rate, burst)
if had >= needed then
  local left = math.max(had - spent, -burst)
  redis.call('HSET', KEYS[1], 'tokens', left, 'filled', filled)
  redis.call('PEXPIRE', KEYS[1], math.ceil(2 * burst / rate * 1000))
end
return tostring(had)`

func script(ctx context.Context, l *Limiter, eval func(context.Context, string, []string, ...any) *redis.Cmd, k key, at time.Time, spent, needed float64) *redis.Cmd {
	burst, rate := l.size(k.rule)
	name := fmt.Sprint(l.prefix, k.rule.Name, ":", k.UserID, ":", k.Address)
	return eval(ctx, spendScript, []string{name}, burst, rate, at.UnixMilli(), spent, needed)
}

// Run settles with Redis, and forgets the buckets that are full again, until ctx ends.
func (l *Limiter) Run(ctx context.Context) { clock.Every(ctx, settleInterval, l.Settle) }

// Below this share of a bucket, spending waits to be told with more. Most clients never cost Redis anything.
const worthSettling = 0.02

// Settle tells Redis what was spent here, and learns what was spent elsewhere.
func (l *Limiter) Settle(ctx context.Context) {
	began := l.clock()
	spent := l.collect(began, l.shared())
	if len(spent) == 0 {
		return
	}
	pipe, replies := redisref.Client(l.redis).Pipeline(), map[key]*redis.Cmd{}
	for k, amount := range spent {
		// Charging it now would take back what time has refilled since.
		script(ctx, l, pipe.Eval, k, amount.since, amount.tokens, -math.MaxFloat32)
		replies[k] = script(ctx, l, pipe.Eval, k, began, 0, math.MaxFloat32)
	}
	_, _ = pipe.Exec(ctx) // a bucket without an answer goes on by itself
	for k, reply := range replies {
		if left, err := reply.Float64(); err == nil {
			_, rate := l.size(k.rule)
			l.with(k, func(b *bucket) {
				earnedSince := max(b.filled.Sub(began).Seconds(), 0) * rate
				b.tokens = min(b.tokens, left-b.unsettled.tokens+earnedSince)
			})
		}
	}
}

func (l *Limiter) collect(now time.Time, shared bool) map[key]spending {
	spent := map[key]spending{}
	for i := range l.shards {
		s := &l.shards[i]
		s.Lock()
		for k, b := range s.buckets {
			burst, rate := l.size(k.rule)
			idle := now.Sub(b.filled)
			if !shared && now.Sub(b.unsettled.since) >= k.rule.Per {
				b.unsettled = spending{} // or a long outage's would all fall due at its end
			}
			// Forgetting small amounts at once would give a steady client its whole rate on each server.
			forgettable := b.unsettled.tokens == 0 || l.redis == nil || idle >= k.rule.Per/4
			if shared && b.unsettled.tokens >= burst*worthSettling {
				spent[k], b.unsettled = b.unsettled, spending{}
			} else if forgettable && b.tokens+idle.Seconds()*rate >= burst {
				delete(s.buckets, k)
			}
		}
		s.Unlock()
	}
	return spent
}
