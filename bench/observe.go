package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/pet-home/pethome/bench/load"
)

// collections come before each reading of memory: each halves an idle stack, and pools take two to empty.
const collections = 4

var memoryStatistics = regexp.MustCompile(`(?s)\n# HeapAlloc = (\d+)\n.*\n# Stack = (\d+) /`)

// timing readies the driver for a timed part, and profiles the server through it if asked to.
// One thread is enough for the driver, and more would spin on the server's cores.
func (b *bench) timing(ctx context.Context, h *host) (end func()) {
	runtime.GC()
	before := runtime.GOMAXPROCS(1)
	stop := func() error { return nil }
	if b.profiles != "" && h.debugAddress != "" {
		stop = meanwhile(0, func() error { return h.saveProfile(ctx, b.profiles) })
	}
	return func() {
		runtime.GOMAXPROCS(before)
		b.fail(h.name+": profile", stop())
	}
}

// meanwhile repeats a step, with pauses, until it fails or is stopped. It does it at least once.
func meanwhile(pause time.Duration, step func() error) (stop func() error) {
	var (
		running sync.WaitGroup
		err     error
	)
	stopped := make(chan struct{})
	running.Go(func() {
		for err = step(); err == nil; err = step() {
			time.Sleep(pause)
			select {
			case <-stopped:
				return
			default:
			}
		}
	})
	return func() error {
		close(stopped)
		running.Wait()
		return err
	}
}

func (h *host) profile(ctx context.Context, name string) ([]byte, error) {
	var profile bytes.Buffer
	err := load.Fetch(ctx, http.MethodGet, "http://"+h.debugAddress+"/debug/pprof/"+name, &profile)
	return profile.Bytes(), err
}

// saveProfile takes a short piece, since a profile's length is fixed at its start and a trial's is not.
func (h *host) saveProfile(ctx context.Context, dir string) error {
	profile, err := h.profile(ctx, "profile?seconds=3")
	if err := errors.Join(err, os.MkdirAll(dir, 0o750)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s.%s.%s.pprof", h.name, h.workload, time.Now().Format("150405"))), profile, 0o600)
}

// liveKB is a server's reachable heap and its goroutines' stacks.
func (h *host) liveKB(ctx context.Context) (_ float64, err error) {
	var profile []byte
	for range collections {
		if profile, err = h.profile(ctx, "heap?gc=1&debug=1"); err != nil {
			return 0, err
		}
	}
	found := memoryStatistics.FindSubmatch(profile)
	if found == nil {
		return 0, fmt.Errorf("no memory statistics in the heap profile: %.400s", profile)
	}
	heap, _ := strconv.ParseFloat(string(found[1]), 64) // The pattern admits only digits.
	stack, _ := strconv.ParseFloat(string(found[2]), 64)
	return (heap + stack) / 1024, nil
}

// watchingMemory records the server's highest resident size, without its worker's, while something runs.
func (p *petHome) watchingMemory(ctx context.Context, t target, run func() error) error {
	peak := 0.0
	stop := meanwhile(200*time.Millisecond, func() error {
		megabytes, err := residentMB(ctx, p.host.running[:1])
		peak = max(peak, megabytes)
		return err
	})
	err := errors.Join(run(), stop())
	if err == nil {
		p.record("peak resident MB", t, peak)
	}
	return err
}

// namedQuery is one of several that share a target.
type namedQuery struct {
	name string
	load.Query
}

// recordWorst logs the median of five calls of each query, and records the highest.
func (p *petHome) recordWorst(ctx context.Context, t target, queries []namedQuery) (failures error) {
	defer p.timing(ctx, p.host)()
	var worst time.Duration
	for _, q := range queries {
		var err error
		q.Nonce = load.Fresh
		took := make([]time.Duration, 5)
		for i := 0; i < len(took) && err == nil; i++ {
			took[i], err = p.endpoint().Time(ctx, q.Query)
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", q.name, err))
			continue
		}
		median := load.Percentile(took, 50)
		worst = max(worst, median)
		log.Printf("%s: %s: %s, ms: %s", p.host.name, p.host.workload, q.name, t.judge(milliseconds(median)))
	}
	if failures == nil {
		p.record(fmt.Sprintf("the slowest of %d, ms", len(queries)), t, milliseconds(worst))
	}
	return failures
}
