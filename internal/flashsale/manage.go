package flashsale

import (
	"cmp"
	"context"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/stockmovement"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/store"
)

const (
	maxQuantity = 100_000
	maxReach    = 366 * 24 * time.Hour
)

// CreateInput sets stock aside for a sale.
type CreateInput struct {
	VariantID      int64     `json:"variantId,string"`
	Price          money.Fen `json:"priceFen"`
	Quantity       int       `json:"quantity"`
	StartsAt       time.Time `json:"startsAt"`
	EndsAt         time.Time `json:"endsAt"`
	IdempotencyKey *string   `json:"-"`
}

// Create takes the units out of stock at once, for the store's managers.
func (s *Service) Create(ctx context.Context, in CreateInput) (*ent.FlashSale, error) {
	var check input.Check
	check.Price("price", &in.Price)
	check.Between("quantity", &in.Quantity, 1, maxQuantity)
	check.That(in.EndsAt.After(in.StartsAt), "endsAt", "This must be after the start.", "结束须晚于开始。")
	key, err := idempotency.New(ctx, "flashSaleCreate", in.IdempotencyKey, in)
	p, refusal := s.catalog.AuthoriseVariant(ctx, in.VariantID, authz.CatalogEdit)
	if refusal != nil {
		return idempotency.Repeated(ctx, key, s.DB, s.Clock.Now(ctx), refusal, func(id int64) (*ent.FlashSale, bool, error) {
			sale, err := s.Records.Get(ctx, id)
			return sale, sale != nil && authz.Holds(ctx, authz.CatalogEdit, sale.StoreID), err
		})
	}
	if check.Add(err); check.Err() != nil {
		return nil, check.Err()
	}
	id, err := key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) { return s.create(ctx, tx, p, in) })
	if err != nil {
		return nil, err
	}
	return s.Records.Get(ctx, id)
}

func (s *Service) create(ctx context.Context, tx *db.Tx, p *catalog.Product, in CreateInput) (int64, error) {
	if left := in.EndsAt.Sub(tx.Now()); left <= 0 || left > maxReach {
		return 0, apperr.Invalid("endsAt", "This must be still to come, and within a year.", "结束时间须在今后一年之内。")
	}
	if err := store.KeepOpen(ctx, tx, p.StoreID); err != nil {
		return 0, apperr.At(err, "variantId")
	}
	shelf, err := s.catalog.LockShelf(ctx, tx, []int64{in.VariantID})
	if err != nil {
		return 0, err
	}
	if _, _, err := shelf.ForSale(in.VariantID, in.Quantity); err != nil {
		return 0, err
	}
	shelf.Move(catalog.Movement{VariantID: in.VariantID, Kind: stockmovement.KindSetAside, Change: -in.Quantity, ActorID: authz.UserID(ctx)})
	id := tx.NewID()
	err = tx.FlashSale.Create().SetID(id).SetStoreID(p.StoreID).SetProductID(p.ID).SetVariantID(in.VariantID).SetPrice(in.Price).
		SetQuantity(in.Quantity).SetRemaining(in.Quantity).SetStartsAt(in.StartsAt).SetEndsAt(in.EndsAt).Exec(ctx)
	if err != nil {
		return 0, err
	}
	if err := shelf.Save(ctx); err != nil {
		return 0, err
	}
	if err := s.ending.Add(ctx, tx, jobs.Due{SubjectID: id, At: in.EndsAt}); err != nil {
		return 0, err
	}
	s.Records.Changed(tx, id)
	s.lists.Changed(tx, cache.Everyone, p.StoreID)
	return id, audit.Record(ctx, tx, "flashSaleCreate", p.StoreID, id, in)
}

// End stops a sale early, for the store's managers. Its orders stand.
func (s *Service) End(ctx context.Context, id int64) (*ent.FlashSale, error) {
	seen, err := s.Records.Get(ctx, id)
	if seen == nil {
		return nil, cmp.Or[error](err, errNoSale)
	}
	if err := authz.Require(ctx, authz.CatalogEdit, seen.StoreID); err != nil {
		return nil, err
	}
	err = s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if err := s.end(ctx, tx, id); err != nil {
			return err
		}
		return audit.Record(ctx, tx, "flashSaleEnd", seen.StoreID, id, nil)
	})
	if err != nil {
		return nil, err
	}
	return s.Records.Get(ctx, id)
}

func (s *Service) endOnTime(ctx context.Context, id int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error { return s.end(ctx, tx, id) })
}

func (s *Service) end(ctx context.Context, tx *db.Tx, id int64) error {
	q, err := s.lockSales(ctx, tx, []int64{id})
	if err != nil {
		return err
	}
	sale := q.sales[id]
	if sale.Closed {
		return nil
	}
	sale.Closed, q.moved[id] = true, sale
	s.lists.Changed(tx, cache.Everyone, sale.StoreID)
	return q.Save(ctx)
}
