package media

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pet-home/pethome/ent/schema/stored"
)

// Files is where uploads are kept: a Folder, or a bucket.
type Files interface {
	// Put returns once the file is safely stored.
	Put(ctx context.Context, name string, content []byte) error
	// Open fails with fs.ErrNotExist for a file that is not there.
	Open(ctx context.Context, name string) (io.ReadSeekCloser, error)
	// Delete accepts a file that is gone already.
	Delete(ctx context.Context, name string) error
}

// FileNames lists the files of a picture.
func FileNames(image stored.Image) []string {
	return []string{image.File, thumbnailPrefix + image.File}
}

// Folder keeps files on disk. Servers that share a database must share it too.
type Folder string

func (f Folder) path(name string) string { return filepath.Join(string(f), filepath.Base(name)) }

// Put implements Files.
func (f Folder) Put(_ context.Context, name string, content []byte) error {
	if err := os.MkdirAll(string(f), 0o750); err != nil {
		return err
	}
	file, err := os.Create(f.path(name))
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

// Open implements Files.
func (f Folder) Open(_ context.Context, name string) (io.ReadSeekCloser, error) {
	return os.Open(f.path(name))
}

// Delete implements Files.
func (f Folder) Delete(_ context.Context, name string) error {
	if err := os.Remove(f.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
