// Package appointment sells time: services, who works when, and the bookings that hold them.
package appointment

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/service"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/platform/stream"
	"github.com/pet-home/pethome/internal/platform/uptime"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wordfilter"
)

var errNoAppointment = apperr.Missing("appointment", "预约").At("id")

// Status is a value of the schema's AppointmentStatus.
type Status = appointment.Status

// Rules are the operator's.
type Rules struct {
	Tiers Tiers
	// Grace is how long after its start a booking can still be checked in.
	Grace time.Duration
}

// Appointment is a booking. One that was just made carries its order, which saves reading that back.
type Appointment struct {
	*ent.Appointment
	order *order.Order
}

func idOf(a *Appointment) int64 { return a.ID }

// Service keeps services, rotas, pet profiles and bookings.
type Service struct {
	*platform.Platform
	Records  *cache.Records[*Appointment]
	Services *cache.Records[*ent.Service]
	Profiles *cache.Records[*ent.PetProfile]
	Feed     *stream.Feed[*Appointment]

	rules        Rules
	stores       *store.Service
	orders       *order.Service
	inboxes      *inbox.Service
	words        *wordfilter.Service
	rotas        *cache.Records[[]*ent.Rota]
	serviceLists *page.Lists
	ticking      jobs.Kind
}

// New makes the service, and lets orders hold time.
func New(
	p *platform.Platform, accounts *account.Service, stores *store.Service, orders *order.Service,
	inboxes *inbox.Service, words *wordfilter.Service, rules Rules,
) *Service {
	s := &Service{
		Platform: p, rules: rules, stores: stores, orders: orders, inboxes: inboxes, words: words,
		serviceLists: cache.NewQueries[[]int64](p.Cache, "services"),
	}
	s.rotas = cache.NewRecords(p.Cache, "rotas", func(ctx context.Context, storeIDs []int64) (map[int64][]*ent.Rota, error) {
		return readRotas(ctx, p.DB.Rota, storeIDs)
	})
	s.rotas.Refers = func(ctx context.Context, rotas []*ent.Rota) { accounts.Users.Expect(ctx, staffIn(rotas)...) }
	stores.Records.Refers = func(ctx context.Context, home *ent.Store) { s.rotas.Expect(ctx, home.ID) }
	s.Services = cache.NewRecords(p.Cache, "service", func(ctx context.Context, ids []int64) (map[int64]*ent.Service, error) {
		rows, err := p.DB.Service.Query().Where(service.IDIn(ids...), service.Deleted(false)).All(ctx)
		return db.Index(rows, serviceID), err
	})
	s.Services.Screen(p.DB, service.Table)
	s.Services.Refers = func(ctx context.Context, offered *ent.Service) { stores.Records.Expect(ctx, offered.StoreID) }
	s.Profiles = cache.NewRecords(p.Cache, "profile", func(ctx context.Context, ids []int64) (map[int64]*ent.PetProfile, error) {
		return readProfiles(ctx, p.DB.PetProfile, ids)
	})
	s.Records = cache.NewRecords(p.Cache, "appointment", func(ctx context.Context, ids []int64) (map[int64]*Appointment, error) {
		found, err := s.load(ctx, ids)
		return db.Index(found, idOf), err
	})
	s.Records.Refers = func(ctx context.Context, a *Appointment) {
		accounts.Users.Expect(ctx, a.StaffID, a.CustomerID)
		stores.Records.Expect(ctx, a.StoreID)
		orders.Records.Expect(ctx, a.OrderID)
		s.Services.Expect(ctx, a.ServiceID)
		s.Profiles.Expect(ctx, a.PetProfileID)
	}
	orders.Records.AlsoRefers(func(ctx context.Context, o *order.Order) { s.Records.Expect(ctx, IDIn(o)) })
	s.Feed = stream.NewFeed(p.Bus, "appointment", p.Clock, p.Log, stream.Source[*Appointment]{
		Load: s.load, Describe: describe,
		ChangedSince: func(ctx context.Context, since time.Time) ([]int64, error) {
			return p.DB.Appointment.Query().Where(appointment.UpdatedAtGTE(since)).IDs(ctx)
		},
	})
	s.ticking = p.Jobs.Register("appointment.tick", s.tick)
	p.Jobs.Every("record that this server is up", uptime.Interval, func(ctx context.Context) error { return uptime.Pulse(ctx, p.DB) })
	orders.AddKind(order.Kind{Name: orderline.KindService, Subject: orderline.KindService, Fulfilment: order.Visit, Lock: s.lockDiary, Waives: s.waives})
	stores.OnReplan = s.replan
	stores.OnClose(refuseVisitsInProgress)
	stores.OnClose(s.delistAll)
	return s
}

func (s *Service) load(ctx context.Context, ids []int64) ([]*Appointment, error) {
	rows, err := s.DB.Appointment.Query().Where(appointment.IDIn(ids...)).Order(appointment.ByID()).All(ctx)
	return db.Map(rows, func(row *ent.Appointment) *Appointment { return &Appointment{Appointment: row} }), err
}

func describe(a *Appointment) stream.Change {
	return stream.Change{ID: a.ID, Audience: []int64{a.CustomerID, a.StoreID}, Revision: fmt.Sprint(a.Revision, a.Status, a.Conflicted)}
}

// IDIn is the id of the appointment that an order pays for, or zero.
func IDIn(o *order.Order) int64 {
	if o.Lines[0].Kind != orderline.KindService {
		return 0
	}
	return o.Lines[0].ItemID
}

// Get returns an appointment to its customer and its store's staff, and otherwise nil.
func (s *Service) Get(ctx context.Context, id int64) (*Appointment, error) {
	a, err := s.Records.Get(ctx, id)
	if a == nil || authz.Is(ctx, a.CustomerID) {
		return a, err
	}
	return authz.Reveal(ctx, a, authz.CalendarRun, a.StoreID)
}

func (s *Service) find(ctx context.Context, id int64) (*Appointment, error) {
	a, err := s.Get(ctx, id)
	if a == nil {
		return nil, cmp.Or[error](err, errNoAppointment)
	}
	return a, nil
}

// Order is the one that pays for the appointment.
func (s *Service) Order(ctx context.Context, a *Appointment) (*order.Order, error) {
	if a.order != nil {
		return a.order, nil
	}
	return s.orders.Records.Get(ctx, a.OrderID)
}

// changed wakes the readers of appointments whose rows tx has written.
func (s *Service) changed(tx *db.Tx, rows ...*ent.Appointment) {
	for _, row := range rows {
		s.Records.Changed(tx, row.ID)
	}
	s.Feed.Changed(tx, db.Map(rows, func(row *ent.Appointment) stream.Change { return describe(&Appointment{Appointment: row}) })...)
}

// save writes an appointment whose order is locked.
func (s *Service) save(ctx context.Context, tx *db.Tx, a *ent.Appointment) error {
	update := tx.Appointment.Update().Where(appointment.ID(a.ID)).SetStatus(a.Status).SetStaffID(a.StaffID).SetFormerStaffID(a.FormerStaffID).
		SetStartsAt(a.StartsAt).SetEndsAt(a.EndsAt).SetNillableBusyUntil(a.BusyUntil).SetLeastPercent(a.LeastPercent).
		SetRescheduled(a.Rescheduled).SetReminded(a.Reminded).AddRevision(1).SetUpdatedAt(tx.Now())
	if a.BusyUntil == nil {
		update.ClearBusyUntil()
	}
	s.changed(tx, a)
	return update.Exec(ctx)
}

// change locks an appointment through its order, and saves both after work.
func (s *Service) change(ctx context.Context, seen *Appointment, work func(context.Context, *db.Tx, *ent.Appointment, *order.Locked) error) (*Appointment, error) {
	err := s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		return s.orders.Change(ctx, tx, seen.OrderID, func(o *order.Locked) error {
			a, err := tx.Appointment.Get(ctx, seen.ID)
			if err != nil {
				return err
			}
			if err := work(ctx, tx, a, o); err != nil {
				return err
			}
			return s.save(ctx, tx, a)
		})
	})
	if err != nil {
		return nil, err
	}
	return s.Records.Get(ctx, seen.ID)
}

// tell names the booking, at the time that its store's clocks will show.
func (s *Service) tell(ctx context.Context, tx *db.Tx, a *ent.Appointment, title apperr.Phrase, userIDs ...int64) error {
	home, err := tx.Store.Get(ctx, a.StoreID)
	if err == nil {
		s.inboxes.NotifyLast(tx, inbox.Notice(inbox.KindAppointment, a.ID, title, apperr.Verbatim(spell(a, home)+", "+home.Name)), userIDs...)
	}
	return err
}

func spell(a *ent.Appointment, home *ent.Store) string {
	return a.ServiceName + " " + clock.Spell(a.StartsAt, store.Zone(home))
}
