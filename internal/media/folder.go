package media

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Folder keeps files on disk. Servers that share a database must share it too.
type Folder string

// Put writes a new file, and returns once it is safely on disk.
func (f Folder) Put(name string, content []byte) error {
	if err := os.MkdirAll(string(f), 0o750); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(string(f), filepath.Base(name)))
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

var pictureName = regexp.MustCompile(`^[a-z0-9-]+\.(jpg|png)$`)

// ServeHTTP serves the pictures under Path, and never a listing.
func (f Folder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, Path)
	if !pictureName.MatchString(name) {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeFileFS(w, r, os.DirFS(string(f)), name)
}
