package cache

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/pet-home/pethome/internal/platform/redisref"
)

// A server that dies while loading keeps the others waiting no longer than this.
const claimLifetime = 2 * time.Second

// sharedTier keeps a hash in Redis for each group, with a field for each key and generation. A field holds a
// 13-digit deadline and then a value, or the claim of the one server that is loading it.
// Invalidation deletes the hash, so a load that it overtook is never stored, even in a generation that the writer has yet to hear of.
type sharedTier struct {
	redis      redisref.Ref
	prefix     string
	connected  func() bool
	generation atomic.Int64
	losses     atomic.Int64 // since the generation began; the cache is bypassed while there are any
	nodeAway   atomic.Bool
}

const luaNow = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local held = redis.call('HGET', KEYS[1], ARGV[1])
local function put(content, lifetime)
  redis.call('HSET', KEYS[1], ARGV[1], string.format('%013d', now + lifetime) .. content)
end`

// A hash with several fields keeps its first expiry, so that unused fields cannot pile up.
var claimScript = redis.NewScript(luaNow + `
if held then
  local left, content = string.sub(held, 1, 13) - now, string.sub(held, 14)
  local is_value = content ~= '' and string.sub(content, 1, 1) ~= '!'
  if left > (is_value and tonumber(ARGV[4]) or 0) then return {left, content} end
end
put(ARGV[2], ARGV[3])
if redis.call('HLEN', KEYS[1]) == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[5]) end
return {0, ARGV[2]}`)

var storeScript = redis.NewScript(luaNow + `
if held and string.sub(held, 14) == ARGV[2] then put(ARGV[3], ARGV[4]) end
return 0`)

func (s *sharedTier) hash(g group) []string {
	return []string{fmt.Sprintf("%s%s:%d", s.prefix, g.Table, g.Owner)}
}

type claim struct {
	generation string
	mark       string
	won, busy  []*entry
}

// claim fills the entries that Redis has, and sorts the rest by who is to load them.
func (s *sharedTier) claim(ctx context.Context, entries []*entry, decode func([]byte) (any, error)) (claim, error) {
	c := claim{generation: fmt.Sprint(s.generation.Load(), ":"), mark: "!" + rand.Text()}
	began := time.Now()
	replies, err := redisref.Client(s.redis).Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, e := range entries {
			claimScript.EvalSha(ctx, pipe, s.hash(e.key.group), c.generation+e.key.variant, c.mark,
				claimLifetime.Milliseconds(), reloadAhead.Milliseconds(), maxLifetime.Milliseconds())
		}
		return nil
	})
	if err != nil {
		return c, err
	}
	for i, e := range entries {
		reply := replies[i].(*redis.Cmd).Val().([]any)
		left, content := time.Duration(reply[0].(int64))*time.Millisecond, reply[1].(string)
		e.size, e.expires = len(content), began.Add(left)
		switch {
		case content == "":
		case content == c.mark:
			c.won = append(c.won, e)
		case content[0] == '!':
			c.busy = append(c.busy, e)
		default:
			if e.value, err = decode([]byte(content)); err != nil {
				return c, err
			}
		}
	}
	return c, nil
}

// store replaces each claim with its value or, without values, with a field that has already lapsed.
func (s *sharedTier) store(ctx context.Context, c claim, encoded [][]byte) error {
	_, err := redisref.Client(s.redis).Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for i, e := range c.won {
			content, left := "", time.Duration(0)
			if encoded != nil {
				content, left = string(encoded[i]), time.Until(e.expires)
			}
			storeScript.EvalSha(ctx, pipe, s.hash(e.key.group), c.generation+e.key.variant, c.mark, content, left.Milliseconds())
		}
		return nil
	})
	return err
}

func (s *sharedTier) drop(ctx context.Context, groups []group) error {
	_, err := redisref.Client(s.redis).Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, g := range groups {
			pipe.Del(ctx, s.hash(g)...)
		}
		return nil
	})
	return err
}

// reachable spares each write a wait for a node that is known to be away.
func (s *sharedTier) reachable() bool { return s.connected() && !s.nodeAway.Load() }

// nextGeneration names a set of fields that no server has used, by the clocks that they all share.
//
// It needs every node that holds keys, and only it loads the scripts. So a node that has restarted,
// or a replica that has taken over, fails its first read, and fields that missed a change are left behind.
func (s *sharedTier) nextGeneration(ctx context.Context) (int64, error) {
	var mu sync.Mutex
	generation := s.generation.Load() + 1
	err := redisref.EachNode(ctx, s.redis, func(ctx context.Context, node *redis.Client) error {
		for _, script := range []*redis.Script{claimScript, storeScript} {
			if err := script.Load(ctx, node).Err(); err != nil {
				return err
			}
		}
		now, err := node.Time(ctx).Result()
		mu.Lock()
		defer mu.Unlock()
		generation = max(generation, now.UnixMicro())
		return err
	})
	s.nodeAway.Store(err != nil)
	return generation, err
}

// adopt moves to a generation, if it is later than the current one.
func (s *sharedTier) adopt(generation int64) bool {
	for own := s.generation.Load(); own < generation; own = s.generation.Load() {
		if s.generation.CompareAndSwap(own, generation) {
			return true
		}
	}
	return false
}
