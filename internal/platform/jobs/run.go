package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/logs"
	"github.com/pet-home/pethome/internal/platform/metrics"
)

const (
	// With waits that double from a second, a job is parked after about 17 minutes of failing.
	maxFailures = 11
	parallel    = 4
	batchSize   = 500

	outsideCalls = 8
	// An outside job is another process's to try again after this long.
	outsideLease = time.Minute
	// In an outage the waits stop doubling here, at about four minutes.
	outageFailures = 8
)

// Overdue returns a batch of the jobs that have been due for at least the given time, oldest first.
func (q *Queue) Overdue(ctx context.Context, by time.Duration, only ...predicate.Job) ([]*ent.Job, error) {
	return q.db.Job.Query().Where(db.Flag(job.FieldParked, false), job.RunAtLTE(q.clock.Now(ctx).Add(-by))).Where(only...).
		Order(job.ByRunAt()).Limit(batchSize).All(ctx)
}

// Pending returns those of the jobs that are neither done nor parked.
func (q *Queue) Pending(ctx context.Context, ids []int64) ([]*ent.Job, error) {
	return q.db.Job.Query().Where(job.IDIn(ids...), job.Parked(false)).All(ctx)
}

// Wait is how long the job has until it is due.
func (q *Queue) Wait(ctx context.Context, row *ent.Job) time.Duration {
	return row.RunAt.Sub(q.clock.Now(ctx))
}

// RunOverdue runs jobs until none has been due for the given time.
func (q *Queue) RunOverdue(ctx context.Context, by time.Duration, only ...predicate.Job) error {
	for {
		rows, err := q.Overdue(ctx, by, only...)
		if err != nil || len(rows) == 0 {
			return err
		}
		if err := q.Run(ctx, rows); err != nil {
			return err
		}
	}
}

// Run does the jobs. One that fails is rescheduled, so an error here means that the database is
// away; nothing can be counted against a job then, which is why an outage parks nothing.
func (q *Queue) Run(ctx context.Context, rows []*ent.Job) error {
	var pool, calls errgroup.Group
	pool.SetLimit(parallel)
	for _, row := range rows {
		if q.IsOutside(row) {
			calls.Go(func() error { return q.runOutside(ctx, row) })
		} else {
			pool.Go(func() error { return q.run(ctx, row) })
		}
	}
	return errors.Join(pool.Wait(), calls.Wait())
}

// runOutside first puts the job off by a lease, which only one process can do.
func (q *Queue) runOutside(ctx context.Context, row *ent.Job) error {
	select {
	case q.calling <- struct{}{}:
		defer func() { <-q.calling }()
	case <-ctx.Done():
		return ctx.Err()
	}
	leased, err := db.Get(ctx, q.db, func(ctx context.Context, tx *db.Tx) (int, error) {
		return tx.Job.Update().Where(job.ID(row.ID), job.RunAt(row.RunAt)).SetRunAt(tx.Now().Add(outsideLease)).Save(ctx)
	})
	if leased == 0 {
		return err
	}
	return q.run(ctx, row)
}

func (q *Queue) run(ctx context.Context, row *ent.Job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx = logs.WithRequestID(ctx, row.RequestID)
	failure := q.handle(context.WithoutCancel(ctx), row)
	metrics.Jobs.WithLabelValues(row.Kind, outcome(failure)).Inc()
	return q.db.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if again, ok := errors.AsType[Again](failure); ok {
			return q.repeat(ctx, tx, row, time.Time(again))
		} else if failure != nil {
			return q.postpone(ctx, tx, row, failure)
		}
		_, err := tx.Job.Delete().Where(job.ID(row.ID)).Exec(ctx)
		return err
	})
}

func outcome(failure error) string {
	if _, polling := errors.AsType[Again](failure); failure == nil || polling {
		return "done"
	}
	return "failed"
}

func (q *Queue) handle(ctx context.Context, row *ent.Job) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	handle, ok := q.handlers[row.Kind]
	if !ok {
		return fmt.Errorf("this version has no handler for %s", row.Kind)
	}
	if q.IsOutside(row) {
		if err := q.db.Released(ctx); err != nil {
			return fmt.Errorf("%w: %w", ErrOutage, err)
		}
	}
	return handle(ctx, row.SubjectID)
}

func (q *Queue) repeat(ctx context.Context, tx *db.Tx, row *ent.Job, at time.Time) error {
	later := *row
	later.RunAt, later.Failures = at, 0
	q.scheduled(tx, &later)
	return tx.Job.Update().Where(job.ID(row.ID)).SetRunAt(at).SetFailures(0).Exec(ctx)
}

func (q *Queue) postpone(ctx context.Context, tx *db.Tx, row *ent.Job, failure error) error {
	failures, level := row.Failures+1, slog.LevelError
	if errors.Is(failure, ErrOutage) {
		failures, level = min(failures, outageFailures), slog.LevelWarn
	}
	parked := failures >= maxFailures
	q.log.Log(ctx, level, "job failed", "job", row.ID, "kind", row.Kind, "parked", parked, "error", failure)
	reason := strings.ToValidUTF8(failure.Error(), "\uFFFD") // MySQL would refuse the row
	// The guard counts one failure when two processes ran the same attempt.
	later, err := db.OrNil(tx.Job.UpdateOneID(row.ID).Where(job.Failures(row.Failures)).
		SetFailures(failures).SetParked(parked).SetLastError(reason).
		SetRunAt(tx.Now().Add(time.Second << row.Failures)).Save(ctx))
	if later != nil && !parked {
		q.scheduled(tx, later)
	}
	return err
}
