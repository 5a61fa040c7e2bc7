package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/ent/variant"
	"github.com/pet-home/pethome/internal/platform/db"
)

const scanPage = 500

// Matching selects all that ListProducts would list.
func (f ProductFilter) Matching(ctx context.Context) (predicate.Product, error) {
	matches, err := f.Predicate(ctx)
	return product.And(matches, db.If(f.CategoryID, product.CategoryID), db.If(f.InStock, product.InStock)), err
}

// CountVariants counts those that ScanProducts would visit.
func (s *Service) CountVariants(ctx context.Context, matches predicate.Product) (int, error) {
	return s.DB.Variant.Query().Where(variant.Deleted(false), db.Among(variant.FieldProductID, product.Table, product.FieldID, matches)).Count(ctx)
}

// ScanProducts visits products, oldest first, a page at a time and past the cache.
func (s *Service) ScanProducts(ctx context.Context, matches predicate.Product, visit func([]*Product) error) error {
	ids, err := s.DB.Product.Query().Where(matches).Order(product.ByID()).IDs(ctx)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, scanPage) {
		found, err := ReadProducts(ctx, s.DB.Client, some)
		if err != nil {
			return err
		}
		if err := visit(slices.SortedFunc(maps.Values(found), func(a, b *Product) int { return cmp.Compare(a.ID, b.ID) })); err != nil {
			return err
		}
	}
	return nil
}
