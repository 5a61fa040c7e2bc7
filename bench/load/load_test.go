package load_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/bench/load"
)

const twoCats = `{"data":{"pets":["cat","cat"]}}`

func serve(t *testing.T, handler http.HandlerFunc, q load.Query) load.Dial {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	endpoint := load.Endpoint{Address: server.Listener.Addr().String(), Path: "/"}
	q.Want = map[string]int{`"cat"`: 2}
	request := endpoint.Build(q)
	return func(ctx context.Context, _ int) (load.Client, error) {
		return endpoint.Connect(ctx, func() *load.Request { return request })
	}
}

func TestClient_ChecksEveryReply(t *testing.T) {
	replies := []struct {
		status int
		body   string
		passes bool
	}{
		{200, twoCats, true},
		{200, twoCats, true},
		{200, `{"data":{"pets":["cat","dog"]}}`, false},
		{200, `{"data":{"pets":["cat","cat"]},"errors":[{}]}`, false},
		{200, twoCats[:len(twoCats)-1], false},
		{500, twoCats, false},
		{200, strings.Repeat(" ", 50_000) + twoCats, true}, // long enough to come in chunks
		{200, twoCats, true},
	}
	var served atomic.Int64
	client, err := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		reply := replies[served.Add(1)-1]
		w.WriteHeader(reply.status)
		_, _ = io.WriteString(w, reply.body)
	}, load.Query{})(t.Context(), 0)
	require.NoError(t, err)
	for i, reply := range replies {
		assert.Equal(t, reply.passes, client.Do() == nil, "reply %d", i)
	}
	require.NoError(t, client.Close())
	assert.ErrorIs(t, client.Do(), load.ErrBroken)
}

func TestRun_ConfirmsAllThatWasServedUnderFreshValues(t *testing.T) {
	var nonces sync.Map
	var distinct, confirmed atomic.Int64
	dial := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var q load.Query
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&q))
		if _, seen := nonces.LoadOrStore(q.Nonce, true); !seen {
			distinct.Add(1)
		}
		_, _ = io.WriteString(w, twoCats)
	}, load.Query{Nonce: load.Fresh, Confirmed: &confirmed})

	var result load.Result
	for plan := (load.Plan{Connections: 4, Duration: 100 * time.Millisecond}); result.PerSecond == 0 && plan.Duration < 10*time.Second; plan.Duration *= 2 {
		var err error
		result, err = load.Run(t.Context(), plan, dial) // a busy machine may end nothing in a short time
		require.NoError(t, err)
	}
	require.NoError(t, result.Failure)
	assert.Positive(t, result.PerSecond)
	assert.Equal(t, distinct.Load(), confirmed.Load())
}

func TestRun_DoesNotCountFailures(t *testing.T) {
	result, err := load.Run(t.Context(), load.Plan{Connections: 2, Duration: 100 * time.Millisecond}, serve(t, http.NotFound, load.Query{}))
	require.NoError(t, err)
	assert.Zero(t, result.PerSecond)
	assert.ErrorContains(t, result.Failure, "HTTP 404")
}
