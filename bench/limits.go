package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"log"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const (
	overloadFactor = 5
	// floodConnections are more than the server lets wait, and floodWarmup is longer than it lets them.
	floodConnections, floodWarmup = 13_000, 3 * time.Second
)

func timeRefusals(ctx context.Context, p *petHome) error {
	var manyPixels bytes.Buffer
	if err := errors.Join((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&manyPixels, image.NewGray(image.Rect(0, 0, 7100, 7100))), p.restart(ctx)); err != nil {
		return err
	}
	text := func(document string) load.Query { return load.Query{Document: document, Token: p.tokens[0]} }
	refused := func(name, code string, q load.Query) namedQuery {
		q.Refusal, q.Confirmed = code, nil
		return namedQuery{name, q}
	}
	const tooLarge, invalid = "TOO_LARGE", "INVALID_INPUT"
	page := `products(first: 100) { nodes { variants { product { variants { product { variants { id name sku price stock } } } } } } }`
	return p.watchingMemory(ctx, atMost(512), func() error {
		return p.recordWorst(ctx, atMost(100), []namedQuery{
			refused("body", tooLarge, text(`{ __typename }`+strings.Repeat(" ", 1<<20))),
			refused("tokens", tooLarge, text(`{ sensitiveWords(search: [`+strings.Repeat("1 ", 15_001)+`]) { totalCount } }`)),
			refused("selections", tooLarge, text(`{ `+strings.Repeat("__typename ", 1001)+`}`)),
			refused("selections through fragments", tooLarge, text(`{ `+strings.Repeat("...a ", 40)+`} fragment a on Query { `+strings.Repeat("__typename ", 40)+`}`)),
			refused("depth", tooLarge, text(`{ product(id: "1") { `+strings.Repeat("variants { product { ", 10)+`id`+strings.Repeat(" }", 22))),
			refused("cost", tooLarge, text(`{ `+page+` }`)),
			refused("picture's bytes", tooLarge, p.pictureUpload(make([]byte, 5<<20+1))),
			refused("picture's pixels", tooLarge, p.pictureUpload(manyPixels.Bytes())),
			refused("upload's bytes", tooLarge, p.productImport(p.storeID, make([]byte, 51<<20))),
			refused("sheet's rows", invalid, p.productImport(p.storeID, []byte("SKU,Name,Price,Stock\n"+strings.Repeat("A1,Ball,1.00,1\n", 100_001)))),
			refused("page size", invalid, text(`{ products(first: 101) { totalCount } }`)),
			refused("search term", invalid, p.search(strings.Repeat("猫", 101))),
			refused("post", invalid, p.post(0, dataset.Prose(5001))),
			refused("idempotency key", invalid, p.order(0, strings.Repeat("k", 256), 0)),
			refused("order's lines", invalid, p.order(0, load.Fresh, times(101, func(i int) int { return i })...)),
		})
	})
}

// heavyPages cost the server far more than the driver, which could not otherwise offer several times its capacity.
// Each request asks for some pages of 100 goods.
func heavyPages(pages int) queries {
	const size = 100
	aliases := times(pages, func(i int) string { return fmt.Sprintf("p%d: products(first: $first, page: $page) { ...goods }", i) })
	return func(s *stage) []load.Query {
		return times(len(s.data.Products)/size, func(page int) load.Query {
			return load.Query{
				Document: `query ($first: Int, $page: Int) { ` + strings.Join(aliases, " ") + ` }
fragment goods on ProductConnection { nodes { id name price inStock store { id name } cover { url width height } variants { id sku price stock } } }`,
				Variables: object{"first": size, "page": page + 1},
				Want:      counts{`"sku":"SKU`: pages * size},
			}
		})
	}
}

func overloading(pages int) trial {
	return func(ctx context.Context, p *petHome) error { return timeOverload(ctx, p, heavyPages(pages)) }
}

// timeOverload leaves the driver a core of its own, or a flood would take the server's time just by being sent.
func timeOverload(ctx context.Context, p *petHome, of queries) (err error) {
	usual := p.host.env
	p.host.env = append(slices.Clone(usual), fmt.Sprint("GOMAXPROCS=", max(runtime.NumCPU()-1, 1)))
	defer func() {
		p.host.env = usual
		err = errors.Join(err, p.restart(ctx))
	}()
	if err := p.restart(ctx); err != nil {
		return err
	}
	dial := p.dial(reads(uncached(of)))
	plan := p.plan
	plan.Warmup = max(plan.Warmup, floodWarmup)
	if err := p.timeLoad(ctx, p.host, plan, dial); err != nil {
		return err
	}
	best := p.figures[cell{p.host.workload, p.host.name}].value
	plan.Connections, plan.Duration = floodConnections, 2*plan.Duration
	return p.watchingMemory(ctx, target{}, func() error {
		defer p.timing(ctx, p.host)()
		flood, err := load.Offer(ctx, plan, overloadFactor*best, dial, "RATE_LIMITED")
		if err != nil {
			return err
		}
		p.record(fmt.Sprintf("sent ÷ best rate, of %d offered", overloadFactor), target{}, flood.Sent/best)
		p.record("shed ÷ best rate", target{}, flood.Shed/best)
		p.record("good replies ÷ best rate", atLeast(0.8), flood.Good/best)
		return nil
	})
}

// soak takes its first reading after a tenth as much load, by when the caches have filled.
func soak(ctx context.Context, p *petHome) error {
	dial := p.dial(func(s *stage) func(int) *load.Request {
		kinds := []func(int) *load.Request{mixed(s), reads(uncached(lists))(s), reads(uncached(searches))(s), reads(uncached(details))(s)}
		return func(connection int) *load.Request { return pick(kinds)(connection) }
	})
	var heap, goroutines [2]float64
	for i, duration := range []time.Duration{p.soak / 10, p.soak} {
		log.Printf("%s: soaking for %s", p.host.name, duration)
		if err := p.timeLoad(ctx, p.host, load.Plan{Connections: p.plan.Connections, Duration: duration}, dial); err != nil {
			return err
		}
		time.Sleep(time.Second) // for the closed connections' goroutines to end
		stacks, err := p.host.profile(ctx, "goroutine?debug=1")
		if err == nil {
			_, err = fmt.Sscanf(string(stacks), "goroutine profile: total %g", &goroutines[i])
		}
		if err == nil {
			heap[i], err = p.host.liveKB(ctx)
		}
		if err != nil {
			return err
		}
		when := []string{"start", "end"}[i]
		p.record("live heap and stack at the "+when+", MB", target{}, heap[i]/1024)
		p.record("goroutines at the "+when, target{}, goroutines[i])
	}
	p.record("live heap and stack, end ÷ start", atMost(1.1), heap[1]/heap[0])
	p.record("goroutines, end ÷ start", atMost(1.1), goroutines[1]/goroutines[0])
	return nil
}
