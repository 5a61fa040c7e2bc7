package catalog

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/ent/variant"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wordfilter"
)

// Product is a product with its variants. Read their stock from Service.Stocks.
type Product struct {
	*ent.Product
	Variants []*ent.Variant
}

func (s *Service) loadProducts(ctx context.Context, ids []int64) (map[int64]*Product, error) {
	return ReadProducts(ctx, s.DB.Client, ids)
}

// ReadProducts finds products in the database, without what was deleted.
func ReadProducts(ctx context.Context, client *ent.Client, ids []int64) (map[int64]*Product, error) {
	return readProducts(ctx, client.Product.Query().Where(product.IDIn(ids...), product.Deleted(false)), client.Variant.Query().Where(variant.Deleted(false)))
}

func readProducts(ctx context.Context, products *ent.ProductQuery, variants *ent.VariantQuery) (map[int64]*Product, error) {
	rows, err := products.All(ctx)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	found := make(map[int64]*Product, len(rows))
	for _, row := range rows {
		found[row.ID] = &Product{Product: row}
	}
	all, err := variants.Where(variant.ProductIDIn(db.Map(rows, func(p *ent.Product) int64 { return p.ID })...)).Order(variant.ByID()).All(ctx)
	for _, v := range all {
		found[v.ProductID].Variants = append(found[v.ProductID].Variants, v)
	}
	return found, err
}

// Product returns a product that the caller may see, or nil.
func (s *Service) Product(ctx context.Context, id int64) (*Product, error) {
	p, err := s.Products.Get(ctx, id)
	if p == nil {
		return nil, err
	}
	return visible(ctx, p, p.Listed, p.StoreID)
}

// ProductDetails are the fields that both a new and an existing product can be given.
type ProductDetails struct {
	Description *string `json:"description,omitzero"`
	CategoryID  *int64  `json:"categoryId,omitzero,string"`
	PictureIDs  []int64 `json:"pictureIds,omitzero"`
	Listed      *bool   `json:"listed,omitzero"`
}

// ProductCreateInput describes a new product.
type ProductCreateInput struct {
	StoreID int64  `json:"storeId,string"`
	Name    string `json:"name"`
	ProductDetails
	Variants       []VariantInput `json:"variants"`
	IdempotencyKey *string        `json:"-"`
}

// ProductUpdateInput changes the fields that are given.
type ProductUpdateInput struct {
	Name *string `json:"name,omitzero"`
	ProductDetails
}

// CreateProduct adds goods with their opening stock, for the store's managers.
func (s *Service) CreateProduct(ctx context.Context, in ProductCreateInput) (*Product, error) {
	var check input.Check
	check.Add(authz.Require(ctx, authz.CatalogEdit, in.StoreID))
	check.Name("name", &in.Name, input.MaxName)
	check.Prose("description", in.Description, input.MaxDescription)
	check.Count("variants", len(in.Variants), 1, maxVariants)
	input.Each(&check, "variants", in.Variants, checkVariant)
	key, err := idempotency.New(ctx, "productCreate", in.IdempotencyKey, in)
	if check.Add(err); check.Err() != nil {
		return nil, check.Err()
	}
	// A repeat is not vetted, since the word lists may have changed.
	if first, err := key.First(ctx, s.DB, s.Clock.Now(ctx)); err != nil {
		return nil, err
	} else if first.ID != 0 {
		return s.productEvenIfDeleted(ctx, first.ID)
	}
	text := productText(&in.Name, in.Description)
	for i, v := range in.Variants {
		text = append(text, variantText(&v.Sku, v.Name, "variants", i)...)
	}
	if err := s.words.Vet(ctx, &check, review.SubjectProduct, text...); err != nil {
		return nil, err
	}
	id, err := key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) { return s.createProduct(ctx, tx, in) })
	if err != nil {
		return nil, err
	}
	return s.productEvenIfDeleted(ctx, id)
}

func (s *Service) productEvenIfDeleted(ctx context.Context, id int64) (*Product, error) {
	if p, err := s.Products.Get(ctx, id); p != nil || err != nil {
		return p, err
	}
	found, err := readProducts(ctx, s.DB.Product.Query().Where(product.ID(id)), s.DB.Variant.Query())
	return found[id], err
}

func productText(name, description *string) []wordfilter.Text {
	return []wordfilter.Text{wordfilter.Field(name, "name"), wordfilter.Field(description, "description")}
}

func (s *Service) createProduct(ctx context.Context, tx *db.Tx, in ProductCreateInput) (int64, error) {
	if err := store.KeepOpen(ctx, tx, in.StoreID); err != nil {
		return 0, apperr.At(err, "storeId")
	}
	if err := keepCategory(ctx, tx, in.CategoryID); err != nil {
		return 0, err
	}
	pictures, err := s.media.Attach(ctx, tx, in.PictureIDs, nil)
	if err != nil {
		return 0, err
	}
	row, err := tx.Product.Create().SetID(tx.NewID()).SetStoreID(in.StoreID).SetNillableCategoryID(in.CategoryID).
		SetName(in.Name).SetFoldedName(input.Fold(in.Name)).SetNillableDescription(in.Description).SetPictures(pictures).
		SetListed(input.Or(in.Listed, true)).SetInStock(false).SetCreatedAt(tx.Now()).Save(ctx)
	if err != nil {
		return 0, err
	}
	p := &Product{Product: row}
	shelf := s.newShelf(tx, map[int64]*Product{p.ID: p})
	for i, v := range in.Variants {
		if _, err := shelf.addVariant(ctx, p, v); err != nil {
			return 0, apperr.At(err, "variants", i)
		}
	}
	return p.ID, s.finishEdit(ctx, shelf, p, "productCreate", in)
}

// UpdateProduct edits a product. Staff may change only whether it is listed.
func (s *Service) UpdateProduct(ctx context.Context, id int64, in ProductUpdateInput) (*Product, error) {
	var check input.Check
	check.Name("name", in.Name, input.MaxName)
	check.Prose("description", in.Description, input.MaxDescription)
	needs := editNeeds(in.Name == nil && in.Description == nil && in.CategoryID == nil && in.PictureIDs == nil)
	edit := productEdit{
		action: "productUpdate", detail: in, needs: needs, field: "id", productID: id, categoryID: in.CategoryID,
		check: check, text: productText(in.Name, in.Description),
	}
	err := s.editProduct(ctx, edit, func(ctx context.Context, shelf *Shelf, p *Product) error {
		pictures, err := s.media.Attach(ctx, shelf.tx, in.PictureIDs, p.Pictures)
		if err != nil {
			return err
		}
		return p.Update().SetNillableName(in.Name).SetNillableFoldedName(input.Folded(in.Name)).SetNillableDescription(in.Description).
			SetNillableCategoryID(in.CategoryID).SetPictures(pictures).SetNillableListed(in.Listed).Exec(ctx)
	})
	if err != nil {
		return nil, err
	}
	return s.Products.Get(ctx, id)
}

// DeleteProduct hides a product for good. Its rows stay, for the orders and movements that name them.
func (s *Service) DeleteProduct(ctx context.Context, id int64) error {
	edit := productEdit{action: "productDelete", needs: authz.CatalogEdit, field: "id", productID: id}
	return s.editProduct(ctx, edit, func(ctx context.Context, shelf *Shelf, p *Product) error {
		if err := shelf.deleteVariants(ctx, p.Variants...); err != nil {
			return err
		}
		return p.Update().SetDeleted(true).SetListed(false).SetCategoryID(0).Exec(ctx)
	})
}

// productEdit describes one audited change to a product or its variants.
type productEdit struct {
	action     string
	detail     any
	needs      authz.Permission
	field      string // the argument that led to the product
	productID  int64
	categoryID *int64 // a category that the change will refer to
	// Only someone with the permission gets to hear what is wrong with the input.
	check input.Check
	text  []wordfilter.Text
}

func (s *Service) editProduct(ctx context.Context, edit productEdit, change func(context.Context, *Shelf, *Product) error) error {
	seen, err := s.authorise(ctx, edit.productID, edit.needs)
	if err != nil {
		return apperr.At(err, edit.field)
	}
	if err := s.words.Vet(ctx, &edit.check, review.SubjectProduct, edit.text...); err != nil {
		return err
	}
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if err := store.KeepOpen(ctx, tx, seen.StoreID); err != nil {
			return apperr.At(err, edit.field)
		}
		if err := keepCategory(ctx, tx, edit.categoryID); err != nil {
			return err
		}
		shelf, err := s.lockProducts(ctx, tx, []int64{seen.ID})
		if err != nil {
			return err
		}
		p := shelf.products[seen.ID]
		if p.Deleted {
			return ErrNoProduct.At(edit.field)
		}
		if err := change(ctx, shelf, p); err != nil {
			return err
		}
		return s.finishEdit(ctx, shelf, p, edit.action, edit.detail)
	})
}

// authorise finds a product that the caller can see, and needs the permission in its store.
func (s *Service) authorise(ctx context.Context, productID int64, needs authz.Permission) (*Product, error) {
	p, err := s.Product(ctx, productID)
	if p == nil {
		return nil, cmp.Or[error](err, ErrNoProduct)
	}
	return p, authz.Require(ctx, needs, p.StoreID)
}

func (s *Service) finishEdit(ctx context.Context, shelf *Shelf, p *Product, action string, detail any) error {
	if err := shelf.Save(ctx); err != nil {
		return err
	}
	s.productsChanged(shelf.tx, p.StoreID, p.ID)
	s.productIndex.Changed(shelf.tx, p.ID)
	return audit.Record(ctx, shelf.tx, action, p.StoreID, p.ID, detail)
}

// Variant finds one of the product's variants, or nil.
func (p *Product) Variant(id int64) *ent.Variant {
	return db.Find(p.Variants, func(v *ent.Variant) bool { return v.ID == id })
}
