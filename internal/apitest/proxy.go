package apitest

import (
	"bytes"
	"cmp"
	"net"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/app"
)

var usualPorts = map[string]string{"mysql": "3306", "redis": "6379", "amqp": "5672"}

// Proxy stands before a service, so that a test can take it away from its own processes alone.
type Proxy struct {
	URL string

	mu      sync.Mutex
	changed sync.Cond
	refuses bool
	silent  bool
	trap    []byte
	clients map[net.Conn]bool
}

// NewProxy listens on loopback until the test ends.
func NewProxy(t *testing.T, serviceURL string) *Proxy {
	t.Helper()
	address, err := url.Parse(serviceURL)
	require.NoError(t, err)
	service := net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), usualPorts[address.Scheme]))
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address.Host = listener.Addr().String()
	p := &Proxy{URL: address.String(), clients: map[net.Conn]bool{}}
	p.changed.L = &p.mu
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go p.relay(client, service)
		}
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		p.Cut()
	})
	return p
}

// NewRedisProxy skips a test that has no services.
func NewRedisProxy(t *testing.T) *Proxy {
	t.Helper()
	NeedsServices(t)
	return NewProxy(t, os.Getenv("PETHOME_REDIS_URL"))
}

// AsRedis is an option for New or StartServer that sends that server's Redis traffic through the proxy.
func (p *Proxy) AsRedis(options *app.Options) { options.RedisURL = p.URL }

func (p *Proxy) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
	p.changed.Broadcast()
}

// Cut drops every connection, and each new one until Restore.
func (p *Proxy) Cut() {
	p.change(func() {
		p.refuses, p.silent, p.trap = true, false, nil
		for client := range p.clients {
			_ = client.Close()
		}
	})
}

// Silence holds back everything until Restore, as a network that loses packets does.
func (p *Proxy) Silence() { p.change(func() { p.silent = true }) }

// CutAtCommit cuts when the next transaction that sends this text commits. The commit arrives, and its answer does not.
func (p *Proxy) CutAtCommit(text string) { p.change(func() { p.trap = []byte(text) }) }

// Restore lets everything through again.
func (p *Proxy) Restore() { p.change(func() { p.refuses, p.silent, p.trap = false, false, nil }) }

// IsCut reports that connections are being dropped.
func (p *Proxy) IsCut() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.refuses
}

func (p *Proxy) currentTrap() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.trap
}

func (p *Proxy) waitOutSilence() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.silent {
		p.changed.Wait()
	}
}

func (p *Proxy) relay(client net.Conn, service string) {
	defer client.Close()
	var admitted bool
	p.change(func() { p.clients[client], admitted = true, !p.refuses && !p.silent })
	defer p.change(func() { delete(p.clients, client) })
	if !admitted {
		p.waitOutSilence()
		return
	}
	server, err := net.Dial("tcp", service)
	if err != nil {
		return
	}
	var committing atomic.Bool
	go func() {
		defer server.Close()
		var trapped bool
		p.forward(server, client, func(sent []byte) {
			trap := p.currentTrap()
			trapped = trap != nil && (trapped || bytes.Contains(sent, trap))
			committing.Store(trapped && bytes.HasSuffix(sent, []byte("COMMIT")))
		})
	}()
	p.forward(client, server, func([]byte) {
		if committing.Load() && p.currentTrap() != nil { // another connection may have sprung it
			p.Cut()
		}
	})
}

func (p *Proxy) forward(to, from net.Conn, see func([]byte)) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		p.waitOutSilence()
		if err != nil {
			return
		}
		see(buffer[:n])
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
