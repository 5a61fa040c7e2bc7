package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/pet-home/pethome/internal/platform/clock"
)

// chore is work that finds its own subjects in the database, and so needs no row for each of them.
type chore struct {
	name     string
	interval time.Duration
	do       func(context.Context) error
}

// PruneInterval is how often old records are cleared away.
const PruneInterval = 10 * time.Minute

// Every has each server do a chore at this interval. Several may be at it at the same moment.
func (q *Queue) Every(name string, interval time.Duration, do func(context.Context) error) {
	q.chores = append(q.chores, chore{name, interval, do})
}

// KeepUp does the chores until ctx ends.
func (q *Queue) KeepUp(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	for _, c := range q.chores {
		running.Go(func() {
			trouble := clock.Trouble(q.log, "cannot "+c.name)
			clock.Every(ctx, c.interval, func(ctx context.Context) { trouble(ctx, c.do(ctx)) })
		})
	}
}

// RunChores does each chore once.
func (q *Queue) RunChores(ctx context.Context) (err error) {
	for _, c := range q.chores {
		err = errors.Join(err, c.do(ctx))
	}
	return err
}
