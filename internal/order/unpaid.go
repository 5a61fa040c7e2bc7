package order

import (
	"context"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
)

// Nobody can hold a shop for free. The pause counts time held rather than expiries, so cancelling
// just before the deadline is no way round it. Orders paid as they are placed are never limited.
const (
	maxUnpaid = 5
	// Holding goods for this many full deadlines within the window, and never paying, earns a pause.
	maxAbandoned  = 10
	abandonWindow = 24 * time.Hour
)

// unpaidRecord is how one buyer stands.
type unpaidRecord struct {
	open        int
	abandoned   time.Duration
	pausedUntil time.Time
}

// unpaidRecords needs the buyers locked.
func (s *Service) unpaidRecords(ctx context.Context, tx *db.Tx, buyerIDs []int64) (map[int64]*unpaidRecord, error) {
	records := map[int64]*unpaidRecord{}
	for _, id := range buyerIDs {
		records[id] = new(unpaidRecord)
	}
	if len(records) == 0 {
		return records, nil
	}
	lately := order.And(order.StatusIn(order.StatusExpired, order.StatusCancelled), order.UpdatedAtGT(tx.Now().Add(-abandonWindow)), order.Abandoned(true))
	rows, err := tx.Order.Query().Where(order.BuyerIDIn(buyerIDs...), order.ClerkID(0), order.Or(order.StatusEQ(order.StatusUnpaid), lately)).
		Order(ent.Desc(order.FieldCreatedAt)).
		Select(order.FieldBuyerID, order.FieldStatus, order.FieldCreatedAt, order.FieldUpdatedAt, order.FieldExpiresAt, order.FieldEvents).All(ctx)
	for _, row := range rows {
		record := records[row.BuyerID]
		if row.Status == order.StatusUnpaid && tx.Now().Before(*row.ExpiresAt) {
			record.open++
			continue
		}
		ended := input.Or(row.ExpiresAt, row.UpdatedAt)
		if at := slices.IndexFunc(row.Events, func(e stored.Event) bool { return e.Kind == EventCancelled }); at >= 0 {
			ended = row.Events[at].At
		}
		record.abandoned += ended.Sub(row.CreatedAt)
		if until := ended.Add(abandonWindow); record.abandoned >= maxAbandoned*s.waits.Payment && record.pausedUntil.IsZero() && until.After(tx.Now()) {
			record.pausedUntil = until
		}
	}
	return records, err
}

// admit counts one more unpaid order, or refuses it.
func (r *unpaidRecord) admit(zone *time.Location) error {
	if !r.pausedUntil.IsZero() {
		return apperr.New(apperr.TooManyUnpaid, "Too many of your orders went unpaid. Until %s, pay from your wallet as you order.",
			"未付款的订单过多。%s 之前，请在下单时直接用钱包付款。", clock.Spell(r.pausedUntil, zone))
	}
	if r.open >= maxUnpaid {
		return apperr.New(apperr.TooManyUnpaid, "You have %d unpaid orders. Pay or cancel one first.", "你已有 %d 个未付款订单，请先付款或取消。", r.open)
	}
	r.open++
	return nil
}
