package db

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"entgo.io/ent/dialect"
	"github.com/go-sql-driver/mysql"

	"github.com/pet-home/pethome/internal/platform/clock"
)

// A process opens at most 2 × mysqlPool + 3 connections, so four fit in MariaDB's default 151.
const mysqlPool = 16

// MySQLConfig reads mysql://user:pass@host:3306/name. Query parameters, such as tls, go to the driver.
func MySQLConfig(address string) (*mysql.Config, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "mysql" || parsed.Host == "" {
		// The parser's own message would repeat the password.
		return nil, errors.New("the database URL must look like mysql://user:pass@host:3306/name, with special characters percent-encoded")
	}
	config, err := mysql.ParseDSN("tcp(" + parsed.Host + ")/?" + parsed.Query().Encode())
	if err != nil {
		return nil, fmt.Errorf("the database URL's parameters: %w", err)
	}
	config.User = parsed.User.Username()
	config.Passwd, _ = parsed.User.Password()
	config.DBName = strings.TrimPrefix(parsed.Path, "/")
	config.ParseTime, config.Loc = true, time.UTC
	config.InterpolateParams = true // saves a round trip per statement
	config.ClientFoundRows = true   // a guarded update counts the rows that it matched
	config.RejectReadOnly = true    // after a failover, connections to the former primary are dropped
	config.Timeout = 3 * time.Second
	config.Logger = &mysql.NopLogger{} // its errors reach the callers, who log them as JSON
	return config, nil
}

func openMySQL(address string) (*engine, error) {
	config, err := MySQLConfig(address)
	if err != nil {
		return nil, err
	}
	if config.DBName == "" {
		return nil, errors.New("the database URL must end in the database's name")
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	circuit := &breaker{probe: sql.OpenDB(connector), conns: map[*trackedConn]struct{}{}}
	config.DialFunc = circuit.dial
	guarded, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := func(settings ...string) *sql.DB {
		pool := sql.OpenDB(sessions{guarded, append(settings, "TRANSACTION ISOLATION LEVEL READ COMMITTED", "innodb_lock_wait_timeout = 5")})
		pool.SetMaxOpenConns(mysqlPool)
		pool.SetMaxIdleConns(mysqlPool)
		pool.SetConnMaxIdleTime(time.Minute)
		return pool
	}
	locks := mysqlLocks{DB: sql.OpenDB(connector), database: config.DBName}
	locks.SetMaxIdleConns(0) // so that closing a connection releases its lock
	// The server would otherwise keep the row locks of a host that has vanished for hours.
	return &engine{dialect: dialect.MySQL, reader: pool(), writer: pool("wait_timeout = 120"), locks: locks, breaker: circuit}, nil
}

// sessions sets up each connection once. The isolation variable has different names in MySQL
// and MariaDB, so it cannot go in the DSN.
type sessions struct {
	driver.Connector
	settings []string
}

func (c sessions) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	for _, setting := range c.settings {
		if _, err := conn.(driver.ExecerContext).ExecContext(ctx, "SET SESSION "+setting, nil); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
	}
	return conn, nil
}

func isMySQLError(err error, numbers ...uint16) bool {
	failure, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(numbers, failure.Number)
}

// mysqlLocks are held by a connection each.
type mysqlLocks struct {
	*sql.DB
	database string
}

// Lock names are shared by the whole server, and limited to 64 characters.
func (l mysqlLocks) qualify(name string) string {
	database := sha256.Sum256([]byte(l.database))
	return fmt.Sprintf("pethome.%x.%s", database[:8], name)
}

func (l mysqlLocks) take(ctx context.Context, name string, wait time.Duration) (func(), error) {
	conn, err := l.lock(ctx, name, wait)
	if err != nil {
		return nil, err
	}
	keeping, stop := context.WithCancel(context.WithoutCancel(ctx))
	var keeper sync.WaitGroup
	keeper.Go(func() { l.keep(keeping, name, conn) })
	return func() { stop(); keeper.Wait() }, nil
}

// keep takes the lock again whenever it is lost with its connection, and releases it when ctx ends.
func (l mysqlLocks) keep(ctx context.Context, name string, conn *sql.Conn) {
	// Cancelling a ping closes its connection, so one that is under way gets time to finish before the release.
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	context.AfterFunc(ctx, func() { time.AfterFunc(probeTimeout, cancel) })
	for clock.Sleep(ctx, probeInterval) {
		if conn.PingContext(lingering) == nil {
			continue
		}
		_ = conn.Close()
		taking, cancel := context.WithTimeout(ctx, probeTimeout)
		if again, err := l.lock(taking, name, 0); err == nil {
			conn = again
		}
		cancel()
	}
	// Closing releases it too, but not by the time that a successor may ask.
	_, _ = conn.ExecContext(lingering, "DO RELEASE_LOCK(?)", l.qualify(name))
	_ = conn.Close()
}

func (l mysqlLocks) lock(ctx context.Context, name string, wait time.Duration) (*sql.Conn, error) {
	conn, err := l.Conn(ctx)
	if err != nil {
		return nil, err
	}
	var taken bool
	// Its keeper pings, so this frees only the lock of a host that has vanished without closing it.
	if _, err = conn.ExecContext(ctx, "SET SESSION wait_timeout = 30"); err == nil {
		err = conn.QueryRowContext(ctx, "SELECT GET_LOCK(?, ?)", l.qualify(name), wait.Seconds()).Scan(&taken)
	}
	if err == nil && !taken {
		err = errLockHeld
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (l mysqlLocks) held(ctx context.Context, name string) (held bool, err error) {
	err = l.QueryRowContext(ctx, "SELECT IS_USED_LOCK(?) IS NOT NULL", l.qualify(name)).Scan(&held)
	return held, err
}
