package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// database is a MySQL database made for one run.
type database struct {
	*sql.DB
	name, url string
}

// createDatabase takes only the server and the user from the URL, and leaves its database alone.
func createDatabase(ctx context.Context, serverURL string) (*database, error) {
	u, err := url.Parse(serverURL)
	if err != nil || u.Scheme != "mysql" {
		return nil, errors.New("the database URL must look like mysql://user:password@host:3306")
	}
	config := mysql.NewConfig()
	config.Net, config.Addr = "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306"))
	config.User = u.User.Username()
	config.Passwd, _ = u.User.Password()
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	d := &database{DB: sql.OpenDB(connector), name: "pethome_bench_" + strings.ToLower(rand.Text()[:8])}
	u.Path = "/" + d.name
	d.url = u.String()
	if _, err := d.ExecContext(ctx, "CREATE DATABASE "+d.name+" CHARACTER SET utf8mb4"); err != nil {
		return nil, errors.Join(fmt.Errorf("create a database: %w", err), d.Close())
	}
	return d, nil
}

// value reads one value. The query has %s where the database's name goes.
func (d *database) value(ctx context.Context, query string, into any) error {
	return d.QueryRowContext(ctx, fmt.Sprintf(query, d.name)).Scan(into)
}

func (d *database) drop(ctx context.Context) error {
	if d == nil {
		return nil
	}
	_, err := d.ExecContext(ctx, "DROP DATABASE "+d.name)
	return errors.Join(err, d.Close())
}
