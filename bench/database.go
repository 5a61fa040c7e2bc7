package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/go-sql-driver/mysql"

	"github.com/pet-home/pethome/internal/platform/db"
)

// database is made for one run. Its url is empty if it is SQLite.
type database struct {
	*sql.DB
	url    string
	remove func() error
}

// createDatabase takes only the server and the user from the URL, and leaves its database alone.
func createDatabase(ctx context.Context, serverURL string) (*database, error) {
	address, remove, err := db.CreateScratch(ctx, serverURL)
	if err != nil {
		return nil, fmt.Errorf("create a database: %w", err)
	}
	config, err := db.MySQLConfig(address)
	if err != nil {
		return nil, errors.Join(err, remove())
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, errors.Join(err, remove())
	}
	return &database{sql.OpenDB(connector), address, remove}, nil
}

// openEmbedded keeps no connection between statements, so the server otherwise has its file to itself.
func openEmbedded(dataDir string) (*database, error) {
	file := url.URL{Path: filepath.ToSlash(filepath.Join(dataDir, "pethome.db"))}
	pool, err := sql.Open("sqlite", "file:"+file.EscapedPath()+"?_pragma=busy_timeout(10000)")
	if err != nil {
		return nil, err
	}
	pool.SetMaxIdleConns(0)
	return &database{DB: pool, remove: func() error { return os.RemoveAll(dataDir) }}, nil
}

func (d *database) isSQLite() bool { return d.url == "" }

func (d *database) value(ctx context.Context, query string, into any) error {
	return d.QueryRowContext(ctx, query).Scan(into)
}

func (d *database) drop() error {
	if d == nil {
		return nil
	}
	return errors.Join(d.Close(), d.remove())
}
