package order

import (
	"context"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/store"
)

// batch places many orders with a fixed number of statements.
type batch struct {
	*Service
	tx  *db.Tx
	now time.Time

	keys     *idempotency.Book
	unpaid   map[int64]*unpaidRecord
	supplies supplies
	till     *payment.Till
	stores   map[int64]*ent.Store

	placed []*Order
}

// placeAll locks what the drafts name, decides each in memory, and writes in bulk.
// One draft's refusal leaves the others standing.
func (s *Service) placeAll(ctx context.Context, tx *db.Tx, drafts []*draft) ([]db.Outcome[*Order], error) {
	b := &batch{Service: s, tx: tx}
	if err := b.lock(ctx, drafts); err != nil {
		return nil, err
	}
	outcomes, err := db.Decide(drafts, func(d *draft) (*Order, error) { return b.decide(ctx, d) })
	if err != nil {
		return nil, err
	}
	return outcomes, b.write(ctx)
}

func (b *batch) lock(ctx context.Context, drafts []*draft) (err error) {
	var payers, holders []int64
	var lines []*ent.OrderLine
	for _, d := range drafts {
		if d.PayWith != nil {
			payers = append(payers, d.buyerID)
		} else {
			holders = append(holders, d.buyerID)
		}
		lines = append(lines, d.lines()...)
	}
	if err := idempotency.LockCallers(ctx, b.tx, slices.Concat(payers, holders)...); err != nil {
		return err
	}
	if b.keys, err = idempotency.Open(ctx, b.tx, db.Map(drafts, func(d *draft) *idempotency.Key { return d.key })...); err != nil {
		return err
	}
	if b.unpaid, err = b.unpaidRecords(ctx, b.tx, holders); err != nil {
		return err
	}
	if b.supplies, err = b.lockSupplies(ctx, b.tx, lines); err != nil {
		return err
	}
	if b.till, err = payment.Open(ctx, b.tx, payers...); err != nil {
		return err
	}
	// Stores need no lock: closing one first locks and delists all that it sells.
	var storeIDs []int64
	for _, line := range lines {
		if storeID, refusal := b.supplies[line.Kind].offer(line); refusal == nil {
			storeIDs = append(storeIDs, storeID)
		}
	}
	b.stores, err = store.Read(ctx, b.tx.Store, storeIDs)
	b.now = b.tx.Now()
	return err
}

func (b *batch) decide(ctx context.Context, d *draft) (*Order, error) {
	if first, err := b.keys.Recall(d.key); err != nil {
		return nil, err
	} else if first != 0 {
		return b.recall(ctx, first)
	}
	o, err := b.price(d)
	if err != nil {
		return nil, err
	}
	// Nothing below may refuse once money or a place among the unpaid orders has been taken.
	if d.PayWith != nil {
		o.Status, o.PaidAt = order.StatusPaid, &b.now
		err = apperr.At(b.till.Charge(bill(o, b.stores[o.StoreID])), "payWith")
	} else {
		o.Status, o.ExpiresAt = order.StatusUnpaid, new(b.now.Add(b.ttl))
		err = b.unpaid[d.buyerID].admit(b.Zone)
	}
	if err != nil {
		return nil, err
	}
	b.supplies.each(o.Lines, supply.hold)
	if o.Status == order.StatusPaid {
		b.supplies.each(o.Lines, supply.sell)
	}
	b.keys.Remember(d.key, o.ID)
	b.placed = append(b.placed, o)
	return o, nil
}

func (b *batch) recall(ctx context.Context, id int64) (*Order, error) {
	if at := slices.IndexFunc(b.placed, func(o *Order) bool { return o.ID == id }); at >= 0 {
		return b.placed[at], nil
	}
	return b.Records.Get(ctx, id)
}

func (b *batch) price(d *draft) (*Order, error) {
	o := &Order{
		Order: &ent.Order{ID: b.tx.NewID(), BuyerID: d.buyerID, Note: d.Note, CreatedAt: b.now, UpdatedAt: b.now},
		Lines: d.lines(),
	}
	units := 0
	for i, line := range o.Lines {
		storeID, err := b.supplies[line.Kind].offer(line)
		if err == nil && i > 0 && storeID != o.StoreID {
			err = apperr.New(apperr.InvalidInput, "This is from another store. Order from one store at a time.", "该商品来自其他门店，请按门店分别下单。")
		}
		if err != nil {
			return nil, apperr.At(err, "lines", d.items[i].line)
		}
		line.ID, line.OrderID, o.StoreID = b.tx.NewID(), o.ID, storeID
		o.Total += line.UnitPrice.Times(line.Quantity)
		units += line.Quantity
	}
	seller := b.stores[o.StoreID]
	if limit := seller.MaxUnitsPerOrder; limit > 0 && units > limit {
		return nil, apperr.Invalid("lines", "This store limits an order to %d units.", "本店每单限购 %d 件。", limit)
	}
	if d.ExpectedTotal != nil && *d.ExpectedTotal != o.Total {
		return nil, apperr.New(apperr.PriceChanged, "The total is now ¥%s.", "当前总价为 ¥%s。", o.Total).At("expectedTotal")
	}
	o.PlacedOn = clock.DateIn(b.now, store.Zone(seller))
	return o, nil
}

func (b *batch) write(ctx context.Context) error {
	var orders []*ent.OrderCreate
	var lines []*ent.OrderLineCreate
	var deadlines []jobs.Due
	for _, o := range b.placed {
		orders = append(orders, b.tx.Order.Create().SetID(o.ID).SetStoreID(o.StoreID).SetBuyerID(o.BuyerID).SetStatus(o.Status).
			SetTotal(o.Total).SetNillableNote(o.Note).SetPlacedOn(o.PlacedOn).SetCreatedAt(o.CreatedAt).SetUpdatedAt(o.UpdatedAt).
			SetNillableExpiresAt(o.ExpiresAt).SetNillablePaidAt(o.PaidAt))
		for _, l := range o.Lines {
			lines = append(lines, b.tx.OrderLine.Create().SetID(l.ID).SetOrderID(o.ID).SetKind(l.Kind).SetItemID(l.ItemID).
				SetProductID(l.ProductID).SetName(l.Name).SetFoldedName(l.FoldedName).SetVariantName(l.VariantName).SetSku(l.Sku).
				SetUnitPrice(l.UnitPrice).SetQuantity(l.Quantity))
		}
		if o.ExpiresAt != nil {
			deadlines = append(deadlines, jobs.Due{SubjectID: o.ID, At: *o.ExpiresAt})
		}
	}
	if _, err := db.Insert(ctx, b.tx.Order.CreateBulk, orders); err != nil {
		return err
	}
	if _, err := db.Insert(ctx, b.tx.OrderLine.CreateBulk, lines); err != nil {
		return err
	}
	if err := b.supplies.save(ctx); err != nil {
		return err
	}
	payments, err := b.till.Save(ctx)
	if err != nil {
		return err
	}
	for _, o := range b.placed {
		o.Payments = payments[o.ID]
	}
	if err := b.expiry.Add(ctx, b.tx, deadlines...); err != nil {
		return err
	}
	b.announce(b.tx, b.placed...)
	return b.keys.Save(ctx)
}
