package catalog

import (
	"context"

	"github.com/pet-home/pethome/ent/auditentry"
	"github.com/pet-home/pethome/ent/favourite"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/internal/account"
)

// WindUp erases a closing account's favourites, and spares the pictures that it gave to stores where it once worked.
func (s *Service) WindUp(ctx context.Context, c *account.Closing) error {
	if c.Refused() {
		return nil
	}
	s.favouriteIDs.Changed(c.Tx, c.UserID)
	if _, err := c.Tx.Favourite.Delete().Where(favourite.UserID(c.UserID)).Exec(ctx); err != nil {
		return err
	}
	var storeIDs []int64
	err := c.Tx.AuditEntry.Query().Where(auditentry.ActorID(c.UserID)).GroupBy(auditentry.FieldStoreID).Scan(ctx, &storeIDs)
	if err != nil || len(storeIDs) == 0 {
		return err
	}
	products, err := c.Tx.Product.Query().Where(product.StoreIDIn(storeIDs...)).Select(product.FieldPictures).All(ctx)
	if err != nil {
		return err
	}
	for _, p := range products {
		c.KeepPictures(p.Pictures...)
	}
	pets, err := c.Tx.Pet.Query().Where(pet.StoreIDIn(storeIDs...)).Select(pet.FieldPictures).All(ctx)
	for _, p := range pets {
		c.KeepPictures(p.Pictures...)
	}
	return err
}
