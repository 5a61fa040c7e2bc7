package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const (
	pageSize    = 20
	listPages   = 50
	historySize = 10
	// checkoutsPerConnection is how many different purchases each connection draws from.
	checkoutsPerConnection = 1000
)

// A workload keeps the connections that it dials busy, or else is a trial.
type workload struct {
	name string
	// likePeer names the workload whose Vendure figure this one is compared with, if any.
	likePeer   string
	likeStatic bool
	dial       func(*stage) load.Dial
	trial      trial
}

// A trial is for Pet Home alone. It prepares what it needs, and records its figures under its name.
type trial func(ctx context.Context, p *petHome, name string) error

// startup is measured as a server is launched, so it has no clients.
const startup = "startup"

// workloads run in this order: each comes after those whose replies it would change.
var workloads = []workload{
	{startup, startup, false, nil, nil},
	{"list", "list", true, overHTTP(reads(lists)), nil},
	{"detail", "detail", true, overHTTP(reads(details)), nil},
	{"search", "search", true, overHTTP(reads(searches)), nil},
	{"history", "history", true, overHTTP(reads(histories)), nil},
	{"list-uncached", "list", true, overHTTP(reads(uncached(lists))), nil},
	{"detail-uncached", "detail", true, overHTTP(reads(uncached(details))), nil},
	{"search-uncached", "search", true, overHTTP(reads(uncached(searches))), nil},
	{"history-uncached", "history", true, overHTTP(reads(uncached(histories))), nil},
	{"checkout", "checkout", false, overHTTP(checkouts(anyProduct)), nil},
	{"checkout-hot", "checkout", false, overHTTP(checkouts(func(*stage) int { return 0 })), nil},
	{"mixed", "", false, overHTTP(mixed), nil},
	{"posts", "", true, nil, pages(postLists)},
	{"messages", "", true, nil, pages(messageHistories)},
	{"conversations", "", true, nil, pages(conversationLists)},
	{"notifications", "", true, nil, pages(notificationLists)},
	{"sockets", "", false, nil, timeSockets},
	{"chat", "", false, nil, timeChat},
	{"word-filter", "", false, nil, timeWordFilter},
	{"audience", "", false, nil, timeAudience},
}

// peerWorkloads are those that Vendure runs so that the chosen ones can be compared.
func peerWorkloads(chosen []workload) []workload {
	return slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool {
		return !slices.ContainsFunc(chosen, func(c workload) bool { return c.likePeer == w.name })
	})
}

// stage is what a workload has to work with.
type stage struct {
	shop
	data        *dataset.Set
	connections int
	// confirmed counts the checkouts whose reply said that they were paid.
	confirmed atomic.Int64
}

// traffic builds its requests, and then picks the next one for a connection.
type traffic func(*stage) func(connection int) *load.Request

func overHTTP(t traffic) func(*stage) load.Dial {
	return func(s *stage) load.Dial {
		next := t(s)
		return func(ctx context.Context, connection int) (load.Client, error) {
			return s.endpoint().Connect(ctx, func() *load.Request { return next(connection) })
		}
	}
}

type queries func(*stage) []load.Query

func lists(s *stage) []load.Query     { return times(listPages, s.list) }
func details(s *stage) []load.Query   { return times(len(s.data.Products), s.detail) }
func histories(s *stage) []load.Query { return times(dataset.Customers, s.history) }
func searches(s *stage) []load.Query {
	return times(len(s.data.Words), func(i int) load.Query { return s.search(s.data.Words[i]) })
}

func uncached(of queries) queries {
	return func(s *stage) []load.Query {
		all := of(s)
		for i := range all {
			all[i].Nonce = load.Fresh
		}
		return all
	}
}

func reads(of queries) traffic {
	return func(s *stage) func(int) *load.Request {
		all := of(s)
		requests := times(len(all), func(i int) *load.Request { return s.endpoint().Build(all[i]) })
		return func(int) *load.Request { return pick(requests) }
	}
}

// checkouts gives each connection customers of its own, because a Vendure customer has one cart.
func checkouts(product func(*stage) int) traffic {
	return func(s *stage) func(int) *load.Request {
		requests := times(s.connections, func(connection int) []*load.Request {
			return times(checkoutsPerConnection, func(i int) *load.Request {
				q := s.checkout(connection+i%(dataset.Customers/s.connections)*s.connections, product(s))
				q.Confirmed = &s.confirmed
				return s.endpoint().Build(q)
			})
		})
		return func(connection int) *load.Request { return pick(requests[connection]) }
	}
}

// mixed is 5% checkouts, and the rest in equal parts list, detail and search.
func mixed(s *stage) func(int) *load.Request {
	buy := checkouts(anyProduct)(s)
	browse := []func(int) *load.Request{reads(lists)(s), reads(details)(s), reads(searches)(s)}
	return func(connection int) *load.Request {
		if below(100) < 5 {
			return buy(connection)
		}
		return pick(browse)(connection)
	}
}

func anyProduct(s *stage) int { return below(len(s.data.Products)) }

func below(n int) int { return rand.IntN(n) } //nolint:gosec // Spreading load needs no secrecy.

func pick[T any](from []T) T { return from[below(len(from))] }

func times[T any](n int, item func(int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}
