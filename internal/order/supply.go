package order

import (
	"context"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/db"
)

// How an order reaches its buyer, as the schema's Fulfilment.
const (
	Pickup   stored.Fulfilment = "PICKUP"
	Delivery stored.Fulfilment = "DELIVERY"
	Visit    stored.Fulfilment = "VISIT"
)

// Kind is all that differs between the things that can be ordered.
type Kind struct {
	Name orderline.Kind
	// Subject is what revenue reports count it under.
	Subject orderline.Kind
	// Fulfilment is Delivery for what can be sent or picked up.
	Fulfilment stored.Fulfilment
	Lock       func(context.Context, *db.Tx, []*Claim) (Supply, error)
	// View reads the same without locks. Only the kinds that can be quoted have it.
	View func(context.Context, []*Claim) (Supply, error)
	// Waives reports that the store cannot keep to an order, which makes cancelling free. Only the kinds with fees
	// have it. Without a transaction, it may read the cache.
	Waives func(context.Context, *db.Tx, *Order) (bool, error)
}

// Claim is a line, on its way to being held or released.
type Claim struct {
	*ent.OrderLine
	// These are set only while an order is being placed.
	Draft *Draft
	// Detail is whatever else the line's kind needs to know.
	Detail any

	// Offer sets these. PayBy and Terms are for a kind that has a deadline, or a fee for cancelling.
	StoreID int64
	PayBy   *time.Time
	Terms   *stored.Terms
}

// Supply is the locked items of one kind. It works in memory until Save.
type Supply interface {
	// StoreIDs names every store that Offer could.
	StoreIDs() []int64
	// Offer fills in the claim's name, price and store, or refuses. It holds nothing.
	Offer(*Claim) error
	Hold(*Claim)
	Sell(*Claim)
	// Release frees units that never reached the buyer, and TakeBack those that came back.
	Release(c *Claim, units int)
	TakeBack(c *Claim, units int)
	Save(ctx context.Context) error
}

// AddKind lets a higher package sell something else. Its locks are taken before those of earlier kinds.
func (s *Service) AddKind(k Kind) { s.kinds = append([]Kind{k}, s.kinds...) }

// The delivery fee is a line that holds nothing, and counts as goods.
func (s *Service) kind(name orderline.Kind) Kind {
	if at := slices.IndexFunc(s.kinds, func(k Kind) bool { return k.Name == name }); at >= 0 {
		return s.kinds[at]
	}
	return Kind{Name: name, Subject: orderline.KindGoods}
}

func isItem(line *ent.OrderLine) bool { return line.Kind != orderline.KindDelivery }

type supplies map[orderline.Kind]Supply

// openSupplies locks whatever the claims name or, without a transaction, only reads it.
func (s *Service) openSupplies(ctx context.Context, tx *db.Tx, claims []*Claim) (opened supplies, err error) {
	byKind := db.Group(claims, func(c *Claim) orderline.Kind { return c.Kind })
	opened = supplies{}
	for _, k := range s.kinds {
		switch {
		case byKind[k.Name] == nil:
		case tx == nil:
			opened[k.Name], err = k.View(ctx, byKind[k.Name])
		default:
			opened[k.Name], err = k.Lock(ctx, tx, byKind[k.Name])
		}
		if err != nil {
			return nil, err
		}
	}
	return opened, nil
}

// ItemIDs lists what the claims are for.
func ItemIDs(claims []*Claim) []int64 {
	return db.Map(claims, func(c *Claim) int64 { return c.ItemID })
}

func (all supplies) each(claims []*Claim, step func(Supply, *Claim)) {
	for _, c := range claims {
		step(all[c.Kind], c)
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

// settle sells, releases or takes back what some of the order's lines hold.
func (o *Locked) settle(ctx context.Context, lines []*ent.OrderLine, step func(Supply, *Claim)) error {
	claims := db.Map(db.Filter(lines, isItem), func(line *ent.OrderLine) *Claim { return &Claim{OrderLine: line, StoreID: o.StoreID} })
	locked, err := o.service.openSupplies(ctx, o.tx, claims)
	if err != nil {
		return err
	}
	locked.each(claims, step)
	return locked.save(ctx)
}
