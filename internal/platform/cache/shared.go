package cache

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// A server that dies while loading keeps the others waiting no longer than this.
const claimLifetime = 2 * time.Second

// sharedTier keeps a hash in Redis for each group, with a field for each key. A field holds a
// 13-digit deadline and then a value, or the claim of the one server that is loading it.
// Invalidation deletes the hash, claims included, so a load that it overtook is never stored.
type sharedTier struct {
	redis      redis.UniversalClient
	prefix     string
	connected  func() bool
	generation atomic.Int64
	losses     atomic.Int64 // since the generation began; the cache is bypassed while there are any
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

func (s *sharedTier) hash(generation int64, g group) []string {
	return []string{fmt.Sprintf("%s%d:%s:%d", s.prefix, generation, g.Table, g.Owner)}
}

type claim struct {
	generation int64
	mark       string
	won, busy  []*entry
}

// claim fills the entries that Redis has, and sorts the rest by who is to load them.
func (s *sharedTier) claim(ctx context.Context, entries []*entry, decode func([]byte) (any, error)) (claim, error) {
	c := claim{generation: s.generation.Load(), mark: "!" + rand.Text()}
	began := time.Now()
	replies, err := s.redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, e := range entries {
			claimScript.EvalSha(ctx, pipe, s.hash(c.generation, e.key.group), e.key.variant, c.mark,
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

func (s *sharedTier) store(ctx context.Context, c claim, encoded [][]byte) error {
	_, err := s.redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for i, e := range c.won {
			storeScript.EvalSha(ctx, pipe, s.hash(c.generation, e.key.group), e.key.variant, c.mark,
				string(encoded[i]), time.Until(e.expires).Milliseconds())
		}
		return nil
	})
	return err
}

func (s *sharedTier) drop(ctx context.Context, generation int64, groups []group) error {
	_, err := s.redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, g := range groups {
			pipe.Del(ctx, s.hash(generation, g)...)
		}
		return nil
	})
	return err
}

// nextGeneration names a set of keys that no server has used, by the clock that they all share.
func (s *sharedTier) nextGeneration(ctx context.Context) (int64, error) {
	for _, script := range []*redis.Script{claimScript, storeScript} {
		if err := script.Load(ctx, s.redis).Err(); err != nil {
			return 0, err
		}
	}
	now, err := s.redis.Time(ctx).Result()
	return max(now.UnixMicro(), s.generation.Load()+1), err
}
