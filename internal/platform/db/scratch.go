package db

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// CreateScratch makes an empty database on the server of a MySQL URL, for tests and tools. It returns
// the new one's URL, and never touches a database that the given URL names.
func CreateScratch(ctx context.Context, serverURL string) (scratchURL string, drop func() error, err error) {
	config, err := MySQLConfig(serverURL)
	if err != nil {
		return "", nil, err
	}
	config.DBName = ""
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return "", nil, err
	}
	run := func(ctx context.Context, statement string) error {
		server := sql.OpenDB(connector)
		_, err := server.ExecContext(ctx, statement)
		return errors.Join(err, server.Close())
	}
	name := "pethome_scratch_" + strings.ToLower(rand.Text())
	address, _ := url.Parse(serverURL) // MySQLConfig has parsed it
	address.Path = "/" + name
	drop = func() error { return run(context.WithoutCancel(ctx), "DROP DATABASE "+name) }
	return address.String(), drop, run(ctx, "CREATE DATABASE "+name)
}
