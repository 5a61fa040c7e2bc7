package web

import (
	"crypto/rand"
	"embed"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
)

const (
	appFolder = "dist/app"
	// nonceMark stands in index.html and app.csp for a value that is new in each response.
	nonceMark = "STYLE_NONCE"
)

// dist holds the built app when `make web` ran before the build.
//
//go:embed all:dist
var dist embed.FS

// appPolicy has a directive on each line. `vite preview` sends it too.
//
//go:embed app.csp
var appPolicy string

// App serves the shop and its back office, or without them sends / to the playground.
// Mount it at /. Pictures may come from publicOrigin.
func App(publicOrigin string) http.Handler { return newApp(dist, publicOrigin) }

func newApp(files fs.FS, publicOrigin string) http.Handler {
	mux := http.NewServeMux()
	page, err := fs.ReadFile(files, appFolder+"/index.html")
	if err != nil {
		mux.Handle("GET /{$}", http.RedirectHandler("playground", http.StatusFound))
		mux.Handle("GET /payments/{id}", http.RedirectHandler("../playground", http.StatusFound)) // where gateways send a payer back
		return mux
	}
	policy := strings.NewReplacer("PUBLIC_ORIGIN", publicOrigin, "\n", "; ").Replace(strings.TrimSpace(appPolicy))

	mux.HandleFunc("GET /assets/", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, files) })
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		// Only a browser gets the page for any path. A program that mistypes one is told so.
		if r.URL.Path != "/" && !strings.Contains(r.Header.Get("Accept"), "text/html") {
			http.NotFound(w, r)
			return
		}
		nonce := rand.Text()
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", strings.ReplaceAll(policy, nonceMark, nonce))
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// WeChat Pay's phone page checks which site sent the payer.
		w.Header().Set("Referrer-Policy", "strict-origin")
		w.Header().Set("Cache-Control", "private, no-cache")
		_, _ = io.WriteString(w, strings.ReplaceAll(string(page), nonceMark, nonce)) // A failed write means that the browser left.
	})
	return mux
}

// serveAsset sends a file whose name holds its hash, or the copy that the build compressed.
func serveAsset(w http.ResponseWriter, r *http.Request, files fs.FS) {
	name := appFolder + r.URL.Path
	if _, err := fs.Stat(files, name+".gz"); err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Set("Vary", "Accept-Encoding")
	if acceptsGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
		name += ".gz"
	}
	http.ServeFileFS(w, r, files, name)
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if coding, options, err := mime.ParseMediaType(offer); err == nil && coding == "gzip" {
			weight, err := strconv.ParseFloat(options["q"], 64)
			return err != nil || weight > 0
		}
	}
	return false
}
