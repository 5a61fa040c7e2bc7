package spreadsheet

import (
	"context"
	"encoding/json"
	"math"

	"github.com/pet-home/pethome/ent"
	stores "github.com/pet-home/pethome/ent/store"
	"github.com/pet-home/pethome/ent/transfer"
	"github.com/pet-home/pethome/ent/transferchunk"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
)

// chunksPerJob lets other jobs run between the parts of a long import.
const chunksPerJob = 10

// finish applies what is left of an accepted import, and returns its counts.
func (s *Service) finish(ctx context.Context, id int64) (*Imported, error) {
	counts, _, err := s.apply(context.WithoutCancel(ctx), id, math.MaxInt)
	return counts, err
}

func (s *Service) finishAbandoned(ctx context.Context, id int64) error {
	_, done, err := s.apply(ctx, id, chunksPerJob)
	switch {
	case ent.IsNotFound(err): // it was done so long ago that it has been forgotten
		return nil
	case err == nil && !done:
		return jobs.Again(s.Clock.Now(ctx))
	}
	return err
}

func (s *Service) apply(ctx context.Context, id int64, chunks int) (counts *Imported, done bool, err error) {
	t, err := s.DB.Transfer.Get(ctx, id)
	if err != nil {
		return nil, false, err
	}
	var detail importDetail
	if err := json.Unmarshal(t.Detail, &detail); err != nil {
		return nil, false, err
	}
	for done = t.Status != transfer.StatusRunning; !done && chunks > 0 && err == nil; chunks-- {
		done, err = db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (bool, error) { return s.applyChunk(ctx, tx, t, detail.Stocktake) })
	}
	return &detail.Imported, done, err
}

// applyChunk takes the store's lock, so the request and the job can both be at it. Checkouts do not need that lock.
func (s *Service) applyChunk(ctx context.Context, tx *db.Tx, t *ent.Transfer, stocktake bool) (done bool, err error) {
	if _, err := tx.Store.Query().Where(stores.ID(t.StoreID), db.ForUpdate).IDs(ctx); err != nil {
		return false, err
	}
	chunk, err := db.OrNil(tx.TransferChunk.Query().Where(transferchunk.TransferID(t.ID)).Order(transferchunk.ByID()).First(ctx))
	if chunk == nil {
		return true, err
	}
	goods := catalog.Import{StoreID: t.StoreID, ActorID: t.UserID, Stocktake: stocktake}
	if err := json.Unmarshal(chunk.Content, &goods.Products); err != nil {
		return false, err
	}
	if err := s.catalog.ApplyImport(ctx, tx, goods); err != nil {
		return false, err
	}
	if err := tx.TransferChunk.DeleteOne(chunk).Exec(ctx); err != nil {
		return false, err
	}
	_, err = s.advance(ctx, tx, t.ID, func(t *ent.Transfer) {
		for _, p := range goods.Products {
			t.Done += len(p.Variants)
		}
		if done = t.Done == t.Total; done {
			t.Status = transfer.StatusDone
		}
	})
	return done, err
}
