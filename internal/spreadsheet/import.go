package spreadsheet

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/transfer"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/spreadsheet/sheet"
	"github.com/pet-home/pethome/internal/store"
)

const (
	// A chunk is applied in one transaction, which a checkout may have to wait for.
	chunkRows = 250
	// The request applies an import. Its job starts this much later, in case the server has died.
	jobDelay = 30 * time.Second
)

// ImportInput is a file of goods for one store.
type ImportInput struct {
	StoreID           int64
	File              io.ReadSeeker
	DryRun, Stocktake bool
	Encoding          string
	IdempotencyKey    *string
}

// Imported is what an import did or would do, or all that is wrong with it. Updated includes Unchanged.
type Imported struct {
	Created    int             `json:"created"`
	Updated    int             `json:"updated"`
	Unchanged  int             `json:"unchanged"`
	UserErrors []*apperr.Error `json:"-"`
}

// importDetail is kept in the transfer and the audit log.
type importDetail struct {
	Imported
	Stocktake bool   `json:"stocktake"`
	SHA256    string `json:"sha256"`
}

// Import takes all of a file's goods or none, for the store's managers. Once accepted, it is finished whatever
// becomes of the caller or the server.
func (s *Service) Import(ctx context.Context, in ImportInput) (*Imported, error) {
	result, err := s.runImport(ctx, in)
	if refusal := apperr.Of(err); refusal != nil && refusal.Code.Actionable() {
		return &Imported{UserErrors: []*apperr.Error{refusal}}, nil
	}
	return result, err
}

func (s *Service) runImport(ctx context.Context, in ImportInput) (*Imported, error) {
	if err := authz.Require(ctx, authz.CatalogEdit, in.StoreID); err != nil {
		return nil, err
	}
	if err := s.checks.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.checks.Release(1)
	data, err := io.ReadAll(io.LimitReader(in.File, sheet.MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read the upload: %w", err)
	}
	detail := importDetail{Stocktake: in.Stocktake, SHA256: fmt.Sprintf("%x", sha256.Sum256(data))}
	if in.DryRun {
		in.IdempotencyKey = nil
	}
	key, err := idempotency.New(ctx, "productImport", in.IdempotencyKey, in.StoreID, in.Encoding, in.Stocktake, detail.SHA256)
	if err != nil {
		return nil, err
	}
	if first, err := key.First(ctx, s.DB, s.Clock.Now(ctx)); err != nil {
		return nil, err
	} else if first.ID != 0 {
		return s.finish(ctx, first.ID)
	}
	p, err := s.check(ctx, in, data)
	if err != nil {
		return nil, err
	}
	if refusals := p.problems.List(); refusals != nil {
		return &Imported{UserErrors: refusals}, nil
	} else if in.DryRun {
		return &p.counts, nil
	}
	detail.Imported = p.counts
	id, err := s.submit(context.WithoutCancel(ctx), in.StoreID, key, detail, p.products)
	if err != nil {
		return nil, err
	}
	return s.finish(ctx, id)
}

// submit stages the goods and accepts them. It returns the import to finish, which for a repeat is the first one.
func (s *Service) submit(ctx context.Context, storeID int64, key *idempotency.Key, detail importDetail, products []*catalog.ImportedProduct) (id int64, err error) {
	t, err := db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Transfer, error) {
		return s.begin(ctx, tx, transfer.KindImport, storeID, detail.Created+detail.Updated, detail)
	})
	if err != nil {
		return 0, err
	}
	if err = s.stage(ctx, t.ID, products); err == nil {
		id, err = key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) { return t.ID, s.accept(ctx, tx, t, detail) })
	}
	if id != t.ID {
		if trouble := errors.Join(s.note(ctx, t.ID, fail, stoppable), s.discardChunks(ctx)); trouble != nil {
			s.Log.Warn("cannot discard a staged import yet", "transfer", t.ID, "error", trouble)
		}
	}
	return id, err
}

// stage keeps a product's rows in one chunk.
func (s *Service) stage(ctx context.Context, id int64, products []*catalog.ImportedProduct) error {
	for len(products) > 0 {
		size := 0
		for rows := 0; size < len(products) && rows < chunkRows; size++ {
			rows += len(products[size].Variants)
		}
		content, err := json.Marshal(products[:size])
		if err != nil {
			return err
		}
		if err := s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
			return tx.TransferChunk.Create().SetID(tx.NewID()).SetTransferID(id).SetContent(content).Exec(ctx)
		}); err != nil {
			return err
		}
		products = products[size:]
	}
	return nil
}

// accept is the commit that decides between all and nothing.
func (s *Service) accept(ctx context.Context, tx *db.Tx, t *ent.Transfer, detail importDetail) error {
	if _, err := store.LockOpen(ctx, tx, t.StoreID); err != nil {
		return apperr.At(err, "storeId")
	}
	if err := refuseRunningImport(ctx, tx, t.StoreID); err != nil {
		return apperr.At(err, "storeId")
	}
	started, err := s.advance(ctx, tx, t.ID, func(t *ent.Transfer) { t.Status = transfer.StatusRunning }, stoppable)
	if err != nil {
		return err
	} else if !started {
		return apperr.New(apperr.InvalidState, "This import took too long to prepare. Send it again.", "导入准备超时，请重新提交。")
	}
	if err := s.finishing.Add(ctx, tx, jobs.Due{SubjectID: t.ID, At: tx.Now().Add(jobDelay)}); err != nil {
		return err
	}
	return audit.Record(ctx, tx, "productImport", t.StoreID, t.ID, detail)
}

// refuseRunningImport needs the store locked.
func refuseRunningImport(ctx context.Context, tx *db.Tx, storeID int64) error {
	running, err := tx.Transfer.Query().Where(transfer.StoreID(storeID), transfer.KindEQ(transfer.KindImport), transfer.StatusEQ(transfer.StatusRunning)).Exist(ctx)
	if running {
		return apperr.New(apperr.InvalidState, "This store is importing goods. Try again when that is done.", "本店正在导入商品，请等导入完成后再试。")
	}
	return err
}
