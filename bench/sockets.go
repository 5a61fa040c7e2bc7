package main

import (
	"context"
	"fmt"
	"time"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const (
	sockets       = 10_000
	announcements = 9
)

func timeSockets(ctx context.Context, p *petHome) error {
	// In a server that has been loaded, cached responses would expire between the readings.
	if err := p.restart(ctx); err != nil {
		return err
	}
	empty, err := p.host.liveKB(ctx)
	if err != nil {
		return err
	}
	weigh := func(when string) error {
		full, err := p.host.liveKB(ctx)
		if err == nil {
			p.record("live heap and stack per socket, "+when+", KB", atMost(64), (full-empty)/sockets)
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
	p.record(label+", median ms", atMost(300), milliseconds(load.Percentile(took, 50)))
	p.record(label+", worst ms", atMost(300), milliseconds(load.Percentile(took, 100)))
	return nil
}

// announceTo sends each announcement once the one before has reached everyone.
func (p *petHome) announceTo(ctx context.Context, listeners *load.Listeners) (sent []time.Time, err error) {
	defer p.timing(ctx, p.host)()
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
