package catalog

import (
	"context"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/platform/search"
)

// Sort is a value of the schema's ProductSort.
type Sort string

// Listing is a value of the schema's Listing.
type Listing string

// The orders and listings that a caller can ask for.
const (
	Newest    Sort = "NEWEST"
	PriceAsc  Sort = "PRICE_ASC"
	PriceDesc Sort = "PRICE_DESC"

	Listed     Listing = "LISTED"
	AnyListing Listing = "ANY"
)

// Filter is what goods and pets can both be narrowed by. Their tables name these columns alike.
type Filter struct {
	StoreID            *int64
	Search             *string
	MinPrice, MaxPrice *money.Fen
	Listing            *Listing
}

// ProductFilter narrows a list of goods.
type ProductFilter struct {
	Filter
	CategoryID *int64
	InStock    *bool
}

// PetFilter narrows a list of pets.
type PetFilter struct {
	Filter
	Species     *pet.Species
	Sex         *pet.Sex
	Status      *pet.Status
	ForAdoption *bool
}

// ListProducts pages goods.
func (s *Service) ListProducts(ctx context.Context, filter ProductFilter, sort *Sort, r page.Request) (*page.Page[*Product], error) {
	matches, err := filter.Matching(ctx)
	if err != nil {
		return nil, err
	}
	// The index has the listed goods, and so by itself answers what most people ask.
	public := input.Or(filter.Listing, Listed) == Listed
	plain := public && input.Or(sort, Newest) == Newest && filter == ProductFilter{Filter: Filter{StoreID: filter.StoreID, Search: filter.Search, Listing: filter.Listing}}
	query := s.DB.Product.Query().Where(matches)
	var found search.Found
	if plain || public && filter.term() != "" {
		if found, err = s.productIndex.Find(ctx, filter.term(), filter.StoreID); err != nil {
			return nil, err
		} else if plain {
			return page.Known(ctx, r, found.IDs, s.Products, func(p *Product) int64 { return p.ID })
		}
		query.Where(found.Narrow)
	}
	return page.Records(ctx, r, query, page.List[*Product]{
		Records: s.Products, Lists: s.productLists, Owner: input.Or(filter.StoreID, cache.Everyone), Filter: []any{filter, found.Version},
		Sort: sorted(sort, func(p *Product) (int64, int64) { return int64(p.Price), p.ID }),
	})
}

// ListPets pages pets. Sold ones show only when asked for.
func (s *Service) ListPets(ctx context.Context, filter PetFilter, sort *Sort, r page.Request) (*page.Page[*ent.Pet], error) {
	matches, err := filter.Predicate(ctx)
	if err != nil {
		return nil, err
	}
	status := pet.StatusNEQ(pet.StatusSold)
	if filter.Status != nil {
		status = pet.StatusEQ(*filter.Status)
	}
	query := s.DB.Pet.Query().Where(matches, status, db.If(filter.Species, pet.SpeciesEQ), db.If(filter.Sex, pet.SexEQ))
	if input.Or(filter.ForAdoption, false) {
		query.Where(pet.Price(0))
	} else if filter.ForAdoption != nil {
		query.Where(pet.PriceGT(0))
	}
	var found search.Found
	if filter.term() != "" {
		if found, err = s.petIndex.Find(ctx, filter.term(), filter.StoreID); err != nil {
			return nil, err
		}
		query.Where(found.Narrow)
	}
	return page.Records(ctx, r, query, page.List[*ent.Pet]{
		Records: s.Pets, Lists: s.petLists, Owner: input.Or(filter.StoreID, cache.Everyone), Filter: []any{filter, found.Version},
		Sort: sorted(sort, func(p *ent.Pet) (int64, int64) { return int64(p.Price), p.ID }),
	})
}

// Predicate checks the filter and the caller's right to it, and selects by it.
func (f Filter) Predicate(ctx context.Context) (func(*sql.Selector), error) {
	var check input.Check
	term := check.Term("search", f.Search)
	listing := input.Or(f.Listing, Listed)
	if listing != Listed {
		check.Add(authz.Require(ctx, authz.CatalogList, input.Or(f.StoreID, authz.Platform)))
	}
	return func(s *sql.Selector) {
		// Whatever is deleted is delisted too, so the public's lists need only the indexed column.
		if listing != Listed {
			product.Deleted(false)(s)
		}
		if listing != AnyListing {
			db.Flag(product.FieldListed, listing == Listed)(s)
		}
		db.If(f.StoreID, product.StoreID)(s)
		db.IfSet(term, product.FoldedNameContains)(s)
		db.If(f.MinPrice, product.PriceGTE)(s)
		db.If(f.MaxPrice, product.PriceLTE)(s)
	}, check.Err()
}

func (f Filter) term() string { return input.Fold(input.Or(f.Search, "")) }

func (s *Service) productDocuments(ctx context.Context, where func(*sql.Selector)) ([]search.Document, error) {
	rows, err := s.DB.Product.Query().Where(product.Listed(true), where).Select(product.FieldStoreID, product.FieldFoldedName).All(ctx)
	return db.Map(rows, func(p *ent.Product) search.Document {
		return search.Document{ID: p.ID, Owner: p.StoreID, Text: p.FoldedName}
	}), err
}

func (s *Service) petDocuments(ctx context.Context, where func(*sql.Selector)) ([]search.Document, error) {
	rows, err := s.DB.Pet.Query().Where(pet.Deleted(false), where).Select(pet.FieldStoreID, pet.FieldFoldedName).All(ctx)
	return db.Map(rows, func(p *ent.Pet) search.Document {
		return search.Document{ID: p.ID, Owner: p.StoreID, Text: p.FoldedName}
	}), err
}

func sorted[T any](sort *Sort, priceAndID func(T) (int64, int64)) page.Sort[T] {
	if input.Or(sort, Newest) == Newest {
		return page.Newest(func(item T) int64 { _, id := priceAndID(item); return id })
	}
	return page.Sort[T]{Column: product.FieldPrice, Descending: *sort == PriceDesc, Position: priceAndID}
}
