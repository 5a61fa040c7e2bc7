package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/counter"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/platform/db"
)

// takenCounter holds the Unix time of the backup that an installation was restored from.
const takenCounter = "backup.taken"

// Archive is a backup that has been read through and found whole.
type Archive struct {
	// Size is what it holds.
	Size Tally

	manifest manifest
	file     io.ReadSeeker
}

// TakenAt is the moment that the backup shows.
func (a *Archive) TakenAt() time.Time { return a.manifest.TakenAt }

// Open checks all of an archive, so that a bad one is refused before anything is written.
func Open(ctx context.Context, file io.ReadSeeker, progress Progress) (*Archive, error) {
	a := &Archive{file: file}
	var err error
	a.Size, err = a.read(ctx, progress, func(part, [][]any) error { return nil }, func(string, []byte) error { return nil })
	if err == nil && a.Size.Rows == 0 {
		err = damaged(errors.New("it holds no records"))
	}
	return a, err
}

func (a *Archive) read(ctx context.Context, progress Progress, onPart func(part, [][]any) error, onFile func(string, []byte) error) (done Tally, err error) {
	err = walk(ctx, a.file, func(name string, content []byte) error {
		file, isFile := strings.CutPrefix(name, filesFolder)
		switch {
		case name == manifestName:
			return a.readManifest(content)
		case a.manifest.Format != format:
			return damaged(errors.New("it does not start with a manifest"))
		case isFile && media.IsFileName(file):
			done.Files++
			progress("uploads", done)
			return onFile(file, content)
		case strings.HasPrefix(name, tablesFolder):
			p, rows, err := decodePart(content)
			if err != nil {
				return damaged(err)
			}
			done.Rows += len(rows)
			progress(p.Table, done)
			return onPart(p, rows)
		}
		return damaged(fmt.Errorf("it holds %q", name))
	})
	return done, err
}

func (a *Archive) readManifest(content []byte) error {
	if err := json.Unmarshal(content, &a.manifest); err != nil {
		return damaged(err)
	}
	if a.manifest.Format > format {
		return fmt.Errorf("the backup is from a newer Pet Home (format %d); restore it with that version or a later one", a.manifest.Format)
	}
	return nil
}

// Restore makes an empty installation into a held copy of the one in the archive.
func (a *Archive) Restore(ctx context.Context, database db.Options, files media.Files, progress Progress) error {
	load := func(ctx context.Context, into db.Loader) error {
		_, err := a.read(ctx, progress, func(p part, rows [][]any) error {
			if err := into.Insert(ctx, p.Table, p.Columns, rows); err != nil {
				return fmt.Errorf("load %s: %w", p.Table, err)
			}
			return nil
		}, func(name string, content []byte) error { return files.Put(ctx, name, content) })
		return err
	}
	return db.Restore(ctx, database, db.Copy{Version: a.manifest.Migration, Load: load, Adapt: a.adapt})
}

// adapt ends every session and one-time code, since the original may have ended them after the backup.
func (a *Archive) adapt(ctx context.Context, records *ent.Client) error {
	_, sessionsErr := records.Session.Delete().Exec(ctx)
	_, codesErr := records.PhoneCode.Delete().Exec(ctx)
	resetsErr := records.User.Update().Where(user.ResetCodeNotNil()).ClearResetCode().ClearResetCodeUntil().Exec(ctx)
	_, counterErr := records.Counter.Delete().Where(counter.Name(takenCounter)).Exec(ctx)
	// No Snowflake id is as low as this one.
	takenErr := records.Counter.Create().SetID(1).SetName(takenCounter).SetValue(a.TakenAt().Unix()).Exec(ctx)
	return errors.Join(sessionsErr, codesErr, resetsErr, counterErr, takenErr)
}

// RestoredFrom is when the backup behind a restored installation was taken.
func RestoredFrom(ctx context.Context, d *db.DB) (time.Time, error) {
	seconds, err := db.Counted(ctx, d.Counter, takenCounter)
	return time.Unix(seconds, 0).UTC(), err
}
