package report

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payout"
	"github.com/pet-home/pethome/ent/posting"
	stores "github.com/pet-home/pethome/ent/store"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wallet"
)

// Payouts pages a store's, newest first, for whoever can read its statement.
func (s *Service) Payouts(ctx context.Context, storeID int64, r page.Request) (*page.Page[*ent.Payout], error) {
	if _, err := s.authorise(ctx, &storeID); err != nil {
		return nil, err
	}
	return page.Rows(ctx, r, s.DB.Payout.Query().Where(payout.StoreID(storeID)), page.Newest(func(p *ent.Payout) int64 { return p.ID }))
}

// PayOut records money that the platform has sent a store, for admins. A negative amount is a store repaying what it owes.
func (s *Service) PayOut(ctx context.Context, storeID int64, amount money.Fen, reference, idempotencyKey string) (*ent.Payout, error) {
	var check input.Check
	check.Add(authz.Require(ctx, authz.PaymentManage, authz.Platform))
	check.That(amount != 0, "amount", "This cannot be zero.", "金额不能为零。")
	check.Reason("reference", &reference)
	key, err := idempotency.New(ctx, "payoutRecord", &idempotencyKey, storeID, amount, reference)
	if check.Add(err); check.Err() != nil {
		return nil, check.Err()
	}
	id, err := key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) {
		return s.payOut(ctx, tx, storeID, amount, reference)
	})
	if err != nil {
		return nil, err
	}
	return s.DB.Payout.Get(ctx, id)
}

func (s *Service) payOut(ctx context.Context, tx *db.Tx, storeID int64, amount money.Fen, reference string) (int64, error) {
	// The statement is read after the lock, so it has every earlier payout. A closed store can still owe for a late refund.
	home, err := db.OrNil(tx.Store.Query().Where(stores.ID(storeID), db.ForUpdate).Only(ctx))
	if home == nil {
		return 0, cmp.Or[error](err, store.ErrNoStore.At("storeId"))
	}
	st, err := s.statement(ctx, home)
	moved := wallet.Posting{Kind: posting.KindPayout, Source: posting.SourceStore, Target: posting.TargetBank, Amount: amount, StoreID: storeID, Note: reference, Zone: store.Zone(home)}
	switch {
	case err != nil:
		return 0, err
	case amount > st.Payable():
		return 0, apperr.New(apperr.InsufficientBalance, "¥%s is payable.", "可结算金额为 ¥%s。", st.Payable()).At("amount")
	case amount < min(st.Owed(), 0):
		return 0, apperr.New(apperr.InsufficientBalance, "The store owes ¥%s.", "门店欠款为 ¥%s。", max(-st.Owed(), 0)).At("amount")
	case amount < 0:
		moved.Source, moved.Target, moved.Amount = posting.SourceBank, posting.TargetStore, -amount
	}
	id := tx.NewID()
	if err := tx.Payout.Create().SetID(id).SetStoreID(storeID).SetAmount(amount).SetReference(reference).SetCreatedAt(tx.Now()).Exec(ctx); err != nil {
		return 0, err
	}
	if err := wallet.Record(ctx, tx, moved); err != nil {
		return 0, err
	}
	return id, audit.Record(ctx, tx, "payoutRecord", storeID, id, map[string]string{"amount": amount.String(), "reference": reference})
}
