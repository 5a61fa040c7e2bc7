package jobs_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/jobs"
)

func TestAgain_RunsAtItsTimeAndForgetsEarlierFailures(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	runs := 0
	add(t, shop, shop.Jobs.RegisterOutside("poll", func(context.Context, int64) error {
		if runs++; runs == 1 {
			return jobs.ErrOutage
		}
		return jobs.Again(shop.Now().Add(time.Minute))
	}), 1, nil)
	for range 20 {
		shop.Advance(time.Minute)
	}
	shop.Advance(time.Minute - time.Millisecond)
	assert.Equal(t, 20, runs)
	assert.Zero(t, shop.DB.Job.Query().OnlyX(t.Context()).Failures)
}

func TestChores_GoOnAfterAFailure(t *testing.T) {
	t.Parallel()
	queue, broken := jobs.New(nil, time.Now, slog.New(slog.DiscardHandler)), errors.New("broken")
	ctx, stop := context.WithTimeout(t.Context(), apitest.Patience)
	defer stop()
	failures, swept := 0, 0
	queue.Every("fail", time.Millisecond, func(context.Context) error {
		if failures++; failures == 3 {
			stop()
		}
		return broken
	})
	queue.Every("sweep", time.Hour, func(context.Context) error {
		swept++
		return nil
	})

	require.ErrorIs(t, queue.RunChores(ctx), broken)
	queue.KeepUp(ctx)
	assert.GreaterOrEqual(t, failures, 3)
	assert.Equal(t, 1, swept)
}
