// Package jobs keeps follow-up work as rows that commit with their cause.
// Package worker decides when and where they run.
package jobs

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/logs"
)

// Handler does a job. It may be called again for one that it has done, even at the same moment.
type Handler func(ctx context.Context, subjectID int64) error

// Queue is the job table.
type Queue struct {
	db       *db.DB
	clock    clock.Clock
	log      *slog.Logger
	handlers map[string]Handler
	outside  []string
	chores   []chore
	calling  chan struct{} // bounds the outside calls of this process

	// OnScheduled, when set, hears of jobs after they are committed. It must not block.
	OnScheduled func([]*ent.Job)
}

// New makes a queue with no kinds of job yet.
func New(d *db.DB, now clock.Clock, log *slog.Logger) *Queue {
	return &Queue{db: d, clock: now, log: log, handlers: map[string]Handler{}, calling: make(chan struct{}, outsideCalls)}
}

// Kind adds jobs for one handler.
type Kind struct {
	queue *Queue
	name  string
}

// Register names a handler. The name is stored in rows, so it must not change.
func (q *Queue) Register(name string, handle Handler) Kind {
	q.handlers[name] = handle
	return Kind{q, name}
}

// RegisterOutside is Register for a handler that calls another service. Those run in a pool of their
// own, so a service that hangs delays no other job, and in one process at a time.
func (q *Queue) RegisterOutside(name string, handle Handler) Kind {
	q.outside = append(q.outside, name)
	return q.Register(name, handle)
}

// Outside selects the jobs that call another service.
func (q *Queue) Outside() predicate.Job { return job.KindIn(q.outside...) }

// IsOutside is Outside for one job.
func (q *Queue) IsOutside(row *ent.Job) bool { return slices.Contains(q.outside, row.Kind) }

// ErrOutage marks a failure that is not the job's fault. It is retried for as long as it takes.
var ErrOutage = errors.New("outage")

// Again is what a handler returns to be run once more at that time, as when it polls. It is no failure.
type Again time.Time

func (a Again) Error() string { return "again at " + time.Time(a).String() }

// Due says what to work on, and when.
type Due struct {
	SubjectID int64
	At        time.Time
	// RequestID is the context's unless given, as it must be in a batch.
	RequestID string
}

// Add schedules jobs, which exist only if tx commits.
func (k Kind) Add(ctx context.Context, tx *db.Tx, due ...Due) error {
	rows, err := db.Insert(ctx, tx.Job.CreateBulk, db.Map(due, func(d Due) *ent.JobCreate {
		return tx.Job.Create().SetID(tx.NewID()).SetKind(k.name).SetSubjectID(d.SubjectID).SetRunAt(d.At).SetRequestID(cmp.Or(d.RequestID, logs.RequestID(ctx)))
	}))
	k.queue.scheduled(tx, rows...)
	return err
}

func (q *Queue) scheduled(tx *db.Tx, rows ...*ent.Job) {
	if q.OnScheduled != nil && len(rows) > 0 {
		tx.AfterCommit(func(context.Context) { q.OnScheduled(rows) })
	}
}
