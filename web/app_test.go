package web

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

var builtApp = fstest.MapFS{
	"dist/app/index.html":           {Data: []byte(nonceMark)},
	"dist/app/assets/index-1.js":    {Data: []byte("plain")},
	"dist/app/assets/index-1.js.gz": {Data: []byte("packed")},
}

func askApp(t *testing.T, target, header, value string) *httptest.ResponseRecorder {
	t.Helper()
	asked := httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil)
	asked.Header.Set(header, value)
	response := httptest.NewRecorder()
	newApp(builtApp, "https://shop.example.com").ServeHTTP(response, asked)
	return response
}

func TestApp_GivesEachRouteThePageWithANewNonce(t *testing.T) {
	nonces := map[string]bool{}
	for _, target := range []string{"/", "/orders/1", "/store/1/revenue"} {
		response := askApp(t, target, "Accept", "text/html,*/*")
		nonce, policy := response.Body.String(), response.Header().Get("Content-Security-Policy")
		assert.Contains(t, policy, "script-src 'self'; style-src 'self' 'nonce-"+nonce+"'; ")
		assert.Contains(t, policy, "img-src 'self' data: https://shop.example.com; ")
		assert.NotContains(t, policy, "unsafe")
		assert.Contains(t, response.Header().Get("Cache-Control"), "no-cache")
		nonces[nonce] = true
	}
	assert.Len(t, nonces, 3)
}

func TestApp_SendsAssetsCompressedAndCachedForGood(t *testing.T) {
	for accepted, want := range map[string]struct{ body, encoding string }{
		"br, gzip":   {"packed", "gzip"},
		"gzip;q=0.5": {"packed", "gzip"},
		"gzip;q=0":   {"plain", ""},
		"":           {"plain", ""},
	} {
		response := askApp(t, "/assets/index-1.js", "Accept-Encoding", accepted)
		assert.Equal(t, want.body, response.Body.String(), accepted)
		assert.Equal(t, want.encoding, response.Header().Get("Content-Encoding"), accepted)
		assert.Contains(t, response.Header().Get("Content-Type"), "javascript")
		assert.Contains(t, response.Header().Get("Cache-Control"), "immutable")
		assert.Equal(t, "Accept-Encoding", response.Header().Get("Vary"))
	}
}

func TestApp_NeverPassesThePageOffAsSomethingElse(t *testing.T) {
	for target, accepted := range map[string]string{"/assets/old.js": "text/html", "/assets/": "text/html", "/graphq": "*/*"} {
		response := askApp(t, target, "Accept", accepted)
		assert.Equal(t, http.StatusNotFound, response.Code, target)
		assert.Empty(t, response.Header().Get("Cache-Control"), target)
	}
}

func TestApp_SendsTheRootToThePlaygroundWhenNotBuilt(t *testing.T) {
	handler := newApp(fstest.MapFS{}, "")
	assert.Equal(t, "/playground", request(t, handler, http.MethodGet, "/").Header().Get("Location"))
	assert.Equal(t, "/playground", request(t, handler, http.MethodGet, "/payments/7").Header().Get("Location"))
	assert.Equal(t, http.StatusNotFound, request(t, handler, http.MethodGet, "/orders").Code)
}
