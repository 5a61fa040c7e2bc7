// Package store keeps the stores and who works in them.
package store

import (
	"context"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/store"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/wordfilter"
)

// Refusals about a store.
var (
	ErrNoStore = apperr.Missing("store", "门店")
	ErrClosed  = apperr.New(apperr.InvalidState, "This store has closed.", "该门店已关闭。")
)

// Service keeps stores.
type Service struct {
	*platform.Platform
	Records *cache.Records[*ent.Store]
	// OnReplan hears, under the store's lock, that its hours or its staff have changed. It refuses if that
	// leaves bookings without a place, unless they are to be kept.
	OnReplan func(ctx context.Context, tx *db.Tx, storeID int64, keepBookings bool) error

	accounts *account.Service
	words    *wordfilter.Service
	lists    *page.Lists
	onClose  []func(ctx context.Context, tx *db.Tx, storeID int64) error
}

// New makes the service.
func New(p *platform.Platform, accounts *account.Service, words *wordfilter.Service) *Service {
	s := &Service{
		Platform: p, accounts: accounts, words: words,
		Records: cache.NewRecords(p.Cache, "store", func(ctx context.Context, ids []int64) (map[int64]*ent.Store, error) {
			return Read(ctx, p.DB.Store, ids)
		}),
		lists: cache.NewQueries[[]int64](p.Cache, "stores"),
	}
	s.Records.Screen(p.DB, store.Table)
	return s
}

// Read finds stores in the database, for decisions that must not rest on the cache.
func Read(ctx context.Context, stores *ent.StoreClient, ids []int64) (map[int64]*ent.Store, error) {
	rows, err := stores.Query().Where(store.IDIn(ids...)).All(ctx)
	return db.Index(rows, idOf), err
}

func idOf(row *ent.Store) int64 { return row.ID }

// Zone is the store's time zone.
func Zone(row *ent.Store) *time.Location {
	zone, _ := clock.Zone(row.TimeZone) // checked when it was set
	return zone
}

// DeliveryFee is what the store charges to send goods of this value.
func DeliveryFee(row *ent.Store, goods money.Fen) money.Fen {
	if row.FreeDeliveryFrom > 0 && goods >= row.FreeDeliveryFrom {
		return 0
	}
	return row.DeliveryFee
}

// Filter narrows the list of stores.
type Filter struct {
	Search *string
	Closed *bool
}

// List pages the stores, for anyone.
func (s *Service) List(ctx context.Context, filter Filter, r page.Request) (*page.Page[*ent.Store], error) {
	var check input.Check
	term := check.Term("search", filter.Search)
	if check.Err() != nil {
		return nil, check.Err()
	}
	query := s.DB.Store.Query().Where(store.Closed(input.Or(filter.Closed, false)), db.IfSet(term, store.FoldedNameContains))
	return page.Records(ctx, r, query, page.List[*ent.Store]{
		Records: s.Records, Sort: page.Oldest(idOf), Lists: s.lists, Owner: cache.Everyone, Filter: filter,
	})
}

// Share reads stores, and keeps them from changing until tx ends.
func Share(ctx context.Context, tx *db.Tx, ids []int64) (map[int64]*ent.Store, error) {
	rows, err := tx.Store.Query().Where(store.IDIn(ids...), db.ForShare).All(ctx)
	return db.Index(rows, idOf), err
}

// KeepOpen refuses a store that has closed, and keeps it from closing until tx ends.
func KeepOpen(ctx context.Context, tx *db.Tx, id int64) error {
	_, err := open(tx.Store.Query().Where(store.ID(id), db.ForShare).Only(ctx))
	return err
}

// LockOpen is KeepOpen for a change to what the store's lock guards.
func LockOpen(ctx context.Context, tx *db.Tx, id int64) (*ent.Store, error) {
	return open(tx.Store.Query().Where(store.ID(id), db.ForUpdate).Only(ctx))
}

func open(row *ent.Store, err error) (*ent.Store, error) {
	switch {
	case ent.IsNotFound(err):
		return nil, ErrNoStore
	case err == nil && row.Closed:
		return nil, ErrClosed
	}
	return row, err
}

func (s *Service) changed(tx *db.Tx, id int64) {
	s.Records.Changed(tx, id)
	s.lists.Changed(tx, cache.Everyone)
}
