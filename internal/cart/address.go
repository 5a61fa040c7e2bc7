package cart

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/address"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
)

const (
	maxAddresses = 50
	maxDetail    = 200
)

// AddressInput is a whole entry of the address book.
type AddressInput struct {
	stored.Contact
	Region, Detail string
	IsDefault      *bool
}

// Addresses lists the caller's, the default first and then the latest.
func (s *Service) Addresses(ctx context.Context) ([]*ent.Address, error) {
	return s.DB.Address.Query().Where(address.UserID(authz.UserID(ctx))).Order(ent.Desc(address.FieldIsDefault, address.FieldID)).All(ctx)
}

// SaveAddress replaces one of the caller's addresses or, without an id, adds one. The first is the default,
// until another is made so.
func (s *Service) SaveAddress(ctx context.Context, id *int64, in AddressInput) (saved *ent.Address, err error) {
	var check input.Check
	check.Contact(&in.Contact)
	check.Name("region", &in.Region, input.MaxName)
	if check.Name("detail", &in.Detail, maxDetail); check.Err() != nil {
		return nil, check.Err()
	}
	err = s.asOwner(ctx, func(ctx context.Context, tx *db.Tx, userID int64) error {
		entry, err := findOrAdd(ctx, tx, userID, id)
		if err != nil {
			return err
		}
		if input.Or(in.IsDefault, false) {
			if err := tx.Address.Update().Where(address.UserID(userID)).SetIsDefault(false).Exec(ctx); err != nil {
				return err
			}
		}
		saved, err = entry.Update().SetName(in.Name).SetPhone(in.Phone).SetRegion(in.Region).SetDetail(in.Detail).
			SetIsDefault(entry.IsDefault || input.Or(in.IsDefault, false)).Save(ctx)
		return err
	})
	return saved, err
}

func findOrAdd(ctx context.Context, tx *db.Tx, userID int64, id *int64) (*ent.Address, error) {
	own := tx.Address.Query().Where(address.UserID(userID))
	if id != nil {
		entry, err := own.Where(address.ID(*id)).Only(ctx)
		if ent.IsNotFound(err) {
			return nil, order.ErrNoAddress.At("id")
		}
		return entry, err
	}
	count, err := own.Count(ctx)
	if err != nil || count >= maxAddresses {
		return nil, cmp.Or[error](err, apperr.New(apperr.InvalidState, "You can keep at most %d addresses.", "最多只能保存 %d 个地址。", maxAddresses))
	}
	return tx.Address.Create().SetID(tx.NewID()).SetUserID(userID).SetIsDefault(count == 0).Save(ctx)
}

// DeleteAddress removes one of the caller's. Orders keep their own copy.
func (s *Service) DeleteAddress(ctx context.Context, id int64) error {
	return s.asOwner(ctx, func(ctx context.Context, tx *db.Tx, userID int64) error {
		entry, err := findOrAdd(ctx, tx, userID, &id)
		if err != nil {
			return err
		}
		if err := tx.Address.DeleteOne(entry).Exec(ctx); err != nil || !entry.IsDefault {
			return err
		}
		latest, err := db.OrNil(tx.Address.Query().Where(address.UserID(userID)).Order(ent.Desc(address.FieldID)).First(ctx))
		if latest == nil {
			return err
		}
		return latest.Update().SetIsDefault(true).Exec(ctx)
	})
}
