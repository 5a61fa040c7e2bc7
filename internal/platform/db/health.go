package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/pet-home/pethome/ent/installation"
	"github.com/pet-home/pethome/internal/platform/clock"
)

const (
	probeInterval = 250 * time.Millisecond
	probeTimeout  = 2 * time.Second
)

// ErrDown fails work at once while the database does not answer.
var ErrDown = errors.New("the database does not answer")

// breaker knows the open connections, so that it can cut those that would wait for ever on a server that has gone silent.
type breaker struct {
	down  atomic.Bool
	probe *sql.DB

	mu    sync.Mutex
	conns map[*trackedConn]struct{}
}

type trackedConn struct {
	*net.TCPConn
	breaker *breaker
}

func (c *trackedConn) Close() error {
	c.breaker.mu.Lock()
	delete(c.breaker.conns, c)
	c.breaker.mu.Unlock()
	return c.TCPConn.Close()
}

func (b *breaker) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if b.down.Load() {
		return nil, ErrDown
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	tracked := &trackedConn{conn.(*net.TCPConn), b}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.conns[tracked] = struct{}{}
	return tracked, nil
}

func (b *breaker) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return b.probe.PingContext(ctx)
}

// check asks twice, since the first can meet a connection that the server had already dropped, or a pause of this process.
func (b *breaker) check(ctx context.Context) error {
	err := b.ping(ctx)
	if err != nil {
		err = b.ping(ctx)
	}
	// A server that says no, as to one connection too many, is still there.
	_, answered := errors.AsType[*mysql.MySQLError](err)
	down := err != nil && !answered && ctx.Err() == nil
	if b.down.Store(down); !down {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for conn := range b.conns {
		_ = conn.TCPConn.Close() // whoever is using it gets the error
	}
	return err
}

// Watch returns the loop that opens and closes the circuit.
func (d *DB) Watch(log *slog.Logger) func(context.Context) {
	return func(ctx context.Context) {
		if b := d.engine.breaker; b != nil {
			trouble := clock.Trouble(log, "lost the database; failing requests until it is back")
			clock.Every(ctx, probeInterval, func(ctx context.Context) { trouble(ctx, b.check(ctx)) })
		}
	}
}

// ErrHeld stops outside calls from a restored copy, which could repeat what the original has done.
var ErrHeld = errors.New("this installation was restored from a backup, and makes no outside call until `pethome release`")

// Released returns ErrHeld while that holds.
func (d *DB) Released(ctx context.Context) error {
	if !d.Home.Held { // only a restore sets it, and nothing runs meanwhile
		return nil
	}
	if held, err := d.Installation.Query().Where(installation.Held(true)).Exist(ctx); err != nil || held {
		return cmp.Or(err, ErrHeld)
	}
	return nil
}
