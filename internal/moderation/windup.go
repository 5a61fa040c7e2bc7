package moderation

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/db"
)

// WindUp erases the queue's copies of what a closing account wrote.
func (s *Service) WindUp(ctx context.Context, c *account.Closing) error {
	if c.Refused() {
		return nil
	}
	copies, err := c.Tx.Review.Query().Where(review.AuthorID(c.UserID)).IDs(ctx) // first, so that the scan locks nothing
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(copies, db.PruneChunk) {
		if _, err := c.Tx.Review.Delete().Where(review.IDIn(ids...)).Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}
