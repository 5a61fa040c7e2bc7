package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

// settling is the wait between a server's first reply and the reading of its idle memory.
const settling = 3 * time.Second

// shop is a server under test. Pages, products and customers are counted from 0.
type shop interface {
	// seed fills a new database, and leaves nothing running.
	seed(context.Context) error
	// launch starts the processes, in their leanest arrangement if lean is set.
	launch(ctx context.Context, lean bool) error
	// signIn gets the customers their tokens.
	signIn(context.Context) error
	paidOrders(context.Context) (int, error)
	// audit checks the books after the last workload.
	audit(context.Context) error
	// discard removes whatever seed made outside the run's directory.
	discard(context.Context) error

	endpoint() load.Endpoint
	list(page int) load.Query
	detail(product int) load.Query
	search(word string) load.Query
	history(customer int) load.Query
	checkout(customer, product int) load.Query
}

// bench is one run.
type bench struct {
	options
	dir     string
	data    *dataset.Set
	figures figures
	// findings are the rows of the trials' table, in the order that they were first measured.
	findings []finding
	// failures are wrong answers. They fail the run, but do not cut it short.
	failures []error
}

func (b *bench) measure(ctx context.Context, name string, newShop func(*host) shop, chosen []workload, plan load.Plan) (err error) {
	if len(chosen) == 0 {
		return nil
	}
	h, err := newHost(ctx, b.dir, name)
	if err != nil {
		return err
	}
	s := &stage{shop: newShop(h), data: b.data, connections: plan.Connections}
	defer func() {
		h.stop()
		err = errors.Join(err, s.discard(context.WithoutCancel(ctx)))
	}()

	log.Printf("%s: seeding", name)
	if err := s.seed(ctx); err != nil {
		return fmt.Errorf("seed: %w", err)
	}
	if chosen[0].name == startup {
		if err := b.timeStartup(ctx, h, s); err != nil {
			return err
		}
		if chosen = chosen[1:]; len(chosen) == 0 {
			return nil
		}
	}
	if err := h.serve(ctx, s, false); err != nil {
		return err
	}
	if err := s.signIn(ctx); err != nil {
		return fmt.Errorf("sign in: %w", err)
	}
	for _, w := range chosen {
		if w.trial != nil {
			if err := w.trial(ctx, s.shop.(*petHome), w.name); err != nil {
				b.failures = append(b.failures, fmt.Errorf("%s: %s: %w", name, w.name, err))
			}
		} else if err := b.timeLoad(ctx, name, w.name, plan, w.dial(s)); err != nil {
			return err
		}
		paid, err := s.paidOrders(ctx)
		if err != nil {
			return fmt.Errorf("count paid orders: %w", err)
		}
		if want := len(b.data.Orders) + int(s.confirmed.Load()); paid != want {
			return fmt.Errorf("after %s, %d orders are paid but %d were confirmed", w.name, paid, want)
		}
	}
	return s.audit(ctx)
}

func (b *bench) timeStartup(ctx context.Context, h *host, s shop) error {
	defer h.stop()
	began := time.Now()
	if err := h.serve(ctx, s, true); err != nil {
		return err
	}
	b.figures[cell{startRow, h.name}] = figure{value: milliseconds(time.Since(began))}
	time.Sleep(settling)
	megabytes, err := h.residentMB(ctx)
	b.figures[cell{memoryRow, h.name}] = figure{value: megabytes}
	return err
}

func (b *bench) timeLoad(ctx context.Context, server, row string, plan load.Plan, dial load.Dial) error {
	defer oneThread()()
	result, err := load.Run(ctx, plan, dial)
	if err != nil {
		return fmt.Errorf("%s: %w", row, err)
	}
	log.Printf("%s: %s: %s a second, p50 %s ms, p99 %s ms", server, row,
		number(result.PerSecond), number(milliseconds(result.P50)), number(milliseconds(result.P99)))
	if result.Failure != nil {
		b.failures = append(b.failures, fmt.Errorf("%s: %s: %w", server, row, result.Failure))
	}
	b.figures[cell{row, server}] = figure{result.PerSecond, milliseconds(result.P99), result.Failure != nil}
	return nil
}

// oneThread readies the driver for timing. One thread is enough, and more would spin on the server's cores.
func oneThread() (restore func()) {
	runtime.GC()
	before := runtime.GOMAXPROCS(1)
	return func() { runtime.GOMAXPROCS(before) }
}

// record notes one of a trial's figures.
func (p *petHome) record(workload, label, target string, value float64) {
	row := finding{"`" + workload + "`: " + label, target}
	if !slices.Contains(p.findings, row) {
		p.findings = append(p.findings, row)
	}
	p.figures[cell{row.label, p.host.name}] = figure{value: value}
	log.Printf("%s: %s: %s: %s", p.host.name, workload, label, number(value))
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// inParallel does steps 0 to n-1, a few at a time, up to the first error.
func inParallel(ctx context.Context, n int, step func(ctx context.Context, i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error { return step(running, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
