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
	"time"

	"entgo.io/ent/dialect"
	"github.com/go-sql-driver/mysql"
)

// A process opens at most 2 × mysqlPool + 2 connections, so four fit in MariaDB's default 151.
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
	config.Timeout = 3 * time.Second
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
	pool := func() *sql.DB {
		pool := sql.OpenDB(readCommitted{connector})
		pool.SetMaxOpenConns(mysqlPool)
		pool.SetMaxIdleConns(mysqlPool)
		pool.SetConnMaxIdleTime(time.Minute)
		return pool
	}
	locks := mysqlLocks{DB: sql.OpenDB(connector), database: config.DBName}
	locks.SetMaxIdleConns(0) // so that closing a connection releases its lock
	return &engine{dialect: dialect.MySQL, reader: pool(), writer: pool(), locks: locks}, nil
}

// readCommitted sets up each connection once. The isolation variable has different names in MySQL
// and MariaDB, so it cannot go in the DSN.
type readCommitted struct{ driver.Connector }

func (c readCommitted) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	for _, setting := range []string{"TRANSACTION ISOLATION LEVEL READ COMMITTED", "innodb_lock_wait_timeout = 5"} {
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
	conn, err := l.Conn(ctx)
	if err != nil {
		return nil, err
	}
	release := func() { _ = conn.Close() }
	var taken bool
	// The server would otherwise drop the idle connection, and its lock, after eight hours.
	if _, err = conn.ExecContext(ctx, "SET SESSION wait_timeout = 31536000"); err == nil {
		err = conn.QueryRowContext(ctx, "SELECT GET_LOCK(?, ?)", l.qualify(name), wait.Seconds()).Scan(&taken)
	}
	if err == nil && !taken {
		err = errLockHeld
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func (l mysqlLocks) held(ctx context.Context, name string) (held bool, err error) {
	err = l.QueryRowContext(ctx, "SELECT IS_USED_LOCK(?) IS NOT NULL", l.qualify(name)).Scan(&held)
	return held, err
}
