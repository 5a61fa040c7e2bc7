package inbox

import (
	"cmp"
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/block"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/page"
)

// Block stops a person's private messages, notes and comment notifications from reaching the caller.
func (s *Service) Block(ctx context.Context, userID int64) error {
	if userID == authz.UserID(ctx) {
		return apperr.Invalid("id", "You cannot block yourself.", "不能屏蔽自己。")
	}
	if found, err := s.DB.User.Query().Where(user.ID(userID)).Exist(ctx); !found {
		return cmp.Or[error](err, apperr.Missing("person", "用户").At("id"))
	}
	err := s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		return tx.Block.Create().SetID(tx.NewID()).SetUserID(authz.UserID(ctx)).SetBlockedID(userID).SetCreatedAt(tx.Now()).Exec(ctx)
	})
	if ent.IsConstraintError(err) {
		return nil // blocked already
	}
	return err
}

// Unblock lifts the caller's block on a person, if there is one.
func (s *Service) Unblock(ctx context.Context, userID int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		_, err := tx.Block.Delete().Where(block.UserID(authz.UserID(ctx)), block.BlockedID(userID)).Exec(ctx)
		return err
	})
}

// Blocks pages the people whom the caller has blocked.
func (s *Service) Blocks(ctx context.Context, r page.Request) (*page.Page[*ent.Block], error) {
	return page.Rows(ctx, r, s.DB.Block.Query().Where(block.UserID(authz.UserID(ctx))), page.Newest(func(b *ent.Block) int64 { return b.ID }))
}

// BlocksAmong returns a test of whether either of two of these people has blocked the other.
func BlocksAmong(ctx context.Context, blocks *ent.BlockClient, userIDs ...int64) (func(a, b int64) bool, error) {
	var rows []*ent.Block
	var err error
	if len(userIDs) > 0 {
		rows, err = blocks.Query().Where(block.UserIDIn(userIDs...), block.BlockedIDIn(userIDs...)).All(ctx)
	}
	return func(a, b int64) bool {
		return slices.ContainsFunc(rows, func(row *ent.Block) bool {
			return row.UserID == a && row.BlockedID == b || row.UserID == b && row.BlockedID == a
		})
	}, err
}
