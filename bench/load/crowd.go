package load

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Crowd is connections that wait to send one request each.
type Crowd struct {
	clients []*httpClient
	// Close hangs them all up.
	Close func()
}

// Gather opens a connection for each query, and sends that on it.
func (e Endpoint) Gather(ctx context.Context, queries []Query) (*Crowd, error) {
	ctx, hangUp := context.WithTimeout(ctx, 2*patience)
	crowd := &Crowd{make([]*httpClient, len(queries)), hangUp}
	var group errgroup.Group
	group.SetLimit(64)
	for i, q := range queries {
		group.Go(func() error {
			client, err := e.Connect(ctx, func() *Request { return e.Build(q) })
			if err != nil {
				return err
			}
			context.AfterFunc(ctx, func() { _ = client.Close() })
			crowd.clients[i] = client.(*httpClient)
			return client.Do()
		})
	}
	if err := group.Wait(); err != nil {
		hangUp()
		return nil, err
	}
	return crowd, nil
}

// Rush sends all the requests before it reads any reply, which costs far less than a goroutine for each.
// It returns the replies unchecked, and the time until the last.
func (c *Crowd) Rush(requests []*Request) (replies [][]byte, took time.Duration, err error) {
	began := time.Now()
	for i, client := range c.clients {
		if _, err := client.Write(requests[i].wire); err != nil {
			return nil, 0, err
		}
	}
	for _, client := range c.clients {
		if _, err := client.receive(); err != nil {
			return nil, 0, err
		}
		replies = append(replies, client.body)
	}
	return replies, time.Since(began), nil
}

// Flood is what became of an offer in its timed part, each as a rate a second.
type Flood struct{ Sent, Good, Shed float64 }

// Offer starts operations at a fixed rate, however late the replies are, on up to the plan's connections.
// One that finds them all taken is not sent. An error that holds shedding is the server turning work away.
func Offer(ctx context.Context, plan Plan, perSecond float64, dial Dial, shedding string) (Flood, error) {
	run, hangUp := context.WithCancel(ctx)
	defer hangUp()
	var (
		sent, good, shed atomic.Int64
		failure          atomic.Pointer[error]
		workers          sync.WaitGroup
	)
	began, due := time.Now(), make(chan struct{})
	count := func(which *atomic.Int64) {
		if time.Since(began) >= plan.Warmup && run.Err() == nil {
			which.Add(1)
		}
	}
	work := func(number int) error {
		client, err := dial(run, number)
		if err != nil {
			return err
		}
		context.AfterFunc(run, func() { _ = client.Close() })
		for more := true; more; _, more = <-due {
			count(&sent)
			if err := client.Do(); err == nil {
				count(&good)
			} else if strings.Contains(err.Error(), shedding) {
				count(&shed)
			} else {
				return err
			}
		}
		return nil
	}
	for offered, open := 0, 0; time.Since(began) < plan.Warmup+plan.Duration && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		for now := int(time.Since(began).Seconds() * perSecond); offered < now; offered++ {
			select {
			case due <- struct{}{}:
			default:
				if number := open; open < plan.Connections {
					open++
					workers.Go(func() {
						if err := work(number); err != nil && run.Err() == nil {
							failure.Store(new(fmt.Errorf("neither answered nor shed: %w", err)))
						}
					})
				}
			}
		}
	}
	hangUp()
	timed := (time.Since(began) - plan.Warmup).Seconds()
	close(due)
	workers.Wait()
	err := ctx.Err()
	if first := failure.Load(); first != nil {
		err = errors.Join(err, *first)
	}
	return Flood{float64(sent.Load()) / timed, float64(good.Load()) / timed, float64(shed.Load()) / timed}, err
}
