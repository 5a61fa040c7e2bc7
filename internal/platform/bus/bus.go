// Package bus tells every process that something changed. It only wakes readers: what it carries
// may be lost, and when that can have happened it reports a gap, so that they read the database.
package bus

import (
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/pet-home/pethome/internal/platform/redisref"
)

const backlog = 1 << 14

// Bus reaches this process at once, and the others through Redis when there is one.
// Topics and gap handlers are all registered before it runs.
type Bus struct {
	redis   redisref.Ref
	channel string
	origin  string
	log     *slog.Logger

	topics map[string]func(json.RawMessage) error
	gaps   []func(reach time.Duration)

	outgoing  chan event
	sequence  atomic.Int64
	connected atomic.Bool
	unsent    atomic.Pointer[time.Time] // when the first event was lost that the backstop has not yet reported
	joined    chan struct{}
	// caughtUp is the time, in Unix nanoseconds, up to which every event was delivered or its loss reported.
	caughtUp atomic.Int64
}

type event struct {
	Topic string
	Body  any
}

// New makes a bus on a channel named by prefix. The client may be nil.
func New(client redis.UniversalClient, prefix string, log *slog.Logger) *Bus {
	b := &Bus{
		redis: client, channel: prefix + "bus", origin: rand.Text(), log: log,
		topics: map[string]func(json.RawMessage) error{}, joined: make(chan struct{}),
	}
	b.caughtUp.Store(time.Now().UnixNano())
	if client != nil {
		b.outgoing = make(chan event, backlog)
	}
	return b
}

// OnGap registers what to do when events may have been missed. The gap reaches back a moment, unless a
// process was paused or cut off. While Redis is away there are several a second, and calls may overlap.
func (b *Bus) OnGap(handle func(reach time.Duration)) { b.gaps = append(b.gaps, handle) }

// Connected reports that events from other processes are arriving.
func (b *Bus) Connected() bool { return b.connected.Load() }

// Joined is closed once the bus has first reached Redis.
func (b *Bus) Joined() <-chan struct{} { return b.joined }

// Topic registers handle, which must not block, and returns the function that publishes to it in
// every process. Events from one process arrive in order.
func Topic[T any](b *Bus, name string, handle func(T)) (publish func(T)) {
	b.topics[name] = func(body json.RawMessage) error {
		var decoded T
		if err := json.Unmarshal(body, &decoded); err != nil {
			return err
		}
		handle(decoded)
		return nil
	}
	return func(body T) {
		if handle(body); !b.Connected() {
			b.noteUnsent() // rather than after the send has timed out
		}
		select {
		case b.outgoing <- event{name, body}:
		default:
			b.sequence.Add(1) // the skipped number shows the others a gap
		}
	}
}
