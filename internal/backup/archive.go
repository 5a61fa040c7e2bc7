// Package backup copies an installation into one archive, and makes a new installation from that.
//
// An archive is a gzipped tar: the manifest, then each table in parts, then the uploads.
// Later releases must go on reading what this one writes; testdata in migrations/ holds them to it.
package backup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

const (
	format       = 1
	manifestName = "pethome.json"
	tablesFolder = "tables/"
	filesFolder  = "uploads/"
	// Far above any part or picture, so that a damaged header cannot ask for all memory.
	maxEntry = 256 << 20
)

// ErrDamaged refuses a file that is cut short, changed, or no backup at all.
var ErrDamaged = errors.New("this is not a whole Pet Home backup")

type manifest struct {
	Format    int       `json:"format"`
	Migration string    `json:"migration"`
	TakenAt   time.Time `json:"takenAt"`
}

// Tally is how much has been copied.
type Tally struct{ Rows, Files int }

// Progress hears how far the work is, after each part and file. Step names a table, or the uploads.
type Progress func(step string, done Tally)

type archiveWriter struct {
	zip  *gzip.Writer
	tar  *tar.Writer
	time time.Time
}

func newArchiveWriter(to io.Writer, at time.Time) *archiveWriter {
	zip, _ := gzip.NewWriterLevel(to, gzip.BestSpeed) // the level is valid
	return &archiveWriter{zip, tar.NewWriter(zip), at}
}

func (w *archiveWriter) add(name string, content []byte) error {
	if err := w.tar.WriteHeader(&tar.Header{Name: name, Size: int64(len(content)), Mode: 0o600, ModTime: w.time}); err != nil {
		return err
	}
	_, err := w.tar.Write(content)
	return err
}

// finish writes the checksum, without which nothing takes the archive for whole.
func (w *archiveWriter) finish() error { return errors.Join(w.tar.Close(), w.zip.Close()) }

// walk visits each entry from the start, and succeeds only if the checksum at the end is right.
func walk(ctx context.Context, from io.ReadSeeker, visit func(name string, content []byte) error) error {
	if _, err := from.Seek(0, io.SeekStart); err != nil {
		return err
	}
	zip, err := gzip.NewReader(from)
	if err != nil {
		return damaged(err)
	}
	for entries := tar.NewReader(zip); ctx.Err() == nil; {
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, zip)
			return damaged(err)
		case err != nil:
			return damaged(err)
		case header.Size > maxEntry:
			return damaged(errors.New("an entry is too large"))
		}
		content, err := io.ReadAll(entries)
		if err != nil {
			return damaged(err)
		}
		if err := visit(header.Name, content); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func damaged(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrDamaged, cause)
}
