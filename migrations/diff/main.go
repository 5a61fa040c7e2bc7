// Command diff writes the migrations that bring both databases up to ent/schema, or nothing when
// they are already there. It replays the existing ones in a scratch database, on the MySQL server of
// PETHOME_DATABASE_URL or else the local one.
package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"text/template"

	atlas "ariga.io/atlas/sql/migrate"
	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"entgo.io/ent/dialect/sql/schema"

	"github.com/pet-home/pethome/ent/migrate"
	"github.com/pet-home/pethome/internal/platform/db"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./migrations/diff NAME")
	}
	ctx, name := context.Background(), os.Args[1]
	server := cmp.Or(os.Getenv("PETHOME_DATABASE_URL"), "mysql://root@127.0.0.1:3306/")
	err := errors.Join(
		diff(ctx, name, "sqlite", dialect.SQLite, "file:scratch?mode=memory&cache=shared&_pragma=foreign_keys(1)"),
		diffMySQL(ctx, name, server),
	)
	if err != nil {
		log.Fatal(err)
	}
}

func diffMySQL(ctx context.Context, name, server string) error {
	scratch, drop, err := db.CreateScratch(ctx, server)
	if err != nil {
		return err
	}
	config, err := db.MySQLConfig(scratch)
	if err == nil {
		err = diff(ctx, name, "mysql", dialect.MySQL, config.FormatDSN())
	}
	return errors.Join(err, drop())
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
	// A migration can have statements added by hand, for the data that it moves.
	sum, err := dir.Checksum()
	if err != nil {
		return err
	}
	if err := atlas.WriteSumFile(dir, sum); err != nil {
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
