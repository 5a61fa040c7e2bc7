package catalog

import (
	"cmp"
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/favourite"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/page"
)

const maxFavourites = 2000

// Favourites pages the caller's favourites, newest first.
func (s *Service) Favourites(ctx context.Context, kind *favourite.Kind, r page.Request) (*page.Page[*ent.Favourite], error) {
	all, err := s.allFavourites(ctx, authz.UserID(ctx))
	if err != nil {
		return nil, err
	}
	ofKind := db.Filter(all, func(f *ent.Favourite) bool { return kind == nil || f.Kind == *kind })
	marked, err := page.Slice(r, ofKind, func(f *ent.Favourite) int64 { return f.ID })
	if err != nil {
		return nil, err
	}
	for _, f := range marked.Nodes {
		if f.Kind == favourite.KindPet {
			s.Pets.Expect(ctx, f.ItemID)
		} else {
			s.Products.Expect(ctx, f.ItemID)
		}
	}
	return marked, nil
}

// allFavourites shares its membership key with favouriteIDs, so one change drops both.
func (s *Service) allFavourites(ctx context.Context, userID int64) ([]*ent.Favourite, error) {
	return cache.Alongside[[]*ent.Favourite](s.favouriteIDs).Get(ctx, userID, "rows", func(ctx context.Context) ([]*ent.Favourite, error) {
		return s.DB.Favourite.Query().Where(favourite.UserID(userID)).Order(ent.Desc(favourite.FieldID)).All(ctx)
	})
}

// IsFavourite reports whether the caller has marked the product or pet.
func (s *Service) IsFavourite(ctx context.Context, itemID int64) (bool, error) {
	userID := authz.UserID(ctx)
	if userID == 0 {
		return false, nil
	}
	ids, err := s.favouriteIDs.Get(ctx, userID, "", func(ctx context.Context) (ids []int64, err error) {
		err = s.DB.Favourite.Query().Where(favourite.UserID(userID)).Order(favourite.ByItemID()).Select(favourite.FieldItemID).Scan(ctx, &ids)
		return ids, err
	})
	_, found := slices.BinarySearch(ids, itemID)
	return found, err
}

// ItemName is the name of a product or pet that the caller may see, and otherwise empty.
func (s *Service) ItemName(ctx context.Context, kind favourite.Kind, id int64) (string, error) {
	if kind == favourite.KindPet {
		p, err := s.Pet(ctx, id)
		if p == nil {
			return "", err
		}
		return p.Name, nil
	}
	p, err := s.Product(ctx, id)
	if p == nil {
		return "", err
	}
	return p.Name, nil
}

// AddFavourite marks a product or a pet. Ids are unique across tables, so the id alone says which.
func (s *Service) AddFavourite(ctx context.Context, itemID int64) (*ent.Favourite, error) {
	for _, kind := range []favourite.Kind{favourite.KindProduct, favourite.KindPet} {
		name, err := s.ItemName(ctx, kind, itemID)
		if err != nil {
			return nil, err
		}
		if name != "" {
			return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Favourite, error) {
				return s.mark(ctx, tx, kind, itemID, name)
			})
		}
	}
	return nil, apperr.Missing("product or pet", "商品或宠物").At("itemId")
}

func (s *Service) mark(ctx context.Context, tx *db.Tx, kind favourite.Kind, itemID int64, name string) (*ent.Favourite, error) {
	person, err := account.Lock(ctx, tx, authz.UserID(ctx))
	if err != nil {
		return nil, err
	}
	own := tx.Favourite.Query().Where(favourite.UserID(person.ID))
	if existing, err := own.Clone().Where(favourite.ItemID(itemID)).Only(ctx); !ent.IsNotFound(err) {
		return existing, err
	}
	if count, err := own.Count(ctx); err != nil || count >= maxFavourites {
		return nil, cmp.Or[error](err, apperr.New(apperr.InvalidState, "You can keep at most %d favourites.", "最多只能收藏 %d 项。", maxFavourites))
	}
	s.favouriteIDs.Changed(tx, person.ID)
	return tx.Favourite.Create().SetID(tx.NewID()).SetUserID(person.ID).SetKind(kind).SetItemID(itemID).SetName(name).SetCreatedAt(tx.Now()).Save(ctx)
}

// RemoveFavourite unmarks a product or a pet, whether or not it was marked.
func (s *Service) RemoveFavourite(ctx context.Context, itemID int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		s.favouriteIDs.Changed(tx, authz.UserID(ctx))
		_, err := tx.Favourite.Delete().Where(favourite.UserID(authz.UserID(ctx)), favourite.ItemID(itemID)).Exec(ctx)
		return err
	})
}
