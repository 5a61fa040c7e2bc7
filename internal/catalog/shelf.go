package catalog

import (
	"context"
	"maps"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/ent/stockmovement"
	"github.com/pet-home/pethome/ent/variant"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
)

// Shelf holds locked products, whose stock it moves in memory and then writes in bulk. It is the
// only way in which stock changes.
type Shelf struct {
	service   *Service
	tx        *db.Tx
	products  map[int64]*Product
	variants  map[int64]*ent.Variant
	movements []Movement
}

// Movement is one change of a variant's stock.
type Movement struct {
	VariantID        int64
	Kind             stockmovement.Kind
	Change           int
	Reason           string
	OrderID, ActorID int64
}

// LockShelf locks the products that these variants belong to, deleted ones included.
func (s *Service) LockShelf(ctx context.Context, tx *db.Tx, variantIDs []int64) (*Shelf, error) {
	var productIDs []int64
	if err := tx.Variant.Query().Where(variant.IDIn(variantIDs...)).Select(variant.FieldProductID).Scan(ctx, &productIDs); err != nil {
		return nil, err
	}
	return s.lockProducts(ctx, tx, productIDs)
}

// ViewShelf reads the same products without locks. That shelf is only for asking what is for sale.
func (s *Service) ViewShelf(ctx context.Context, variantIDs []int64) (*Shelf, error) {
	owners := db.Among(product.FieldID, variant.Table, variant.FieldProductID, variant.IDIn(variantIDs...))
	products, err := readProducts(ctx, s.DB.Product.Query().Where(owners), s.DB.Variant.Query())
	return s.newShelf(nil, products), err
}

// StoreIDs names the stores that the products belong to.
func (sh *Shelf) StoreIDs() []int64 {
	return db.Map(slices.Collect(maps.Values(sh.products)), func(p *Product) int64 { return p.StoreID })
}

func (s *Service) lockProducts(ctx context.Context, tx *db.Tx, ids []int64) (*Shelf, error) {
	products, err := readProducts(ctx, tx.Product.Query().Where(product.IDIn(ids...), db.ForUpdate), tx.Variant.Query())
	return s.newShelf(tx, products), err
}

func (s *Service) newShelf(tx *db.Tx, products map[int64]*Product) *Shelf {
	shelf := &Shelf{service: s, tx: tx, products: products, variants: map[int64]*ent.Variant{}}
	for _, p := range products {
		for _, v := range p.Variants {
			shelf.variants[v.ID] = v
		}
	}
	return shelf
}

// ForSale returns a variant that can be ordered in this quantity, with its product.
func (sh *Shelf) ForSale(variantID int64, quantity int) (*Product, *ent.Variant, error) {
	v := sh.variants[variantID]
	if v == nil || v.Deleted || !sh.products[v.ProductID].Listed {
		return nil, nil, ErrNoProduct.At("variantId")
	}
	return sh.products[v.ProductID], v, sh.covers(v, quantity)
}

func (sh *Shelf) covers(v *ent.Variant, quantity int) error {
	if v.Stock >= quantity {
		return nil
	}
	return apperr.New(apperr.OutOfStock, "%s has %d left.", "%s 剩余 %d 件。", sh.products[v.ProductID].Name, v.Stock).At("quantity")
}

// Move changes a variant's stock. The caller has checked that enough is there.
func (sh *Shelf) Move(m Movement) {
	sh.variants[m.VariantID].Stock += m.Change
	sh.movements = append(sh.movements, m)
}

// Save writes the movements, the new stock, and each product's lowest price and availability.
func (sh *Shelf) Save(ctx context.Context) error {
	for _, p := range sh.products {
		if err := sh.summarise(ctx, p); err != nil {
			return err
		}
	}
	if len(sh.movements) == 0 {
		return nil
	}
	now, moved := sh.tx.Now(), map[int64]bool{}
	_, err := db.Insert(ctx, sh.tx.StockMovement.CreateBulk, db.Map(sh.movements, func(m Movement) *ent.StockMovementCreate {
		moved[m.VariantID] = true
		return sh.tx.StockMovement.Create().SetID(sh.tx.NewID()).SetVariantID(m.VariantID).SetKind(m.Kind).SetChange(m.Change).
			SetReason(m.Reason).SetOrderID(m.OrderID).SetActorID(m.ActorID).SetCreatedAt(now)
	}))
	if err != nil {
		return err
	}
	ids := slices.Collect(maps.Keys(moved))
	sh.service.Stocks.Changed(sh.tx, ids...)
	return sh.tx.Variant.Update().Where(variant.IDIn(ids...)).
		Modify(db.SetEach(variant.FieldStock, ids, func(id int64) (int64, int64) { return id, int64(sh.variants[id].Stock) })).Exec(ctx)
}

func (sh *Shelf) summarise(ctx context.Context, p *Product) error {
	live := p.live()
	if len(live) == 0 {
		return nil
	}
	price, inStock := summary(live)
	if price == p.Price && inStock == p.InStock {
		return nil
	}
	sh.service.productsChanged(sh.tx, p.StoreID, p.ID)
	return sh.tx.Product.Update().Where(product.ID(p.ID)).SetPrice(price).SetInStock(inStock).Exec(ctx)
}
