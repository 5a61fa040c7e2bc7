package cache_test

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/id"
)

// things is a screened table whose records are their own ids.
type things struct {
	*cache.Records[int64]
	t     *testing.T
	db    *db.DB
	rows  sync.Map
	loads atomic.Int64
}

func newThings(t *testing.T, d *db.DB, table string) *things {
	t.Helper()
	all := &things{t: t, db: d}
	all.Records = cache.NewRecords(cache.New(nil, "", bus.New(nil, "", nil)), table, func(_ context.Context, ids []int64) (map[int64]int64, error) {
		all.loads.Add(1)
		found := map[int64]int64{}
		for _, each := range ids {
			if _, ok := all.rows.Load(each); ok {
				found[each] = each
			}
		}
		return found, nil
	})
	all.Screen(d, table)
	return all
}

func (all *things) exec(statement string, args ...any) {
	all.t.Helper()
	require.NoError(all.t, all.db.Tx(all.t.Context(), func(ctx context.Context, tx *db.Tx) error {
		_, err := tx.ExecContext(ctx, statement, args...)
		return err
	}))
}

// add commits a row whose id was made this long from now.
func (all *things) add(made time.Duration) int64 {
	all.t.Helper()
	added := new(id.Generator).Next(time.Now().Add(made))
	all.exec("INSERT INTO things (id) VALUES (?)", added)
	all.rows.Store(added, nil)
	return added
}

func thingsIn(t *testing.T) *things {
	t.Helper()
	t.Parallel()
	all := newThings(t, apitest.New(t).DB, "things")
	all.exec("CREATE TABLE things (id BIGINT PRIMARY KEY)")
	return all
}

func TestScreen_AHundredThousandUnknownIdsCostFewerThanAThousandReads(t *testing.T) {
	table := thingsIn(t)
	existing, random := table.add(-time.Minute), rand.New(rand.NewPCG(1, 2))
	for name, unknown := range map[string]func(int64) int64{
		"small":      func(i int64) int64 { return i },
		"random":     func(int64) int64 { return random.Int64() },
		"neighbours": func(i int64) int64 { return existing + i },
	} {
		cold := newThings(t, table.db, "things")
		for i := range int64(100_000) {
			if value, err := cold.Get(t.Context(), unknown(i+1)); value != 0 || err != nil {
				t.Fatal(name, value, err)
			}
		}
		assert.Less(t, cold.loads.Load(), int64(1000), name)
	}
}

func TestScreen_LetsThroughEveryIdThatExists(t *testing.T) {
	table := thingsIn(t)
	ids := []int64{table.add(-time.Hour), table.add(time.Hour)}
	for unknown := range int64(300) {
		read(t, table.Records, unknown+1)
	}
	require.Less(t, table.loads.Load(), int64(300), "the filter is loaded")

	// These come from a slow transaction, from this moment, and from hosts whose clocks run ahead.
	for _, each := range append(ids, table.add(-20*time.Second), table.add(0), table.add(5*time.Minute), table.add(time.Hour+time.Second)) {
		assert.Equal(t, each, read(t, table.Records, each))
	}
	farBehind := table.add(-2 * time.Hour)
	table.AgeScreen(time.Minute)
	assert.Equal(t, farBehind, read(t, table.Records, farBehind), "a filter lapses")
}

func TestScreen_IsNotLoadedForOneIdThatIsAskedForOften(t *testing.T) {
	table := thingsIn(t)
	for range 1000 {
		read(t, table.Records, 1)
	}
	before := table.loads.Load()
	read(t, table.Records, 2)
	assert.Equal(t, before+1, table.loads.Load())
}
