package order

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/internal/platform/db"
)

// kind is all that differs between the things that can be ordered.
type kind struct {
	name orderline.Kind
	lock func(ctx context.Context, tx *db.Tx, itemIDs []int64) (supply, error)
}

// supply is the locked items of one kind. It works in memory until save.
type supply interface {
	// offer fills in the line's name and price and returns its store, or refuses. It holds nothing.
	offer(line *ent.OrderLine) (storeID int64, err error)
	hold(line *ent.OrderLine)
	sell(line *ent.OrderLine)
	release(line *ent.OrderLine)
	Save(ctx context.Context) error
}

type supplies map[orderline.Kind]supply

// lockSupplies locks whatever the lines name. The kinds are listed in the order of locking.
func (s *Service) lockSupplies(ctx context.Context, tx *db.Tx, lines []*ent.OrderLine) (supplies, error) {
	byKind := db.Group(lines, func(line *ent.OrderLine) orderline.Kind { return line.Kind })
	locked := supplies{}
	for _, k := range s.kinds {
		if byKind[k.name] == nil {
			continue
		}
		supply, err := k.lock(ctx, tx, db.Map(byKind[k.name], func(line *ent.OrderLine) int64 { return line.ItemID }))
		if err != nil {
			return nil, err
		}
		locked[k.name] = supply
	}
	return locked, nil
}

func (all supplies) each(lines []*ent.OrderLine, step func(supply, *ent.OrderLine)) {
	for _, line := range lines {
		step(all[line.Kind], line)
	}
}

func (all supplies) save(ctx context.Context) error {
	for _, supply := range all {
		if err := supply.Save(ctx); err != nil {
			return err
		}
	}
	return nil
}

// settle sells or releases what an order holds.
func (s *Service) settle(ctx context.Context, tx *db.Tx, o *Order, step func(supply, *ent.OrderLine)) error {
	locked, err := s.lockSupplies(ctx, tx, o.Lines)
	if err != nil {
		return err
	}
	locked.each(o.Lines, step)
	return locked.save(ctx)
}
