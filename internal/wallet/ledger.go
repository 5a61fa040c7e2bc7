package wallet

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/wallet"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
)

// Posting moves an amount, above zero, between two accounts. At most one of them is a wallet.
type Posting struct {
	Kind   posting.Kind
	Source posting.Source
	Target posting.Target
	Amount money.Fen

	WalletID, StoreID, OrderID, PaymentID int64
	Method, Subject, Note                 string
	// Zone decides the day on which the posting counts.
	Zone *time.Location
}

// change is what the posting does to its wallet's balance.
func (p Posting) change() money.Fen {
	switch {
	case p.Source == posting.SourceWallet:
		return -p.Amount
	case p.Target == posting.TargetWallet:
		return p.Amount
	}
	return 0
}

// Ledger posts in memory against locked wallets, and then writes in bulk. It is the only way in
// which money moves.
type Ledger struct {
	tx       *db.Tx
	wallets  map[int64]*ent.Wallet
	moved    map[int64]*ent.Wallet
	postings []*ent.PostingCreate
	unfolded []*ent.UnfoldedCreate
}

// Open locks the wallets that the postings will name.
func Open(ctx context.Context, tx *db.Tx, userIDs ...int64) (*Ledger, error) {
	l := &Ledger{tx: tx, moved: map[int64]*ent.Wallet{}}
	if len(userIDs) == 0 {
		return l, nil
	}
	rows, err := tx.Wallet.Query().Where(wallet.IDIn(userIDs...), db.ForUpdate).All(ctx)
	l.wallets = db.Index(rows, func(w *ent.Wallet) int64 { return w.ID })
	return l, err
}

// Balance is what a locked wallet holds.
func (l *Ledger) Balance(userID int64) money.Fen { return l.wallets[userID].Balance }

// Post makes all of the postings, or none if a wallet would go below zero. A sale's come in one call.
func (l *Ledger) Post(postings ...Posting) error {
	changes := map[int64]money.Fen{}
	for _, p := range postings {
		if p.change() != 0 {
			changes[p.WalletID] += p.change()
		}
	}
	for id, change := range changes {
		w := l.wallets[id]
		if w == nil {
			return account.ErrNoUser
		}
		if w.Balance+change < 0 {
			return apperr.New(apperr.InsufficientBalance, "The wallet holds ¥%s, and this needs ¥%s.", "钱包余额为 ¥%s，需要 ¥%s。", w.Balance, -change)
		}
	}
	now := l.tx.Now()
	for i, p := range postings {
		id := l.tx.NewID()
		if p.Kind == posting.KindSale || p.Kind == posting.KindRefund {
			l.unfolded = append(l.unfolded, l.tx.Unfolded.Create().SetID(id).SetLeads(i == 0 && p.Kind == posting.KindSale))
		}
		row := l.tx.Posting.Create().SetID(id).SetKind(p.Kind).SetSource(p.Source).SetTarget(p.Target).
			SetAmount(p.Amount).SetStoreID(p.StoreID).SetOrderID(p.OrderID).SetPaymentID(p.PaymentID).SetMethod(p.Method).
			SetSubject(p.Subject).SetNote(p.Note).SetLocalDate(clock.DateIn(now, p.Zone)).SetCreatedAt(now)
		if w := l.wallets[p.WalletID]; w != nil {
			w.Balance += p.change()
			w.Entries++
			l.moved[w.ID] = w
			row.SetWalletID(w.ID).SetWalletEntry(w.Entries).SetWalletBalance(w.Balance)
		}
		l.postings = append(l.postings, row)
	}
	return nil
}

// Save writes the postings and the new balances, and marks the postings that reports have yet to fold in.
func (l *Ledger) Save(ctx context.Context) error {
	if _, err := db.Insert(ctx, l.tx.Unfolded.CreateBulk, l.unfolded); err != nil {
		return err
	}
	if _, err := db.Insert(ctx, l.tx.Posting.CreateBulk, l.postings); err != nil || len(l.moved) == 0 {
		return err
	}
	moved := slices.Collect(maps.Values(l.moved))
	return l.tx.Wallet.Update().Where(wallet.IDIn(slices.Collect(maps.Keys(l.moved))...)).Modify(
		db.SetEach(wallet.FieldBalance, moved, func(w *ent.Wallet) (int64, int64) { return w.ID, int64(w.Balance) }),
		db.SetEach(wallet.FieldEntries, moved, func(w *ent.Wallet) (int64, int64) { return w.ID, w.Entries }),
	).Exec(ctx)
}

// Record posts and saves in one step, for postings that name at most one wallet.
func Record(ctx context.Context, tx *db.Tx, postings ...Posting) error {
	var walletIDs []int64
	if len(postings) > 0 && postings[0].WalletID != 0 {
		walletIDs = append(walletIDs, postings[0].WalletID)
	}
	ledger, err := Open(ctx, tx, walletIDs...)
	if err != nil {
		return err
	}
	if err := ledger.Post(postings...); err != nil {
		return err
	}
	return ledger.Save(ctx)
}
