package order

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/store"
)

// next is every change of status that there is.
var next = map[order.Status][]order.Status{
	order.StatusUnpaid:    {order.StatusPaid, order.StatusCancelled, order.StatusExpired},
	order.StatusPaid:      {order.StatusShipped, order.StatusCompleted, order.StatusCancelled, order.StatusRefunded},
	order.StatusShipped:   {order.StatusCompleted, order.StatusRefunded},
	order.StatusCompleted: {order.StatusRefunded},
}

// Open orders still need something from their store.
var Open = []order.Status{order.StatusUnpaid, order.StatusPaid, order.StatusShipped}

var statusNames = map[order.Status]apperr.Phrase{
	order.StatusUnpaid:    apperr.Say("is not paid", "尚未付款"),
	order.StatusPaid:      apperr.Say("is paid", "已付款"),
	order.StatusShipped:   apperr.Say("has been shipped", "已发货"),
	order.StatusCompleted: apperr.Say("is complete", "已完成"),
	order.StatusCancelled: apperr.Say("was cancelled", "已取消"),
	order.StatusExpired:   apperr.Say("has expired", "已超时关闭"),
	order.StatusRefunded:  apperr.Say("was refunded in full", "已全额退款"),
}

// standing is an order as someone who wants to act on it finds it.
type standing struct {
	*Order
	byBuyer bool
	reached func(time.Time) bool
	// overdue is reached for a store's deadlines, which wait while a restored copy is held.
	overdue func(time.Time) bool
}

func (s *Service) standing(ctx context.Context, o *Order) standing {
	reached := func(t time.Time) bool { return s.Clock.Reached(ctx, t) }
	return standing{o, authz.Is(ctx, o.BuyerID), reached, func(t time.Time) bool { return reached(t) && !errors.Is(s.DB.Released(ctx), db.ErrHeld) }}
}

// status counts a deadline from its moment, however late the job behind it runs.
func (o standing) status() order.Status {
	switch {
	case o.Status == order.StatusUnpaid && o.ExpiresAt != nil && o.reached(*o.ExpiresAt):
		return order.StatusExpired
	case o.Status == order.StatusPaid && o.DueAt != nil && o.overdue(*o.DueAt):
		return order.StatusCancelled
	}
	return o.Status
}

func (o standing) canBecome(status order.Status) error {
	if slices.Contains(next[o.status()], status) {
		return nil
	}
	return o.refusal()
}

func (o standing) refusal() error {
	return notNow("This order %s.", "该订单%s。", statusNames[o.status()])
}

func notNow(english, chinese string, args ...any) error {
	return apperr.New(apperr.InvalidState, english, chinese, args...).At("id")
}

// Action is something that can be done to an order. The same rule refuses it, and answers fields such as canCancel.
type Action struct {
	// name is the mutation's.
	name  string
	buyer bool
	// staff, when set, is what anyone but the buyer needs in the order's store.
	staff authz.Permission
	// needsOpenStore is for what a store must be there to answer.
	needsOpenStore bool
	allows         func(standing) error
}

// Can reports whether the caller may take the action now.
func (s *Service) Can(ctx context.Context, o *Order, action Action) bool {
	permitted := action.buyer && authz.Is(ctx, o.BuyerID) || action.staff != "" && authz.Holds(ctx, action.staff, o.StoreID)
	if !permitted || action.allows(s.standing(ctx, o)) != nil {
		return false
	} else if !action.needsOpenStore {
		return true
	}
	seller, _ := s.sellers.Records.Get(ctx, o.StoreID) // without it the answer is no, which is the safe one
	return seller != nil && !seller.Closed
}

// request is one call of an action.
type request struct {
	Action
	orderID int64
	// Only someone who may take the action gets to hear what is wrong with the input.
	check input.Check
	key   *string
	// input is what the key is bound to, after the order's id. It also goes in the audit log.
	input []any
}

// act locks the order, asks the action's rule, lets change work on it, and saves it.
func (s *Service) act(ctx context.Context, r request, change func(context.Context, *Locked) error) (*Order, error) {
	seen, err := s.Get(ctx, r.orderID)
	if seen == nil {
		return nil, cmp.Or[error](err, ErrNoOrder.At("id"))
	}
	privileged := !r.buyer || !authz.Is(ctx, seen.BuyerID)
	if privileged && r.staff == "" {
		return nil, authz.ErrForbidden
	} else if privileged {
		if err := authz.Require(ctx, r.staff, seen.StoreID); err != nil {
			return nil, err
		}
	}
	key, err := idempotency.New(ctx, r.name, r.key, append([]any{r.orderID}, r.input...)...)
	if err := cmp.Or(r.check.Err(), err); err != nil {
		return nil, err
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*Order, error) {
		var o *Locked
		result, err := key.Once(ctx, tx, func() (int64, error) {
			if o, err = s.Lock(ctx, tx, r.orderID); err != nil {
				return 0, err
			}
			err := o.apply(ctx, r, privileged, change)
			return cmp.Or(o.startedID, o.ID), err
		})
		if err == nil && o == nil {
			o, err = s.Lock(ctx, tx, r.orderID)
		}
		if err != nil {
			return nil, err
		}
		o.startedID = result
		return o.Order, nil
	})
}

func (o *Locked) apply(ctx context.Context, r request, privileged bool, change func(context.Context, *Locked) error) error {
	if err := r.allows(o.service.standing(ctx, o.Order)); err != nil {
		return err
	}
	if r.needsOpenStore {
		if err := store.KeepOpen(ctx, o.tx, o.StoreID); errors.Is(err, store.ErrClosed) {
			return notNow("This store has closed. Open a dispute instead.", "该门店已关闭，请改为申请仲裁。")
		} else if err != nil {
			return err
		}
	}
	if !privileged && o.Status == order.StatusCompleted { // its buyer may have closed their account while this was on its way
		if err := account.RefuseClosed(ctx, o.tx, o.BuyerID); err != nil {
			return err
		}
	}
	if err := change(ctx, o); err != nil {
		return err
	}
	if privileged {
		if err := audit.Record(ctx, o.tx, r.name, o.StoreID, o.ID, r.input); err != nil {
			return err
		}
	}
	return o.Save(ctx)
}

func refuseOpenOrders(ctx context.Context, tx *db.Tx, storeID int64) error {
	ids, err := tx.Order.Query().Where(order.StoreID(storeID), order.Or(order.StatusIn(Open...), Requested())).Order(order.ByID()).IDs(ctx)
	return cmp.Or(err, store.StillOpen(apperr.Say("orders", "订单"), ids))
}
