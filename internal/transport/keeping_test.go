package transport_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/limit"
	"github.com/pet-home/pethome/internal/transport"
)

// counting serves a schema whose one field says how often it has run, which shows a kept response.
func counting(t *testing.T, resolve func(context.Context)) (ask func(language string) string) {
	schema, runs := gqlparser.MustLoadSchema(&ast.Source{Input: `type Query { runs: Int! }`}), 0
	handler := transport.New(&graphql.ExecutableSchemaMock{
		SchemaFunc: func() *ast.Schema { return schema },
		ExecFunc: func(context.Context) graphql.ResponseHandler {
			return func(ctx context.Context) *graphql.Response {
				resolve(ctx)
				runs++
				return &graphql.Response{Data: fmt.Append(nil, runs)}
			}
		},
	}, nil, limit.New(1, time.Now, nil, "", nil), []string{"https://app.example.com"}, slog.New(slog.DiscardHandler))
	t.Cleanup(handler.Drain)
	return func(language string) string {
		request, response := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/?query={runs}", nil), httptest.NewRecorder()
		request.Header.Set("Accept-Language", language)
		handler.ServeHTTP(response, request)
		return strings.TrimSuffix(strings.TrimPrefix(response.Body.String(), `{"data":`), "}")
	}
}

func TestKeeping_LastsPerLanguageUntilAKeyChanges(t *testing.T) {
	t.Parallel()
	answers := cache.NewQueries[int](cache.New(nil, "", bus.New(nil, "", nil)), "answers")
	ask := counting(t, func(ctx context.Context) {
		_, err := answers.Get(ctx, 1, "", func(context.Context) (int, error) { return 42, nil })
		assert.NoError(t, err)
	})

	assert.Equal(t, []string{"1", "1", "2", "2", "1"}, []string{ask("en"), ask("en"), ask("zh"), ask("zh-CN"), ask("en")})
	answers.Forget(t.Context(), 1)
	assert.Equal(t, []string{"3", "3"}, []string{ask("en"), ask("en")})
}

func TestKeeping_StopsAtTheClockAndTheDatabase(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	for name, resolve := range map[string]func(context.Context){
		"clock":    func(ctx context.Context) { clock.Clock(time.Now).Now(ctx) },
		"database": func(ctx context.Context) { shop.DB.Store.Query().CountX(ctx) },
	} {
		ask := counting(t, resolve)
		assert.Equal(t, []string{"1", "2"}, []string{ask("en"), ask("en")}, name)
	}
}

func TestPanic_OutsideAResolverIsAHiddenFault(t *testing.T) {
	t.Parallel()
	body := counting(t, func(context.Context) { panic("a secret") })("en")
	assert.Contains(t, body, "INTERNAL")
	assert.NotContains(t, body, "secret")
}
