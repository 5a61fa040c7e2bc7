package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"
)

// quiet is how long sockets stay open after the last event that was expected, so that a repeat is seen.
const quiet = 200 * time.Millisecond

var dialer = websocket.Dialer{Subprotocols: []string{"graphql-transport-ws"}, ReadBufferSize: 512, WriteBufferSize: 512}

// Event is one message on a socket. It is only noted as it arrives, and checked once the timing is over.
type Event struct {
	At      time.Time
	message []byte
}

// Check is Query.Check for an event, and decodes its data unless into is nil.
func (e Event) Check(q Query, into any) error {
	var message struct {
		Type    string
		Payload json.RawMessage
	}
	if json.Unmarshal(e.message, &message) != nil || message.Type != "next" {
		return fmt.Errorf("not an event: %.400s", e.message)
	}
	return q.decode(message.Payload, into)
}

// Listeners are sockets with one subscription each.
type Listeners struct {
	events   [][]Event
	received atomic.Int64
	reading  sync.WaitGroup
	open     context.Context // its cause is the first socket that broke
	hangUp   context.CancelCauseFunc
}

// Listen opens a socket for each subscription, and returns once all of them are live.
func (e Endpoint) Listen(ctx context.Context, subscriptions []Query) (*Listeners, error) {
	l := &Listeners{events: make([][]Event, len(subscriptions))}
	l.open, l.hangUp = context.WithCancelCause(ctx)
	var dialling errgroup.Group
	dialling.SetLimit(32)
	for i, q := range subscriptions {
		dialling.Go(func() error {
			conn, err := e.subscribe(l.open, q)
			if err != nil {
				l.hangUp(fmt.Errorf("socket %d: %w", i, err))
				return context.Cause(l.open)
			}
			l.reading.Go(func() { l.hangUp(fmt.Errorf("socket %d: %w", i, l.read(conn, &l.events[i]))) })
			return nil
		})
	}
	if err := dialling.Wait(); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// subscribe relies on the server answering a ping only after it has set up what came before.
func (e Endpoint) subscribe(ctx context.Context, q Query) (*websocket.Conn, error) {
	conn, _, err := dialer.DialContext(ctx, "ws://"+e.Address+e.Path, nil) //nolint:bodyclose // The dialer owns the body.
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	type object = map[string]any
	err = errors.Join(
		conn.SetReadDeadline(time.Now().Add(patience)),
		conn.WriteJSON(object{"type": "connection_init", "payload": object{"Authorization": "Bearer " + q.Token}}),
		expect(conn, "connection_ack"),
	)
	if err != nil {
		return nil, err
	}
	return conn, errors.Join(
		conn.WriteJSON(object{"type": "subscribe", "id": "1", "payload": q}),
		conn.WriteJSON(object{"type": "ping"}),
		expect(conn, "pong"),
		conn.SetReadDeadline(time.Time{}),
	)
}

func expect(conn *websocket.Conn, kind string) error {
	_, message, err := conn.ReadMessage()
	if err == nil && !bytes.Contains(message, []byte(`"type":"`+kind+`"`)) {
		return fmt.Errorf("expected %s, not %.400s", kind, message)
	}
	return err
}

func (l *Listeners) read(conn *websocket.Conn, events *[]Event) error {
	for {
		_, message, err := conn.ReadMessage()
		if err != nil {
			return err
		}
		*events = append(*events, Event{time.Now(), message})
		l.received.Add(1)
	}
}

// Await returns once this many events have arrived, on all the sockets together.
func (l *Listeners) Await(total int) error {
	for began := time.Now(); l.received.Load() < int64(total) && l.open.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > patience {
			return fmt.Errorf("only %d of %d events arrived", l.received.Load(), total)
		}
	}
	return context.Cause(l.open)
}

// Finish closes the sockets and returns each one's events. It fails unless there are this many on each.
func (l *Listeners) Finish(each int) ([][]Event, error) {
	err := l.Await(each * len(l.events))
	time.Sleep(quiet)
	l.Close()
	for i := 0; i < len(l.events) && err == nil; i++ {
		if got := len(l.events[i]); got != each {
			err = fmt.Errorf("socket %d got %d events, not %d", i, got, each)
		}
	}
	return l.events, err
}

// Close can be called more than once.
func (l *Listeners) Close() {
	l.hangUp(nil)
	l.reading.Wait()
}
