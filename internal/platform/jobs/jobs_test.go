package jobs_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
)

// add schedules a job for a minute from now, in a transaction that ends with outcome.
func add(t *testing.T, shop *apitest.Shop, kind jobs.Kind, subject int64, outcome error) {
	t.Helper()
	require.ErrorIs(t, shop.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error {
		require.NoError(t, kind.Add(ctx, tx, jobs.Due{SubjectID: subject, At: tx.Now().Add(time.Minute)}))
		return outcome
	}), outcome)
}

func TestJobs_CommitWithTheirCauseAndRunOnceWhenDue(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	var ran []int64
	kind := shop.Jobs.Register("note", func(_ context.Context, subject int64) error {
		ran = append(ran, subject)
		return nil
	})
	add(t, shop, kind, 1, errors.New("rolled back"))
	add(t, shop, kind, 2, nil)

	shop.Advance(time.Minute - time.Millisecond)
	assert.Empty(t, ran)
	shop.Advance(time.Millisecond)
	assert.Equal(t, []int64{2}, ran)
	shop.Advance(time.Hour)
	assert.Equal(t, []int64{2}, ran)
}

func TestJobs_BackOffThenParkUntilRetried(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions)
	shop.ExpectFaults()
	attempts := 0
	add(t, shop, shop.Jobs.Register("flaky", func(context.Context, int64) error {
		switch attempts++; attempts {
		case 1:
			panic("broken")
		case 13:
			return nil
		}
		return errors.New("the gateway said \xff")
	}), 7, nil)
	parked := func() apitest.Reply {
		return shop.Admin().Do(`{ parkedJobs { nodes { id kind subjectId failures lastError } } }`)
	}

	shop.Advance(time.Minute)
	for failures := 1; failures < 11; failures++ {
		require.Empty(t, parked().OK().Get("nodes").Array())
		shop.Advance(time.Second<<(failures-1) - time.Millisecond)
		require.Equal(t, failures, attempts)
		shop.Advance(time.Millisecond)
	}
	shop.Advance(24 * time.Hour)
	require.Equal(t, 11, attempts)
	job := parked().OK().Get("nodes.0")
	assert.Equal(t, []string{"flaky", "7", "11", "the gateway said \uFFFD"}, apitest.Strings(job.Get("[kind,subjectId,failures,lastError]")))

	retry := func() apitest.Reply {
		return shop.Admin().Do(`mutation($id: ID!) { jobRetry(id: $id) {`+apitest.Errors+`} }`, apitest.V{"id": job.Get("id").String()})
	}
	retry().OK()
	retry().Refused("NOT_FOUND", "id")
	shop.RunJobs()
	shop.Advance(time.Second)
	assert.Equal(t, 13, attempts, "the back-off starts afresh")
	assert.Zero(t, shop.DB.Job.Query().CountX(t.Context()))
}
