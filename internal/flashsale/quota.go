package flashsale

import (
	"context"
	"maps"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/flashbuyer"
	"github.com/pet-home/pethome/ent/flashsale"
	"github.com/pet-home/pethome/ent/stockmovement"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
)

var (
	errNotOpen = apperr.New(apperr.SaleNotOpen, "This sale has not started, or is over.", "秒杀尚未开始或已经结束。").At("id")
	errSoldOut = apperr.New(apperr.OutOfStock, "This sale has sold out.", "已抢光。").At("id")
	errRepeat  = apperr.New(apperr.AlreadyBought, "You have had your one unit in this sale.", "每人限购一件，你已参与过本场秒杀。").At("id")
)

// try is one person's in one sale.
type try struct{ SaleID, UserID int64 }

// quota is the supply of locked sales. It has the last word, whatever the gate let through.
type quota struct {
	*Service
	tx           *db.Tx
	sales, moved map[int64]*ent.FlashSale
	products     map[int64]*catalog.Product
	tried        map[try]bool
	buyers       []try
}

func (s *Service) lockSales(ctx context.Context, tx *db.Tx, ids []int64) (*quota, error) {
	rows, err := tx.FlashSale.Query().Where(flashsale.IDIn(ids...), db.ForUpdate).All(ctx)
	return &quota{Service: s, tx: tx, sales: db.Index(rows, idOf), moved: map[int64]*ent.FlashSale{}, tried: map[try]bool{}}, err
}

func (s *Service) lockQuota(ctx context.Context, tx *db.Tx, claims []*order.Claim) (order.Supply, error) {
	q, err := s.lockSales(ctx, tx, order.ItemIDs(claims))
	if err != nil || claims[0].Draft == nil {
		return q, err
	}
	// Only names are needed of the products, and whether they are listed, so they stay unlocked.
	productIDs := db.Map(slices.Collect(maps.Values(q.sales)), func(sale *ent.FlashSale) int64 { return sale.ProductID })
	if q.products, err = catalog.ReadProducts(ctx, tx.Client(), productIDs); err != nil {
		return nil, err
	}
	userIDs := db.Map(claims, func(c *order.Claim) int64 { return c.Draft.BuyerID })
	earlier, err := tx.FlashBuyer.Query().Where(flashbuyer.SaleIDIn(slices.Collect(maps.Keys(q.sales))...), flashbuyer.UserIDIn(userIDs...)).All(ctx)
	for _, row := range earlier {
		q.tried[try{row.SaleID, row.UserID}] = true
	}
	return q, err
}

func (q *quota) StoreIDs() []int64 {
	return db.Map(slices.Collect(maps.Values(q.sales)), func(sale *ent.FlashSale) int64 { return sale.StoreID })
}

// refusal says why nobody can buy from the sale now, if so.
func (s *Service) refusal(ctx context.Context, sale *ent.FlashSale, p *catalog.Product) error {
	switch {
	case s.Status(ctx, sale) != Running || p == nil || !p.Listed || p.Variant(sale.VariantID) == nil:
		return errNotOpen
	case sale.Remaining == 0:
		return errSoldOut
	}
	return nil
}

func (q *quota) Offer(c *order.Claim) error {
	sale := q.sales[c.ItemID]
	if q.tried[try{sale.ID, c.Draft.BuyerID}] {
		return errRepeat
	}
	p := q.products[sale.ProductID]
	if err := q.refusal(context.Background(), sale, p); err != nil {
		return err
	}
	c.Describe(p.Product, p.Variant(sale.VariantID))
	c.UnitPrice = sale.Price
	return nil
}

func (q *quota) Hold(c *order.Claim) {
	bought := try{c.ItemID, c.Draft.BuyerID}
	q.tried[bought], q.buyers = true, append(q.buyers, bought)
	q.add(c, -1)
}

func (*quota) Sell(*order.Claim)                    {} // the unit went when it was held
func (q *quota) Release(c *order.Claim, units int)  { q.add(c, units) }
func (q *quota) TakeBack(c *order.Claim, units int) { q.add(c, units) }

func (q *quota) add(c *order.Claim, units int) {
	q.sales[c.ItemID].Remaining += units
	q.moved[c.ItemID] = q.sales[c.ItemID]
}

// Save puts what remains of a closed sale back in stock.
func (q *quota) Save(ctx context.Context) error {
	for _, sale := range q.moved {
		if sale.Closed && sale.Remaining > 0 {
			if err := q.putBack(ctx, sale); err != nil {
				return err
			}
		}
		err := q.tx.FlashSale.Update().Where(flashsale.ID(sale.ID)).SetRemaining(sale.Remaining).SetPutBack(sale.PutBack).SetClosed(sale.Closed).Exec(ctx)
		if err != nil {
			return err
		}
		q.changed(q.tx, sale)
	}
	if q.buyers == nil {
		return nil
	}
	q.gate.admitted(q.tx, q.buyers)
	_, err := db.Insert(ctx, q.tx.FlashBuyer.CreateBulk, db.Map(q.buyers, func(t try) *ent.FlashBuyerCreate {
		return q.tx.FlashBuyer.Create().SetID(q.tx.NewID()).SetSaleID(t.SaleID).SetUserID(t.UserID)
	}))
	return err
}

func (q *quota) putBack(ctx context.Context, sale *ent.FlashSale) error {
	shelf, err := q.catalog.LockShelf(ctx, q.tx, []int64{sale.VariantID})
	if err != nil {
		return err
	}
	shelf.Move(catalog.Movement{VariantID: sale.VariantID, Kind: stockmovement.KindPutBack, Change: sale.Remaining})
	sale.Remaining, sale.PutBack = 0, sale.PutBack+sale.Remaining
	return shelf.Save(ctx)
}
