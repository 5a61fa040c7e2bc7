package wallet

import (
	"context"

	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/apperr"
)

// WindUp keeps an account open while it has a balance.
func (s *Service) WindUp(ctx context.Context, c *account.Closing) error {
	ledger, err := Open(ctx, c.Tx, c.UserID)
	if err == nil && ledger.Balance(c.UserID) != 0 {
		c.Refuse(apperr.Say("a balance of ¥%s", "余额 ¥%s", ledger.Balance(c.UserID)))
	}
	return err
}
