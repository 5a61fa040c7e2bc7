package apitest

import (
	"io"
	"net"
	"net/url"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/app"
)

// RedisProxy stands between Redis and some servers, so that a test can cut only those off.
type RedisProxy struct {
	url string

	mu    sync.Mutex
	cut   bool
	conns []net.Conn
}

// NewRedisProxy listens on loopback until the test ends. It skips a test that has no services.
func NewRedisProxy(t *testing.T) *RedisProxy {
	t.Helper()
	NeedsServices(t)
	address, err := url.Parse(os.Getenv("PETHOME_REDIS_URL"))
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	redis := address.Host
	if address.Port() == "" {
		redis += ":6379"
	}
	address.Host = listener.Addr().String()
	p := &RedisProxy{url: address.String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go p.relay(client, redis)
		}
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		p.Cut()
	})
	return p
}

// Route is an option for New or StartServer that sends that server's Redis traffic through the proxy.
func (p *RedisProxy) Route(options *app.Options) { options.RedisURL = p.url }

// Cut drops every connection, and each new one until Restore.
func (p *RedisProxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		_ = conn.Close()
	}
	p.cut, p.conns = true, nil
}

// Restore lets new connections through again.
func (p *RedisProxy) Restore() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = false
}

func (p *RedisProxy) admit(client net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.cut {
		p.conns = append(p.conns, client)
	}
	return !p.cut
}

func (p *RedisProxy) relay(client net.Conn, redis string) {
	defer client.Close()
	if !p.admit(client) {
		return
	}
	server, err := net.Dial("tcp", redis)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}
