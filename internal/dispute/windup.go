package dispute

import (
	"context"

	"github.com/pet-home/pethome/ent/dispute"
	"github.com/pet-home/pethome/internal/account"
)

// WindUp keeps an account open while it is the customer in an open dispute.
func (s *Service) WindUp(ctx context.Context, c *account.Closing) error {
	open, err := c.Tx.Dispute.Query().Where(dispute.CustomerID(c.UserID), dispute.StatusEQ(dispute.StatusOpen)).IDs(ctx)
	c.RefuseOver("open disputes", "未裁决的纠纷", open)
	return err
}
