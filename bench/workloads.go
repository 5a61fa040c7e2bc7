package main

import (
	"context"
	"math/rand/v2"
	"slices"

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
	name  string
	dial  func(*stage) load.Dial
	trial trial
	// goals compare its rate with others, and rate and p99 are targets for its own figures.
	goals     []goal
	rate, p99 target
	// onlyByName keeps a long workload out of its group.
	onlyByName bool
}

// A trial is for Pet Home alone. It prepares what it needs, and records its own figures.
type trial func(ctx context.Context, p *petHome) error

// A site is an installation, made for the workloads that share its data.
type site string

const (
	shopSite  site = "shop"
	demoSite  site = "demo"
	largeSite site = "large"
	// crowdSite is made only in production.
	crowdSite site = "crowd"
)

var sites = []site{shopSite, demoSite, largeSite, crowdSite}

const (
	// startup is measured as a server is launched, so it has no clients.
	startup    = "startup"
	everything = "all"
)

// groups and their workloads run in this order: each comes after those whose replies it would change.
var groups = []struct {
	name      string
	site      site
	workloads []workload
}{
	{"reads", shopSite, []workload{
		{name: startup, goals: []goal{{startRow, peerName, atMost(0.1)}, {memoryRow, peerName, atMost(0.2)}}},
		{name: "list", dial: overHTTP(reads(lists)), goals: cachedGoals("list")},
		{name: "detail", dial: overHTTP(reads(details)), goals: cachedGoals("detail")},
		{name: "search", dial: overHTTP(reads(searches)), goals: cachedGoals("search")},
		{name: "history", dial: overHTTP(reads(histories)), goals: timesPeer(20, "history")},
		{name: "list-uncached", dial: overHTTP(reads(uncached(lists))), goals: timesPeer(5, "list")},
		{name: "detail-uncached", dial: overHTTP(reads(uncached(details))), goals: timesPeer(5, "detail")},
		{name: "search-uncached", dial: overHTTP(reads(uncached(searches))), goals: timesPeer(5, "search")},
		{name: "history-uncached", dial: overHTTP(reads(uncached(histories)))},
		{name: "varied", dial: overHTTP(reads(variedLists)), goals: cachedGoals("list")},
		{name: "varied-uncached", dial: overHTTP(reads(uncached(variedLists))), goals: timesPeer(5, "list")},
	}},
	{"buying", shopSite, []workload{
		{name: "checkout", dial: overHTTP(checkouts(anyProduct)), goals: timesPeer(75, "checkout")},
		{name: "checkout-hot", dial: overHTTP(checkouts(func(*stage) int { return 0 })), goals: halfOf("checkout")},
		{name: "mixed", dial: overHTTP(mixed), rate: atLeast(15_000), p99: atMost(25)},
		{name: "cart-add", trial: pages(cartAdditions)},
		{name: "cart", trial: pages(cartReads)},
		{name: "quote", trial: pages(quotes)},
		{name: "refund", trial: timeWalletRefunds},
	}},
	{"social", shopSite, []workload{
		{name: "pets", trial: pages(petLists)},
		{name: "posts", trial: pages(postLists)},
		{name: "post-search", trial: pages(postSearches)},
		{name: "messages", trial: pages(messageHistories)},
		{name: "conversations", trial: pages(conversationLists)},
		{name: "notifications", trial: pages(notificationLists)},
		{name: "sockets", trial: timeSockets},
		{name: "chat", trial: timeChat},
		{name: "word-filter", trial: timeWordFilter},
	}},
	{"rush", shopSite, []workload{
		{name: "flash", trial: timeFlashSale},
		{name: "slots", trial: timeSlots},
		{name: "booking", trial: timeBookings, goals: halfOf("checkout")},
	}},
	{"limits", shopSite, []workload{
		{name: "refusals", trial: timeRefusals},
		{name: "overload", trial: overloading(1)},
		{name: "overload-dear", trial: overloading(4)},
		{name: "soak", trial: soak, onlyByName: true},
	}},
	{"gateways", demoSite, []workload{
		{name: "gateway-pay", trial: timeGatewayPayments},
		{name: "gateway-refund", trial: timeGatewayRefunds},
	}},
	{"goods", largeSite, []workload{
		{name: "list-large", trial: amongGoods(anyPage), goals: halfOf("list-uncached")},
		{name: "detail-large", trial: amongGoods(anyDetail), goals: halfOf("detail-uncached")},
		{name: "search-large", trial: amongGoods(anySearch), goals: halfOf("search-uncached")},
		{name: "cursor-goods", trial: timeGoodsCursors},
	}},
	{"office", largeSite, []workload{
		{name: "reports", trial: timeReports},
		{name: "order-search", trial: timeOrderSearches},
		{name: "cursor-orders", trial: timeOrderCursors},
		{name: "export-csv", trial: exporting("CSV", csvRows)},
		{name: "export-xlsx", trial: exporting("XLSX", workbookRows), onlyByName: true},
		{name: "import-csv", trial: importing(goodsCSV)},
		{name: "import-xlsx", trial: importing(goodsWorkbook)},
	}},
	{"crowd", crowdSite, []workload{{name: "audience", trial: timeAudience}}},
}

func workloadsWhere(wanted func(workload) bool) (all []workload) {
	for _, g := range groups {
		all = append(all, g.workloads...)
	}
	return slices.DeleteFunc(all, func(w workload) bool { return !wanted(w) })
}

// among picks the site's own workloads.
func (s site) among(chosen []workload) (own []workload) {
	for _, g := range groups {
		for _, w := range g.workloads {
			if g.site == s && slices.ContainsFunc(chosen, func(c workload) bool { return c.name == w.name }) {
				own = append(own, w)
			}
		}
	}
	return own
}

// stage is what a workload has to work with.
type stage struct {
	shop
	data        *dataset.Set
	connections int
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

// drawn builds each request as it is needed, where there are too many to build ahead.
func drawn(next func() load.Query) traffic {
	return func(s *stage) func(int) *load.Request {
		return func(int) *load.Request { return s.endpoint().Build(next()) }
	}
}

// checkouts gives each connection customers of its own, because a Vendure customer has one cart.
func checkouts(product func(*stage) int) traffic {
	return func(s *stage) func(int) *load.Request {
		requests := times(s.connections, func(connection int) []*load.Request {
			return times(checkoutsPerConnection, func(i int) *load.Request {
				return s.endpoint().Build(s.checkout(connection+i%(dataset.Customers/s.connections)*s.connections, product(s)))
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
