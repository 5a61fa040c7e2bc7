package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const revenueFields = `start gross orders refunds net goods { net } pets { net } services { net } byMethod { method net }`

func timeReports(ctx context.Context, p *petHome) error {
	if err := p.needOrders(ctx); err != nil {
		return err
	}
	t, manager := p.trade(), p.tokens[0]
	oneStore, year := fmt.Sprintf(`storeId: "%d", `, firstStore), fmt.Sprintf(`from: %q, to: %q`, tradingDate(0), tradingDate(tradingDays-1))
	takings := func(counted func(pastOrder) bool) string {
		return yuan(t.sum(func(o pastOrder) int { return onlyIf(o.status != "EXPIRED" && counted(o), dataset.Cents(o.goods)) }))
	}
	var reports []namedQuery
	add := func(name, token, field string, want counts) {
		reports = append(reports, namedQuery{name, load.Query{Document: "{ " + field + " }", Token: token, Want: want}})
	}
	periods := map[string]int{}
	for _, period := range []string{"DAY", "WEEK", "MONTH", "YEAR"} {
		starts := times(tradingDays, func(i int) string { return periodStarts(i)[period] })
		last := starts[tradingDays-1]
		periods[period] = len(slices.Compact(slices.Clone(starts)))
		// The last period's takings stand for them all.
		want := func(everywhere bool) counts {
			gross := takings(func(o pastOrder) bool { return starts[o.day] == last && (everywhere || o.store == 0) })
			return counts{`"start"`: periods[period], fmt.Sprintf(`"start":%q,"gross":%q`, last, gross): 1}
		}
		selection := fmt.Sprintf(`period: %s, %s) { %s }`, period, year, revenueFields)
		add("one store's year by "+period, manager, "revenue("+oneStore+selection, want(false))
		add("all stores' year by "+period, p.adminToken, "revenue("+selection, want(true))
	}
	firstStoreSales := takings(func(o pastOrder) bool { return o.store == 0 })
	add("100 stores side by side by MONTH", p.adminToken,
		`revenueByStore(period: MONTH, first: 100, `+year+`) { nodes { store { id name } total { gross } periods { start net } } }`,
		counts{`"start"`: manyStores * periods["MONTH"], `"name":"分店0"},"total":{"gross":"` + firstStoreSales + `"`: 1})
	best, month := `) { itemId name units gross }`, fmt.Sprintf(`from: %q, to: %q`, tradingDate(tradingDays-30), tradingDate(tradingDays-1))
	add("one store's best sellers of a year", manager, `bestSellers(`+oneStore+year+best, counts{`型"`: min(10, t.goods/manyStores)})
	add("all stores' best sellers of 30 days", p.adminToken, `bestSellers(`+month+best, counts{`型"`: 10})
	add("all stores' best sellers of a year", p.adminToken, `bestSellers(sort: GROSS, `+year+best, counts{`型"`: 10})
	statement := `sales refunds paidOut owed pending payable`
	add("one store's statement", manager, `storeStatement(`+oneStore+`) { `+statement+` }`, counts{`"sales":"` + firstStoreSales + `"`: 1})
	add("20 stores' statements", p.adminToken, `storeStatements { nodes { store { name } `+statement+` } }`,
		counts{`"owed"`: pageSize, `"name":"分店0"},"sales":"` + firstStoreSales + `"`: 1})
	return p.recordWorst(ctx, atMost(20), reports)
}

func onlyIf(holds bool, value int) int {
	if holds {
		return value
	}
	return 0
}

// needRegister has the server build its register of orders, and waits for that. The API does not say when it is
// ready, so this looks for the builder among the goroutines.
func (p *petHome) needRegister(ctx context.Context) error {
	return p.once("register", func() error {
		if err := p.needOrders(ctx); err != nil {
			return err
		}
		defer p.timing(ctx, p.host)()
		began := time.Now()
		if _, err := p.endpoint().Call(ctx, load.Query{Document: `{ orders(first: 1) { nodes { id } } }`, Token: p.adminToken}, nil); err != nil {
			return err
		}
		for seen := false; seen || time.Since(began) < 3*time.Second; time.Sleep(50 * time.Millisecond) {
			stacks, err := p.host.profile(ctx, "goroutine?debug=1")
			if err != nil {
				return err
			}
			building := bytes.Contains(stacks, []byte("order.(*Register).build"))
			if seen && !building {
				p.record("from the first search until the register is ready, s", target{}, time.Since(began).Seconds())
				return nil
			}
			seen = building
		}
		log.Printf("%s: the server was not seen to build a register", p.host.name)
		return nil
	})
}

func timeOrderSearches(ctx context.Context, p *petHome) error {
	if err := p.needRegister(ctx); err != nil {
		return err
	}
	t := p.trade()
	names, nicknames := times(t.goods, goodsName), times(t.orders/ordersPerBuyer+activeBuyers, bulkNickname)
	common, rare, oneBuyer := nameParts[1][0], names[t.goods-manyStores], nicknames[t.order(t.orders/2).buyer]
	lastMonth := object{"from": tradingDate(tradingDays - 30), "to": tradingDate(tradingDays - 1)}
	recent := func(o pastOrder) bool { return o.day >= tradingDays-30 }
	named := func(term string) func(pastOrder) bool {
		return func(o pastOrder) bool { return strings.Contains(names[o.goods], term) }
	}
	var searches []namedQuery
	for _, s := range []struct {
		name    string
		filter  object
		matches func(pastOrder) bool
	}{
		{"everything", object{}, func(pastOrder) bool { return true }},
		{"store", object{"storeId": strconv.Itoa(firstStore)}, func(o pastOrder) bool { return o.store == 0 }},
		{"status", object{"status": "COMPLETED"}, func(o pastOrder) bool { return o.status == "COMPLETED" }},
		{"dates", lastMonth, recent},
		{"common nickname", object{"nickname": "buyer"}, func(pastOrder) bool { return true }},
		{"rare nickname", object{"nickname": oneBuyer}, func(o pastOrder) bool { return nicknames[o.buyer] == oneBuyer }},
		{"common item", object{"itemName": common}, named(common)},
		{"rare item", object{"itemName": rare}, named(rare)},
		{"all at once", object{"itemName": common, "nickname": "buyer", "status": "PAID", "from": lastMonth["from"]},
			func(o pastOrder) bool { return o.status == "PAID" && recent(o) && named(common)(o) }},
	} {
		for i, token := range []string{p.adminToken, p.tokens[0]} {
			total := t.sum(func(o pastOrder) int { return onlyIf((i == 0 || o.store == 0) && s.matches(o), 1) })
			searches = append(searches, namedQuery{[]string{"admin, ", "manager, "}[i] + s.name, load.Query{
				Document:  `query ($filter: OrderFilter) { orders(filter: $filter) { totalCount nodes { id status total buyer { nickname } lines { name } } } }`,
				Variables: object{"filter": s.filter}, Token: token,
				Want: counts{fmt.Sprintf(`"totalCount":%d,`, total): 1, `"nickname"`: min(total, pageSize)},
			}})
		}
	}
	return p.recordWorst(ctx, atMost(100), searches)
}

func timeOrderCursors(ctx context.Context, p *petHome) error {
	if err := p.needRegister(ctx); err != nil {
		return err
	}
	return p.timeCursors(ctx, "orders", "orders(", "status total", p.trade().orders)
}
