// Package migrations embeds the versioned SQL for each database. A file never changes once it has
// been released; `go run ./migrations/diff NAME` writes the next one from ent/schema.
package migrations

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"ariga.io/atlas/sql/migrate"
	"entgo.io/ent/dialect"
)

//go:embed mysql/*.sql sqlite/*.sql
var files embed.FS

// Migration is one step of the schema's history.
type Migration struct {
	Version    string
	Statements []string
}

// For returns the migrations of an ent dialect, oldest first.
func For(database string) ([]Migration, error) {
	folder := map[string]string{dialect.MySQL: "mysql", dialect.SQLite: "sqlite"}[database]
	names, err := fs.Glob(files, folder+"/*.sql")
	if err != nil {
		return nil, err
	}
	all := make([]Migration, len(names))
	for i, name := range names {
		script, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		all[i].Version = strings.TrimSuffix(path.Base(name), ".sql")
		if all[i].Statements, err = migrate.NewLocalFile(name, script).Stmts(); err != nil {
			return nil, err
		}
	}
	return all, nil
}
