package order

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/reads"
	"github.com/pet-home/pethome/internal/platform/search"
)

const (
	// Below this many orders, the database searches them fast enough.
	largeTable       = 20_000
	registerInterval = 500 * time.Millisecond
	buildChunk       = 5000
	catchUpChunk     = 500
)

// Register answers searches of a large table from memory, where counting a million orders takes milliseconds.
// It adds nothing to an order's transaction: it hears of changes from the feed, and reads them afterwards.
type Register struct {
	// From is the number of orders at which a search has the register built.
	From int

	orders    *Service
	nicknames *search.Index
	// asked says that the database has had to answer a search.
	asked atomic.Bool

	// updating lets one reader of the database work at a time, so that an older state never replaces a newer one.
	updating sync.Mutex
	mu       sync.RWMutex
	built    atomic.Pointer[entries]

	news struct {
		sync.Mutex
		// changed is nil until the register is wanted.
		changed map[int64]struct{}
		gapFrom time.Time
	}
}

func (s *Service) newRegister(nicknames *search.Index) *Register {
	r := &Register{From: largeTable, orders: s, nicknames: nicknames}
	s.Feed.Listen(r.hear)
	s.Jobs.Every("keep up the register of orders", registerInterval, r.keepUp)
	return r
}

// Ready reports that searches no longer go to the database.
func (r *Register) Ready() bool { return r.built.Load() != nil }

func (r *Register) hear(ids []int64, gapFrom time.Time) {
	r.news.Lock()
	defer r.news.Unlock()
	if r.news.changed == nil {
		return
	}
	for _, id := range ids {
		r.news.changed[id] = struct{}{}
	}
	if r.news.gapFrom.IsZero() || !gapFrom.IsZero() && gapFrom.Before(r.news.gapFrom) {
		r.news.gapFrom = gapFrom
	}
}

// takeNews returns what has been heard, and has the register listen from now on.
func (r *Register) takeNews() (ids []int64, gapFrom time.Time) {
	r.news.Lock()
	defer r.news.Unlock()
	ids, gapFrom = slices.Collect(maps.Keys(r.news.changed)), r.news.gapFrom
	r.news.changed, r.news.gapFrom = map[int64]struct{}{}, time.Time{}
	return ids, gapFrom
}

// keepUp leaves a search little to catch up on.
func (r *Register) keepUp(ctx context.Context) error {
	if r.Ready() {
		return r.catchUp(ctx)
	} else if !r.asked.Swap(false) {
		return nil
	}
	last, err := r.orders.DB.Order.Query().Offset(r.From - 1).Limit(1).IDs(ctx)
	if len(last) == 0 {
		return err
	}
	if err := r.build(ctx); err != nil {
		r.asked.Store(true) // it is listening by now, and only a build empties what it hears
		return err
	}
	return nil
}

func (r *Register) build(ctx context.Context) error {
	r.updating.Lock()
	defer r.updating.Unlock()
	r.takeNews() // whatever commits from here on is heard, and whatever did before is read
	all := &entries{}
	for after := int64(0); ; {
		rows, err := r.readOrders(ctx, order.IDGT(after), buildChunk)
		if err != nil {
			return err
		} else if len(rows) == 0 {
			break
		}
		last := rows[len(rows)-1].ID
		names, err := r.readNames(ctx, orderline.And(orderline.OrderIDGT(after), orderline.OrderIDLTE(last)))
		if err != nil {
			return err
		}
		all.put(rows, names)
		after = last
	}
	// Any term has the index loaded, which the first search by nickname would otherwise wait for.
	if _, err := r.nicknames.Find(ctx, " ", nil); err != nil {
		return err
	}
	r.built.Store(all)
	return nil
}

func (r *Register) catchUp(ctx context.Context) error {
	r.updating.Lock()
	defer r.updating.Unlock()
	ids, gapFrom := r.takeNews()
	err := r.reread(ctx, ids, gapFrom)
	if err != nil {
		r.hear(ids, gapFrom)
	}
	return err
}

func (r *Register) reread(ctx context.Context, ids []int64, gapFrom time.Time) error {
	if !gapFrom.IsZero() {
		missed, err := r.orders.changedSince(ctx, gapFrom)
		if err != nil {
			return err
		}
		ids = append(missed, ids...)
	}
	slices.Sort(ids)
	all := r.built.Load()
	for chunk := range slices.Chunk(slices.Compact(ids), catchUpChunk) {
		rows, err := r.readOrders(ctx, order.IDIn(chunk...), len(chunk))
		if err != nil {
			return err
		}
		var names map[int64][]string
		if fresh := db.Filter(chunk, all.lacks); len(fresh) > 0 {
			if names, err = r.readNames(ctx, orderline.OrderIDIn(fresh...)); err != nil {
				return err
			}
		}
		r.mu.Lock()
		all.put(rows, names)
		r.mu.Unlock()
	}
	return nil
}

// find returns the ids that match, newest first, with every change that this server has made or heard of.
func (r *Register) find(ctx context.Context, c criteria) ([]int64, error) {
	reads.From(ctx).Live()
	if err := r.catchUp(ctx); err != nil {
		return nil, err
	}
	var buyers search.Found
	if c.nickname != "" {
		var err error
		if buyers, err = r.nicknames.Find(ctx, c.nickname, nil); err != nil {
			return nil, err
		}
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.built.Load().match(c, buyers.IDs), nil
}

func (r *Register) readOrders(ctx context.Context, which predicate.Order, most int) ([]*ent.Order, error) {
	return r.orders.DB.Order.Query().Where(which).Order(order.ByID()).Limit(most).
		Select(order.FieldStoreID, order.FieldBuyerID, order.FieldStatus, order.FieldFulfilment, order.FieldPlacedOn).All(ctx)
}

// readNames comes after readOrders. Lines commit with their order and keep their names, so none is missed.
func (r *Register) readNames(ctx context.Context, which predicate.OrderLine) (map[int64][]string, error) {
	lines, err := r.orders.DB.OrderLine.Query().Where(which).Select(orderline.FieldOrderID, orderline.FieldFoldedName).All(ctx)
	names := make(map[int64][]string, len(lines))
	for _, line := range lines {
		names[line.OrderID] = append(names[line.OrderID], line.FoldedName)
	}
	return names, err
}
