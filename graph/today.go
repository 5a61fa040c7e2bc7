package graph

import (
	"context"

	appointments "github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/appointment"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/report"
)

func (r query) Today(ctx context.Context, storeID int64) (*report.Today, error) {
	return r.s.Reports.Today(ctx, storeID)
}

type todayFields root

func (r root) Today() generated.TodayResolver { return todayFields(r) }

func (r todayFields) ToShip(ctx context.Context, day *report.Today, first *int, after *string, number *int) (*model.OrderConnection, error) {
	return r.s.Orders.Search(ctx, order.Waiting(day.StoreID, order.Delivery), paging(first, after, number))
}

func (r todayFields) ToHandOver(ctx context.Context, day *report.Today, first *int, after *string, number *int) (*model.OrderConnection, error) {
	return r.s.Orders.Search(ctx, order.Waiting(day.StoreID, order.Pickup), paging(first, after, number))
}

func (r todayFields) Appointments(ctx context.Context, day *report.Today, first *int, after *string, number *int) (*model.AppointmentConnection, error) {
	return r.s.Appointments.Calendar(ctx, day.StoreID, appointment.Filter{From: &day.Date, To: &day.Date}, paging(first, after, number))
}

func (r todayFields) OverdueAppointments(ctx context.Context, day *report.Today, first *int, after *string, number *int) (*model.AppointmentConnection, error) {
	return r.s.Appointments.Calendar(ctx, day.StoreID, appointment.Filter{Status: new(appointments.StatusOverdue)}, paging(first, after, number))
}

func (r todayFields) UnansweredChats(ctx context.Context, day *report.Today, first *int, after *string, number *int) (*model.ConversationConnection, error) {
	if !authz.Holds(ctx, authz.ChatAnswer, day.StoreID) {
		return nil, nil
	}
	return r.s.Chats.Unanswered(ctx, day.StoreID, paging(first, after, number))
}

func (r todayFields) RefundRequests(ctx context.Context, day *report.Today, first *int, after *string, number *int) (*model.RefundRequestConnection, error) {
	return query(r).RefundRequests(ctx, day.StoreID, nil, first, after, number)
}

func (r todayFields) Adoptions(ctx context.Context, day *report.Today, first *int, after *string, number *int) (*model.AdoptionConnection, error) {
	return query(r).Adoptions(ctx, day.StoreID, nil, nil, first, after, number)
}

func (r todayFields) LowStock(ctx context.Context, day *report.Today, atMost *int, first *int, after *string, number *int) (*model.VariantConnection, error) {
	return r.s.Catalog.LowStock(ctx, day.StoreID, atMost, paging(first, after, number))
}
