package cluster_test

import (
	"bufio"
	"net"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/app"
)

// process is a program that the test has started, and that does not outlive it.
type process struct {
	// ready is what its announcement captured, and is empty if it ended without making one.
	ready string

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
	p := &process{cmd: cmd, ended: make(chan struct{})}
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

// startServer runs `pethome serve`, whose address is then in ready.
func startServer(t *testing.T, program string, settings app.Settings) *process {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, "serve")
	cmd.Env = []string{
		"PETHOME_ADDR=127.0.0.1:0", "PETHOME_DATA_DIR=" + settings.DataDir, "PETHOME_RATE_LIMIT_FACTOR=1000",
		"PETHOME_DATABASE_URL=" + settings.DatabaseURL, "PETHOME_REDIS_URL=" + settings.RedisURL,
	}
	p := start(t, cmd, `GraphQL +(\S+)/graphql`, func(line string) {
		t.Log(line)
		assert.NotContains(t, line, `"level":"ERROR"`)
	})
	require.NotEmpty(t, p.ready, "the server did not start")
	return p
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
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	r := &redisServer{t: t, port: strconv.Itoa(free.Addr().(*net.TCPAddr).Port)}
	require.NoError(t, free.Close())
	r.start()
	return r
}

func (r *redisServer) url() string { return "redis://127.0.0.1:" + r.port }

func (r *redisServer) kill() { r.running.kill() }

// start tries for a while, since some outgoing connection may have been given the port meanwhile.
func (r *redisServer) start() {
	r.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		var said strings.Builder
		cmd := exec.CommandContext(r.t.Context(), "redis-server", "--bind", "127.0.0.1", "--port", r.port, "--save", "", "--dir", r.t.TempDir())
		if r.running = start(r.t, cmd, `(Ready) to accept`, func(line string) { said.WriteString(line + "\n") }); r.running.ready != "" {
			return
		}
		require.True(r.t, time.Now().Before(deadline), "redis-server did not start:\n%s", &said)
	}
}
