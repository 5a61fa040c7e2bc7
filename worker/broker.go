package worker

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/stream"
)

const (
	// One message for each job would halve the rate of orders.
	publishInterval = 100 * time.Millisecond
	jobsPerMessage  = 500
	// Jobs beyond this many waiting to be published are left to the sweep.
	maxUnpublished = 100_000
	brokerTimeout  = 5 * time.Second
	redialInterval = time.Second
)

// Broker carries job ids through RabbitMQ.
type Broker struct {
	url    string
	ladder ladder
	queue  *jobs.Queue
	log    *slog.Logger
	calls  stream.Signal // outside jobs are due

	mu          sync.Mutex
	unpublished []*ent.Job
}

// NewBroker makes a broker that hears of every job that this process schedules.
func NewBroker(url, installation string, queue *jobs.Queue, log *slog.Logger) (*Broker, error) {
	if _, err := amqp.ParseURI(url); err != nil {
		// The parser's own message would repeat the password.
		return nil, errors.New("the AMQP URL must look like amqp://user:pass@host:5672/, with special characters percent-encoded")
	}
	b := &Broker{url: url, ladder: ladder(installation), queue: queue, log: log, calls: stream.NewSignal()}
	queue.OnScheduled = b.schedule
	return b, nil
}

func (b *Broker) schedule(rows []*ent.Job) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.unpublished) < maxUnpublished {
		b.unpublished = append(b.unpublished, rows...)
	}
}

// Publish sends scheduled jobs to the ladder in batches, until ctx ends.
func (b *Broker) Publish(ctx context.Context) {
	b.stayConnected(ctx, "cannot publish to RabbitMQ; the sweep will catch up", func(l *link) error {
		for running := true; running; {
			running = clock.Sleep(ctx, publishInterval)
			b.mu.Lock()
			rows := b.unpublished
			b.unpublished = nil
			b.mu.Unlock()
			if err := b.publish(context.WithoutCancel(ctx), l, rows); err != nil {
				b.schedule(rows)
				return err
			}
		}
		return nil
	})
}

// link is one connection, with the ladder declared and confirms on.
type link struct {
	*amqp.Channel
	returned <-chan amqp.Return
}

// stayConnected calls use with a new link each time that it fails.
func (b *Broker) stayConnected(ctx context.Context, complaint string, use func(*link) error) {
	trouble := clock.Trouble(b.log, complaint)
	for ctx.Err() == nil {
		err := b.connect(func(l *link) error {
			trouble(ctx, nil)
			return use(l)
		})
		trouble(ctx, err)
		clock.Sleep(ctx, redialInterval)
	}
}

func (b *Broker) connect(use func(*link) error) error {
	conn, err := amqp.DialConfig(b.url, amqp.Config{Dial: amqp.DefaultDial(brokerTimeout), Heartbeat: brokerTimeout})
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseDeadline(time.Now().Add(brokerTimeout)) }()
	channel, err := conn.Channel()
	if err != nil {
		return err
	}
	if err := errors.Join(b.ladder.declare(channel), channel.Confirm(false)); err != nil {
		return err
	}
	return use(&link{channel, channel.NotifyReturn(make(chan amqp.Return, prefetch))})
}

var errNotTaken = errors.New("the broker did not take a message")

// publish returns once the broker has every message on disk.
func (b *Broker) publish(ctx context.Context, l *link, rows []*ent.Job) error {
	for name, group := range db.Group(rows, func(row *ent.Job) string { return b.ladder.queueFor(b.queue.Wait(ctx, row)) }) {
		for chunk := range slices.Chunk(group, jobsPerMessage) {
			if err := l.send(ctx, name, db.Map(chunk, func(row *ent.Job) int64 { return row.ID })); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *link) send(ctx context.Context, queue string, ids []int64) error {
	ctx, cancel := context.WithTimeout(ctx, brokerTimeout)
	defer cancel()
	body, err := json.Marshal(ids)
	if err != nil {
		return err
	}
	confirmation, err := l.PublishWithDeferredConfirmWithContext(ctx, "", queue, true, false,
		amqp.Publishing{DeliveryMode: amqp.Persistent, ContentType: "application/json", Body: body})
	if err != nil {
		return err
	}
	taken, err := confirmation.WaitContext(ctx)
	// A message for a queue that has been wiped is confirmed too, after it is returned.
	if err == nil && (!taken || len(l.returned) > 0) {
		return errNotTaken
	}
	return err
}
