package store

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/role"
	"github.com/pet-home/pethome/ent/store"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/page"
)

// AddStaff gives a person the staff role, for the store's managers.
func (s *Service) AddStaff(ctx context.Context, storeID, userID int64) (*ent.Store, error) {
	return s.hire(ctx, "staffAdd", authz.StaffManage, storeID, userID, role.NameStaff)
}

// AppointManager makes a newcomer or a staff member a manager, for admins.
func (s *Service) AppointManager(ctx context.Context, storeID, userID int64) (*ent.Store, error) {
	return s.hire(ctx, "managerAppoint", authz.StoreManage, storeID, userID, role.NameManager)
}

func (s *Service) hire(ctx context.Context, action string, needs authz.Permission, storeID, userID int64, name role.Name) (*ent.Store, error) {
	return s.changeRole(ctx, action, needs, storeID, userID, func(ctx context.Context, tx *db.Tx, row *ent.Store, held *ent.Role) error {
		if row.Closed {
			return ErrClosed.At("storeId")
		}
		if held != nil && (held.Name == name || held.Name == role.NameManager) {
			return apperr.New(apperr.AlreadyExists, "This person already works here.", "此人已在本店任职。").At("userId")
		}
		return s.accounts.SetRole(ctx, tx, userID, storeID, name)
	})
}

// RemoveStaff takes away a person's role. Only an admin can remove a manager, and not an open store's last.
func (s *Service) RemoveStaff(ctx context.Context, storeID, userID int64, keepBookings bool) (*ent.Store, error) {
	return s.changeRole(ctx, "staffRemove", authz.StaffManage, storeID, userID, func(ctx context.Context, tx *db.Tx, row *ent.Store, held *ent.Role) error {
		if held == nil {
			return apperr.Missing("staff member", "店员").At("userId")
		}
		if held.Name == role.NameManager {
			if err := authz.Require(ctx, authz.StoreManage, storeID); err != nil {
				return err
			}
			managers, err := Managers(ctx, tx, storeID)
			if err != nil {
				return err
			}
			if len(managers) == 1 && !row.Closed {
				return apperr.New(apperr.InvalidState, "Appoint another manager first.", "请先任命另一位店长。").At("userId")
			}
		}
		if err := s.accounts.RemoveRole(ctx, tx, held); err != nil {
			return err
		}
		return s.OnReplan(ctx, tx, storeID, keepBookings)
	})
}

// changeRole locks the person and the store, and hands change the role that links them, if any.
func (s *Service) changeRole(
	ctx context.Context, action string, needs authz.Permission, storeID, userID int64,
	change func(context.Context, *db.Tx, *ent.Store, *ent.Role) error,
) (*ent.Store, error) {
	if err := authz.Require(ctx, needs, storeID); err != nil {
		return nil, err
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Store, error) {
		if _, err := account.Lock(ctx, tx, userID); err != nil {
			return nil, apperr.At(err, "userId")
		}
		row, err := tx.Store.Query().Where(store.ID(storeID), db.ForUpdate).Only(ctx)
		if ent.IsNotFound(err) {
			return nil, ErrNoStore.At("storeId")
		} else if err != nil {
			return nil, err
		}
		held, err := db.OrNil(tx.Role.Query().Where(role.UserID(userID), role.StoreID(storeID)).Only(ctx))
		if err != nil {
			return nil, err
		}
		if err := change(ctx, tx, row, held); err != nil {
			return nil, err
		}
		return row, audit.Record(ctx, tx, action, storeID, userID, nil)
	})
}

// Staff pages everyone who works in the store, for its managers.
func (s *Service) Staff(ctx context.Context, storeID int64, r page.Request) (*page.Page[*ent.Role], error) {
	if err := authz.Require(ctx, authz.StaffManage, storeID); err != nil {
		return nil, err
	}
	query := s.DB.Role.Query().Where(role.StoreID(storeID), role.StoreIDNEQ(authz.Platform))
	staff, err := page.Rows(ctx, r, query, page.Oldest(func(r *ent.Role) int64 { return r.ID }))
	if err != nil {
		return nil, err
	}
	s.accounts.Users.Expect(ctx, db.Map(staff.Nodes, func(r *ent.Role) int64 { return r.UserID })...)
	return staff, nil
}

// Memberships lists the caller's own record in each store.
func (s *Service) Memberships(ctx context.Context) ([]*ent.Role, error) {
	rows, err := s.DB.Role.Query().Where(role.UserID(authz.UserID(ctx)), role.StoreIDNEQ(authz.Platform)).Order(role.ByID()).All(ctx)
	s.Records.Expect(ctx, db.Map(rows, func(r *ent.Role) int64 { return r.StoreID })...)
	return rows, err
}

// Employs reports whether each of these people, none named twice, has a role in the store.
func Employs(ctx context.Context, tx *db.Tx, storeID int64, userIDs ...int64) (bool, error) {
	found, err := tx.Role.Query().Where(role.StoreID(storeID), role.UserIDIn(userIDs...)).Count(ctx)
	return found >= len(userIDs), err
}

// Managers lists who answers for the store.
func Managers(ctx context.Context, tx *db.Tx, storeID int64) (ids []int64, err error) {
	err = tx.Role.Query().Where(role.StoreID(storeID), role.NameEQ(role.NameManager)).Select(role.FieldUserID).Scan(ctx, &ids)
	return ids, err
}
