package catalog

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/stockmovement"
	"github.com/pet-home/pethome/ent/variant"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/wordfilter"
)

const (
	maxVariants = 100
	maxSKU      = 64
)

// VariantInput describes a new variant and its opening stock.
type VariantInput struct {
	Sku   string    `json:"sku"`
	Name  *string   `json:"name,omitzero"`
	Price money.Fen `json:"priceFen"`
	Stock int       `json:"stock"`
}

// VariantUpdateInput changes the fields that are given. Stock only ever changes by a movement.
type VariantUpdateInput struct {
	Sku   *string    `json:"sku,omitzero"`
	Name  *string    `json:"name,omitzero"`
	Price *money.Fen `json:"priceFen,omitzero"`
}

func (in VariantUpdateInput) check(check *input.Check) {
	check.Name("sku", in.Sku, maxSKU)
	check.Line("name", in.Name, input.MaxName)
	check.Price("price", in.Price)
}

func checkVariant(check *input.Check, in *VariantInput) {
	VariantUpdateInput{&in.Sku, in.Name, &in.Price}.check(check)
	check.Between("stock", &in.Stock, 0, maxStock)
}

func variantText(sku, name *string, within ...any) []wordfilter.Text {
	field := func(name string) []any { return slices.Concat(within, []any{name}) }
	return []wordfilter.Text{wordfilter.Field(sku, field("sku")...), wordfilter.Field(name, field("name")...)}
}

func variantID(v *ent.Variant) int64 { return v.ID }

// CreateVariant adds a variant to a product, for the store's managers.
func (s *Service) CreateVariant(ctx context.Context, productID int64, in VariantInput) (created *ent.Variant, err error) {
	var check input.Check
	checkVariant(&check, &in)
	edit := productEdit{
		action: "variantCreate", detail: in, needs: authz.CatalogEdit, field: "productId", productID: productID,
		check: check, text: variantText(&in.Sku, in.Name),
	}
	err = s.editProduct(ctx, edit, func(ctx context.Context, shelf *Shelf, p *Product) error {
		if len(p.live()) == maxVariants {
			return apperr.New(apperr.InvalidState, "A product has at most %d variants.", "一件商品最多有 %d 个规格。", maxVariants).At("productId")
		}
		created, err = shelf.addVariant(ctx, p, in)
		return err
	})
	return created, err
}

// UpdateVariant edits a variant, for the store's managers. Orders already placed keep their price.
func (s *Service) UpdateVariant(ctx context.Context, id int64, in VariantUpdateInput) (updated *ent.Variant, err error) {
	var check input.Check
	in.check(&check)
	edit := productEdit{action: "variantUpdate", detail: map[int64]any{id: in}, check: check, text: variantText(in.Sku, in.Name)}
	err = s.editVariant(ctx, id, edit, func(ctx context.Context, _ *Shelf, _ *Product, v *ent.Variant) error {
		v.Price = input.Or(in.Price, v.Price)
		updated, err = v.Update().SetNillableSku(in.Sku).SetNillableName(in.Name).SetPrice(v.Price).Save(ctx)
		return skuTaken(err)
	})
	return updated, err
}

// DeleteVariant hides a variant for good, unless it is the product's last.
func (s *Service) DeleteVariant(ctx context.Context, id int64) error {
	edit := productEdit{action: "variantDelete", detail: map[int64]any{id: nil}}
	return s.editVariant(ctx, id, edit, func(ctx context.Context, shelf *Shelf, p *Product, v *ent.Variant) error {
		if len(p.live()) == 1 {
			return apperr.New(apperr.InvalidState, "This is the last variant. Delete the product instead.", "这是最后一个规格，请直接删除商品。").At("id")
		}
		return shelf.deleteVariants(ctx, v)
	})
}

func (s *Service) editVariant(ctx context.Context, id int64, edit productEdit, change func(context.Context, *Shelf, *Product, *ent.Variant) error) (err error) {
	edit.needs, edit.field = authz.CatalogEdit, "id"
	if edit.productID, err = s.ProductOf(ctx, id); err != nil {
		return err
	}
	return s.editProduct(ctx, edit, func(ctx context.Context, shelf *Shelf, p *Product) error {
		if shelf.variants[id].Deleted {
			return ErrNoProduct.At("id")
		}
		return change(ctx, shelf, p, shelf.variants[id])
	})
}

// ProductOf is zero, which names no product, for an unknown variant.
func (s *Service) ProductOf(ctx context.Context, variantID int64) (int64, error) {
	v, err := db.OrNil(s.DB.Variant.Get(ctx, variantID))
	if v == nil {
		return 0, err
	}
	return v.ProductID, nil
}

func (p *Product) live() []*ent.Variant {
	return slices.DeleteFunc(slices.Clone(p.Variants), func(v *ent.Variant) bool { return v.Deleted })
}

func (sh *Shelf) addVariant(ctx context.Context, p *Product, in VariantInput) (*ent.Variant, error) {
	v, err := sh.tx.Variant.Create().SetID(sh.tx.NewID()).SetProductID(p.ID).SetStoreID(p.StoreID).
		SetSku(in.Sku).SetNillableName(in.Name).SetPrice(in.Price).Save(ctx)
	if err != nil {
		return nil, skuTaken(err)
	}
	p.Variants, sh.variants[v.ID] = append(p.Variants, v), v
	if in.Stock > 0 {
		sh.Move(Movement{VariantID: v.ID, Kind: stockmovement.KindReceived, Change: in.Stock, ActorID: authz.UserID(ctx)})
	}
	return v, nil
}

func (sh *Shelf) deleteVariants(ctx context.Context, variants ...*ent.Variant) error {
	for _, v := range variants {
		v.Deleted = true
	}
	return sh.tx.Variant.Update().Where(variant.IDIn(db.Map(variants, variantID)...)).SetDeleted(true).ClearSku().Exec(ctx)
}

func skuTaken(err error) error {
	if ent.IsConstraintError(err) {
		return apperr.New(apperr.AlreadyExists, "This store already has this SKU.", "本店已有该商品编码。").At("sku")
	}
	return err
}
