package backup_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"entgo.io/ent/dialect/sql/schema"
	"entgo.io/ent/schema/field"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/migrate"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/db"
)

var (
	awkwardNumbers = []any{int64(math.MaxInt64), int64(0), int64(math.MinInt64)}
	awkwardTexts   = []any{"猫😀'\"\\\x00<", "", "007"}
	awkward        = map[field.Type][]any{
		field.TypeInt: awkwardNumbers, field.TypeInt64: awkwardNumbers, field.TypeString: awkwardTexts, field.TypeEnum: awkwardTexts,
		field.TypeBool:  {true, false, true},
		field.TypeBytes: {[]byte{0, 0xff, '\''}, []byte{}, []byte("1")},
		field.TypeJSON:  {json.RawMessage(`["猫😀\\"]`), json.RawMessage(`null`), json.RawMessage(`[9223372036854775807]`)},
		field.TypeTime:  {time.Date(2027, 3, 10, 4, 5, 6, 123456000, time.UTC), time.Unix(1, 0).UTC(), time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)},
	}
)

// plainTables leaves out those that a backup or a restore acts on.
func plainTables() []*schema.Table {
	return db.Filter(migrate.Tables, func(table *schema.Table) bool {
		return !slices.Contains([]string{"installations", "nodes", "counters", "sessions", "phone_codes", "pictures"}, table.Name)
	})
}

func fillAwkwardly(ctx context.Context, into db.Loader) error {
	for _, table := range plainTables() {
		columns := db.Filter(table.Columns, func(c *schema.Column) bool { return !strings.HasPrefix(c.Name, "reset_code") })
		rows := make([][]any, 3)
		for i := range rows {
			rows[i] = db.Map(columns, func(c *schema.Column) any {
				if i == 2 && c.Nullable {
					return nil
				}
				return awkward[c.Type][i]
			})
		}
		if err := into.Insert(ctx, table.Name, db.Map(columns, func(c *schema.Column) string { return c.Name }), rows); err != nil {
			return err
		}
	}
	var many [][]any // more than one part holds
	for i := range 3000 {
		many = append(many, []any{i + 1, fmt.Sprint(i, strings.Repeat("猫", 150)), false})
	}
	if err := into.Insert(ctx, "words", []string{"id", "text", "allowed"}, many); err != nil {
		return err
	}
	return into.Insert(ctx, "installations", []string{"id", "secret"}, [][]any{{1, []byte("secret")}})
}

func embedded(t *testing.T) (app.Settings, db.Options) {
	t.Helper()
	dir := t.TempDir()
	return app.Settings{DataDir: dir}, db.Options{DataDir: dir, Clock: time.Now}
}

// stored asks SQLite itself for the type and bytes of every value.
func stored(t *testing.T, options db.Options) map[string][]string {
	t.Helper()
	d, err := db.Open(t.Context(), options)
	require.NoError(t, err)
	defer d.Close()
	all := map[string][]string{}
	for _, table := range plainTables() {
		cells := db.Map(table.Columns, func(c *schema.Column) string { return fmt.Sprintf("typeof(`%[1]s`) || hex(`%[1]s`)", c.Name) })
		var rows []string
		require.NoError(t, db.Scan(t.Context(), d.Client, &rows, "SELECT "+strings.Join(cells, " || ")+" AS cells FROM `"+table.Name+"` ORDER BY id"))
		require.NotEmpty(t, rows)
		all[table.Name] = rows
	}
	return all
}

func TestRestore_EveryValueOfEveryTableSurvivesTheOtherDatabase(t *testing.T) {
	t.Parallel()
	first, firstDatabase := embedded(t)
	last, lastDatabase := embedded(t)
	between := apitest.Settings(t)
	empty, err := db.Open(t.Context(), firstDatabase)
	require.NoError(t, err)
	require.NoError(t, empty.Close())
	require.NoError(t, db.Restore(t.Context(), firstDatabase,
		db.Copy{Version: empty.Version(), Load: fillAwkwardly, Adapt: func(context.Context, *ent.Client) error { return nil }}))

	for _, move := range [][2]app.Settings{{first, between}, {between, last}} {
		file := filepath.Join(t.TempDir(), "shop.tar.gz")
		mustRun(t, move[0], "backup", file)
		mustRun(t, move[1], "restore", file)
	}

	after := stored(t, lastDatabase)
	for table, rows := range stored(t, firstDatabase) {
		assert.Equal(t, rows, after[table], table)
	}
}
