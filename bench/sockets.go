package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const (
	sockets       = 10_000
	announcements = 9
	// collections come before each reading of memory: each halves an idle stack, and pools take two to empty.
	collections = 4
)

var memoryStatistics = regexp.MustCompile(`(?s)\n# HeapAlloc = (\d+)\n.*\n# Stack = (\d+) /`)

func timeSockets(ctx context.Context, p *petHome, name string) error {
	debugAddress, err := freeAddress(ctx)
	if err != nil {
		return err
	}
	// In a server that has been loaded, cached responses would expire between the readings.
	p.host.stop()
	p.serveFlags = []string{"--debug-addr", debugAddress}
	if err := p.host.serve(ctx, p, false); err != nil {
		return err
	}
	log.Printf("%s: profiles are at http://%s/debug/pprof/", p.host.name, debugAddress)
	empty, err := liveKB(ctx, debugAddress)
	if err != nil {
		return err
	}
	weigh := func(when string) error {
		full, err := liveKB(ctx, debugAddress)
		if err == nil {
			p.record(name, "live heap and stack per socket, "+when+", KB", "64", (full-empty)/sockets)
		}
		return err
	}

	listeners, err := p.endpoint().Listen(ctx, times(sockets, func(i int) load.Query {
		return load.Query{Document: `subscription { notificationAdded { ` + notificationFields + ` } }`, Token: p.tokens[i%dataset.Customers]}
	}))
	if err != nil {
		return err
	}
	defer listeners.Close()
	if err := weigh("subscribed"); err != nil {
		return err
	}
	sent, err := p.announceTo(ctx, listeners)
	if err != nil {
		return err
	}
	if err := weigh("after announcements"); err != nil {
		return err
	}
	took, err := lastReceipts(listeners, sent)
	if err != nil {
		return err
	}
	label := "an announcement reaches all " + thousands(sockets)
	p.record(name, label+", median ms", "300", milliseconds(load.Percentile(took, 50)))
	p.record(name, label+", worst ms", "300", milliseconds(load.Percentile(took, 100)))
	return nil
}

// announceTo sends each announcement once the one before has reached everyone.
func (p *petHome) announceTo(ctx context.Context, listeners *load.Listeners) (sent []time.Time, err error) {
	defer oneThread()()
	for i := range announcements {
		sent = append(sent, time.Now())
		if _, err := p.endpoint().Call(ctx, p.announcement(noticeTitle(i)), nil); err != nil {
			return nil, err
		}
		if err := listeners.Await((i + 1) * sockets); err != nil {
			return nil, err
		}
	}
	return sent, nil
}

// lastReceipts checks that each socket got each announcement once and in order, and says how long the last waited.
func lastReceipts(listeners *load.Listeners, sent []time.Time) ([]time.Duration, error) {
	received, err := listeners.Finish(len(sent))
	if err != nil {
		return nil, err
	}
	took := make([]time.Duration, len(sent))
	for i := range sent {
		notice := load.Query{Want: counts{`"title":"` + noticeTitle(i) + `"`: 1, `"kind":"ANNOUNCEMENT"`: 1, noticeBody: 1}}
		for socket, events := range received {
			if err := events[i].Check(notice, nil); err != nil {
				return nil, fmt.Errorf("socket %d: %w", socket, err)
			}
			took[i] = max(took[i], events[i].At.Sub(sent[i]))
		}
	}
	return took, nil
}

// liveKB is a server's reachable heap and its goroutines' stacks.
func liveKB(ctx context.Context, debugAddress string) (float64, error) {
	var profile []byte
	for range collections {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+debugAddress+"/debug/pprof/heap?gc=1&debug=1", nil)
		if err != nil {
			return 0, err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return 0, err
		}
		profile, err = io.ReadAll(response.Body)
		if _ = response.Body.Close(); err != nil {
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
