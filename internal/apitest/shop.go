// Package apitest runs a whole Pet Home for one test, and calls it as a client would.
//
// Each test gets an installation of its own: on SQLite, or on the servers named by
// PETHOME_DATABASE_URL, PETHOME_REDIS_URL and PETHOME_AMQP_URL. A test fails if the server logs a
// fault, or if the books do not balance when it ends.
package apitest

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/logs"
	"github.com/pet-home/pethome/internal/platform/uptime"
	"github.com/pet-home/pethome/internal/report"
)

// Start is when each test's clock begins: noon on a Wednesday in Shanghai.
var Start = time.Date(2027, 3, 10, 4, 0, 0, 0, time.UTC)

// Shop is one installation, with its first server.
type Shop struct {
	*Server
	// Options are what further servers and workers start with.
	Options app.Options

	t       *testing.T
	http    *http.Client
	elapsed atomic.Int64
	reads   atomic.Int64
	names   atomic.Int64
	faulty  atomic.Bool
	admin   func() *Client
	other   func() *Server

	started    []*app.App
	usedBroker bool
}

// Server is one running process of a shop.
type Server struct {
	*app.App
	shop *Shop
}

// New starts a shop whose clock stands still, and whose jobs run only in Advance and RunJobs.
func New(t *testing.T, configure ...func(*app.Options)) *Shop {
	t.Helper()
	s := &Shop{t: t, http: &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	s.Options = app.Options{
		Settings: Settings(t), Clock: s.Now, ManualJobs: true,
		Log: slog.New(logs.WithRequestIDs(slog.NewTextHandler(logWriter{s}, nil))),
		OnRead: func(ctx context.Context, _ string) {
			if ctx.Value(http.ServerContextKey) != nil {
				s.reads.Add(1)
			}
		},
	}
	for _, change := range configure {
		change(&s.Options)
	}
	s.admin = sync.OnceValue(s.newAdmin)
	s.other = sync.OnceValue(func() *Server {
		if s.Options.RedisURL == "" {
			return s.Server
		}
		return s.StartServer()
	})
	t.Cleanup(s.finish)
	s.Server = s.StartServer()
	return s
}

func (s *Shop) finish() {
	if s.Server == nil {
		return
	}
	if !s.faulty.Load() {
		assert.Empty(s.t, s.Findings(), "pethome check")
	}
	s.http.CloseIdleConnections()
	for _, running := range s.started {
		assert.NoError(s.t, running.Close())
	}
	if s.usedBroker {
		deleteQueues(s.t, s.DB.Home.Name)
	}
}

// StartServer starts another server, which is stopped when the test ends.
func (s *Shop) StartServer(configure ...func(*app.Options)) *Server {
	s.t.Helper()
	return s.start(app.StartServer, configure)
}

// StartWorker starts a worker, which is stopped when the test ends.
func (s *Shop) StartWorker(configure ...func(*app.Options)) *Server {
	s.t.Helper()
	return s.start(app.StartWorker, configure)
}

func (s *Shop) start(start func(context.Context, app.Options) (*app.App, error), configure []func(*app.Options)) *Server {
	s.t.Helper()
	options := s.Options
	for _, change := range configure {
		change(&options)
	}
	running, err := start(s.t.Context(), options)
	require.NoError(s.t, err)
	s.started = append(s.started, running)
	s.usedBroker = s.usedBroker || options.AMQPURL != "" && !options.ManualJobs
	return &Server{running, s}
}

// Other is a second server where there is Redis to allow one, and otherwise the first.
func (s *Shop) Other() *Server { return s.other() }

// Close stops the server, letting work in progress finish.
func (server *Server) Close() {
	server.shop.http.CloseIdleConnections() // the server would wait for those that never carried a request
	assert.NoError(server.shop.t, server.App.Close())
}

// Restart stops the first server, calls meanwhile, and starts it again. Its clients follow it.
func (s *Shop) Restart(meanwhile func()) {
	s.t.Helper()
	s.Close()
	meanwhile()
	s.App = s.StartServer().App
}

// Now is the shop's business time.
func (s *Shop) Now() time.Time { return Start.Add(time.Duration(s.elapsed.Load())) }

// MoveClock lets time pass without running any job, as in an outage.
func (s *Shop) MoveClock(by time.Duration) { s.elapsed.Add(int64(by)) }

// RunJobs runs every chore, and every job that is due.
func (s *Shop) RunJobs() {
	s.t.Helper()
	require.NoError(s.t, s.Jobs.RunChores(s.t.Context()))
	require.NoError(s.t, s.Jobs.RunOverdue(s.t.Context(), 0))
}

// Advance lets time pass with the server up, and runs the jobs that fall due.
func (s *Shop) Advance(by time.Duration) {
	s.t.Helper()
	s.MoveClock(by)
	require.NoError(s.t, s.DB.Tx(s.t.Context(), func(ctx context.Context, tx *db.Tx) error { return tx.SetCounter(ctx, uptime.LastSeen, s.Now().Unix()) }))
	s.RunJobs()
}

// WithoutRedis suits exact counts of statements: with Redis, a pause of the machine makes a server bypass its cache.
func WithoutRedis(o *app.Options) { o.RedisURL = "" }

// Statements counts the SQL statements that HTTP requests run outside transactions during call.
func (s *Shop) Statements(call func()) int {
	before := s.reads.Load()
	call()
	return int(s.reads.Load() - before)
}

// Findings are the mismatches that `pethome check` would name.
func (s *Shop) Findings() []string {
	s.t.Helper()
	findings, err := report.Check(context.Background(), s.DB)
	require.NoError(s.t, err)
	return findings
}

// ExpectFaults is for a test that breaks things: logged faults and unbalanced books no longer fail it.
func (s *Shop) ExpectFaults() { s.faulty.Store(true) }

type logWriter struct{ *Shop }

func (w logWriter) Write(line []byte) (int, error) {
	w.t.Log(strings.TrimSpace(string(line)))
	if strings.Contains(string(line), "level=ERROR") && !w.faulty.Load() {
		w.t.Fail()
	}
	return len(line), nil
}

// Race runs each of count calls at the same moment, and returns their replies.
func Race(count int, call func(i int) Reply) []Reply {
	replies := make([]Reply, count)
	start := make(chan struct{})
	var racers sync.WaitGroup
	for i := range count {
		racers.Go(func() {
			<-start
			replies[i] = call(i)
		})
	}
	close(start)
	racers.Wait()
	return replies
}

// Tally counts replies by their code, which is empty for a success.
func Tally(replies []Reply) map[string]int {
	tally := map[string]int{}
	for _, reply := range replies {
		tally[reply.Code()]++
	}
	return tally
}
