package cart

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/cartitem"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
)

// Availability is a value of the schema's Availability.
type Availability string

// Only what is available counts towards a subtotal.
const (
	Available Availability = "AVAILABLE"
	TooFew    Availability = "TOO_FEW"
	SoldOut   Availability = "SOLD_OUT"
	Gone      Availability = "GONE"
)

// Cart is a person's saved items, at today's prices.
type Cart struct {
	Groups   []*Group
	Units    int
	Subtotal money.Fen
}

// Group is the part of a cart that one order could hold.
type Group struct {
	StoreID  int64
	Items    []*Item
	Subtotal money.Fen
}

// Item is one thing in a cart. Its links and price are nil once it is gone.
type Item struct {
	VariantID, PetID *int64
	Name             string
	Quantity         int
	Availability     Availability
	UnitPrice        *money.Fen
	Product          *catalog.Product
	Variant          *ent.Variant
	Pet              *ent.Pet
}

// View is the caller's cart, with the latest additions first.
func (s *Service) View(ctx context.Context) (*Cart, error) {
	userID := authz.UserID(ctx)
	rows, err := s.items.Get(ctx, userID, "", func(ctx context.Context) ([]*ent.CartItem, error) {
		return s.DB.CartItem.Query().Where(cartitem.UserID(userID)).Order(ent.Desc(cartitem.FieldID)).All(ctx)
	})
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		s.stores.Records.Expect(ctx, row.StoreID)
		if s.catalog.Products.Expect(ctx, row.ProductID); row.ProductID == 0 {
			s.catalog.Pets.Expect(ctx, row.ItemID)
		}
	}
	cart := new(Cart)
	for _, row := range rows {
		item := &Item{Name: row.Name, Quantity: row.Quantity, Availability: Gone}
		look := s.lookAtGoods
		if row.ProductID == 0 {
			look = s.lookAtPet
		}
		if err := look(ctx, item, row); err != nil {
			return nil, err
		}
		cart.add(row.StoreID, item)
	}
	return cart, nil
}

func (c *Cart) add(storeID int64, item *Item) {
	group := db.Find(c.Groups, func(g *Group) bool { return g.StoreID == storeID })
	if group == nil {
		group = &Group{StoreID: storeID}
		c.Groups = append(c.Groups, group)
	}
	if group.Items, c.Units = append(group.Items, item), c.Units+item.Quantity; item.Availability == Available {
		cost := item.UnitPrice.Times(item.Quantity)
		group.Subtotal, c.Subtotal = group.Subtotal+cost, c.Subtotal+cost
	}
}

func (s *Service) lookAtGoods(ctx context.Context, item *Item, row *ent.CartItem) error {
	item.VariantID = &row.ItemID
	p, err := s.catalog.Products.Get(ctx, row.ProductID)
	if p == nil || !p.Listed || p.Variant(row.ItemID) == nil {
		return err
	}
	item.Product, item.Variant, item.Name = p, p.Variant(row.ItemID), p.Name
	stock, err := s.catalog.Stocks.Get(ctx, row.ItemID)
	item.offer(item.Variant.Price, stock)
	return err
}

func (s *Service) lookAtPet(ctx context.Context, item *Item, row *ent.CartItem) error {
	item.PetID = &row.ItemID
	p, err := s.catalog.Pets.Get(ctx, row.ItemID)
	if p == nil || !p.Listed || catalog.ForAdoption(p) {
		return err
	}
	item.Pet, item.Name = p, p.Name
	if item.offer(p.Price, 1); !catalog.Available(p) {
		item.Availability = SoldOut
	}
	return nil
}

func (item *Item) offer(price money.Fen, stock int) {
	switch item.UnitPrice = &price; {
	case stock == 0:
		item.Availability = SoldOut
	case stock < item.Quantity:
		item.Availability = TooFew
	default:
		item.Availability = Available
	}
}
