package graph

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/store"
)

func (r query) Stores(ctx context.Context, filter *store.Filter, first *int, after *string, number *int) (*model.StoreConnection, error) {
	return r.s.Stores.List(ctx, orEmpty(filter), paging(first, after, number))
}

func (r query) Store(ctx context.Context, id int64) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, id)
}

func (r query) Staff(ctx context.Context, storeID int64, first *int, after *string, number *int) (*model.MembershipConnection, error) {
	return r.s.Stores.Staff(ctx, storeID, paging(first, after, number))
}

func (r viewer) Memberships(ctx context.Context, _ *model.Viewer) ([]*ent.Role, error) {
	return r.s.Stores.Memberships(ctx)
}

func (r mutation) StoreCreate(ctx context.Context, in store.CreateInput) (*model.StorePayload, error) {
	return payload(r.s.Stores.Create(ctx, in))
}

func (r mutation) StoreUpdate(ctx context.Context, id int64, in store.UpdateInput) (*model.StorePayload, error) {
	return payload(r.s.Stores.Update(ctx, id, in))
}

func (r mutation) StoreClose(ctx context.Context, id int64) (*model.StorePayload, error) {
	return payload(r.s.Stores.Close(ctx, id))
}

func (r mutation) ManagerAppoint(ctx context.Context, storeID, userID int64) (*model.StorePayload, error) {
	return payload(r.s.Stores.AppointManager(ctx, storeID, userID))
}

func (r mutation) StaffAdd(ctx context.Context, storeID, userID int64) (*model.StorePayload, error) {
	return payload(r.s.Stores.AddStaff(ctx, storeID, userID))
}

func (r mutation) StaffRemove(ctx context.Context, storeID, userID int64, keepBookings *bool) (*model.StorePayload, error) {
	return payload(r.s.Stores.RemoveStaff(ctx, storeID, userID, orEmpty(keepBookings)))
}

type storeFields root

func (r root) Store() generated.StoreResolver { return storeFields(r) }

func (storeFields) Permissions(ctx context.Context, s *ent.Store) ([]authz.Permission, error) {
	return slices.DeleteFunc(authz.Permissions(), func(p authz.Permission) bool { return !authz.Holds(ctx, p, s.ID) }), nil
}

type membershipFields root

func (r root) Membership() generated.MembershipResolver { return membershipFields(r) }

func (r membershipFields) Store(ctx context.Context, m *ent.Role) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, m.StoreID)
}

func (r membershipFields) User(ctx context.Context, m *ent.Role) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, m.UserID)
}
