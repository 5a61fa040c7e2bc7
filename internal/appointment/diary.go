package appointment

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/appointment"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/rota"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/ent/service"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/store"
)

// wish is the detail of an order line that books time.
type wish struct {
	startsAt              time.Time
	staffID, petProfileID *int64
	// animal is what a caller told the staff.
	animal Animal

	// The diary sets these: the first two on offering, and the last on holding.
	job     *job
	takerID int64
	booked  *ent.Appointment
}

// diary is the supply of time: staff who are locked, with their bookings around the times that are wanted.
type diary struct {
	*Service
	tx       *db.Tx
	services map[int64]*ent.Service
	plans    map[int64]plan
	profiles map[int64]*ent.PetProfile
	taken    bookings

	// The claims of orders that exist name these.
	known         map[int64]*ent.Appointment
	added, edited []*ent.Appointment
	confirmed     []*ent.Appointment
}

func (s *Service) lockDiary(ctx context.Context, tx *db.Tx, claims []*order.Claim) (order.Supply, error) {
	d := &diary{Service: s, tx: tx}
	if claims[0].Draft != nil {
		return d, d.lockFor(ctx, claims)
	}
	rows, err := tx.Appointment.Query().Where(appointment.IDIn(order.ItemIDs(claims)...)).All(ctx)
	d.known = db.Index(rows, func(a *ent.Appointment) int64 { return a.ID })
	return d, err
}

func (d *diary) lockFor(ctx context.Context, claims []*order.Claim) (err error) {
	var storeIDs, profileIDs []int64
	for _, c := range claims {
		// A service never changes stores, so the cache can say which to lock.
		if offered, err := d.Services.Get(ctx, c.ItemID); err != nil {
			return err
		} else if offered != nil {
			storeIDs = append(storeIDs, offered.StoreID)
		}
		if id := c.Detail.(*wish).petProfileID; id != nil {
			profileIDs = append(profileIDs, *id)
		}
	}
	if d.plans, err = lockPlans(ctx, d.tx, storeIDs); err != nil {
		return err
	}
	rows, err := d.tx.Service.Query().Where(service.IDIn(order.ItemIDs(claims)...), service.StoreIDIn(storeIDs...), service.Listed(true)).All(ctx)
	if d.services = db.Index(rows, serviceID); err != nil {
		return err
	}
	if d.profiles, err = readProfiles(ctx, d.tx.PetProfile, profileIDs); err != nil {
		return err
	}
	var wanted []predicate.Appointment
	for _, c := range claims {
		if j, refusal := d.jobFor(c); refusal == nil {
			wanted = append(wanted, j.rivals(c.Detail.(*wish).startsAt, d.tx.Now())...)
		}
	}
	d.taken, err = readBookings(ctx, d.tx.Appointment, 0, wanted...)
	return err
}

// lockPlans keeps the stores' plans from changing, and their staff from being booked here or in any other store.
func lockPlans(ctx context.Context, tx *db.Tx, storeIDs []int64) (map[int64]plan, error) {
	stores, err := store.Share(ctx, tx, storeIDs)
	if err != nil {
		return nil, err
	}
	rotasOf, err := readRotas(ctx, tx.Rota, storeIDs)
	if err != nil {
		return nil, err
	}
	ids, err := tx.Rota.Query().Where(rota.UserIDIn(staffIn(slices.Concat(slices.Collect(maps.Values(rotasOf))...))...)).IDs(ctx)
	if err != nil {
		return nil, err
	}
	_, err = tx.Rota.Query().Where(rota.IDIn(ids...), db.ForUpdate).Order(rota.ByID()).IDs(ctx)
	plans := map[int64]plan{}
	for id, home := range stores {
		plans[id] = plan{home, rotasOf[id]}
	}
	return plans, err
}

func (d *diary) jobFor(c *order.Claim) (*job, error) {
	w, offered := c.Detail.(*wish), d.services[c.ItemID]
	if offered == nil {
		return nil, errNoService.At("serviceId")
	}
	pet := patient{Animal: w.animal, unseen: c.Draft.ClerkID != 0}
	if w.petProfileID != nil {
		profile := d.profiles[*w.petProfileID]
		if profile == nil || profile.OwnerID != c.Draft.BuyerID {
			return nil, errNoProfile.At(profileField)
		}
		pet = profiled(profile)
	}
	p := d.plans[offered.StoreID]
	return newJob(p, offered, pet, p.dateOf(w.startsAt), w.staffID)
}

func (d *diary) StoreIDs() []int64 { return slices.Collect(maps.Keys(d.plans)) }

func (d *diary) Offer(c *order.Claim) (err error) {
	w, now := c.Detail.(*wish), d.tx.Now()
	if w.job, err = d.jobFor(c); err != nil {
		return err
	}
	if w.takerID, err = w.job.choose(w.startsAt, now, d.taken, 0); err != nil {
		return err
	}
	offered := w.job.service
	c.StoreID, c.Name, c.FoldedName, c.UnitPrice = offered.StoreID, offered.Name, offered.FoldedName, w.job.price
	c.PayBy, c.Terms = &w.startsAt, d.rules.Tiers.terms(c.UnitPrice, w.startsAt, now, 0)
	return nil
}

// Hold turns the line's item from the service into the booking.
func (d *diary) Hold(c *order.Claim) {
	w, contact := c.Detail.(*wish), input.Or(c.Draft.Contact, stored.Contact{})
	a := &ent.Appointment{
		ID: d.tx.NewID(), OrderID: c.OrderID, StoreID: c.StoreID, ServiceID: c.ItemID, ServiceName: c.Name, CustomerID: c.Draft.BuyerID,
		PetProfileID: input.Or(w.petProfileID, 0), FoldedName: input.Fold(contact.Name), PhoneDigits: digits(contact.Phone),
		Status: appointment.StatusHeld, AnyStaff: w.staffID == nil, Tiers: d.rules.Tiers,
	}
	w.job.place(a, w.startsAt, w.takerID, d.tx.Now())
	d.taken[a.StaffID] = append(d.taken[a.StaffID], w.job.busy(a.StartsAt))
	c.ItemID, w.booked, d.added = a.ID, a, append(d.added, a)
	if c.Draft.ClerkID != 0 {
		d.confirm(a)
	}
}

func (j *job) place(a *ent.Appointment, start time.Time, staffID int64, now time.Time) {
	a.StaffID, a.StartsAt, a.EndsAt, a.BusyUntil, a.Day = staffID, start, j.visit(start).to, new(j.busy(start).to), j.dateOf(start)
	a.Reminded = remindersDue(a, now) // those whose time has passed are not sent
}

func (d *diary) confirm(a *ent.Appointment) {
	a.Status, d.confirmed = appointment.StatusBooked, append(d.confirmed, a)
}

func (d *diary) booking(c *order.Claim) *ent.Appointment {
	if c.Draft != nil {
		return c.Detail.(*wish).booked
	}
	d.edited = append(d.edited, d.known[c.ItemID])
	return d.known[c.ItemID]
}

func (d *diary) Sell(c *order.Claim) {
	if a := d.booking(c); a.Status == appointment.StatusHeld {
		d.confirm(a)
	}
}

func (d *diary) Release(c *order.Claim, _ int) {
	a := d.booking(c)
	if a.BusyUntil = nil; a.Status != appointment.StatusLapsed {
		a.Status = appointment.StatusCancelled
	}
}

func (*diary) TakeBack(*order.Claim, int) {} // time that was spent does not come back

func (d *diary) Save(ctx context.Context) error {
	_, err := db.Insert(ctx, d.tx.Appointment.CreateBulk, db.Map(d.added, func(a *ent.Appointment) *ent.AppointmentCreate {
		return d.tx.Appointment.Create().SetID(a.ID).SetOrderID(a.OrderID).SetStoreID(a.StoreID).SetServiceID(a.ServiceID).SetServiceName(a.ServiceName).
			SetStaffID(a.StaffID).SetAnyStaff(a.AnyStaff).SetCustomerID(a.CustomerID).SetPetProfileID(a.PetProfileID).SetFoldedName(a.FoldedName).
			SetPhoneDigits(a.PhoneDigits).SetStatus(a.Status).SetStartsAt(a.StartsAt).SetEndsAt(a.EndsAt).SetBusyUntil(*a.BusyUntil).SetDay(a.Day).
			SetTiers(a.Tiers).SetReminded(a.Reminded).SetUpdatedAt(d.tx.Now())
	}))
	if err != nil {
		return err
	}
	if len(d.added) > 0 {
		d.changed(d.tx, d.added...)
	}
	for _, a := range d.edited {
		if err := d.save(ctx, d.tx, a); err != nil {
			return err
		}
	}
	return d.schedule(ctx, d.tx, d.confirmed...)
}

func digits(phone string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, phone)
}
