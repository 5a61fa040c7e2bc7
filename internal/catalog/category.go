package catalog

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/category"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/ent/review"
	stores "github.com/pet-home/pethome/ent/store"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/wordfilter"
)

const (
	maxCategories   = 200
	maxCategoryName = 32
)

var errNoCategory = apperr.Missing("category", "分类")

// Categories lists them all, by position.
func (s *Service) Categories(ctx context.Context) ([]*ent.Category, error) {
	return s.categories.Get(ctx, cache.Everyone, "", func(ctx context.Context) ([]*ent.Category, error) {
		return s.DB.Category.Query().Order(category.ByPosition(), category.ByID()).All(ctx)
	})
}

// Category returns one, or nil.
func (s *Service) Category(ctx context.Context, id int64) (*ent.Category, error) {
	all, err := s.Categories(ctx)
	if at := slices.IndexFunc(all, func(c *ent.Category) bool { return c.ID == id }); at >= 0 {
		return all[at], nil
	}
	return nil, err
}

// keepCategory checks a category that a product is to refer to, and keeps it from being deleted.
func keepCategory(ctx context.Context, tx *db.Tx, id *int64) error {
	if input.Or(id, 0) == 0 {
		return nil
	}
	_, err := tx.Category.Query().Where(category.ID(*id), db.ForShare).Only(ctx)
	if ent.IsNotFound(err) {
		return errNoCategory.At("categoryId")
	}
	return err
}

// CategoryInput names a category and places it among the others.
type CategoryInput struct {
	Name     string `json:"name"`
	Position *int   `json:"position,omitzero"`
}

// CreateCategory adds a category, for admins. It goes last unless given a position.
func (s *Service) CreateCategory(ctx context.Context, in CategoryInput) (*ent.Category, error) {
	return s.editCategory(ctx, "categoryCreate", &in, func(ctx context.Context, tx *db.Tx) (*ent.Category, error) {
		if _, err := tx.LockCounter(ctx, "categories"); err != nil {
			return nil, err
		}
		positions, err := tx.Category.Query().Select(category.FieldPosition).Ints(ctx)
		if err != nil {
			return nil, err
		}
		if len(positions) >= maxCategories {
			return nil, apperr.New(apperr.InvalidState, "There can be at most %d categories.", "最多只能有 %d 个分类。", maxCategories)
		}
		return tx.Category.Create().SetID(tx.NewID()).SetName(in.Name).SetFoldedName(input.Fold(in.Name)).
			SetPosition(input.Or(in.Position, slices.Max(append(positions, 0))+1)).Save(ctx)
	})
}

// UpdateCategory renames or moves a category, for admins.
func (s *Service) UpdateCategory(ctx context.Context, id int64, in CategoryInput) (*ent.Category, error) {
	return s.editCategory(ctx, "categoryUpdate", &in, func(ctx context.Context, tx *db.Tx) (*ent.Category, error) {
		return tx.Category.UpdateOneID(id).SetName(in.Name).SetFoldedName(input.Fold(in.Name)).SetNillablePosition(in.Position).Save(ctx)
	})
}

// DeleteCategory removes a category that has no goods, for admins.
func (s *Service) DeleteCategory(ctx context.Context, id int64) error {
	_, err := s.editCategory(ctx, "categoryDelete", nil, func(ctx context.Context, tx *db.Tx) (*ent.Category, error) {
		row, err := tx.Category.Query().Where(category.ID(id), db.ForUpdate).Only(ctx)
		if err != nil {
			return nil, err
		}
		// A closed store's goods can no longer be moved out, so they do not count.
		inOpenStore := db.Among(product.FieldStoreID, stores.Table, stores.FieldID, stores.Closed(false))
		goods, err := tx.Product.Query().Where(product.CategoryID(id), inOpenStore).Count(ctx)
		if err != nil {
			return nil, err
		}
		if goods > 0 {
			return nil, apperr.New(apperr.InvalidState, "Products still in this category: %d.", "该分类下还有 %d 件商品。", goods).At("id")
		}
		return row, tx.Category.DeleteOne(row).Exec(ctx)
	})
	return err
}

func (s *Service) editCategory(ctx context.Context, action string, in *CategoryInput, change func(context.Context, *db.Tx) (*ent.Category, error)) (*ent.Category, error) {
	var check input.Check
	check.Add(authz.Require(ctx, authz.StoreManage, authz.Platform))
	var name *string
	if in != nil {
		name = &in.Name
		check.Name("name", name, maxCategoryName)
		check.Between("position", in.Position, 0, 1_000_000)
	}
	if err := s.words.Vet(ctx, &check, review.SubjectProduct, wordfilter.Field(name, "name")); err != nil {
		return nil, err
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Category, error) {
		row, err := change(ctx, tx)
		switch {
		case ent.IsNotFound(err):
			return nil, errNoCategory.At("id")
		case ent.IsConstraintError(err):
			return nil, apperr.New(apperr.AlreadyExists, "A category already has this name.", "已有同名分类。").At("name")
		case err != nil:
			return nil, err
		}
		s.categories.Changed(tx, cache.Everyone)
		return row, audit.Record(ctx, tx, action, authz.Platform, row.ID, in)
	})
}
