// Package wallet keeps the ledger, and the balance that each person has in it.
package wallet

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/wallet"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/platform/page"
)

// Service keeps wallets.
type Service struct {
	*platform.Platform
	Balances *cache.Loader[money.Fen]
}

// New makes the service, which gives each new account an empty wallet.
func New(p *platform.Platform, accounts *account.Service) *Service {
	accounts.OnCreate(func(ctx context.Context, tx *db.Tx, userID int64) error {
		return tx.Wallet.Create().SetID(userID).Exec(ctx)
	})
	return &Service{p, cache.NewLoader(func(ctx context.Context, ids []int64) (map[int64]money.Fen, error) {
		rows, err := p.DB.Wallet.Query().Where(wallet.IDIn(ids...)).All(ctx)
		balances := make(map[int64]money.Fen, len(rows))
		for _, row := range rows {
			balances[row.ID] = row.Balance
		}
		return balances, err
	})}
}

// Balance is for the wallet's owner and for admins.
func (s *Service) Balance(ctx context.Context, userID int64) (money.Fen, error) {
	if userID != authz.UserID(ctx) {
		if err := authz.Require(ctx, authz.WalletAdjust, authz.Platform); err != nil {
			return 0, err
		}
	}
	return s.Balances.Get(ctx, userID)
}

// Statement pages the postings to the caller's wallet, in the reverse of the order they were made in.
func (s *Service) Statement(ctx context.Context, r page.Request) (*page.Page[*ent.Posting], error) {
	return page.Rows(ctx, r, s.DB.Posting.Query().Where(posting.WalletID(authz.UserID(ctx))), page.Sort[*ent.Posting]{
		Column: posting.FieldWalletEntry, Descending: true,
		Position: func(p *ent.Posting) (int64, int64) { return p.WalletEntry, p.ID },
	})
}

// Change is what a stored posting did to its wallet's balance.
func Change(p *ent.Posting) money.Fen {
	return Posting{Source: p.Source, Target: p.Target, Amount: p.Amount}.change()
}

// Adjust moves money between the platform and a wallet, for admins. A negative amount takes it back.
func (s *Service) Adjust(ctx context.Context, userID int64, amount money.Fen, reason, idempotencyKey string) error {
	var check input.Check
	check.Add(authz.Require(ctx, authz.WalletAdjust, authz.Platform))
	p := Posting{
		Kind: posting.KindAdjustment, Source: posting.SourcePlatform, Target: posting.TargetWallet,
		Amount: max(amount, -amount), WalletID: userID, Note: reason, Zone: s.Zone,
	}
	if amount < 0 {
		p.Source, p.Target = posting.SourceWallet, posting.TargetPlatform
	}
	check.That(0 < p.Amount && p.Amount <= money.MaxAmount, "amount",
		"Add or take from 0.01 to %s.", "增减的金额须在 0.01 至 %s 之间。", money.MaxAmount)
	check.Reason("reason", &p.Note)
	key, err := idempotency.New(ctx, "walletAdjust", &idempotencyKey, userID, amount, p.Note)
	if check.Add(err); check.Err() != nil {
		return check.Err()
	}
	_, err = key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) { return userID, adjust(ctx, tx, p) })
	return err
}

func adjust(ctx context.Context, tx *db.Tx, p Posting) error {
	if err := Record(ctx, tx, p); apperr.Is(err, apperr.NotFound) {
		return apperr.At(err, "userId")
	} else if err != nil {
		return apperr.At(err, "amount")
	}
	if p.Target == posting.TargetWallet {
		if err := account.RefuseClosed(ctx, tx, p.WalletID); err != nil {
			return apperr.At(err, "userId")
		}
	}
	return audit.Record(ctx, tx, "walletAdjust", authz.Platform, p.WalletID, map[string]string{"amount": p.change().String(), "reason": p.Note})
}
