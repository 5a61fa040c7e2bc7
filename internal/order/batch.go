package order

import (
	"context"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/store"
)

// batch places many orders with a fixed number of statements.
type batch struct {
	*prices
	tx  *db.Tx
	now time.Time

	keys         *idempotency.Book
	unpaid       map[int64]*unpaidRecord
	till         *payment.Till
	closedBuyers []int64

	placed, fromCart []*Order
	deadlines        []jobs.Due
}

// placeAll locks what the drafts name, decides each in memory, and writes in bulk.
// One draft's refusal leaves the others standing.
func (s *Service) placeAll(ctx context.Context, tx *db.Tx, drafts []*Draft) ([]db.Outcome[*Order], error) {
	b, err := s.lockBatch(ctx, tx, drafts)
	if err != nil {
		return nil, err
	}
	outcomes, err := db.Decide(drafts, func(d *Draft) (*Order, error) { return b.decide(ctx, d) })
	if err != nil {
		return nil, err
	}
	return outcomes, b.write(ctx)
}

func (s *Service) lockBatch(ctx context.Context, tx *db.Tx, drafts []*Draft) (b *batch, err error) {
	var payers, holders []int64
	for _, d := range drafts {
		if d.ClerkID == 0 && d.paysAtOnce() {
			payers = append(payers, d.BuyerID)
		} else if d.ClerkID == 0 {
			holders = append(holders, d.BuyerID)
		}
	}
	b = &batch{tx: tx}
	if b.closedBuyers, err = idempotency.LockCallers(ctx, tx, slices.Concat(payers, holders)...); err != nil {
		return nil, err
	}
	if b.keys, err = idempotency.Open(ctx, tx, db.Map(drafts, func(d *Draft) *idempotency.Key { return d.Key })...); err != nil {
		return nil, err
	}
	if b.unpaid, err = s.unpaidRecords(ctx, tx, holders); err != nil {
		return nil, err
	}
	if b.prices, err = s.readPrices(ctx, tx, drafts...); err != nil {
		return nil, err
	}
	b.till, err = s.payments.Open(ctx, tx, payers...)
	b.now = tx.Now()
	return b, err
}

func (b *batch) decide(ctx context.Context, d *Draft) (*Order, error) {
	if slices.Contains(b.closedBuyers, d.BuyerID) {
		return nil, account.ErrClosed
	}
	if first, err := b.keys.Recall(d.Key); err != nil {
		return nil, err
	} else if first != 0 {
		return b.recall(ctx, first)
	}
	o, err := b.price(d)
	if err != nil {
		return nil, err
	}
	o.ID, o.CreatedAt, o.UpdatedAt, o.PlacedOn = b.tx.NewID(), b.now, b.now, clock.DateIn(b.now, store.Zone(b.stores[o.StoreID]))
	for _, line := range o.Lines {
		line.ID, line.OrderID = b.tx.NewID(), o.ID
	}
	if d.paysAtOnce() || o.Total == 0 {
		err = b.charge(o, d)
	} else {
		err = b.hold(o, d)
	}
	if err != nil {
		return nil, err
	}
	// Nothing below may refuse, since money or a place among the unpaid orders has been taken.
	b.supplies.each(b.claims[d], Supply.Hold)
	if o.PaidAt != nil {
		b.supplies.each(b.claims[d], Supply.Sell)
	}
	b.keys.Remember(d.Key, o.ID)
	if b.placed = append(b.placed, o); input.Or(d.FromCart, false) {
		b.fromCart = append(b.fromCart, o)
	}
	return o, nil
}

func (b *batch) charge(o *Order, d *Draft) error {
	seller := b.stores[o.StoreID]
	if o.Total > 0 {
		p, err := b.till.Charge(b.bill(o, seller), *d.PayWith)
		if err != nil {
			return apperr.At(err, "payWith")
		}
		o.Payments = []*ent.Payment{p}
	}
	o.markPaid(seller, d.ClerkID, b.now)
	return nil
}

func (b *batch) hold(o *Order, d *Draft) error {
	if o.Status = order.StatusUnpaid; d.ClerkID != 0 {
		return nil
	}
	if err := b.unpaid[d.BuyerID].admit(b.Zone); err != nil {
		return err
	}
	o.ExpiresAt = new(b.now.Add(b.waits.Payment))
	for _, c := range b.claims[d] {
		if c.PayBy != nil && c.PayBy.Before(*o.ExpiresAt) {
			o.ExpiresAt = c.PayBy
		}
	}
	b.deadlines = append(b.deadlines, jobs.Due{SubjectID: o.ID, At: *o.ExpiresAt, RequestID: d.requestID})
	if d.throughGateway() {
		o.Payments = []*ent.Payment{b.till.Begin(b.bill(o, b.stores[o.StoreID]), d.way, *o.ExpiresAt)}
	}
	return nil
}

func (b *batch) recall(ctx context.Context, id int64) (*Order, error) {
	if placed := db.Find(b.placed, func(o *Order) bool { return o.ID == id }); placed != nil {
		return placed, nil
	}
	return b.Records.Get(ctx, id)
}

func (b *batch) write(ctx context.Context) error {
	var lines []*ent.OrderLineCreate
	for _, o := range b.placed {
		for _, l := range o.Lines {
			lines = append(lines, b.tx.OrderLine.Create().SetID(l.ID).SetOrderID(o.ID).SetKind(l.Kind).SetItemID(l.ItemID).
				SetProductID(l.ProductID).SetName(l.Name).SetFoldedName(l.FoldedName).SetVariantName(l.VariantName).SetSku(l.Sku).
				SetUnitPrice(l.UnitPrice).SetQuantity(l.Quantity))
		}
	}
	if _, err := db.Insert(ctx, b.tx.Order.CreateBulk, db.Map(b.placed, b.row)); err != nil {
		return err
	}
	if _, err := db.Insert(ctx, b.tx.OrderLine.CreateBulk, lines); err != nil {
		return err
	}
	if err := b.supplies.save(ctx); err != nil {
		return err
	}
	if err := b.till.Save(ctx); err != nil {
		return err
	}
	if err := b.expiry.Add(ctx, b.tx, b.deadlines...); err != nil {
		return err
	}
	if b.fromCart != nil {
		if err := b.OnCheckout(ctx, b.tx, b.fromCart); err != nil {
			return err
		}
	}
	b.announce(b.tx, b.placed...)
	return b.keys.Save(ctx)
}

func (b *batch) row(o *Order) *ent.OrderCreate {
	row := b.tx.Order.Create().SetID(o.ID).SetStoreID(o.StoreID).SetBuyerID(o.BuyerID).SetClerkID(o.ClerkID).SetStatus(o.Status).
		SetFulfilment(o.Fulfilment).SetTotal(o.Total).SetNillableNote(o.Note).SetPlacedOn(o.PlacedOn).
		SetCreatedAt(o.CreatedAt).SetUpdatedAt(o.UpdatedAt).SetNillableExpiresAt(o.ExpiresAt).SetNillablePaidAt(o.PaidAt).SetNillableDueAt(o.DueAt)
	if o.Contact != nil || o.Address != nil || o.Terms != nil || o.Events != nil {
		row.SetContact(o.Contact).SetAddress(o.Address).SetTerms(o.Terms).SetEvents(o.Events)
	}
	return row
}
