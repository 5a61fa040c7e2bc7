package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const manyGoods, manyStores = 200_000, 100

// A rate among many goods is taken over a whole lifetime of the cache, so that it pays for reloading every record.
const cacheFilling, cacheLifetime = 10 * time.Second, time.Minute

var nameParts, goodsDescription = dataset.Chinese()

// goodsTerms are parts of one of the many goods' names: three common words, two rarer phrases, and the whole.
func goodsTerms(n int) [6]string {
	adjective, animal, kind := nameParts[0][n/100%20], nameParts[1][n/10%10], nameParts[2][n%10]
	return [...]string{adjective, animal, kind, adjective + animal, adjective + animal + kind, adjective + animal + kind + " " + strconv.Itoa(n/2000+1) + "型"}
}

func goodsName(n int) string { return goodsTerms(n)[5] }

// goodsNameSQL and goodsPriceSQL are goodsName and dataset.Cents, for the database to work out.
func goodsNameSQL(n string) string {
	return fmt.Sprintf("CONCAT(%s, %s, %s, ' ', %s DIV 2000 + 1, '型')",
		oneOf(n+" DIV 100 % 20", nameParts[0]), oneOf(n+" DIV 10 % 10", nameParts[1]), oneOf(n+" % 10", nameParts[2]), n)
}

func goodsPriceSQL(n string) string { return "199 + " + n + " * 37 % 9800" }

// storeSQL deals goods, and orders, to the stores in turn.
var storeSQL = plus(firstStore, fmt.Sprint("n % ", manyStores))

// needGoods writes the stores and their goods. The first customer manages the first store.
func (p *petHome) needGoods(ctx context.Context) error {
	return p.once("goods", func() error {
		var pictures string
		if err := p.db.value(ctx, "SELECT pictures FROM products WHERE id = "+p.productIDs[0], &pictures); err != nil {
			return err
		}
		id, name, price, now := plus(firstProduct, "n"), goodsNameSQL("n"), goodsPriceSQL("n"), p.db.now()
		return p.bulk(ctx, "goods", p.scaled(manyGoods), phase{
			insert("products", "numbers", columns{
				"id": id, "store_id": storeSQL, "name": name, "folded_name": name, "description": quoted(goodsDescription),
				"pictures": quoted(pictures), "price": price, "in_stock": true, "listed": true, "created_at": now,
			}),
			insert("variants", "numbers", columns{
				"id": plus(firstVariant, "n"), "product_id": id, "store_id": storeSQL, "sku": "CONCAT('SKU', n)", "price": price, "stock": dataset.Stock,
			}),
			insert("stores", firstNumbers(manyStores), columns{
				"id": storeSQL, "name": "CONCAT('分店', n)", "folded_name": "CONCAT('分店', n)", "time_zone": "'UTC'", "created_at": now,
			}),
			insert("roles", firstNumbers(1), columns{"id": firstOther, "user_id": p.userIDs[0], "store_id": firstStore, "name": "'MANAGER'", "created_at": now}),
		}, p.db.analyse("products, variants, stores"))
	})
}

// amongGoods is the rate of reads that are drawn at random, and that all miss the response cache.
func amongGoods(of func(p *petHome, goods int) traffic) trial {
	return func(ctx context.Context, p *petHome) error {
		if err := p.needGoods(ctx); err != nil {
			return err
		}
		if err := p.restart(ctx); err != nil {
			return err
		}
		// The first list or search loads the index, which can outlast the warm-up.
		if _, err := p.endpoint().Call(ctx, p.list(0), nil); err != nil {
			return err
		}
		dial, plan := p.dial(of(p, p.scaled(manyGoods))), p.plan
		if err := p.timeLoad(ctx, p.host, plan, dial); err != nil {
			return err
		}
		p.record("from a cold cache, a second", target{}, p.figures[cell{p.host.workload, p.host.name}].value)
		plan.Warmup, plan.Duration = time.Duration(p.scaled(int(cacheFilling))), time.Duration(p.scaled(int(cacheLifetime)))
		return p.watchingMemory(ctx, target{}, func() error { return p.timeLoad(ctx, p.host, plan, dial) })
	}
}

func anyPage(p *petHome, goods int) traffic {
	return reads(uncached(func(*stage) []load.Query { return times(goods/pageSize, p.list) }))
}

func anyDetail(_ *petHome, goods int) traffic {
	return reads(uncached(func(*stage) []load.Query {
		return times(goods, func(n int) load.Query { return detailOf(strconv.Itoa(firstProduct+n), goodsName(n)) })
	}))
}

func anySearch(p *petHome, goods int) traffic {
	matches := map[string]int{}
	for n := range goods {
		terms := goodsTerms(n)
		for _, term := range terms[:len(terms)-1] { // A whole name has one match.
			matches[term]++
		}
	}
	return drawn(func() load.Query {
		terms := goodsTerms(below(goods))
		term := pick(terms[:])
		q, found := p.search(term), min(max(matches[term], 1), pageSize)
		for fragment := range q.Want {
			q.Want[fragment] = found
		}
		q.Nonce = load.Fresh
		return q
	})
}

func timeGoodsCursors(ctx context.Context, p *petHome) error {
	if err := p.needGoods(ctx); err != nil {
		return err
	}
	for _, sort := range []string{"NEWEST", "PRICE_ASC"} {
		if err := p.timeCursors(ctx, "goods by "+sort, "products(sort: "+sort+", ", "name price", p.scaled(manyGoods)); err != nil {
			return err
		}
	}
	return nil
}

// timeCursors compares pages at the two ends of a list, whose field is given up to its paging arguments.
// Each page follows another cursor, since the server keeps a page's ids.
func (p *petHome) timeCursors(ctx context.Context, label, field, selection string, length int) error {
	const window = 100
	defer p.timing(ctx, p.host)()
	var took [2]time.Duration
	for end, page := range []int{1, length / window} {
		var reply struct {
			List struct{ Edges []struct{ Cursor string } }
		}
		_, err := p.endpoint().Call(ctx, load.Query{
			Document: fmt.Sprintf(`{ list: %s first: %d, page: %d) { edges { cursor } } }`, field, window, page),
			Token:    p.adminToken, Want: counts{`"cursor"`: window},
		}, &reply)
		if err != nil {
			return err
		}
		if took[end], err = p.endpoint().Median(ctx, times(window/2, func(i int) load.Query {
			return load.Query{
				Document:  fmt.Sprintf(`query ($after: String) { %s first: %d, after: $after) { nodes { id %s } } }`, field, pageSize, selection),
				Variables: object{"after": reply.List.Edges[i].Cursor}, Token: p.adminToken, Want: counts{`"id"`: pageSize},
			}
		})); err != nil {
			return err
		}
	}
	p.record(label+", first pages, median ms", target{}, milliseconds(took[0]))
	p.record(label+", last ÷ first", aboutOne, float64(took[1])/float64(took[0]))
	return nil
}
