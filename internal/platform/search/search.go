// Package search finds literal substrings from an index in the process, with the same answers on every database.
package search

import (
	"context"
	"slices"
	"sync"
	"time"

	"entgo.io/ent/dialect/sql"
	"github.com/maypok86/otter/v2"

	"github.com/pet-home/pethome/ent/searchmark"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/reads"
)

const (
	loadChunk   = 5000
	keptResults = 16 << 20 // bytes
)

// Document is the searchable part of a record.
type Document struct {
	ID int64
	// Owner is the store or person that a search can be narrowed to.
	Owner int64
	// Text has been through input.Fold.
	Text string
}

// Load reads the searchable records among those that the predicate selects.
type Load func(ctx context.Context, where func(*sql.Selector)) ([]Document, error)

// Index finds substrings in one table. Each process builds its own when it is first asked, and keeps up through
// marks that are numbered in commit order, so no change is missed whatever becomes of the bus.
type Index struct {
	name  string
	db    *db.DB
	load  Load
	heads *cache.Queries[int64]

	mu      sync.RWMutex
	seq     int64
	corpus  *corpus
	results cache.Bounded[question, []int64]
}

type question struct {
	seq, owner int64
	term       string
}

// New makes an index. Its name is stored, and must not change.
func New(d *db.DB, c *cache.Cache, name string, load Load) *Index {
	return &Index{
		name: name, db: d, load: load, heads: cache.NewQueries[int64](c, "search-"+name),
		results: otter.Must(&otter.Options[question, []int64]{
			MaximumWeight: keptResults,
			Weigher:       func(q question, ids []int64) uint32 { return uint32(128 + len(q.term) + 8*cap(ids)) },
		}),
	}
}

func (x *Index) counter() string { return "search." + x.name }

// Changed says that these records have appeared, gone, or changed their text.
func (x *Index) Changed(tx *db.Tx, ids ...int64) {
	if len(ids) == 0 {
		return
	}
	x.heads.Changed(tx, cache.Everyone)
	// Counters are locked last of all, so this goes behind whatever else is put off to the end.
	tx.BeforeCommit(func(context.Context) error {
		tx.BeforeCommit(func(ctx context.Context) error { return x.mark(ctx, tx, ids) })
		return nil
	})
}

func (x *Index) mark(ctx context.Context, tx *db.Tx, ids []int64) error {
	seq, err := tx.Next(ctx, x.counter())
	if err != nil {
		return err
	}
	return tx.Upsert(ctx, db.Rows{
		Table: searchmark.Table, Key: []string{searchmark.FieldID}, Set: []string{searchmark.FieldName, searchmark.FieldSeq},
		Values: db.Map(ids, func(id int64) []any { return []any{id, x.name, seq} }),
	})
}

// Found is the ids that match, newest first. They are shared, and must not be changed.
type Found struct {
	IDs []int64
	// Version differs whenever the index does, for the cache keys of what is made from it.
	Version int64
}

// Find matches a folded term, which may be empty, among one owner's records or everyone's.
func (x *Index) Find(ctx context.Context, term string, owner *int64) (Found, error) {
	head, err := x.heads.Get(ctx, cache.Everyone, "", func(ctx context.Context) (int64, error) { return db.Counted(ctx, x.db.Counter, x.counter()) })
	if err != nil {
		return Found{}, err
	}
	if !x.has(head, term) {
		// Other readers wait for this, so it outlives the request that began it.
		if err := x.catchUp(reads.Unlogged(context.WithoutCancel(ctx)), head, term); err != nil {
			return Found{}, err
		}
	}
	x.mu.RLock()
	defer x.mu.RUnlock()
	q := question{x.seq, input.Or(owner, anyOwner), term}
	ids, known := x.results.GetIfPresent(q)
	if !known {
		ids = x.corpus.find(term, q.owner)
		x.results.Set(q, ids)
	}
	return Found{ids, x.seq}, nil
}

func (x *Index) has(head int64, term string) bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.corpus != nil && x.seq >= head && (term == "" || x.corpus.grams != nil)
}

func (x *Index) catchUp(ctx context.Context, head int64, term string) (err error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.corpus == nil {
		x.corpus, err = x.loadAll(ctx)
	} else if x.seq < head {
		err = x.loadMarked(ctx)
	}
	if err != nil {
		return err
	}
	if x.seq < head {
		x.seq = head
		x.results.InvalidateAll()
	}
	if term != "" {
		x.corpus.indexGrams()
	}
	return nil
}

func (x *Index) loadAll(ctx context.Context) (*corpus, error) {
	all := newCorpus()
	for after := int64(0); ; {
		docs, err := x.load(ctx, func(s *sql.Selector) { s.Where(sql.GT(s.C("id"), after)).OrderBy(s.C("id")).Limit(loadChunk) })
		if err != nil {
			return nil, err
		}
		for _, doc := range docs {
			all.put(doc)
			after = doc.ID
		}
		if len(docs) < loadChunk {
			return all, nil
		}
	}
}

func (x *Index) loadMarked(ctx context.Context) error {
	marked, err := x.db.SearchMark.Query().Where(searchmark.Name(x.name), searchmark.SeqGT(x.seq)).IDs(ctx)
	if err != nil {
		return err
	}
	slices.Sort(marked)
	for ids := range slices.Chunk(marked, loadChunk/10) {
		docs, err := x.load(ctx, sql.FieldIn("id", ids...))
		if err != nil {
			return err
		}
		found := db.Index(docs, func(doc Document) int64 { return doc.ID })
		for _, id := range ids {
			if doc, ok := found[id]; ok {
				x.corpus.put(doc)
			} else {
				x.corpus.remove(id)
			}
		}
	}
	x.corpus = x.corpus.compacted()
	return nil
}

// Above this many matches, a database soon fills a page by reading the names in order.
const fewMatches = 1000

// Narrow spares a query that has other filters, or another order, from reading every name. The query must still match the term.
func (f Found) Narrow(s *sql.Selector) {
	if len(f.IDs) <= fewMatches {
		sql.FieldIn("id", f.IDs...)(s)
	}
}
