package appointment

import (
	"cmp"
	"context"
	"time"

	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

// BookInput is a customer's booking.
type BookInput struct {
	ServiceID             int64
	StartsAt              time.Time
	StaffID, PetProfileID *int64
	Contact               *stored.Contact
	Note                  *string
	ExpectedTotal         *money.Fen
	PayWith               *payment.Method
	Scene                 *gateway.Scene
	IdempotencyKey        *string
}

// Book holds a slot with an order, which is paid as any other is.
func (s *Service) Book(ctx context.Context, in BookInput) (*Appointment, error) {
	var check input.Check
	d := s.orders.NewDraft(ctx, &check, order.PlaceInput{Contact: in.Contact, Note: in.Note, ExpectedTotal: in.ExpectedTotal, PayWith: in.PayWith, Scene: in.Scene})
	w := &wish{startsAt: in.StartsAt, staffID: in.StaffID, petProfileID: in.PetProfileID}
	d.Items = w.items(in.ServiceID)
	var err error
	d.Key, err = idempotency.New(ctx, "appointmentBook", in.IdempotencyKey, in)
	if check.Add(err); check.Err() != nil {
		return nil, check.Err()
	}
	o, err := s.orders.Submit(ctx, d)
	return s.booked(ctx, w, o, err)
}

func (w *wish) items(serviceID int64) []order.Item {
	return []order.Item{{Kind: orderline.KindService, ID: serviceID, Quantity: 1, Detail: w}}
}

// booked keeps the refusal of a gateway, which leaves the booking standing.
func (s *Service) booked(ctx context.Context, w *wish, o *order.Order, refusal error) (*Appointment, error) {
	if o == nil {
		return nil, refusal
	}
	if w.booked != nil && w.booked.ID == IDIn(o) {
		return &Appointment{w.booked, o}, refusal
	}
	row, err := s.DB.Appointment.Get(ctx, IDIn(o)) // a repeat
	if err != nil {
		return nil, err
	}
	return &Appointment{row, o}, refusal
}

// PhoneBookInput is a booking that staff take for someone without an account.
type PhoneBookInput struct {
	ServiceID int64
	StartsAt  time.Time
	StaffID   *int64
	Contact   stored.Contact
	Animal
	Note           *string
	IdempotencyKey *string
}

// BookByPhone holds a slot, without a deadline, that is paid at the counter.
func (s *Service) BookByPhone(ctx context.Context, in PhoneBookInput) (*Appointment, error) {
	key, keyErr := idempotency.New(ctx, "appointmentBookByPhone", in.IdempotencyKey, in)
	offered, err := s.Offered(ctx, in.ServiceID)
	if offered == nil {
		return idempotency.Repeated(ctx, key, s.DB, s.Clock.Now(ctx), cmp.Or[error](err, errNoService.At("serviceId")), func(orderID int64) (*Appointment, bool, error) {
			o, err := s.orders.Records.Get(ctx, orderID)
			a, err := s.booked(ctx, &wish{}, o, err)
			return a, a != nil && authz.Holds(ctx, authz.CalendarRun, a.StoreID), err
		})
	}
	var check input.Check
	check.Add(authz.Require(ctx, authz.CalendarRun, offered.StoreID))
	d := s.orders.NewClerkDraft(ctx, &check, offered.StoreID, nil, order.PlaceInput{Contact: &in.Contact, Note: in.Note})
	check.Between("weightGrams", in.WeightGrams, 1, maxGrams)
	w := &wish{startsAt: in.StartsAt, staffID: in.StaffID, animal: in.Animal}
	d.Items = w.items(in.ServiceID)
	if check.Add(keyErr); check.Err() != nil {
		return nil, check.Err()
	}
	o, err := s.orders.PlaceAsClerk(ctx, "appointmentBookByPhone", key, d)
	return s.booked(ctx, w, o, err)
}

// Cancel is the order's own cancellation, which staff too may use on a booking that is not paid.
func (s *Service) Cancel(ctx context.Context, id int64, reason *string) (*Appointment, error) {
	a, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	o, err := s.Order(ctx, a)
	if err != nil {
		return nil, err
	}
	if _, err := s.orders.CancelAs(ctx, cancelling(o), o.ID, reason); err != nil {
		return nil, err
	}
	return s.Records.Get(ctx, id)
}

func cancelling(o *order.Order) order.Action {
	if o.PaidAt == nil {
		return order.Cancelling.UnpaidByStaff(authz.CalendarRun)
	}
	return order.Cancelling
}

// CanCancel reports whether Cancel would accept the appointment from the caller.
func (s *Service) CanCancel(ctx context.Context, a *Appointment) (bool, error) {
	o, err := s.Order(ctx, a)
	return err == nil && s.orders.Can(ctx, o, cancelling(o)), err
}
