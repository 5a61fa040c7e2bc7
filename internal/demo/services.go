package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/ent/service"
	"github.com/pet-home/pethome/internal/appointment"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
)

const (
	bath  = "洗澡护理 Bath and Brush"
	trim  = "修剪指甲 Nail Trim"
	style = "美容造型 Full Groom"
)

var sampleServices = []appointment.ServiceCreateInput{
	{Name: trim, Price: 30_00, Minutes: 30, ServiceDetails: appointment.ServiceDetails{
		Description: new("剪指甲、修脚底毛。Nails clipped and paws tidied."),
	}},
	{Name: bath, Price: 158_00, Minutes: 90, ServiceDetails: appointment.ServiceDetails{
		Description: new("洗澡、吹干、梳毛，按体型计价。Washed, dried and brushed, priced by size."), GapMinutes: new(15),
		Rates: []stored.Rate{
			{Species: new(stored.Species("CAT")), Price: 128_00, Minutes: 60},
			{Species: new(stored.Species("DOG")), UpToGrams: new(10_000), Price: 98_00, Minutes: 60},
		},
	}},
	{Name: style, Price: 328_00, Minutes: 120, ServiceDetails: appointment.ServiceDetails{
		Description: new("洗澡加全身修剪。A bath and a full clip."), GapMinutes: new(15),
		Rates: []stored.Rate{{UpToGrams: new(10_000), Price: 238_00, Minutes: 90}},
	}},
}

func everyDay(from, to string) []stored.Hours {
	return db.Map(week, func(day stored.Weekday) stored.Hours { return stored.Hours{Weekday: day, From: from, To: to} })
}

func (s *seeder) offerServices(manager context.Context, b *branch) error {
	rotas, err := s.Appointments.Rotas(manager, b.ID)
	if err != nil {
		return err
	}
	for _, nickname := range append([]string{b.sampleStore.manager}, b.sampleStore.staff...) {
		id, err := s.person(manager, nickname)
		if err == nil && !slices.ContainsFunc(rotas, func(r *ent.Rota) bool { return r.UserID == id }) {
			err = s.Appointments.SetShifts(manager, b.ID, id, everyDay("09:00", "21:00"), true)
		}
		if !s.passes(err) {
			return err
		}
	}
	added, err := s.Stores.DB.Service.Query().Where(service.StoreID(b.ID)).Count(manager)
	for i := added; i < len(sampleServices) && err == nil; i++ {
		in := sampleServices[i]
		in.StoreID, in.Rates = b.ID, slices.Clone(in.Rates) // which are sorted in place
		_, err = s.Appointments.CreateService(manager, in)
	}
	return err
}

func (s *seeder) serviceID(ctx context.Context, b *branch, name string) (int64, error) {
	return s.Stores.DB.Service.Query().Where(service.StoreID(b.ID), service.Name(name)).FirstID(ctx)
}

func (s *seeder) bookByPhone(manager context.Context, b *branch, name string, start time.Time, grams int, key *string) (*appointment.Appointment, error) {
	id, err := s.serviceID(manager, b, name)
	if err != nil {
		return nil, err
	}
	return s.Appointments.BookByPhone(manager, appointment.PhoneBookInput{
		ServiceID: id, StartsAt: start, Contact: stored.Contact{Name: "王女士 Ms Wang", Phone: "021-5555 0166"},
		Animal: appointment.Animal{Species: new(stored.Species("DOG")), WeightGrams: &grams}, IdempotencyKey: key,
	})
}

// groom is a past visit, booked as the customer walked in and paid at the counter.
func (s *seeder) groom(ctx context.Context, b *branch, day int, dice *rand.Rand) error {
	start := s.at(b, day, 10+dice.IntN(8))
	manager, err := s.as(backdate(ctx, start.Add(-10*time.Minute)), b.sampleStore.manager)
	if err != nil {
		return err
	}
	visit, err := s.bookByPhone(manager, b, []string{bath, style}[dice.IntN(2)], start, 4000+dice.IntN(16_000), nil)
	if err != nil {
		return err
	}
	if _, err = s.Appointments.Take(manager, visit.ID, appointment.CheckIn); apperr.Is(err, apperr.InvalidState) {
		return nil // The booking's job, which goes by today's clock, got there first and found a no-show.
	} else if err != nil {
		return err
	}
	manager = backdate(manager, visit.EndsAt)
	if _, err = s.Orders.PayAtCounter(manager, visit.OrderID, nil); err == nil {
		_, err = s.Appointments.Take(manager, visit.ID, appointment.Finish)
	}
	return err
}

// takeBookings fills the first store's calendar from the next hour at which it is open.
func (s *seeder) takeBookings(ctx context.Context) error {
	b := s.branches[0]
	id, err := s.serviceID(ctx, b, trim)
	if err != nil {
		return err
	}
	next := s.at(b, 1, 9)
	for hour := 20; hour >= 9 && s.at(b, 0, hour).After(s.now.Add(10*time.Minute)); hour-- {
		next = s.at(b, 0, hour)
	}
	for i, start := range []time.Time{next, s.at(b, 1, 14), s.at(b, 3, 11)} {
		buyer, err := s.as(ctx, regulars[i])
		if err == nil {
			_, err = s.Appointments.Book(buyer, appointment.BookInput{
				ServiceID: id, StartsAt: start, PayWith: new(payment.MethodWallet), IdempotencyKey: new(fmt.Sprint("demo-", i)),
			})
		}
		if !s.passes(err) {
			return err
		}
	}
	manager, err := s.as(ctx, "manager")
	if err == nil {
		_, err = s.bookByPhone(manager, b, bath, s.at(b, 2, 15), 8000, new("demo"))
	}
	return err
}
