package spreadsheet

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/transfer"
	"github.com/pet-home/pethome/ent/transferchunk"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/platform/stream"
)

const (
	tidyInterval = 10 * time.Minute
	// abandonedAfter is longer than a link lasts, and keptFor than an idempotency key.
	abandonedAfter = 30 * time.Minute
	keptFor        = 30 * 24 * time.Hour
	tidyBatch      = 500
	// Chunks are large, so few are deleted in a transaction.
	discardBatch = 20
)

// Transfers pages the caller's imports and exports, newest first.
func (s *Service) Transfers(ctx context.Context, r page.Request) (*page.Page[*ent.Transfer], error) {
	query := s.DB.Transfer.Query().Where(transfer.UserID(authz.UserID(ctx)))
	return page.Rows(ctx, r, query, page.Newest(func(t *ent.Transfer) int64 { return t.ID }))
}

// Follow pushes the caller's transfers as they get on.
func (s *Service) Follow(ctx context.Context) <-chan *ent.Transfer {
	return s.Feed.Follow(ctx, authz.UserID(ctx))
}

func (s *Service) load(ctx context.Context, ids []int64) ([]*ent.Transfer, error) {
	return s.DB.Transfer.Query().Where(transfer.IDIn(ids...)).All(ctx)
}

func (s *Service) changedSince(ctx context.Context, since time.Time) ([]int64, error) {
	return s.DB.Transfer.Query().Where(transfer.UpdatedAtGTE(since)).IDs(ctx)
}

func describe(t *ent.Transfer) stream.Change {
	return stream.Change{ID: t.ID, Audience: []int64{t.UserID}, Revision: fmt.Sprint(t.Status, " ", t.Done, " ", t.Total)}
}

// begin records a transfer for the caller.
func (s *Service) begin(ctx context.Context, tx *db.Tx, kind transfer.Kind, storeID int64, total int, detail any) (*ent.Transfer, error) {
	encoded, err := json.Marshal(detail)
	if err != nil {
		return nil, err
	}
	t, err := tx.Transfer.Create().SetID(tx.NewID()).SetUserID(authz.UserID(ctx)).SetStoreID(storeID).SetKind(kind).
		SetStatus(transfer.StatusPreparing).SetTotal(total).SetDetail(encoded).SetCreatedAt(tx.Now()).SetUpdatedAt(tx.Now()).Save(ctx)
	if err == nil {
		s.Feed.Changed(tx, describe(t))
	}
	return t, err
}

// advance changes a transfer, if it meets the conditions, and reports whether it did.
func (s *Service) advance(ctx context.Context, tx *db.Tx, id int64, change func(*ent.Transfer), only ...predicate.Transfer) (bool, error) {
	t, err := db.OrNil(tx.Transfer.Query().Where(transfer.ID(id), db.ForUpdate).Where(only...).Only(ctx))
	if t == nil {
		return false, err
	}
	change(t)
	s.Feed.Changed(tx, describe(t))
	return true, tx.Transfer.Update().Where(transfer.ID(id)).SetStatus(t.Status).SetDone(t.Done).SetTotal(t.Total).SetUpdatedAt(tx.Now()).Exec(ctx)
}

// note is advance in a transaction of its own.
func (s *Service) note(ctx context.Context, id int64, change func(*ent.Transfer), only ...predicate.Transfer) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		_, err := s.advance(ctx, tx, id, change, only...)
		return err
	})
}

// stoppable leaves out an import that was accepted, which is always finished.
var stoppable = transfer.Or(transfer.StatusEQ(transfer.StatusPreparing),
	transfer.And(transfer.KindEQ(transfer.KindExport), transfer.StatusEQ(transfer.StatusRunning)))

func fail(t *ent.Transfer) { t.Status = transfer.StatusFailed }

// discardChunks deletes what was staged for imports that were never accepted.
func (s *Service) discardChunks(ctx context.Context) error {
	failed := db.Among(transferchunk.FieldTransferID, transfer.Table, transfer.FieldID, transfer.StatusEQ(transfer.StatusFailed))
	for {
		ids, err := s.DB.TransferChunk.Query().Where(failed).Limit(discardBatch).IDs(ctx)
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
			_, err := tx.TransferChunk.Delete().Where(transferchunk.IDIn(ids...)).Exec(ctx)
			return err
		}); err != nil {
			return err
		}
	}
}

// tidy fails the transfers that nobody is working on, and forgets old ones.
func (s *Service) tidy(ctx context.Context) error {
	now := s.Clock.Now(ctx)
	abandoned := transfer.And(stoppable, transfer.UpdatedAtLT(now.Add(-abandonedAfter)))
	ids, err := s.DB.Transfer.Query().Where(abandoned).Limit(tidyBatch).IDs(ctx)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := s.note(ctx, id, fail, abandoned); err != nil {
			return err
		}
	}
	if err := s.discardChunks(ctx); err != nil {
		return err
	}
	old, err := s.DB.Transfer.Query().Where(transfer.StatusIn(transfer.StatusDone, transfer.StatusFailed), transfer.UpdatedAtLT(now.Add(-keptFor))).
		Limit(tidyBatch).IDs(ctx)
	if err != nil || len(old) == 0 {
		return err
	}
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		_, err := tx.Transfer.Delete().Where(transfer.IDIn(old...)).Exec(ctx)
		return err
	})
}
