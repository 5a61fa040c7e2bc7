package inbox

import (
	"context"

	"github.com/pet-home/pethome/ent/block"
	"github.com/pet-home/pethome/ent/delivery"
	"github.com/pet-home/pethome/ent/notification"
	"github.com/pet-home/pethome/internal/platform/db"
)

// Delete erases a closing account's inbox. Without one, no notification or announcement reaches it.
func Delete(ctx context.Context, tx *db.Tx, userID int64) error {
	if err := tx.Inbox.DeleteOneID(userID).Exec(ctx); err != nil {
		return err
	}
	if _, err := tx.Notification.Delete().Where(notification.UserID(userID)).Exec(ctx); err != nil {
		return err
	}
	if _, err := tx.Block.Delete().Where(block.UserID(userID)).Exec(ctx); err != nil {
		return err
	}
	waiting, err := tx.Delivery.Query().Where(delivery.UserID(userID)).IDs(ctx) // first, so that the scan locks nothing
	if len(waiting) > 0 {
		_, err = tx.Delivery.Delete().Where(delivery.IDIn(waiting...)).Exec(ctx)
	}
	return err
}
