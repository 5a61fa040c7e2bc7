package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/db"
)

func TestServe_SecondServerWithoutRedisIsRefusedUntilTheFirstStops(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.WithoutRedis)

	_, err := app.StartServer(t.Context(), shop.Options)
	assert.ErrorIs(t, err, db.ErrNeedsRedis)
	_, err = app.StartWorker(t.Context(), shop.Options)
	assert.ErrorContains(t, err, "PETHOME_REDIS_URL")

	mimi := shop.Customer()
	shop.Restart(func() {})
	mimi.Do(isAdmin).OK()
}

func TestServe_ServerWithoutRedisMustBeAloneWhicheverStartsFirst(t *testing.T) {
	apitest.NeedsServices(t)
	t.Parallel()
	shop := apitest.New(t)
	alone := shop.Options
	apitest.WithoutRedis(&alone)

	_, err := app.StartServer(t.Context(), alone)
	assert.ErrorIs(t, err, db.ErrNeedsRedis, "after a server")

	shop.Restart(func() {
		worker := shop.StartWorker(func(o *app.Options) { o.ManualJobs = false })
		_, err = app.StartServer(t.Context(), alone)
		assert.ErrorIs(t, err, db.ErrNeedsRedis, "after a worker")
		worker.Close()

		first := shop.StartServer(apitest.WithoutRedis)
		defer first.Close()
		_, err = app.StartServer(t.Context(), shop.Options)
		assert.ErrorIs(t, err, db.ErrNeedsRedis, "before a server")
		_, err = app.StartWorker(t.Context(), shop.Options)
		assert.ErrorIs(t, err, db.ErrNeedsRedis, "before a worker")
	})
}

func TestServe_TakenAddressNamesTheSetting(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	second := shop.Options
	second.Addr = strings.TrimPrefix(shop.Address(), "http://")

	_, err := app.StartServer(t.Context(), second)

	assert.ErrorContains(t, err, "PETHOME_ADDR")
}

func TestProbes_OnlyReadinessNeedsTheDatabase(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	status := func(path string) int { return shop.Guest().Send(http.MethodGet, path, "", nil).Status }
	assert.Equal(t, http.StatusOK, status("/healthz"))
	assert.Equal(t, http.StatusOK, status("/readyz"))

	shop.ExpectFaults()
	require.NoError(t, shop.DB.Close())

	assert.Equal(t, http.StatusOK, status("/healthz"))
	assert.Equal(t, http.StatusServiceUnavailable, status("/readyz"))
}
