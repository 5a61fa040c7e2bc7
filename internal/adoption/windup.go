package adoption

import (
	"context"

	"github.com/pet-home/pethome/ent/adoption"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/account"
)

// WindUp keeps an account open while it has an open application, and otherwise erases what it told the stores.
func (s *Service) WindUp(ctx context.Context, c *account.Closing) error {
	own := adoption.ApplicantID(c.UserID)
	open, err := c.Tx.Adoption.Query().Where(own, isOpen).IDs(ctx)
	if c.RefuseOver("open applications to adopt", "待处理的领养申请", open); err != nil || c.Refused() {
		return err
	}
	return c.Tx.Adoption.Update().Where(own).SetContact(&stored.Contact{}).ClearMessage().Exec(ctx)
}
