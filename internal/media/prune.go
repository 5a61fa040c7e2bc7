package media

import (
	"context"
	"errors"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/picture"
	"github.com/pet-home/pethome/internal/platform/db"
)

const (
	unusedLifetime = 24 * time.Hour
	pruneInterval  = time.Hour
	// discarded owns the pictures whose files are being deleted, so that nobody can attach them.
	discarded = -1
)

// prune deletes the uploads that nothing has shown. A row goes after its files, so an interrupted run leaves no strays.
func (s *Service) prune(ctx context.Context) error {
	// A restored copy may share its files with the original, which may have used them since.
	if err := s.DB.Released(ctx); errors.Is(err, db.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	for {
		ids, err := s.DB.Picture.Query().Where(db.Flag(picture.FieldUsed, false), picture.CreatedAtLT(s.Clock.Now(ctx).Add(-unusedLifetime))).
			Limit(db.PruneChunk).IDs(ctx)
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := s.discard(ctx, ids); err != nil {
			return err
		}
	}
}

func (s *Service) discard(ctx context.Context, ids []int64) error {
	rows, err := db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) ([]*ent.Picture, error) {
		rows, err := tx.Picture.Query().Where(picture.IDIn(ids...), picture.Used(false), db.ForUpdate).All(ctx)
		if err != nil {
			return nil, err
		}
		return rows, tx.Picture.Update().Where(picture.IDIn(db.Map(rows, pictureID)...)).SetOwnerID(discarded).Exec(ctx)
	})
	if err != nil {
		return err
	}
	for _, row := range rows {
		for _, name := range FileNames(row.Image) {
			if err := s.Files.Delete(ctx, name); err != nil {
				return err
			}
		}
	}
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		_, err := tx.Picture.Delete().Where(picture.IDIn(db.Map(rows, pictureID)...)).Exec(ctx)
		return err
	})
}

func pictureID(p *ent.Picture) int64 { return p.ID }
