package app_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/logs"
)

type sharedText struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *sharedText) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *sharedText) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func freeAddress(t *testing.T) string {
	t.Helper()
	return "127.0.0.1:" + apitest.FreePorts(t, 1)[0]
}

func fetch(t *testing.T, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(content)
}

func TestLog_RequestIDFollowsIntoAJobAndSecretsDoNot(t *testing.T) {
	t.Parallel()
	var log sharedText
	relay := apitest.NewRelay(t)
	shop := apitest.New(t, relay.Route, func(o *app.Options) { o.Log = logs.New(&log) })
	customer := shop.Customer()
	relay.Answer(apitest.HangUp)

	reply := customer.With("X-Request-Id", "from-the-proxy").AskPhoneCode("13800138000")
	code := relay.Code(shop)

	assert.Equal(t, "from-the-proxy", reply.Header.Get("X-Request-Id"))
	failure := gjson.Get(log.String(), `..#(message=="job failed")`).Map()
	assert.Equal(t, "from-the-proxy", failure["http.request.id"].String(), log.String())
	for _, secret := range []string{customer.Token, apitest.Password, "13800138000", `"` + code, " " + code, shop.Options.RelaySecret, shop.Options.RelayURL} {
		assert.NotContains(t, log.String(), secret)
	}
	for _, path := range []string{"/sheets/1", "/takeout/1"} {
		assert.Equal(t, "given", customer.With("X-Request-Id", "given").Send(http.MethodGet, path, "", nil).Header.Get("X-Request-Id"))
	}
	assert.Regexp(t, `^\w+$`, customer.With("X-Request-Id", `"<odd>"`).Do(isAdmin).Header.Get("X-Request-Id"))
}

func TestMetrics_AreOnThePrivateListenerAloneAndNameNothingOfAClients(t *testing.T) {
	t.Parallel()
	private := freeAddress(t)
	shop := apitest.New(t, func(o *app.Options) { o.DebugAddr = private })
	shop.Customer().Hold(shop.NewStore().AddProduct("Hay", "1.00", 1).Line(1)).OK()
	shop.Guest().Do(`query invented { madeUp: categories { id } }`).OK()
	shop.Guest().Do(`{ madeUp }`).Refused("INVALID_INPUT")
	shop.MoveClock(16 * time.Minute)

	metrics := fetch(t, "http://"+private+"/metrics")

	for _, wanted := range []string{
		`pethome_operations_total{field="categories",outcome="ok"}`, `pethome_operations_total{field="",outcome="INVALID_INPUT"}`,
		"pethome_cache_reads_total", "pethome_sockets", "pethome_job_lag_seconds 60\n", "pethome_database_up 1\n", "go_goroutines",
	} {
		assert.Contains(t, metrics, wanted)
	}
	assert.NotRegexp(t, "madeUp|invented", metrics)
	for path, sign := range map[string]string{"/metrics": "go_goroutines", "/debug/pprof/goroutine?debug=1": "goroutine profile"} {
		body := fetch(t, "http://"+private+path)
		assert.Contains(t, body, sign)
		assert.NotContains(t, string(shop.Guest().Send(http.MethodGet, path, "", nil).Body), sign)
	}
}

func TestPruning_RemovesKeysAfterAWeekAndSessionsThatCannotBeRefreshed(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	shop := apitest.New(t)
	kept := func() (keys, sessions int) {
		return shop.DB.IdempotencyKey.Query().CountX(t.Context()), shop.DB.Session.Query().CountX(t.Context())
	}
	shop.Customer().TryPost(apitest.V{"text": "Hello", "idempotencyKey": "old"}).OK()
	shop.Advance(2 * day)
	shop.Customer().TryPost(apitest.V{"text": "Hello", "idempotencyKey": "new"}).OK()

	for _, step := range []struct {
		wait           time.Duration
		keys, sessions int
	}{{5 * day, 2, 2}, {time.Second, 1, 2}, {22 * day, 0, 2}, {day, 0, 1}, {2 * day, 0, 0}} {
		shop.Advance(step.wait)
		keys, sessions := kept()
		assert.Equal(t, []int{step.keys, step.sessions}, []int{keys, sessions}, shop.Now())
	}
}
