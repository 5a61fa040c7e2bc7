package web

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

func request(t *testing.T, handler http.Handler, method, target string) *httptest.ResponseRecorder {
	t.Helper()
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), method, target, nil))
	return response
}

func TestPlayground_ServesThePageAndItsFiles(t *testing.T) {
	handler := Playground()
	for target, contentType := range map[string]string{
		"/playground":           "text/html",
		"/playground/":          "text/html",
		"/playground/main.js":   "javascript",
		"/playground/style.css": "text/css",
	} {
		response := request(t, handler, http.MethodGet, target)
		assert.Equal(t, http.StatusOK, response.Code, target)
		assert.Contains(t, response.Header().Get("Content-Type"), contentType, target)
		assert.Contains(t, response.Header().Get("Content-Security-Policy"), "default-src 'none'", target)
	}
	for _, target := range []string{"/playground/missing.js", "/playground/operations", "/playground/operations/"} {
		assert.Equal(t, http.StatusNotFound, request(t, handler, http.MethodGet, target).Code, target)
	}
	assert.Equal(t, http.StatusMethodNotAllowed, request(t, handler, http.MethodPost, "/playground").Code)
}

// playgroundWith serves the real page with one pinned library and the given files.
func playgroundWith(t *testing.T, extra fstest.MapFS) http.Handler {
	t.Helper()
	layout, err := fs.ReadFile(files, "playground/index.html")
	require.NoError(t, err)
	extra["playground/index.html"] = &fstest.MapFile{Data: layout}
	extra["libraries.json"] = &fstest.MapFile{
		Data: []byte(`[{"package": "editor@1.0.0", "file": "editor.js", "integrity": "sha384-abc"}]`),
	}
	handler, err := newPlayground(extra)
	require.NoError(t, err)
	return handler
}

func TestPlayground_PrefersItsOwnCopyOfALibrary(t *testing.T) {
	const name = "playground/lib/editor@1.0.0/editor.js"
	handler := playgroundWith(t, fstest.MapFS{name: {}})

	page := request(t, handler, http.MethodGet, "/playground")
	assert.Contains(t, page.Body.String(), `src="/`+name+`" integrity="sha384-abc"`)
	assert.NotContains(t, page.Body.String(), "make web")
	assert.NotContains(t, page.Header().Get("Content-Security-Policy"), cdn)
	assert.Contains(t, request(t, handler, http.MethodGet, "/"+name).Header().Get("Cache-Control"), "immutable")
}

func TestPlayground_FallsBackToTheCDNForThePinnedVersion(t *testing.T) {
	handler := playgroundWith(t, fstest.MapFS{"playground/lib/editor@0.9.0/editor.js": {}})

	page := request(t, handler, http.MethodGet, "/playground")
	url := cdn + "editor@1.0.0/editor.js"
	assert.Contains(t, page.Body.String(), `src="`+url+`" integrity="sha384-abc"`)
	assert.Contains(t, page.Body.String(), "make web")
	assert.Contains(t, page.Header().Get("Content-Security-Policy"), "script-src 'self' "+url+";")
}

func TestPlayground_KeepsOperationsAsText(t *testing.T) {
	handler := playgroundWith(t, fstest.MapFS{"playground/operations/a.graphql": {Data: []byte("# </script><b>")}})
	assert.NotContains(t, request(t, handler, http.MethodGet, "/playground").Body.String(), "</script><b>")
}

func TestReadyOperations_FitTheSchemaAndRunAsTheyStand(t *testing.T) {
	source, err := os.ReadFile("../schema.graphql")
	require.NoError(t, err)
	schema, err := gqlparser.LoadSchema(&ast.Source{Name: "schema.graphql", Input: string(source)})
	require.NoError(t, err)
	operations, err := readDocuments(files, "operations")
	require.NoError(t, err)
	require.NotEmpty(t, operations)
	lookups, err := readDocuments(files, "lookups")
	require.NoError(t, err)

	fillable := []string{"idempotencyKey"}
	for _, lookup := range lookups {
		fillable = append(fillable, lookup.Name)
	}
	for _, document := range append(operations, lookups...) {
		t.Run(document.Name, func(t *testing.T) {
			query, problems := gqlparser.LoadQueryWithRules(schema, document.Query, nil)
			require.Empty(t, problems)
			require.Len(t, query.Operations, 1)
			for _, variable := range query.Operations[0].VariableDefinitions {
				if variable.Type.NonNull && variable.DefaultValue == nil {
					assert.Contains(t, fillable, variable.Variable, "add a file to playground/lookups")
				}
			}
		})
	}
}
