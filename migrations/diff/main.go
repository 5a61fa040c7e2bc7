// Command diff writes the migrations that bring both databases up to ent/schema, or nothing when
// they are already there. It replays the existing ones in a scratch database on a MySQL server.
package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"log"
	"text/template"

	atlas "ariga.io/atlas/sql/migrate"
	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"entgo.io/ent/dialect/sql/schema"
	_ "github.com/go-sql-driver/mysql"
	_ "modernc.org/sqlite"

	"github.com/pet-home/pethome/ent/migrate"
)

func main() {
	server := flag.String("mysql", "root@tcp(127.0.0.1:3306)/", "DSN of a server where a scratch database can be made")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: go run ./migrations/diff [-mysql DSN] NAME")
	}
	ctx, name := context.Background(), flag.Arg(0)
	err := errors.Join(
		diff(ctx, name, "sqlite", dialect.SQLite, "file:scratch?mode=memory&cache=shared&_pragma=foreign_keys(1)"),
		diffMySQL(ctx, name, *server),
	)
	if err != nil {
		log.Fatal(err)
	}
}

func diffMySQL(ctx context.Context, name, server string) error {
	admin, err := sql.Open("mysql", server)
	if err != nil {
		return err
	}
	defer admin.Close()
	scratch := "pethome_diff_" + rand.Text()
	if _, err := admin.ExecContext(ctx, "CREATE DATABASE "+scratch); err != nil {
		return err
	}
	err = diff(ctx, name, "mysql", dialect.MySQL, server+scratch)
	_, dropErr := admin.ExecContext(ctx, "DROP DATABASE "+scratch)
	return errors.Join(err, dropErr)
}

// diff serves one database, whose driver has the same name as its folder.
func diff(ctx context.Context, name, folder, entDialect, dsn string) error {
	scratch, err := sql.Open(folder, dsn)
	if err != nil {
		return err
	}
	defer scratch.Close()
	dir, err := atlas.NewLocalDir("migrations/" + folder)
	if err != nil {
		return err
	}
	existing, err := dir.Files()
	if err != nil {
		return err
	}
	format, err := atlas.NewTemplateFormatter(
		template.Must(template.New("").Parse(fmt.Sprintf("%04d_{{.Name}}.sql", len(existing)+1))),
		template.Must(template.New("").Parse("{{range .Changes}}{{.Cmd}};\n{{end}}")),
	)
	if err != nil {
		return err
	}
	migrator, err := schema.NewMigrate(entsql.OpenDB(entDialect, scratch),
		schema.WithDir(dir), schema.WithFormatter(format), schema.WithDialect(entDialect),
		schema.WithMigrationMode(schema.ModeReplay), schema.WithDropColumn(true), schema.WithDropIndex(true))
	if err != nil {
		return err
	}
	return migrator.NamedDiff(ctx, name, migrate.Tables...)
}
