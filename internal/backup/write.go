package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"entgo.io/ent/dialect/sql/schema"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/migrate"
	"github.com/pet-home/pethome/ent/picture"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/platform/db"
)

const (
	partBytes   = 1 << 20
	picturePage = 500
)

// ErrMissingFile stops a backup that would lack a picture which the shop shows.
var ErrMissingFile = errors.New("an upload is missing")

// Source is the installation to copy.
type Source struct {
	DB       *db.DB
	Files    media.Files
	Now      time.Time
	Progress Progress
	// OnMissing, when set, hears of each lost upload, and the backup goes on without it.
	OnMissing func(name string)
}

// Save writes a new file that only its owner can read. It has its name only once it is whole and on disk.
func Save(ctx context.Context, from Source, path string) (Tally, error) {
	if _, err := os.Lstat(path); err == nil {
		return Tally{}, fmt.Errorf("%s exists already; give the backup a new name", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.partial")
	if err != nil {
		return Tally{}, err
	}
	defer os.Remove(file.Name())
	w := &writer{Source: from, archive: newArchiveWriter(file, from.Now)}
	if err := errors.Join(w.write(ctx), file.Sync(), file.Close()); err != nil {
		return w.done, err
	}
	return w.done, os.Rename(file.Name(), path)
}

type writer struct {
	Source
	archive *archiveWriter
	done    Tally
}

func (w *writer) write(ctx context.Context) error {
	if err := w.addJSON(manifestName, manifest{format, w.DB.Version(), w.Now.UTC()}); err != nil {
		return err
	}
	var lastPicture int64
	err := w.DB.Snapshot(ctx, func(records *ent.Client) (err error) {
		for _, table := range migrate.Tables {
			if err := w.addTable(ctx, records, table); err != nil {
				return fmt.Errorf("copy %s: %w", table.Name, err)
			}
		}
		lastPicture, err = records.Picture.Query().Order(ent.Desc(picture.FieldID)).FirstID(ctx)
		return ent.MaskNotFound(err)
	})
	if err != nil {
		return err
	}
	// Files never change, so the snapshot, which makes the database keep old rows, need not wait for them.
	if err := w.addPictures(ctx, lastPicture); err != nil {
		return err
	}
	return w.archive.finish()
}

func (w *writer) addJSON(name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return w.archive.add(name, content)
}

func (w *writer) addTable(ctx context.Context, records *ent.Client, table *schema.Table) error {
	p := part{Table: table.Name}
	var cells []any
	for _, column := range table.Columns {
		name, known := kindNames[column.Type]
		if !known {
			return fmt.Errorf("a backup cannot hold %s, of type %s", column.Name, column.Type)
		}
		p.Columns, p.Kinds, cells = append(p.Columns, column.Name), append(p.Kinds, name), append(cells, kinds[name].cell())
	}
	rows, err := records.QueryContext(ctx, "SELECT `"+strings.Join(p.Columns, "`, `")+"` FROM `"+table.Name+"` ORDER BY `id`")
	if err != nil {
		return err
	}
	defer rows.Close()
	for number, more := 1, rows.Next(); more; number++ {
		for size := 0; more && size < partBytes; more = rows.Next() {
			if err := rows.Scan(cells...); err != nil {
				return err
			}
			row := make([]json.RawMessage, len(cells))
			for i := range cells {
				if row[i], err = cells[i].(cell).MarshalJSON(); err != nil {
					return err
				}
				size += len(row[i])
			}
			p.Rows = append(p.Rows, row)
		}
		if err := w.addJSON(fmt.Sprintf("%s%s/%06d.json", tablesFolder, table.Name, number), p); err != nil {
			return err
		}
		w.done.Rows, p.Rows = w.done.Rows+len(p.Rows), nil
		w.Progress(table.Name, w.done)
	}
	return rows.Err()
}

func (w *writer) addPictures(ctx context.Context, last int64) error {
	for after := int64(0); ; {
		rows, err := w.DB.Picture.Query().Where(picture.IDGT(after), picture.IDLTE(last)).Order(picture.ByID()).Limit(picturePage).All(ctx)
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			for _, name := range media.FileNames(row.Image) {
				if err = w.addFile(ctx, name); errors.Is(err, fs.ErrNotExist) {
					err = w.missing(ctx, row, name)
				}
				if err != nil {
					return err
				}
			}
			after = row.ID
		}
	}
}

func (w *writer) addFile(ctx context.Context, name string) error {
	file, err := w.Files.Open(ctx, name)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	w.done.Files++
	w.Progress("uploads", w.done)
	return w.archive.add(filesFolder+name, content)
}

// missing excuses a picture that nothing shows, which may be on its way in or out.
func (w *writer) missing(ctx context.Context, row *ent.Picture, name string) error {
	shown, err := w.DB.Picture.Query().Where(picture.ID(row.ID), picture.Used(true)).Exist(ctx)
	if err != nil || !shown || !row.Used {
		return err
	}
	if w.OnMissing == nil {
		return fmt.Errorf("%w: %s", ErrMissingFile, name)
	}
	w.OnMissing(name)
	return nil
}
