package order

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/stockmovement"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
)

// goods hold stock.
type goods struct{ *catalog.Shelf }

func goodsKind(c *catalog.Service) Kind {
	return Kind{
		Name: orderline.KindGoods, Subject: orderline.KindGoods, Fulfilment: Delivery,
		Lock: func(ctx context.Context, tx *db.Tx, claims []*Claim) (Supply, error) {
			shelf, err := c.LockShelf(ctx, tx, ItemIDs(claims))
			return goods{shelf}, err
		},
		View: func(ctx context.Context, claims []*Claim) (Supply, error) {
			shelf, err := c.ViewShelf(ctx, ItemIDs(claims))
			return goods{shelf}, err
		},
	}
}

func (g goods) Offer(c *Claim) error {
	p, v, err := g.ForSale(c.ItemID, c.Quantity)
	if err == nil {
		c.Describe(p.Product, v)
	}
	return err
}

// Describe fills a claim in from the goods that it is for.
func (c *Claim) Describe(p *ent.Product, v *ent.Variant) {
	c.StoreID, c.ProductID, c.Name, c.FoldedName = p.StoreID, p.ID, p.Name, p.FoldedName
	c.VariantName, c.Sku, c.UnitPrice = v.Name, v.Sku, v.Price
}

func (g goods) Hold(c *Claim)                { g.move(c, stockmovement.KindOrdered, -c.Quantity) }
func (goods) Sell(*Claim)                    {} // the stock went when it was held
func (g goods) Release(c *Claim, units int)  { g.move(c, stockmovement.KindReleased, units) }
func (g goods) TakeBack(c *Claim, units int) { g.move(c, stockmovement.KindReturned, units) }

func (g goods) move(c *Claim, kind stockmovement.Kind, change int) {
	g.Move(catalog.Movement{VariantID: c.ItemID, Kind: kind, Change: change, OrderID: c.OrderID})
}

// pets hold the animal.
type pets struct{ *catalog.Pen }

// Adopted is the detail of a line for a pet whose store has approved the buyer's application.
type Adopted struct{}

func petKind(c *catalog.Service) Kind {
	return Kind{
		Name: orderline.KindPet, Subject: orderline.KindPet, Fulfilment: Pickup,
		Lock: func(ctx context.Context, tx *db.Tx, claims []*Claim) (Supply, error) {
			pen, err := c.LockPen(ctx, tx, ItemIDs(claims))
			return pets{pen}, err
		},
		View: func(ctx context.Context, claims []*Claim) (Supply, error) {
			pen, err := c.ViewPen(ctx, ItemIDs(claims))
			return pets{pen}, err
		},
	}
}

// ErrForAdoption refuses to sell a pet that its store wants to choose a home for.
var ErrForAdoption = apperr.New(apperr.InvalidState, "This pet is for adoption. Apply for it instead.", "该宠物仅供领养，请提交领养申请。").At("petId")

func (p pets) Offer(c *Claim) error {
	animal, err := p.ForSale(c.ItemID)
	if err != nil {
		return err
	}
	if catalog.ForAdoption(animal) && c.Detail != (Adopted{}) {
		return ErrForAdoption
	}
	c.StoreID, c.Name, c.FoldedName, c.UnitPrice = animal.StoreID, animal.Name, animal.FoldedName, animal.Price
	return nil
}

func (p pets) Hold(c *Claim)            { p.Mark(c.ItemID, pet.StatusHeld) }
func (p pets) Sell(c *Claim)            { p.Mark(c.ItemID, pet.StatusSold) }
func (p pets) Release(c *Claim, _ int)  { p.Mark(c.ItemID, pet.StatusAvailable) }
func (p pets) TakeBack(c *Claim, _ int) { p.Pen.TakeBack(c.ItemID) }

// PetOf is the id of the pet on a line, or zero.
func PetOf(line *ent.OrderLine) int64 {
	if line.Kind != orderline.KindPet {
		return 0
	}
	return line.ItemID
}
