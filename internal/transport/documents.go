package transport

import (
	"context"
	"strings"

	"github.com/maypok86/otter/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/pet-home/pethome/internal/platform/cache"
)

// The caches are bounded by bytes of query text. A parsed query takes about 30 times as much.
const (
	parsedBytes    = 1 << 20
	persistedBytes = 8 << 20
	maxProblems    = 20
)

// documents parses and validates each query text once.
type documents struct {
	schema    *ast.Schema
	parsed    cache.Bounded[string, *ast.QueryDocument]
	persisted persistedQueries
}

func newDocuments(schema *ast.Schema) *documents {
	return &documents{
		schema: schema,
		parsed: otter.Must(&otter.Options[string, *ast.QueryDocument]{
			MaximumWeight: parsedBytes,
			Weigher:       func(query string, _ *ast.QueryDocument) uint32 { return uint32(len(query)) },
		}),
		persisted: persistedQueries{otter.Must(&otter.Options[string, string]{
			MaximumWeight: persistedBytes,
			Weigher:       func(hash, query string) uint32 { return uint32(len(hash) + len(query)) },
		})},
	}
}

func (d *documents) get(query string) (*ast.QueryDocument, error) {
	if doc, ok := d.parsed.GetIfPresent(query); ok {
		return doc, nil
	}
	doc, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: query}, maxTokens)
	if err != nil && strings.Contains(err.Error(), "exceeded token limit") {
		return nil, errTooLong
	} else if err != nil {
		return nil, invalid(err)
	}
	if err := checkShape(doc); err != nil {
		return nil, err
	}
	if problems := validator.ValidateWithRules(d.schema, doc, validationRules()); len(problems) > 0 {
		return nil, invalidDocument(problems[:min(len(problems), maxProblems)])
	}
	d.parsed.Set(query, doc)
	return doc, nil
}

// persistedQueries lets gqlgen keep automatic persisted queries within a bound of bytes.
type persistedQueries struct{ byHash cache.Bounded[string, string] }

func (p persistedQueries) Get(_ context.Context, hash string) (string, bool) {
	return p.byHash.GetIfPresent(hash)
}

func (p persistedQueries) Add(_ context.Context, hash, query string) { p.byHash.Set(hash, query) }
