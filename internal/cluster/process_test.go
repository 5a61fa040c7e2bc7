package cluster_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

// process is a program that the test has started, and that does not outlive it.
type process struct {
	// ready is what its announcement captured, and is empty if it ended without making one.
	ready string

	t     *testing.T
	cmd   *exec.Cmd
	ended chan struct{}
}

// start returns once the program has printed a line that matches, or has ended.
func start(t *testing.T, cmd *exec.Cmd, announcement string, read func(line string)) *process {
	t.Helper()
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(t, cmd.Start())
	p := &process{t: t, cmd: cmd, ended: make(chan struct{})}
	t.Cleanup(p.kill)
	ready, pattern := make(chan string, 1), regexp.MustCompile(announcement)
	go func() {
		defer close(p.ended)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			read(lines.Text())
			if match := pattern.FindStringSubmatch(lines.Text()); match != nil {
				ready <- match[1]
			}
		}
		_ = cmd.Wait() // it was killed
	}()
	select {
	case p.ready = <-ready:
	case <-p.ended:
	case <-time.After(patience):
		require.FailNow(t, "did not start", cmd.Path)
	}
	return p
}

// kill sends SIGKILL, and waits for the end.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.ended
}

// stop sends SIGTERM, and requires a clean end.
func (p *process) stop() {
	p.t.Helper()
	require.NoError(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	select {
	case <-p.ended:
		require.True(p.t, p.cmd.ProcessState.Success(), "%s ended with %s", p.cmd.Args, p.cmd.ProcessState)
	case <-time.After(patience):
		require.FailNow(p.t, "did not stop", "%s", p.cmd.Args)
	}
}

var programDir string

func TestMain(m *testing.M) {
	var err error
	if programDir, err = os.MkdirTemp("", "pethome"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(programDir)
	m.Run()
}

var buildProgram = sync.OnceValues(func() ([]byte, error) {
	return exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-ldflags=-s -w",
		"-o", filepath.Join(programDir, "pethome"), "github.com/pet-home/pethome").CombinedOutput()
})

// command is one of pethome's, with these settings and no others.
func command(t *testing.T, name string, settings app.Settings) *exec.Cmd {
	t.Helper()
	built, err := buildProgram()
	require.NoError(t, err, "%s", built)
	cmd := exec.CommandContext(t.Context(), filepath.Join(programDir, "pethome"), name)
	for setting, value := range map[string]any{
		"ADDR": "127.0.0.1:" + apitest.FreePorts(t, 1)[0], "DATA_DIR": settings.DataDir, "RATE_LIMIT_FACTOR": 1000, "DEMO": settings.Demo,
		"DATABASE_URL": settings.DatabaseURL, "REDIS_URL": settings.RedisURL, "AMQP_URL": settings.AMQPURL,
		"ORDER_TTL": settings.OrderTTL, "DRAIN_DELAY": settings.DrainDelay,
	} {
		cmd.Env = append(cmd.Env, fmt.Sprint("PETHOME_", setting, "=", value))
	}
	return cmd
}

// What a process must not print.
const (
	noErrors = `"log.level":"ERROR"`
	noPanics = "panic"
)

func startProgram(t *testing.T, name, announcement string, settings app.Settings, forbidden string) *process {
	t.Helper()
	p := start(t, command(t, name, settings), announcement, func(line string) {
		t.Log(line)
		assert.NotContains(t, line, forbidden)
	})
	require.NotEmpty(t, p.ready, "pethome %s did not start", name)
	return p
}

// startServer runs `pethome serve`, whose address is then in ready.
func startServer(t *testing.T, settings app.Settings, forbidden string) *process {
	t.Helper()
	return startProgram(t, "serve", `GraphQL +(\S+)/graphql`, settings, forbidden)
}

// redisServer is the test's own, and comes back empty on the same port.
type redisServer struct {
	t       *testing.T
	port    string
	running *process
}

func newRedis(t *testing.T) *redisServer {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		t.Skip("redis-server is not on PATH, and this test restarts a Redis of its own")
	}
	r := &redisServer{t: t, port: apitest.FreePorts(t, 1)[0]}
	r.start()
	return r
}

func (r *redisServer) url() string { return "redis://127.0.0.1:" + r.port }

func (r *redisServer) kill() { r.running.kill() }

// wipe empties it, and leaves its connections open.
func (r *redisServer) wipe() {
	client := redis.NewClient(&redis.Options{Addr: "127.0.0.1:" + r.port})
	defer client.Close()
	require.NoError(r.t, client.FlushAll(r.t.Context()).Err())
}

func (r *redisServer) start() {
	r.t.Helper()
	var said strings.Builder
	cmd := exec.CommandContext(r.t.Context(), "redis-server", "--bind", "127.0.0.1", "--port", r.port, "--save", "", "--dir", r.t.TempDir())
	r.running = start(r.t, cmd, `(Ready) to accept`, func(line string) { said.WriteString(line + "\n") })
	require.NotEmpty(r.t, r.running.ready, "redis-server did not start:\n%s", &said)
}
