package app

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/pet-home/pethome/internal/backup"
	"github.com/pet-home/pethome/internal/platform/db"
)

const progressInterval = 2 * time.Second

// progress prints its first step, and then a line now and then. The total may be unknown.
func (in invocation) progress(doing string, total backup.Tally) backup.Progress {
	var last time.Time
	return func(step string, done backup.Tally) {
		if time.Since(last) < progressInterval {
			return
		}
		if last = time.Now(); total == (backup.Tally{}) {
			in.print("%s %s: %d rows and %d files so far", doing, step, done.Rows, done.Files)
		} else {
			in.print("%s %s: %d of %d rows, %d of %d files", doing, step, done.Rows, total.Rows, done.Files, total.Files)
		}
	}
}

// besideExisting is beside for a command that would succeed on a new database, and so hide a mistyped folder.
func (in invocation) besideExisting(command func(*App) error) error {
	if err := in.options.complete(); err != nil {
		return err
	}
	if _, err := os.Stat(db.SQLiteFile(in.options.DataDir)); in.options.DatabaseURL == "" && err != nil {
		return fmt.Errorf("there is no installation here: %w", err)
	}
	return in.beside(command)
}

type backupCommand struct {
	File        string `arg:"" help:"The archive to write, such as shop.tar.gz. It must not exist yet."`
	SkipMissing bool   `help:"Go on without the uploads that are lost."`
}

func (c backupCommand) Run(in invocation) error {
	return in.besideExisting(func(a *App) error {
		from := backup.Source{DB: a.DB, Files: a.Media.Files, Now: a.Clock.Now(in.ctx), Progress: in.progress("Copying", backup.Tally{})}
		if c.SkipMissing {
			from.OnMissing = func(name string) { in.print("Left out %s, which is missing.", name) }
		}
		done, err := backup.Save(in.ctx, from, c.File)
		if errors.Is(err, backup.ErrMissingFile) {
			return fmt.Errorf("%w; check PETHOME_DATA_DIR and PETHOME_S3_URL, or add --skip-missing", err)
		} else if err == nil {
			in.print("Wrote %d rows and %d files to %s.", done.Rows, done.Files, c.File)
		}
		return err
	})
}

type restoreCommand struct {
	File string `arg:"" help:"An archive from 'pethome backup'."`
}

func (c restoreCommand) Run(in invocation) error {
	if err := in.options.complete(); err != nil {
		return err
	}
	files, err := in.options.files()
	if err != nil {
		return err
	}
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	archive, err := backup.Open(in.ctx, file, in.progress("Checking", backup.Tally{}))
	if err != nil {
		return err
	}
	if err := archive.Restore(in.ctx, in.options.database(), files, in.progress("Loading", archive.Size)); err != nil {
		return err
	}
	in.print("Restored %d rows and %d files, as of %s. Everyone must sign in again.\n"+
		"This copy opens no gateway payment, and sends no refund, SMS or push, until you run `pethome release`.",
		archive.Size.Rows, archive.Size.Files, archive.TakenAt().Format(time.RFC3339))
	return nil
}
