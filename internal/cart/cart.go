// Package cart keeps what a customer has saved for checkout: a cart and an address book.
package cart

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/cartitem"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/store"
)

const maxItems = 200

// Service keeps carts and address books.
type Service struct {
	*platform.Platform

	catalog *catalog.Service
	stores  *store.Service
	items   *cache.Queries[[]*ent.CartItem]
}

// New makes the service.
func New(p *platform.Platform, stores *store.Service, goods *catalog.Service, orders *order.Service) *Service {
	s := &Service{Platform: p, catalog: goods, stores: stores, items: cache.NewQueries[[]*ent.CartItem](p.Cache, "cart")}
	orders.OnCheckout = s.takeOut
	return s
}

// Add puts more of something in the caller's cart.
func (s *Service) Add(ctx context.Context, line order.LineInput) (*Cart, error) {
	var check input.Check
	check.Between("quantity", line.Quantity, 1, order.MaxQuantity)
	return s.put(ctx, &check, line, func(held int) int { return held + input.Or(line.Quantity, 1) })
}

// Set says how many of something the caller's cart holds. Zero takes it out, even if it is no longer sold.
func (s *Service) Set(ctx context.Context, line order.LineInput) (*Cart, error) {
	var check input.Check
	check.Between("quantity", line.Quantity, 0, order.MaxQuantity)
	return s.put(ctx, &check, line, func(int) int { return input.Or(line.Quantity, 1) })
}

func (s *Service) put(ctx context.Context, check *input.Check, line order.LineInput, quantity func(held int) int) (*Cart, error) {
	kind, id := line.Check(check)
	if check.Err() != nil {
		return nil, check.Err()
	}
	return s.edit(ctx, func(ctx context.Context, tx *db.Tx, userID int64) error {
		held, err := tx.CartItem.Query().Where(cartitem.UserID(userID)).All(ctx)
		if err != nil {
			return err
		}
		isPet := kind == orderline.KindPet
		item := cmp.Or(db.Find(held, func(item *ent.CartItem) bool { return item.ItemID == id && (item.ProductID == 0) == isPet }), new(ent.CartItem))
		wanted := min(quantity(item.Quantity), order.MaxQuantity)
		if isPet {
			wanted = min(wanted, 1)
		}
		switch {
		case wanted == 0:
			_, err = tx.CartItem.Delete().Where(cartitem.ID(item.ID)).Exec(ctx)
			return err
		case item.ID != 0:
			return tx.CartItem.Update().Where(cartitem.ID(item.ID)).SetQuantity(wanted).Exec(ctx)
		case len(held) >= maxItems:
			return apperr.New(apperr.InvalidState, "A cart holds at most %d things.", "购物车最多放 %d 种商品。", maxItems)
		}
		row := tx.CartItem.Create().SetID(tx.NewID()).SetUserID(userID).SetItemID(id).SetQuantity(wanted)
		if err := s.describe(ctx, row, kind, id); err != nil {
			return err
		}
		return row.Exec(ctx)
	})
}

func (s *Service) describe(ctx context.Context, row *ent.CartItemCreate, kind orderline.Kind, id int64) error {
	if kind == orderline.KindPet {
		p, err := s.catalog.Pets.Get(ctx, id)
		if p == nil || !p.Listed {
			return cmp.Or[error](err, catalog.ErrNoPet.At("petId"))
		} else if catalog.ForAdoption(p) {
			return order.ErrForAdoption
		}
		row.SetStoreID(p.StoreID).SetName(p.Name)
		return nil
	}
	productID, err := s.catalog.ProductOf(ctx, id)
	if err != nil {
		return apperr.At(err, "variantId")
	}
	p, err := s.catalog.Products.Get(ctx, productID)
	if p == nil || !p.Listed || p.Variant(id) == nil {
		return cmp.Or[error](err, catalog.ErrNoProduct.At("variantId"))
	}
	row.SetStoreID(p.StoreID).SetProductID(p.ID).SetName(p.Name)
	return nil
}

// Clear empties the caller's cart, or its part from one store.
func (s *Service) Clear(ctx context.Context, storeID *int64) (*Cart, error) {
	return s.edit(ctx, func(ctx context.Context, tx *db.Tx, userID int64) error {
		_, err := tx.CartItem.Delete().Where(cartitem.UserID(userID), db.If(storeID, cartitem.StoreID)).Exec(ctx)
		return err
	})
}

func (s *Service) edit(ctx context.Context, change func(ctx context.Context, tx *db.Tx, userID int64) error) (*Cart, error) {
	err := s.asOwner(ctx, func(ctx context.Context, tx *db.Tx, userID int64) error {
		s.items.Changed(tx, userID)
		return change(ctx, tx, userID)
	})
	if err != nil {
		return nil, err
	}
	return s.View(ctx)
}

// asOwner works under the caller's lock, which guards their cart and their address book.
func (s *Service) asOwner(ctx context.Context, work func(ctx context.Context, tx *db.Tx, userID int64) error) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if err := idempotency.LockCaller(ctx, tx, authz.UserID(ctx)); err != nil {
			return err
		}
		return work(ctx, tx, authz.UserID(ctx))
	})
}

// takeOut removes from each buyer's cart the things that they have just ordered.
func (s *Service) takeOut(ctx context.Context, tx *db.Tx, orders []*order.Order) error {
	ordered := db.Map(orders, func(o *order.Order) predicate.CartItem {
		s.items.Changed(tx, o.BuyerID)
		return cartitem.And(cartitem.UserID(o.BuyerID), cartitem.ItemIDIn(db.Map(o.Lines, func(line *ent.OrderLine) int64 { return line.ItemID })...))
	})
	_, err := tx.CartItem.Delete().Where(cartitem.Or(ordered...)).Exec(ctx)
	return err
}
