package graph

import (
	"context"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/appointment"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/money"
)

func (r query) Slots(
	ctx context.Context, serviceID int64, date clock.Date, staffID, petProfileID *int64, species *pet.Species, weightGrams *int, rescheduling *int64,
) ([]*appointment.Slot, error) {
	return r.s.Appointments.Slots(ctx, appointment.SlotQuery{
		ServiceID: serviceID, Date: date, StaffID: staffID, PetProfileID: petProfileID, Rescheduling: rescheduling,
		Animal: appointment.Animal{Species: (*stored.Species)(species), WeightGrams: weightGrams},
	})
}

func (r query) Appointment(ctx context.Context, id int64) (*appointment.Appointment, error) {
	return r.s.Appointments.Get(ctx, id)
}

func (r query) Appointments(ctx context.Context, storeID int64, filter *appointment.Filter, first *int, after *string, number *int) (*model.AppointmentConnection, error) {
	return r.s.Appointments.Calendar(ctx, storeID, orEmpty(filter), paging(first, after, number))
}

func (r viewer) Appointments(ctx context.Context, _ *model.Viewer, filter *appointment.Filter, first *int, after *string, number *int) (*model.AppointmentConnection, error) {
	return r.s.Appointments.Own(ctx, orEmpty(filter), paging(first, after, number))
}

func (r viewer) PetProfiles(ctx context.Context, _ *model.Viewer) ([]*ent.PetProfile, error) {
	return r.s.Appointments.OwnProfiles(ctx)
}

func (r mutation) PetProfileCreate(ctx context.Context, in appointment.ProfileInput) (*model.PetProfilePayload, error) {
	return payload(r.s.Appointments.SaveProfile(ctx, nil, in))
}

func (r mutation) PetProfileUpdate(ctx context.Context, id int64, in appointment.ProfileInput) (*model.PetProfilePayload, error) {
	return payload(r.s.Appointments.SaveProfile(ctx, &id, in))
}

func (r mutation) PetProfileDelete(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Appointments.DeleteProfile(ctx, id))
}

func (r mutation) AppointmentBook(ctx context.Context, in appointment.BookInput) (*model.AppointmentPayload, error) {
	return begun(r.s.Appointments.Book(ctx, in))
}

func (r mutation) AppointmentBookByPhone(ctx context.Context, in appointment.PhoneBookInput) (*model.AppointmentPayload, error) {
	return payload(r.s.Appointments.BookByPhone(ctx, in))
}

func (r mutation) AppointmentReschedule(ctx context.Context, id int64, startsAt time.Time, staffID *int64) (*model.AppointmentPayload, error) {
	return payload(r.s.Appointments.Reschedule(ctx, id, startsAt, staffID))
}

func (r mutation) AppointmentCancel(ctx context.Context, id int64, reason *string) (*model.AppointmentPayload, error) {
	return payload(r.s.Appointments.Cancel(ctx, id, reason))
}

func (r mutation) AppointmentCheckIn(ctx context.Context, id int64) (*model.AppointmentPayload, error) {
	return payload(r.s.Appointments.Take(ctx, id, appointment.CheckIn))
}

func (r mutation) AppointmentFinish(ctx context.Context, id int64) (*model.AppointmentPayload, error) {
	return payload(r.s.Appointments.Take(ctx, id, appointment.Finish))
}

func (r mutation) AppointmentLapse(ctx context.Context, id int64) (*model.AppointmentPayload, error) {
	return payload(r.s.Appointments.Take(ctx, id, appointment.Lapse))
}

func (r subscription) AppointmentUpdated(ctx context.Context, storeID, staffID *int64) (<-chan *appointment.Appointment, error) {
	return r.s.Appointments.Follow(ctx, storeID, staffID)
}

func (r orderFields) Appointment(ctx context.Context, o *order.Order) (*appointment.Appointment, error) {
	return r.s.Appointments.Get(ctx, appointment.IDIn(o))
}

type slotFields root

func (r root) Slot() generated.SlotResolver { return slotFields(r) }

func (r slotFields) Staff(ctx context.Context, slot *appointment.Slot) ([]*account.User, error) {
	return r.s.Accounts.Users.GetMany(ctx, slot.StaffIDs)
}

type appointmentFields root

func (r root) Appointment() generated.AppointmentResolver { return appointmentFields(r) }

func (r appointmentFields) Store(ctx context.Context, a *appointment.Appointment) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, a.StoreID)
}

func (r appointmentFields) Service(ctx context.Context, a *appointment.Appointment) (*ent.Service, error) {
	return r.s.Appointments.Offered(ctx, a.ServiceID)
}

func (r appointmentFields) Staff(ctx context.Context, a *appointment.Appointment) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, a.StaffID)
}

func (r appointmentFields) Customer(ctx context.Context, a *appointment.Appointment) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, a.CustomerID)
}

func (r appointmentFields) PetProfile(ctx context.Context, a *appointment.Appointment) (*ent.PetProfile, error) {
	return r.s.Appointments.ProfileOf(ctx, a)
}

func (r appointmentFields) Order(ctx context.Context, a *appointment.Appointment) (*order.Order, error) {
	return r.s.Appointments.Order(ctx, a)
}

func (r appointmentFields) Conflicted(_ context.Context, a *appointment.Appointment) (bool, error) {
	return appointment.Conflicted(a), nil
}

func (r appointmentFields) RefundIfCancelledNow(ctx context.Context, a *appointment.Appointment) (money.Fen, error) {
	o, err := r.Order(ctx, a)
	if err != nil {
		return 0, err
	}
	return r.s.Orders.RefundIfCancelled(ctx, o)
}

func (r appointmentFields) CanCancel(ctx context.Context, a *appointment.Appointment) (bool, error) {
	return r.s.Appointments.CanCancel(ctx, a)
}

func (r appointmentFields) CanReschedule(ctx context.Context, a *appointment.Appointment) (bool, error) {
	return r.s.Appointments.CanReschedule(ctx, a)
}

func (r appointmentFields) CanCheckIn(ctx context.Context, a *appointment.Appointment) (bool, error) {
	return r.s.Appointments.Can(ctx, a, appointment.CheckIn)
}

func (r appointmentFields) CanFinish(ctx context.Context, a *appointment.Appointment) (bool, error) {
	return r.s.Appointments.Can(ctx, a, appointment.Finish)
}

func (r appointmentFields) CanLapse(ctx context.Context, a *appointment.Appointment) (bool, error) {
	return r.s.Appointments.Can(ctx, a, appointment.Lapse)
}

type appointmentPayloadFields root

func (r root) AppointmentPayload() generated.AppointmentPayloadResolver {
	return appointmentPayloadFields(r)
}

func (r appointmentPayloadFields) Payment(ctx context.Context, p *model.AppointmentPayload) (*ent.Payment, error) {
	if p.Result == nil {
		return nil, nil
	}
	o, err := r.s.Appointments.Order(ctx, p.Result)
	if err != nil {
		return nil, err
	}
	return o.Payment(), nil
}
