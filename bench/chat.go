package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const (
	// In chat number i, customer i writes to customer i+chats.
	chats           = dataset.Customers / 2
	messageInterval = time.Millisecond
	chatText        = "Is the kitten still there? Asking for time number %d."
)

func timeChat(ctx context.Context, p *petHome) error {
	conversations, err := p.startChats(ctx, chats)
	if err != nil {
		return err
	}
	far := p.endpoint()
	if p.host.name == production {
		second, err := newHost(ctx, p.host.dir, "second")
		if err != nil {
			return err
		}
		defer second.stop()
		second.env, far.Address = append(slices.Clone(p.host.env), "PETHOME_ADDR="+second.address), second.address
		if err := second.start(ctx, p.binary, "serve"); err != nil {
			return err
		}
		if err := second.await(ctx, far, p.detail(0)); err != nil {
			return err
		}
	}
	listeners, err := far.Listen(ctx, times(chats, func(i int) load.Query {
		return load.Query{
			Document:  `subscription ($id: ID!) { messageAdded(conversationId: $id) { ` + messageFields + ` } }`,
			Variables: object{"id": conversations[i].ID},
			Token:     p.tokens[i+chats],
		}
	}))
	if err != nil {
		return err
	}
	defer listeners.Close()

	untimed := int(p.plan.Warmup / messageInterval)
	each := (untimed+int(p.plan.Duration/messageInterval))/chats + 1
	requests := times(each*chats, func(n int) *load.Request {
		return p.endpoint().Build(p.message(n%chats, conversations[n%chats], fmt.Sprintf(chatText, n)))
	})
	defer p.timing(ctx, p.host)()
	due, err := p.endpoint().Pace(ctx, requests, messageInterval)
	if err != nil {
		return err
	}
	received, err := listeners.Finish(each)
	if err != nil {
		return err
	}
	latencies, err := deliveries(conversations, due, received)
	if err != nil {
		return err
	}
	label := "send to receipt at " + thousands(int(time.Second/messageInterval)) + " a second"
	p.record(label+", p50 ms", target{}, milliseconds(load.Percentile(latencies[untimed:], 50)))
	p.record(label+", p99 ms", atMost(50), milliseconds(load.Percentile(latencies[untimed:], 99)))
	return nil
}

// deliveries checks that each message came once, to its own reader and in order of seq, and says how long after it was due.
func deliveries(conversations []conversation, due []time.Time, received [][]load.Event) ([]time.Duration, error) {
	latencies := make([]time.Duration, len(due))
	for chat, events := range received {
		for i, event := range events {
			var data struct{ MessageAdded struct{ Text string } }
			next := load.Query{Want: counts{fmt.Sprintf(`"seq":%d,`, conversations[chat].LastSeq+i+1): 1}}
			if err := event.Check(next, &data); err != nil {
				return nil, fmt.Errorf("chat %d: %w", chat, err)
			}
			var n uint
			if _, err := fmt.Sscanf(data.MessageAdded.Text, chatText, &n); err != nil || n >= uint(len(due)) || n%chats != uint(chat) || latencies[n] != 0 {
				return nil, fmt.Errorf("chat %d got %q, which is a repeat or not its own", chat, data.MessageAdded.Text)
			}
			latencies[n] = event.At.Sub(due[n])
		}
	}
	return latencies, nil
}
