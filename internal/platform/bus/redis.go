package bus

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/redisref"
)

const (
	heartbeat = 200 * time.Millisecond
	// A connection or a process that is quiet for this long is taken to be gone.
	silence      = 900 * time.Millisecond
	eventsPerMsg = 256
)

// message is numbered, and sent even when empty, so that a lost one is noticed within a heartbeat.
type message[Event any] struct {
	Origin   string
	Sequence int64
	SentAt   int64
	Events   []Event
}

// Run exchanges events with the other processes until ctx ends, and then sends what is left.
func (b *Bus) Run(ctx context.Context) {
	if b.redis == nil {
		return
	}
	var sender sync.WaitGroup
	sender.Go(func() {
		for ctx.Err() == nil || len(b.outgoing) > 0 {
			if err := b.send(context.WithoutCancel(ctx), b.collect(ctx)); err != nil && ctx.Err() != nil {
				return
			}
		}
	})
	defer sender.Wait()

	join := sync.OnceFunc(func() { close(b.joined) })
	for {
		err := b.listen(ctx, join)
		if ctx.Err() != nil {
			return
		}
		b.reportGap(0) // first, so that nothing is still trusted once the loss shows
		if b.connected.Swap(false) {
			b.log.Warn("lost Redis; reading from the database until it is back", "error", err)
		}
		clock.Sleep(ctx, heartbeat)
	}
}

func (b *Bus) collect(ctx context.Context) (events []event) {
	select {
	case first := <-b.outgoing:
		events = append(events, first)
	case <-time.After(heartbeat):
	case <-ctx.Done():
	}
	for len(b.outgoing) > 0 && len(events) < eventsPerMsg {
		events = append(events, <-b.outgoing)
	}
	return events
}

func (b *Bus) send(ctx context.Context, events []event) error {
	encoded, err := json.Marshal(message[event]{b.origin, b.sequence.Add(1), time.Now().UnixNano(), events})
	if err != nil {
		return err
	}
	if err = redisref.Client(b.redis).Publish(ctx, b.channel, encoded).Err(); err != nil && len(events) > 0 {
		b.noteUnsent()
	}
	return err
}

type peer struct {
	sequence int64
	heard    time.Time
}

func (b *Bus) listen(ctx context.Context, join func()) error {
	subscription := redisref.Client(b.redis).Subscribe(ctx, b.channel)
	defer subscription.Close()
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()
	peers := map[string]peer{}
	for {
		received, err := subscription.ReceiveTimeout(ctx, silence)
		if err != nil {
			return err
		}
		switch received := received.(type) {
		case *redis.Subscription:
			b.reportGap(0)
			b.connected.Store(true)
			join()
		case *redis.Message:
			if err := b.deliver(received.Payload, peers); err != nil {
				return err
			}
		}
	}
}

func (b *Bus) deliver(payload string, peers map[string]peer) error {
	var m message[struct {
		Topic string
		Body  json.RawMessage
	}]
	if err := json.Unmarshal([]byte(payload), &m); err != nil {
		return err
	}
	if m.Origin == b.origin {
		// A peer that was killed may have committed something that it never announced.
		for origin, p := range peers {
			if time.Since(p.heard) > silence {
				delete(peers, origin)
				b.reportGap(0)
			}
		}
		b.caughtUp.Store(m.SentAt)
		return nil
	}
	if m.Sequence != peers[m.Origin].sequence+1 {
		b.reportGap(0)
	}
	peers[m.Origin] = peer{m.Sequence, time.Now()}
	for _, e := range m.Events {
		if handle, ok := b.topics[e.Topic]; ok {
			if err := handle(e.Body); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Bus) reportGap(atLeast time.Duration) {
	now := time.Now().UnixNano()
	defer b.caughtUp.Store(now)
	reach := max(time.Duration(now-b.caughtUp.Load()), atLeast)
	for _, handle := range b.gaps {
		handle(reach)
	}
}
