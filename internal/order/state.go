package order

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/store"
)

// next is every change of status that there is.
var next = map[order.Status][]order.Status{
	order.StatusUnpaid: {order.StatusPaid, order.StatusCancelled, order.StatusExpired},
}

// open orders still need something from their store.
var open = []order.Status{order.StatusUnpaid, order.StatusPaid, order.StatusShipped}

var statusNames = map[order.Status]apperr.Phrase{
	order.StatusPaid:      apperr.Say("is already paid", "已付款"),
	order.StatusCancelled: apperr.Say("was cancelled", "已取消"),
	order.StatusExpired:   apperr.Say("has expired", "已超时关闭"),
}

// statusAt counts an order as expired from its deadline, however late its job runs.
func (o *Order) statusAt(now func() time.Time) order.Status {
	if o.Status == order.StatusUnpaid && !now().Before(*o.ExpiresAt) {
		return order.StatusExpired
	}
	return o.Status
}

func (o *Order) canBecome(status order.Status, now func() time.Time) error {
	current := o.statusAt(now)
	if slices.Contains(next[current], status) {
		return nil
	}
	return apperr.New(apperr.InvalidState, "This order %s.", "该订单%s。", statusNames[current]).At("id")
}

// Reading the clock keeps a response out of the cache, so only an unpaid order does it.
func (s *Service) can(ctx context.Context, o *Order, status order.Status) bool {
	return slices.Contains(next[o.statusAt(func() time.Time { return s.Clock.Now(ctx) })], status)
}

// CanPay reports whether Pay would accept the order from the caller, given the money.
func (s *Service) CanPay(ctx context.Context, o *Order) bool {
	return s.can(ctx, o, order.StatusPaid) && o.BuyerID == authz.UserID(ctx)
}

// CanCancel reports whether Cancel would accept the order from the caller.
func (s *Service) CanCancel(ctx context.Context, o *Order) bool {
	return s.can(ctx, o, order.StatusCancelled) && (o.BuyerID == authz.UserID(ctx) || authz.Holds(ctx, authz.OrderManage, o.StoreID))
}

// become gives a locked order its new status, and tells its followers and, unless they did it, its buyer.
func (s *Service) become(ctx context.Context, tx *db.Tx, o *Order, status order.Status) (err error) {
	update := o.Update().SetStatus(status).SetUpdatedAt(tx.Now()).SetAbandoned(o.Abandoned)
	if status != order.StatusExpired {
		update.ClearExpiresAt()
	}
	if status == order.StatusPaid {
		update.SetPaidAt(tx.Now())
	}
	if o.Order, err = update.Save(ctx); err != nil {
		return err
	}
	s.Records.Changed(tx, o.ID)
	s.announce(tx, o)
	title := apperr.Say("Your order %s", "你的订单%s", statusNames[status])
	return s.inboxes.Notify(ctx, tx, inbox.Notice(inbox.KindOrder, o.ID, title, apperr.Verbatim(o.Summary())), o.BuyerID)
}

func refuseOpenOrders(ctx context.Context, tx *db.Tx, storeID int64) error {
	ids, err := tx.Order.Query().Where(order.StoreID(storeID), order.StatusIn(open...)).Order(order.ByID()).IDs(ctx)
	return cmp.Or(err, store.StillOpen(apperr.Say("orders", "订单"), ids))
}
