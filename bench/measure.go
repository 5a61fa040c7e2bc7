package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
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

// fail notes an error, if there is one, and lets the run go on.
func (b *bench) fail(where string, err error) {
	if err != nil {
		log.Printf("%s: FAILED: %v", where, err)
		b.failures = append(b.failures, fmt.Errorf("%s: %w", where, err))
	}
}

func (b *bench) measure(ctx context.Context, name string, at site, newShop func(*host, site) shop, chosen []workload, plan load.Plan) (err error) {
	if len(chosen) == 0 {
		return nil
	}
	h, err := newHost(ctx, filepath.Join(b.dir, string(at)), name)
	if err != nil {
		return err
	}
	s := &stage{shop: newShop(h, at), data: b.data, connections: plan.Connections}
	defer func() {
		h.stop()
		err = errors.Join(err, s.discard(context.WithoutCancel(ctx)))
	}()

	log.Printf("%s: seeding the %s site", name, at)
	if err := s.seed(ctx); err != nil {
		return fmt.Errorf("seed: %w", err)
	}
	if chosen[0].name == startup {
		if err := b.timeStartup(ctx, h, s); err != nil {
			return err
		}
		b.compare(name, chosen[0])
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
		h.workload = w.name
		b.fail(name+": "+w.name, b.runCounted(ctx, h, s, w, plan))
		if err := errors.Join(ctx.Err(), h.alive()); err != nil {
			return err
		}
		b.compare(name, w)
	}
	return s.audit(ctx)
}

// runCounted runs a workload, after which the database must have gained as many paid orders as replies confirmed.
func (b *bench) runCounted(ctx context.Context, h *host, s *stage, w workload, plan load.Plan) error {
	h.confirmed.Store(0)
	before, err := s.paidOrders(ctx)
	if err != nil {
		return err
	}
	if w.trial != nil {
		err = w.trial(ctx, s.shop.(*petHome))
	} else {
		err = b.timeLoad(ctx, h, plan, w.dial(s))
	}
	if err != nil {
		return err
	}
	after, err := s.paidOrders(ctx)
	if confirmed := int(h.confirmed.Load()); err == nil && after-before != confirmed {
		return fmt.Errorf("%d orders were paid but %d were confirmed", after-before, confirmed)
	}
	return err
}

func (b *bench) timeStartup(ctx context.Context, h *host, s shop) error {
	defer h.stop()
	began := time.Now()
	if err := h.serve(ctx, s, true); err != nil {
		return err
	}
	b.figures[cell{startRow, h.name}] = figure{value: milliseconds(time.Since(began))}
	time.Sleep(settling)
	megabytes, err := residentMB(ctx, h.running)
	b.figures[cell{memoryRow, h.name}] = figure{value: megabytes}
	log.Printf("%s: first reply in %s ms, %s MB idle", h.name, b.figures[cell{startRow, h.name}], number(megabytes))
	return errors.Join(err, h.alive())
}

func (b *bench) timeLoad(ctx context.Context, h *host, plan load.Plan, dial load.Dial) error {
	defer b.timing(ctx, h)()
	result, err := load.Run(ctx, plan, dial)
	if err != nil {
		return err
	}
	log.Printf("%s: %s: %s a second, p50 %s ms, p99 %s ms", h.name, h.workload,
		number(result.PerSecond), number(milliseconds(result.P50)), number(milliseconds(result.P99)))
	b.figures[cell{h.workload, h.name}] = figure{result.PerSecond, milliseconds(result.P99), result.Failure != nil}
	return result.Failure
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// inParallel does steps 0 to n-1, a few at a time, up to the first error.
func inParallel(ctx context.Context, n int, step func(ctx context.Context, i int) error) error {
	return atOnce(ctx, 16, n, step)
}

func atOnce(ctx context.Context, most, n int, step func(ctx context.Context, i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(most)
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error { return step(running, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
