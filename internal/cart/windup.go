package cart

import (
	"context"

	"github.com/pet-home/pethome/ent/address"
	"github.com/pet-home/pethome/ent/cartitem"
	"github.com/pet-home/pethome/internal/account"
)

// WindUp erases a closing account's cart and address book.
func (s *Service) WindUp(ctx context.Context, c *account.Closing) error {
	s.items.Changed(c.Tx, c.UserID)
	if _, err := c.Tx.CartItem.Delete().Where(cartitem.UserID(c.UserID)).Exec(ctx); err != nil {
		return err
	}
	_, err := c.Tx.Address.Delete().Where(address.UserID(c.UserID)).Exec(ctx)
	return err
}
