package media

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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

// FS reads the files.
func (f Folder) FS() fs.FS { return os.DirFS(string(f)) }
