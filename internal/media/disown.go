package media

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent/picture"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/db"
)

// Disown marks all of a person's uploads but the kept ones as unused, which has them pruned.
func Disown(ctx context.Context, tx *db.Tx, ownerID int64, kept []stored.Image) error {
	own, err := tx.Picture.Query().Where(picture.OwnerID(ownerID), picture.Used(true)).IDs(ctx)
	if err != nil {
		return err
	}
	shown := db.Index(kept, func(image stored.Image) int64 { return image.ID })
	for ids := range slices.Chunk(db.Filter(own, func(id int64) bool { return shown[id].ID == 0 }), db.PruneChunk) {
		if err := tx.Picture.Update().Where(picture.IDIn(ids...)).SetUsed(false).Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}
