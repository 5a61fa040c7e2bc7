// Package catalog keeps what the stores sell: goods with their stock, and pets.
package catalog

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/platform/search"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wordfilter"
)

// Refusals of ids that name nothing the caller may see.
var (
	ErrNoProduct = apperr.Missing("product", "商品")
	ErrNoPet     = apperr.Missing("pet", "宠物")
)

// Service keeps the catalogue.
type Service struct {
	*platform.Platform
	Products *cache.Records[*Product]
	Pets     *cache.Records[*ent.Pet]
	// Stocks has its own keys, by variant, so that a sale leaves the product's entry alone.
	Stocks *cache.Records[int]
	// OnPetGone hears, under its lock, that a pet can no longer be adopted.
	OnPetGone func(ctx context.Context, tx *db.Tx, petID int64) error

	stores                 *store.Service
	media                  *media.Service
	words                  *wordfilter.Service
	productLists, petLists *page.Lists
	productIndex, petIndex *search.Index
	categories             *cache.Queries[[]*ent.Category]
	favouriteIDs           *cache.Queries[[]int64]
}

// New makes the service.
func New(p *platform.Platform, stores *store.Service, pictures *media.Service, words *wordfilter.Service) *Service {
	s := &Service{
		Platform: p, stores: stores, media: pictures, words: words,
		productLists: cache.NewQueries[[]int64](p.Cache, "products"),
		petLists:     cache.NewQueries[[]int64](p.Cache, "pets"),
		categories:   cache.NewQueries[[]*ent.Category](p.Cache, "categories"),
		favouriteIDs: cache.NewQueries[[]int64](p.Cache, "favourites"),
	}
	s.Stocks = cache.NewRecords(p.Cache, "stock", s.loadStocks)
	s.Products = cache.NewRecords(p.Cache, "product", s.loadProducts)
	s.Products.Refers = func(ctx context.Context, p *Product) {
		stores.Records.Expect(ctx, p.StoreID)
		s.Stocks.Expect(ctx, db.Map(p.Variants, variantID)...)
	}
	s.Pets = cache.NewRecords(p.Cache, "pet", s.loadPets)
	s.Pets.Refers = func(ctx context.Context, p *ent.Pet) { stores.Records.Expect(ctx, p.StoreID) }
	s.Products.Screen(p.DB, product.Table)
	s.Pets.Screen(p.DB, pet.Table)
	s.productIndex, s.petIndex = search.New(p.DB, p.Cache, "product", s.productDocuments), search.New(p.DB, p.Cache, "pet", s.petDocuments)
	stores.OnClose(s.delistAll)
	return s
}

// visible hides what is delisted from all but its store. A listed thing never consults the caller,
// so responses about it are shared by everyone.
func visible[T any](ctx context.Context, item *T, listed bool, storeID int64) (*T, error) {
	if listed {
		return item, nil
	}
	return authz.Reveal(ctx, item, authz.CatalogList, storeID)
}

// editNeeds is the permission for an update: staff may list and delist, and nothing else.
func editNeeds(onlyListing bool) authz.Permission {
	if onlyListing {
		return authz.CatalogList
	}
	return authz.CatalogEdit
}

// delistAll also waits out any order being placed, since that holds the same rows.
func (s *Service) delistAll(ctx context.Context, tx *db.Tx, storeID int64) error {
	products, err := tx.Product.Query().Where(product.StoreID(storeID), product.Listed(true), db.ForUpdate).IDs(ctx)
	if err != nil {
		return err
	}
	pets, err := tx.Pet.Query().Where(pet.StoreID(storeID), pet.Listed(true), db.ForUpdate).IDs(ctx)
	if err != nil {
		return err
	}
	s.productsChanged(tx, storeID, products...)
	s.petsChanged(tx, storeID, pets...)
	s.productIndex.Changed(tx, products...)
	if err := tx.Product.Update().Where(product.StoreID(storeID), product.Listed(true)).SetListed(false).Exec(ctx); err != nil {
		return err
	}
	return tx.Pet.Update().Where(pet.StoreID(storeID), pet.Listed(true)).SetListed(false).Exec(ctx)
}

func (s *Service) productsChanged(tx *db.Tx, storeID int64, ids ...int64) {
	s.Products.Changed(tx, ids...)
	s.productLists.Changed(tx, cache.Everyone, storeID)
}

func (s *Service) petsChanged(tx *db.Tx, storeID int64, ids ...int64) {
	s.Pets.Changed(tx, ids...)
	s.petLists.Changed(tx, cache.Everyone, storeID)
}
