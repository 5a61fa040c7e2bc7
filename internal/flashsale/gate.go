package flashsale

import (
	"cmp"
	"context"
	"slices"

	"github.com/maypok86/otter/v2"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/flashbuyer"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
)

const (
	// This many of a server's buyers are with the database at once. The rest wait their turn, and most of
	// them then find the sale sold out.
	gateWidth       = 768
	rememberedTries = 200_000
)

// gate turns repeats and latecomers away from the cache. It reserves nothing, so nothing is stranded when a server
// dies or Redis is wiped, and a buyer whom the database refuses has kept nobody else out.
type gate struct {
	*platform.Platform
	turns chan struct{}
	// tried holds the buyers whom this process has heard of, and buyers all of a sale's, in order.
	tried    cache.Bounded[try, struct{}]
	buyers   *cache.Queries[[]int64]
	announce func([]try)
}

func newGate(p *platform.Platform) *gate {
	g := &gate{
		Platform: p, turns: make(chan struct{}, gateWidth), buyers: cache.NewQueries[[]int64](p.Cache, "flashbuyers"),
		tried: otter.Must(&otter.Options[try, struct{}]{MaximumSize: rememberedTries}),
	}
	g.announce = bus.Topic(p.Bus, "flashbuyers", func(tries []try) {
		for _, t := range tries {
			g.tried.Set(t, struct{}{})
		}
	})
	return g
}

// admitted tells every server's gate of the winners, once tx commits.
func (g *gate) admitted(tx *db.Tx, winners []try) {
	for saleID := range db.Group(winners, func(t try) int64 { return t.SaleID }) {
		g.buyers.Changed(tx, saleID)
	}
	db.Gather(tx, g, func(_ context.Context, all []try) { g.announce(all) }, winners...)
}

// hasTried asks by what remains, so that a list from before the sale sold out is not taken for the whole.
func (g *gate) hasTried(ctx context.Context, sale *ent.FlashSale, userID int64) (bool, error) {
	ids, err := g.buyers.Get(ctx, sale.ID, describe(sale).Revision, func(ctx context.Context) (ids []int64, err error) {
		err = g.DB.FlashBuyer.Query().Where(flashbuyer.SaleID(sale.ID)).Order(flashbuyer.ByUserID()).Select(flashbuyer.FieldUserID).Scan(ctx, &ids)
		return ids, err
	})
	_, found := slices.BinarySearch(ids, userID)
	return found, err
}

// Buy orders one unit for the caller.
func (s *Service) Buy(ctx context.Context, id int64, in order.PlaceInput) (*order.Order, error) {
	var check input.Check
	d := s.orders.NewDraft(ctx, &check, in)
	d.Items = []order.Item{{Kind: orderline.KindFlash, ID: id, Quantity: 1}}
	t := try{id, d.BuyerID}
	if err := cmp.Or(check.Err(), s.screen(ctx, t)); err != nil {
		return nil, err
	}
	o, err := s.inTurn(ctx, t, d)
	if apperr.Is(err, apperr.AlreadyBought) {
		s.gate.tried.Set(t, struct{}{})
	}
	if err != nil {
		return nil, err
	}
	return s.orders.Link(ctx, d, o)
}

func (s *Service) inTurn(ctx context.Context, t try, d *order.Draft) (*order.Order, error) {
	select {
	case s.gate.turns <- struct{}{}:
		defer func() { <-s.gate.turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err := s.screen(ctx, t); err != nil {
		return nil, err
	}
	return s.orders.Enqueue(d)
}

// screen refuses what the database would, as far as the cache knows.
func (s *Service) screen(ctx context.Context, t try) error {
	if _, again := s.gate.tried.GetIfPresent(t); again {
		return errRepeat
	}
	sale, err := s.Records.Get(ctx, t.SaleID)
	if sale == nil {
		return cmp.Or[error](err, errNoSale)
	}
	p, err := s.catalog.Products.Get(ctx, sale.ProductID)
	if err != nil {
		return err
	}
	refusal := s.refusal(ctx, sale, p)
	if refusal == nil {
		return nil
	}
	// A winner whose reply was lost must hear that they won, and not that the sale sold out.
	if again, err := s.gate.hasTried(ctx, sale, t.UserID); again || err != nil {
		return cmp.Or[error](err, errRepeat)
	}
	return refusal
}
