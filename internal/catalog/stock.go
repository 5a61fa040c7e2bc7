package catalog

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/ent/stockmovement"
	"github.com/pet-home/pethome/ent/variant"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
)

// Well within GraphQL's 32-bit Int, with room for released orders on top.
const maxStock = 1_000_000_000

// Stock counts as low from here, unless the caller says otherwise.
const lowStock = 5

func (s *Service) loadStocks(ctx context.Context, ids []int64) (map[int64]int, error) {
	rows, err := s.DB.Variant.Query().Where(variant.IDIn(ids...)).Select(variant.FieldStock).All(ctx)
	stocks := make(map[int64]int, len(rows))
	for _, row := range rows {
		stocks[row.ID] = row.Stock
	}
	return stocks, err
}

// StockChangeInput says how many units arrived or were lost, and why.
type StockChangeInput struct {
	VariantID      int64   `json:"variantId,string"`
	Quantity       int     `json:"quantity"`
	Reason         string  `json:"reason"`
	IdempotencyKey *string `json:"-"`
}

// ReceiveStock adds units, for the store's staff.
func (s *Service) ReceiveStock(ctx context.Context, in StockChangeInput) (*ent.Variant, error) {
	return s.changeStock(ctx, "stockReceive", in, Movement{Kind: stockmovement.KindReceived, Change: in.Quantity})
}

// WriteOffStock takes out units that no order holds, for the store's staff.
func (s *Service) WriteOffStock(ctx context.Context, in StockChangeInput) (*ent.Variant, error) {
	return s.changeStock(ctx, "stockWriteOff", in, Movement{Kind: stockmovement.KindWrittenOff, Change: -in.Quantity})
}

func (s *Service) changeStock(ctx context.Context, action string, in StockChangeInput, m Movement) (*ent.Variant, error) {
	var check input.Check
	check.Between("quantity", &in.Quantity, 1, maxStock)
	check.Reason("reason", &in.Reason)
	key, err := idempotency.New(ctx, action, in.IdempotencyKey, in)
	if refusal := s.authoriseStock(ctx, in.VariantID); refusal != nil {
		return idempotency.Repeated(ctx, key, s.DB, s.Clock.Now(ctx), refusal, func(id int64) (*ent.Variant, bool, error) {
			v, err := s.DB.Variant.Get(ctx, id)
			return v, err == nil && authz.Holds(ctx, authz.StockMove, v.StoreID), err
		})
	}
	if check.Add(err); check.Err() != nil {
		return nil, check.Err()
	}
	m.VariantID, m.Reason, m.ActorID = in.VariantID, in.Reason, authz.UserID(ctx)
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Variant, error) {
		id, err := key.Once(ctx, tx, func() (int64, error) { return in.VariantID, s.moveByHand(ctx, tx, action, in, m) })
		if err != nil {
			return nil, err
		}
		return tx.Variant.Get(ctx, id)
	})
}

func (s *Service) moveByHand(ctx context.Context, tx *db.Tx, action string, in StockChangeInput, m Movement) error {
	shelf, err := s.LockShelf(ctx, tx, []int64{m.VariantID})
	if err != nil {
		return err
	}
	v := shelf.variants[m.VariantID]
	if v.Deleted {
		return ErrNoProduct.At("variantId")
	}
	if m.Change > 0 && v.Stock+m.Change > maxStock {
		return apperr.Invalid("quantity", "Stock cannot go above %d.", "库存不能超过 %d。", maxStock)
	}
	if err := shelf.covers(v, -m.Change); err != nil {
		return err
	}
	shelf.Move(m)
	if err := shelf.Save(ctx); err != nil {
		return err
	}
	return audit.Record(ctx, tx, action, v.StoreID, v.ProductID, in)
}

// StockMovements pages a variant's history, newest first, for the store's staff.
func (s *Service) StockMovements(ctx context.Context, variantID int64, r page.Request) (*page.Page[*ent.StockMovement], error) {
	if err := s.authoriseStock(ctx, variantID); err != nil {
		return nil, err
	}
	query := s.DB.StockMovement.Query().Where(stockmovement.VariantID(variantID))
	return page.Rows(ctx, r, query, page.Newest(func(m *ent.StockMovement) int64 { return m.ID }))
}

func (s *Service) authoriseStock(ctx context.Context, variantID int64) error {
	_, err := s.AuthoriseVariant(ctx, variantID, authz.StockMove)
	return err
}

// AuthoriseVariant finds a variant's product, if the caller can see it and has the permission in its store.
func (s *Service) AuthoriseVariant(ctx context.Context, variantID int64, needs authz.Permission) (*Product, error) {
	productID, err := s.ProductOf(ctx, variantID)
	if err != nil {
		return nil, err
	}
	p, err := s.authorise(ctx, productID, needs)
	return p, apperr.At(err, "variantId")
}

// LowStock pages a store's listed variants that have at most this many left, the emptiest first, for its staff.
func (s *Service) LowStock(ctx context.Context, storeID int64, atMost *int, r page.Request) (*page.Page[*ent.Variant], error) {
	if err := authz.Require(ctx, authz.StockMove, storeID); err != nil {
		return nil, err
	}
	listed := db.Among(variant.FieldProductID, product.Table, product.FieldID, product.And(product.StoreID(storeID), product.Listed(true)))
	found, err := page.Rows(ctx, r, s.DB.Variant.Query().Where(variant.StoreID(storeID), variant.Deleted(false), variant.StockLTE(input.Or(atMost, lowStock)), listed),
		page.Sort[*ent.Variant]{Column: variant.FieldStock, Position: func(v *ent.Variant) (int64, int64) { return int64(v.Stock), v.ID }})
	if err != nil {
		return nil, err
	}
	for _, v := range found.Nodes {
		s.Products.Expect(ctx, v.ProductID)
		s.Stocks.Expect(ctx, v.ID)
	}
	return found, nil
}
