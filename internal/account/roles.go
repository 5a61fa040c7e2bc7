package account

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/role"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
)

// Grants reads a person's roles from the database.
func (s *Service) Grants(ctx context.Context, userID int64) ([]authz.Grant, error) {
	rows, err := s.DB.Role.Query().Where(role.UserID(userID)).All(ctx)
	return db.Map(rows, func(r *ent.Role) authz.Grant { return authz.Grant{Role: r.Name, StoreID: r.StoreID} }), err
}

// SetRole gives a person a role in a store from now, in place of any other. It needs the person locked.
func (s *Service) SetRole(ctx context.Context, tx *db.Tx, userID, storeID int64, name role.Name) error {
	changed, err := tx.Role.Update().Where(role.UserID(userID), role.StoreID(storeID)).SetName(name).SetCreatedAt(tx.Now()).Save(ctx)
	if err == nil && changed == 0 {
		err = tx.Role.Create().SetID(tx.NewID()).SetUserID(userID).SetStoreID(storeID).SetName(name).SetCreatedAt(tx.Now()).Exec(ctx)
	}
	if err != nil {
		return err
	}
	return s.accessChanged(ctx, tx, userID)
}

// RemoveRole takes away a role. It needs the person locked.
func (s *Service) RemoveRole(ctx context.Context, tx *db.Tx, held *ent.Role) error {
	if err := tx.Role.DeleteOne(held).Exec(ctx); err != nil {
		return err
	}
	return s.accessChanged(ctx, tx, held.UserID)
}
