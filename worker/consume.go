package worker

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"golang.org/x/sync/errgroup"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
)

const (
	prefetch      = 32
	sweepInterval = 3 * time.Second
)

// Consume runs the jobs that come off the ladder, until ctx ends.
func (b *Broker) Consume(ctx context.Context) {
	var calling sync.WaitGroup
	defer calling.Wait()
	calling.Go(func() { b.callOutside(ctx) })
	b.stayConnected(ctx, "cannot consume from RabbitMQ", func(l *link) error {
		if err := l.Qos(prefetch, 0, false); err != nil {
			return err
		}
		// A failure drops the connection, and the broker hands out again what was not acknowledged.
		handlers, ctx := errgroup.WithContext(ctx)
		deliveries, err := l.ConsumeWithContext(ctx, b.ladder.ready(), "", false, false, false, false, nil)
		if err != nil {
			return err
		}
		for delivery := range deliveries {
			handlers.Go(func() error { return b.handle(ctx, l, delivery) })
		}
		return errors.Join(handlers.Wait(), amqp.ErrClosed)
	})
}

// handle lets the rows decide: those due run, and the others go back on the ladder.
func (b *Broker) handle(ctx context.Context, l *link, delivery amqp.Delivery) error {
	var ids []int64
	if err := json.Unmarshal(delivery.Body, &ids); err != nil {
		b.log.WarnContext(ctx, "dropped a message that is not a list of jobs", "error", err)
		return delivery.Ack(false)
	}
	rows, err := b.queue.Pending(ctx, ids)
	if err != nil {
		return err
	}
	near := db.Group(rows, func(row *ent.Job) bool { return b.ladder.queueFor(b.queue.Wait(ctx, row)) == b.ladder.ready() })
	if err := b.publish(ctx, l, near[false]); err != nil {
		return err
	}
	if soon := near[true]; len(soon) > 0 {
		last := slices.MaxFunc(soon, func(a, b *ent.Job) int { return a.RunAt.Compare(b.RunAt) })
		clock.Sleep(ctx, b.queue.Wait(ctx, last)+time.Millisecond)
		if slices.ContainsFunc(soon, b.queue.IsOutside) {
			b.calls.Raise()
		}
		if err := b.queue.Run(ctx, slices.DeleteFunc(soon, b.queue.IsOutside)); err != nil {
			return err
		}
	}
	return delivery.Ack(false)
}

// callOutside runs the jobs that call another service. Their messages are acknowledged without waiting,
// or a service that hangs would hold every message that the broker lets a worker have.
func (b *Broker) callOutside(ctx context.Context) {
	trouble := clock.Trouble(b.log, "cannot run jobs; the sweep will catch up")
	for {
		select {
		case <-ctx.Done():
			return
		case <-b.calls:
			trouble(ctx, b.queue.RunOverdue(ctx, 0, b.queue.Outside()))
		}
	}
}

// Sweep republishes overdue jobs, whose messages must have been lost, until ctx ends.
// A lease lets one worker do each round.
func (b *Broker) Sweep(ctx context.Context, d *db.DB) {
	trouble := clock.Trouble(b.log, "cannot sweep the job table")
	clock.Every(ctx, sweepInterval, func(ctx context.Context) { trouble(ctx, b.sweep(ctx, d)) })
}

func (b *Broker) sweep(ctx context.Context, d *db.DB) error {
	// Each has its own batch, so that a backlog of outside calls hides no other job.
	rows, ownErr := b.queue.Overdue(ctx, sweepInterval, job.Not(b.queue.Outside()))
	calls, err := b.queue.Overdue(ctx, sweepInterval, b.queue.Outside())
	if rows, err = append(rows, calls...), errors.Join(ownErr, err); err != nil || len(rows) == 0 {
		return err
	}
	return d.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		lease, err := tx.LockCounter(ctx, "sweep")
		if err != nil || lease.Value > tx.Now().UnixMilli() {
			return err
		}
		tx.AfterCommit(func(context.Context) { b.schedule(rows) })
		return lease.Update().SetValue(tx.Now().Add(sweepInterval).UnixMilli()).Exec(ctx)
	})
}
