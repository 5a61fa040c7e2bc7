package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/wallet"
)

func (r viewer) Balance(ctx context.Context, v *model.Viewer) (money.Fen, error) {
	return r.s.Wallets.Balance(ctx, v.UserID)
}

func (r viewer) Statement(ctx context.Context, _ *model.Viewer, first *int, after *string, number *int) (*model.WalletEntryConnection, error) {
	entries, err := r.s.Wallets.Statement(ctx, paging(first, after, number))
	expect(ctx, entries, r.s.Orders.Records, func(p *ent.Posting) int64 { return p.OrderID })
	return entries, err
}

func (r viewer) Returnable(ctx context.Context, _ *model.Viewer) (money.Fen, error) {
	return r.s.Payments.Returnable(ctx)
}

func (r viewer) TopUps(ctx context.Context, _ *model.Viewer, first *int, after *string, number *int) (*model.PaymentConnection, error) {
	return r.s.Payments.TopUps(ctx, paging(first, after, number))
}

func (r mutation) WalletTopUp(ctx context.Context, amount money.Fen, method payment.Method, scene *gateway.Scene, key *string) (*model.PaymentPayload, error) {
	return begun(r.s.Payments.TopUp(ctx, amount, payment.Choose(ctx, method, scene), key))
}

func (r mutation) WalletReturn(ctx context.Context, amount money.Fen, key string) (*model.DonePayload, error) {
	return done(r.s.Payments.ReturnTopUps(ctx, amount, key))
}

func (r mutation) WalletAdjust(ctx context.Context, userID int64, amount money.Fen, reason, idempotencyKey string) (*model.DonePayload, error) {
	return done(r.s.Wallets.Adjust(ctx, userID, amount, reason, idempotencyKey))
}

type accountFields root

func (r root) Account() generated.AccountResolver { return accountFields(r) }

func (r accountFields) Balance(ctx context.Context, a *account.Account) (money.Fen, error) {
	return r.s.Wallets.Balance(ctx, a.User.ID)
}

type walletEntryFields root

func (r root) WalletEntry() generated.WalletEntryResolver { return walletEntryFields(r) }

func (walletEntryFields) Amount(_ context.Context, p *ent.Posting) (money.Fen, error) {
	return wallet.Change(p), nil
}

func (r walletEntryFields) Order(ctx context.Context, p *ent.Posting) (*order.Order, error) {
	return r.s.Orders.Get(ctx, p.OrderID)
}
