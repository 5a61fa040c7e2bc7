package order

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/stockmovement"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/platform/db"
)

// goods hold stock.
type goods struct{ *catalog.Shelf }

func goodsKind(c *catalog.Service) kind {
	return kind{orderline.KindGoods, func(ctx context.Context, tx *db.Tx, variantIDs []int64) (supply, error) {
		shelf, err := c.LockShelf(ctx, tx, variantIDs)
		return goods{shelf}, err
	}}
}

func (g goods) offer(line *ent.OrderLine) (int64, error) {
	p, v, err := g.ForSale(line.ItemID, line.Quantity)
	if err != nil {
		return 0, err
	}
	line.ProductID, line.Name, line.FoldedName = p.ID, p.Name, p.FoldedName
	line.VariantName, line.Sku, line.UnitPrice = v.Name, v.Sku, v.Price
	return p.StoreID, nil
}

func (g goods) hold(line *ent.OrderLine) {
	g.Move(catalog.Movement{VariantID: line.ItemID, Kind: stockmovement.KindOrdered, Change: -line.Quantity, OrderID: line.OrderID})
}

func (goods) sell(*ent.OrderLine) {} // the stock went when it was held

func (g goods) release(line *ent.OrderLine) {
	g.Move(catalog.Movement{VariantID: line.ItemID, Kind: stockmovement.KindReleased, Change: line.Quantity, OrderID: line.OrderID})
}

// pets hold the animal.
type pets struct{ *catalog.Pen }

func petKind(c *catalog.Service) kind {
	return kind{orderline.KindPet, func(ctx context.Context, tx *db.Tx, petIDs []int64) (supply, error) {
		pen, err := c.LockPen(ctx, tx, petIDs)
		return pets{pen}, err
	}}
}

func (p pets) offer(line *ent.OrderLine) (int64, error) {
	animal, err := p.ForSale(line.ItemID)
	if err != nil {
		return 0, err
	}
	line.Name, line.FoldedName, line.UnitPrice = animal.Name, animal.FoldedName, animal.Price
	return animal.StoreID, nil
}

func (p pets) hold(line *ent.OrderLine)    { p.Mark(line.ItemID, pet.StatusHeld) }
func (p pets) sell(line *ent.OrderLine)    { p.Mark(line.ItemID, pet.StatusSold) }
func (p pets) release(line *ent.OrderLine) { p.Mark(line.ItemID, pet.StatusAvailable) }

// PetOf is the id of the pet on a line, or zero.
func PetOf(line *ent.OrderLine) int64 {
	if line.Kind != orderline.KindPet {
		return 0
	}
	return line.ItemID
}
