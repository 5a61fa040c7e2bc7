package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/go-sql-driver/mysql"

	"github.com/pet-home/pethome/internal/platform/db"
)

// database is a MySQL database made for one run.
type database struct {
	*sql.DB
	url    string
	remove func() error
}

// createDatabase takes only the server and the user from the URL, and leaves its database alone.
func createDatabase(ctx context.Context, serverURL string) (*database, error) {
	url, remove, err := db.CreateScratch(ctx, serverURL)
	if err != nil {
		return nil, fmt.Errorf("create a database: %w", err)
	}
	config, err := db.MySQLConfig(url)
	if err != nil {
		return nil, errors.Join(err, remove())
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, errors.Join(err, remove())
	}
	return &database{sql.OpenDB(connector), url, remove}, nil
}

func (d *database) value(ctx context.Context, query string, into any) error {
	return d.QueryRowContext(ctx, query).Scan(into)
}

func (d *database) drop() error {
	if d == nil {
		return nil
	}
	return errors.Join(d.Close(), d.remove())
}
