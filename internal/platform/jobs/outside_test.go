package jobs_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestOutside_ACallIsLeasedToOneRunnerForAMinute(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	var calls atomic.Int64
	started, finish, done := make(chan struct{}), make(chan struct{}), make(chan error)
	add(t, shop, shop.Jobs.RegisterOutside("call", func(context.Context, int64) error {
		if calls.Add(1) == 1 {
			close(started)
			<-finish
		}
		return nil
	}), 1, nil)
	shop.MoveClock(time.Minute)
	due, err := shop.Jobs.Overdue(t.Context(), 0)
	require.NoError(t, err)
	go func() { done <- shop.Jobs.Run(t.Context(), due) }()
	<-started

	again := shop.Jobs.Run(t.Context(), due)
	shop.Advance(time.Minute - time.Millisecond)
	assert.EqualValues(t, 1, calls.Load())
	shop.Advance(time.Millisecond)
	assert.EqualValues(t, 2, calls.Load(), "the first runner may have died")

	close(finish)
	require.NoError(t, errors.Join(again, <-done))
}
