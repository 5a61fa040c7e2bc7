package web

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
	handler := playgroundWith(t, fstest.MapFS{"playground/operations/staff/a.graphql": {Data: []byte("# </script><b>")}})
	assert.NotContains(t, request(t, handler, http.MethodGet, "/playground").Body.String(), "</script><b>")
}
