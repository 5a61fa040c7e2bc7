// Package web holds the pages that the server gives to browsers.
package web

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

// files also holds playground/lib when `make web` ran before the build.
//
//go:embed libraries.json playground
var files embed.FS

// Playground serves GraphiQL with a sign-in box and ready operations. Mount it at /playground
// and /playground/, without stripping the prefix.
func Playground() http.Handler {
	handler, err := newPlayground(files)
	if err != nil {
		panic(err) // The files are compiled in, so only a broken build gets here.
	}
	return handler
}

func newPlayground(files fs.FS) (http.Handler, error) {
	libraries, err := locateLibraries(files)
	if err != nil {
		return nil, fmt.Errorf("locate the playground's libraries: %w", err)
	}
	page, err := renderPage(files, libraries)
	if err != nil {
		return nil, fmt.Errorf("render the playground: %w", err)
	}

	servePage := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(page) // A failed write means that the browser left.
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /playground", servePage)
	mux.HandleFunc("GET /playground/{$}", servePage)
	mux.HandleFunc("GET /playground/", func(w http.ResponseWriter, r *http.Request) {
		serveFile(w, r, files)
	})

	policy := securityPolicy(libraries)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-cache")
		mux.ServeHTTP(w, r)
	}), nil
}

func serveFile(w http.ResponseWriter, r *http.Request, files fs.FS) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	if strings.HasPrefix(name, libraryFolder) {
		// The path names the version, so its content never changes.
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, name)
}

func renderPage(files fs.FS, libraries libraries) ([]byte, error) {
	layout, err := template.ParseFS(files, "playground/index.html")
	if err != nil {
		return nil, err
	}
	documents := map[string][]document{}
	for _, folder := range documentFolders {
		if documents[path.Base(folder)], err = readDocuments(files, folder); err != nil {
			return nil, err
		}
	}
	var page bytes.Buffer
	err = layout.Execute(&page, map[string]any{
		"Libraries": libraries,
		"Documents": documents,
	})
	return page.Bytes(), err
}

var documentFolders = []string{
	"lookups", "operations/everyone", "operations/customer", "operations/staff", "operations/manager", "operations/admin",
}

// document is a .graphql file that the page carries.
type document struct {
	Name  string `json:"name"`
	Query string `json:"query"`
}

// readDocuments returns a folder's documents in the order of their names.
func readDocuments(files fs.FS, folder string) ([]document, error) {
	names, err := fs.Glob(files, "playground/"+folder+"/*.graphql")
	if err != nil {
		return nil, err
	}
	documents := make([]document, len(names))
	for i, name := range names {
		query, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		documents[i] = document{Name: strings.TrimSuffix(path.Base(name), ".graphql"), Query: string(query)}
	}
	return documents, nil
}

// securityPolicy lets the page run only our files and the pinned ones, and talk only to us.
func securityPolicy(libraries libraries) string {
	return strings.Join([]string{
		"default-src 'none'",
		"script-src 'self'" + remoteSources(libraries.Scripts),
		// GraphiQL's dialogs add style elements, and its style sheet holds its fonts.
		"style-src 'self' 'unsafe-inline'" + remoteSources(libraries.Styles),
		"font-src data:",
		"img-src 'self' data:",
		"connect-src 'self'",
		"base-uri 'none'",
		"form-action 'none'",
		"frame-ancestors 'none'",
	}, "; ")
}

func remoteSources(libraries []library) string {
	var sources strings.Builder
	for _, library := range libraries {
		if library.remote {
			sources.WriteString(" " + library.URL)
		}
	}
	return sources.String()
}
