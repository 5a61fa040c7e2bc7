package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/appointment"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/platform/db"
)

func (r query) Services(ctx context.Context, storeID *int64, listing *catalog.Listing, first *int, after *string, number *int) (*model.ServiceConnection, error) {
	return r.s.Appointments.ListServices(ctx, storeID, listing, paging(first, after, number))
}

func (r query) Service(ctx context.Context, id int64) (*ent.Service, error) {
	return r.s.Appointments.Offered(ctx, id)
}

func (r query) Rotas(ctx context.Context, storeID int64) ([]*ent.Rota, error) {
	rotas, err := r.s.Appointments.Rotas(ctx, storeID)
	r.s.Accounts.Users.Expect(ctx, db.Map(rotas, func(rota *ent.Rota) int64 { return rota.UserID })...)
	return rotas, err
}

func (r mutation) ServiceCreate(ctx context.Context, in appointment.ServiceCreateInput) (*model.ServicePayload, error) {
	return payload(r.s.Appointments.CreateService(ctx, in))
}

func (r mutation) ServiceUpdate(ctx context.Context, id int64, in appointment.ServiceUpdateInput) (*model.ServicePayload, error) {
	return payload(r.s.Appointments.UpdateService(ctx, id, in))
}

func (r mutation) ServiceDelete(ctx context.Context, id int64, keepBookings *bool) (*model.DonePayload, error) {
	return done(r.s.Appointments.DeleteService(ctx, id, keepBookings))
}

func (r mutation) ShiftsSet(ctx context.Context, storeID, userID int64, shifts []*stored.Hours, keepBookings *bool) (*model.DonePayload, error) {
	return done(r.s.Appointments.SetShifts(ctx, storeID, userID, db.Map(shifts, orEmpty), orEmpty(keepBookings)))
}

func (r mutation) DaysOffSet(ctx context.Context, storeID, userID int64, days []*stored.Days, keepBookings *bool) (*model.DonePayload, error) {
	return done(r.s.Appointments.SetDaysOff(ctx, storeID, &userID, db.Map(days, orEmpty), orEmpty(keepBookings)))
}

func (r mutation) HolidaysSet(ctx context.Context, storeID int64, days []*stored.Days, keepBookings *bool) (*model.DonePayload, error) {
	return done(r.s.Appointments.SetDaysOff(ctx, storeID, nil, db.Map(days, orEmpty), orEmpty(keepBookings)))
}

func (r storeFields) Holidays(ctx context.Context, home *ent.Store) ([]*stored.Days, error) {
	holidays, err := r.s.Appointments.Holidays(ctx, home.ID)
	return db.Map(holidays, func(days stored.Days) *stored.Days { return &days }), err
}

type serviceFields root

func (r root) Service() generated.ServiceResolver { return serviceFields(r) }

func (r serviceFields) Store(ctx context.Context, offered *ent.Service) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, offered.StoreID)
}

func (r serviceFields) NeedsPet(_ context.Context, offered *ent.Service) (bool, error) {
	return appointment.NeedsPet(offered), nil
}

func (r serviceFields) Staff(ctx context.Context, offered *ent.Service) ([]*account.User, error) {
	ids, err := r.s.Appointments.StaffOf(ctx, offered)
	if err != nil {
		return nil, err
	}
	return r.s.Accounts.Users.GetMany(ctx, ids)
}

type rotaFields root

func (r root) Rota() generated.RotaResolver { return rotaFields(r) }

func (r rotaFields) User(ctx context.Context, rota *ent.Rota) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, rota.UserID)
}
