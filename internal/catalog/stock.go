package catalog

import (
	"context"

	"github.com/pet-home/pethome/ent"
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
	check.Add(s.authoriseStock(ctx, in.VariantID))
	check.Between("quantity", &in.Quantity, 1, maxStock)
	check.Reason("reason", &in.Reason)
	key, err := idempotency.New(ctx, action, in.IdempotencyKey, in)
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
	productID, err := s.productOf(ctx, variantID)
	if err == nil {
		_, err = s.authorise(ctx, productID, authz.StockMove)
	}
	return apperr.At(err, "variantId")
}
