package load

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// inFlight bounds the requests that Pace has under way. Past it they leave late, but are still due on time.
const inFlight = 500

// Pace sends the requests at a fixed rate, without waiting for earlier replies, and returns when each was due.
func (e Endpoint) Pace(ctx context.Context, requests []*Request, interval time.Duration) ([]time.Time, error) {
	ctx, hangUp := context.WithTimeout(ctx, time.Duration(len(requests))*interval+patience)
	defer hangUp()
	group, ctx := errgroup.WithContext(ctx)
	clients, current := make([]Client, inFlight), make([]*Request, inFlight)
	for i := range clients {
		client, err := e.Connect(ctx, func() *Request { return current[i] })
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = client.Close() })
		clients[i] = client
	}

	began, due := time.Now(), make([]time.Time, len(requests))
	var taken atomic.Int64
	for i, client := range clients {
		group.Go(func() error {
			for n := taken.Add(1) - 1; n < int64(len(requests)); n = taken.Add(1) - 1 {
				due[n], current[i] = began.Add(time.Duration(n)*interval), requests[n]
				time.Sleep(time.Until(due[n]))
				if err := client.Do(); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return due, group.Wait()
}

// Median sends the queries one after another, and times all but the first fifth.
func (e Endpoint) Median(ctx context.Context, queries []Query) (time.Duration, error) {
	ctx, hangUp := context.WithTimeout(ctx, patience)
	defer hangUp()
	var request *Request
	client, err := e.Connect(ctx, func() *Request { return request })
	if err != nil {
		return 0, err
	}
	context.AfterFunc(ctx, func() { _ = client.Close() })
	latencies := make([]time.Duration, len(queries))
	for i, q := range queries {
		request = e.Build(q)
		began := time.Now()
		if err := client.Do(); err != nil {
			return 0, err
		}
		latencies[i] = time.Since(began)
	}
	return Percentile(latencies[len(queries)/5:], 50), nil
}

// Percentile sorts the latencies, of which there must be some. At 100 it is the worst.
func Percentile(latencies []time.Duration, percent int) time.Duration {
	slices.Sort(latencies)
	return latencies[min(len(latencies)*percent/100, len(latencies)-1)]
}
