// Package worker decides when and where jobs run: in the server, or behind RabbitMQ in a process of
// their own. The job table is the truth in both; a message only says when to look at a row.
package worker

import (
	"context"
	"log/slog"
	"time"

	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/jobs"
)

const (
	pollInterval = 250 * time.Millisecond
	// WellOverdue is when a server stops waiting for the broker or the worker, and runs a job itself.
	WellOverdue = 10 * time.Second
)

// Poll runs the jobs that have been due for at least the given time, until ctx ends.
func Poll(ctx context.Context, queue *jobs.Queue, overdue time.Duration, log *slog.Logger, only ...predicate.Job) {
	trouble := clock.Trouble(log, "cannot run jobs")
	clock.Every(ctx, max(pollInterval, overdue/10), func(ctx context.Context) {
		trouble(ctx, queue.RunOverdue(ctx, overdue, only...))
	})
}
