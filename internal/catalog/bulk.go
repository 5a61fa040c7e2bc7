package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/category"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/ent/stockmovement"
	"github.com/pet-home/pethome/ent/variant"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

// The limits that goods must be checked against before they are imported.
const (
	MaxVariants = maxVariants
	MaxSKU      = maxSKU
	MaxStock    = maxStock
)

// ImportedProduct is checked goods from a file. An empty field leaves what is there alone. It is stored as JSON.
type ImportedProduct struct {
	// ID is zero for a new product.
	ID          int64          `json:"id,omitzero"`
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	CategoryID  int64          `json:"categoryId,omitzero"`
	Listed      *bool          `json:"listed,omitzero"`
	Variants    []VariantInput `json:"variants"`
}

// Onto returns the product as the import would leave it, and whether that differs.
func (in *ImportedProduct) Onto(p *ent.Product) (after ent.Product, changed bool) {
	after = *p
	after.Name, after.CategoryID, after.Listed = in.Name, cmp.Or(in.CategoryID, p.CategoryID), input.Or(in.Listed, p.Listed)
	// Files do not keep carriage returns.
	if in.Description != "" && strings.ReplaceAll(in.Description, "\r", "") != strings.ReplaceAll(p.Description, "\r", "") {
		after.Description = in.Description
	}
	return after, after.Name != p.Name || after.Description != p.Description || after.CategoryID != p.CategoryID || after.Listed != p.Listed
}

// Changes reports whether the row would give the variant another name or price.
func (in VariantInput) Changes(v *ent.Variant) bool {
	return in.Price != v.Price || input.Or(in.Name, v.Name) != v.Name
}

// Import is some of a file's goods, for one store.
type Import struct {
	StoreID, ActorID int64
	// Stocktake says that stock is what is on the shelves. Otherwise it fills only new variants.
	Stocktake bool
	Products  []*ImportedProduct
}

// bulk is an import on its way into locked products.
type bulk struct {
	Import
	*Shelf
	bySKU           map[string]*ent.Variant
	categories      []int64
	promised        map[string]int
	edited          map[int64]bool
	writtenVariants []*ent.Variant
}

// ApplyImport writes goods in a few statements, and never refuses: what has been deleted since the check is made
// anew, and a SKU that has appeared since is updated. It needs the store locked, so that none appears meanwhile.
func (s *Service) ApplyImport(ctx context.Context, tx *db.Tx, in Import) error {
	b, err := s.lockImport(ctx, tx, in)
	if err != nil {
		return err
	}
	for _, p := range in.Products {
		b.put(p)
	}
	if err := b.write(ctx); err != nil {
		return err
	}
	return b.Save(ctx)
}

func (s *Service) lockImport(ctx context.Context, tx *db.Tx, in Import) (b *bulk, err error) {
	b = &bulk{Import: in, bySKU: map[string]*ent.Variant{}, edited: map[int64]bool{}}
	var skus []string
	var productIDs, categoryIDs []int64
	for _, p := range in.Products {
		skus = append(skus, db.Map(p.Variants, func(v VariantInput) string { return v.Sku })...)
		productIDs, categoryIDs = append(productIDs, p.ID), append(categoryIDs, p.CategoryID)
	}
	if b.categories, err = tx.Category.Query().Where(category.IDIn(distinct(categoryIDs)...), db.ForShare).IDs(ctx); err != nil {
		return nil, err
	}
	var owners []int64
	if err := tx.Variant.Query().Where(variant.StoreID(in.StoreID), variant.SkuIn(skus...)).Select(variant.FieldProductID).Scan(ctx, &owners); err != nil {
		return nil, err
	}
	products, err := s.lockProducts(ctx, tx, distinct(append(productIDs, owners...)))
	if err != nil {
		return nil, err
	}
	if b.Shelf = products; b.products == nil {
		b.products = map[int64]*Product{}
	}
	for _, v := range b.variants {
		if !v.Deleted {
			b.bySKU[v.Sku] = v
		}
	}
	if in.Stocktake {
		b.promised, err = Promised(ctx, tx.Client(), in.StoreID)
	}
	return b, err
}

func distinct(ids []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(ids))) }

func (b *bulk) put(in *ImportedProduct) {
	if !slices.Contains(b.categories, in.CategoryID) {
		in.CategoryID = 0
	}
	home := b.products[in.ID]
	var added []VariantInput
	for _, row := range in.Variants {
		v := b.bySKU[row.Sku]
		if v == nil {
			added = append(added, row)
			continue
		}
		if home == nil || home.Deleted {
			home = b.products[v.ProductID]
		}
		b.describe(b.products[v.ProductID], in)
		b.update(v, row)
	}
	for _, row := range added {
		if home == nil || home.Deleted || len(home.live()) >= maxVariants {
			home = &Product{Product: &ent.Product{ID: b.tx.NewID(), StoreID: b.StoreID, Listed: true, CreatedAt: b.tx.Now()}}
			b.products[home.ID] = home
		}
		b.describe(home, in)
		b.add(home, row)
	}
}

func (b *bulk) describe(p *Product, in *ImportedProduct) {
	if after, changed := in.Onto(p.Product); changed {
		after.FoldedName = input.Fold(after.Name)
		p.Product, b.edited[p.ID] = &after, true
	}
}

func (b *bulk) update(v *ent.Variant, row VariantInput) {
	if row.Changes(v) {
		v.Name, v.Price = input.Or(row.Name, v.Name), row.Price
		b.writtenVariants, b.edited[v.ProductID] = append(b.writtenVariants, v), true
	}
	// Orders placed since the check can have taken more than was counted.
	if change := max(row.Stock-b.promised[v.Sku], 0) - v.Stock; b.Stocktake && change != 0 {
		b.Move(Movement{VariantID: v.ID, Kind: stockmovement.KindCounted, Change: change, ActorID: b.ActorID})
		if p := b.products[v.ProductID]; p.InStock != (v.Stock > 0) {
			b.edited[p.ID] = true
		}
	}
}

func (b *bulk) add(p *Product, row VariantInput) {
	v := &ent.Variant{ID: b.tx.NewID(), ProductID: p.ID, StoreID: b.StoreID, Sku: row.Sku, Name: input.Or(row.Name, ""), Price: row.Price}
	p.Variants, b.variants[v.ID] = append(p.Variants, v), v
	b.writtenVariants, b.edited[p.ID] = append(b.writtenVariants, v), true
	if free := row.Stock - b.promised[row.Sku]; free > 0 {
		b.Move(Movement{VariantID: v.ID, Kind: stockmovement.KindReceived, Change: free, ActorID: b.ActorID})
	}
}

// write includes each product's price and availability, which Save would otherwise set a statement at a time.
func (b *bulk) write(ctx context.Context) error {
	if len(b.edited) == 0 {
		return nil
	}
	ids := slices.Sorted(maps.Keys(b.edited))
	b.service.productsChanged(b.tx, b.StoreID, ids...)
	b.service.productIndex.Changed(b.tx, ids...)
	err := b.tx.Upsert(ctx, db.Rows{
		Table: product.Table, Key: []string{product.FieldID},
		Set: []string{
			product.FieldName, product.FieldFoldedName, product.FieldDescription, product.FieldCategoryID,
			product.FieldListed, product.FieldPrice, product.FieldInStock,
		},
		Once: []string{product.FieldStoreID, product.FieldCreatedAt},
		Values: db.Map(ids, func(id int64) []any {
			p := b.products[id]
			p.Price, p.InStock = summary(p.live())
			return []any{id, p.Name, p.FoldedName, p.Description, p.CategoryID, p.Listed, int64(p.Price), p.InStock, p.StoreID, p.CreatedAt}
		}),
	})
	if err != nil {
		return err
	}
	return b.tx.Upsert(ctx, db.Rows{
		Table: variant.Table, Key: []string{variant.FieldID}, Set: []string{variant.FieldName, variant.FieldPrice},
		Once: []string{variant.FieldProductID, variant.FieldStoreID, variant.FieldSku},
		Values: db.Map(b.writtenVariants, func(v *ent.Variant) []any {
			return []any{v.ID, v.Name, int64(v.Price), v.ProductID, v.StoreID, v.Sku}
		}),
	})
}

// summary is the lowest price among some variants, and whether any is in stock.
func summary(live []*ent.Variant) (money.Fen, bool) {
	cheapest := slices.MinFunc(live, func(a, b *ent.Variant) int { return cmp.Compare(a.Price, b.Price) })
	return cheapest.Price, slices.ContainsFunc(live, func(v *ent.Variant) bool { return v.Stock > 0 })
}
