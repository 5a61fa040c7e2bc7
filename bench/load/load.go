// Package load keeps connections busy and times them. It knows nothing about any shop.
package load

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// ErrBroken marks a failure after which a connection cannot be used.
var ErrBroken = errors.New("connection broken")

// patience is how long the last replies may take once the time is up.
const patience = time.Minute

// Client is one connection, of any protocol.
type Client interface {
	// Do performs one operation and checks its outcome.
	Do() error
	// Close also interrupts Do.
	Close() error
}

// Dial opens the connection with this number, counted from 0.
type Dial func(ctx context.Context, number int) (Client, error)

// Plan is the shape of a run: unbroken load for Warmup and then Duration.
type Plan struct {
	Connections      int
	Warmup, Duration time.Duration
}

// Result gives the rate and latencies of the successes that ended in the timed part.
type Result struct {
	PerSecond float64
	P50, P99  time.Duration
	// Failure is nil unless an operation failed, warm-up included, or none was timed.
	Failure error
}

type tally struct {
	latencies []time.Duration
	failed    int
	example   error
}

// Run works every connection back to back. It waits for the operations under way at the end, so
// that the server has done nothing which the clients did not see.
func Run(ctx context.Context, plan Plan, dial Dial) (Result, error) {
	run, hangUp := context.WithTimeout(ctx, plan.Warmup+plan.Duration+patience)
	defer hangUp()
	clients := make([]Client, plan.Connections)
	for i := range clients {
		client, err := dial(run, i)
		if err != nil {
			return Result{}, err
		}
		context.AfterFunc(run, func() { _ = client.Close() })
		clients[i] = client
	}

	began := time.Now()
	tallies := make([]tally, len(clients))
	var group sync.WaitGroup
	for i, client := range clients {
		group.Go(func() { tallies[i] = work(client, began, plan) })
	}
	group.Wait()
	return summarise(tallies, plan.Duration), ctx.Err()
}

func work(client Client, began time.Time, plan Plan) (t tally) {
	finish := plan.Warmup + plan.Duration
	for start, first := time.Since(began), true; first || start < finish; first = false {
		err := client.Do()
		end := time.Since(began)
		if err != nil {
			t.failed++
			t.example = err
			if errors.Is(err, ErrBroken) {
				break
			}
		} else if end >= plan.Warmup && end <= finish {
			t.latencies = append(t.latencies, end-start)
		}
		start = end
	}
	return t
}

func summarise(tallies []tally, duration time.Duration) (r Result) {
	var latencies []time.Duration
	failed := 0
	for _, t := range tallies {
		latencies = append(latencies, t.latencies...)
		if failed += t.failed; t.example != nil {
			r.Failure = fmt.Errorf("%d operations failed, such as: %w", failed, t.example)
		}
	}
	if n := len(latencies); n > 0 {
		r.PerSecond = float64(n) / duration.Seconds()
		r.P50, r.P99 = Percentile(latencies, 50), Percentile(latencies, 99)
	} else if r.Failure == nil {
		r.Failure = errors.New("no operation ended in the timed part; it needs to be longer")
	}
	return r
}
