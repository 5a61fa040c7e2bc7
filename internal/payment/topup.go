package payment

import (
	"cmp"
	"context"
	"errors"
	"time"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/wallet"
)

const (
	topUpLifetime    = 15 * time.Minute
	maxPendingTopUps = 20
)

func topUpsOf(payments *ent.PaymentClient, userID int64) *ent.PaymentQuery {
	return payments.Query().Where(payment.OrderID(0), payment.PayerID(userID))
}

// TopUps pages the caller's, newest first.
func (s *Service) TopUps(ctx context.Context, r page.Request) (*page.Page[*ent.Payment], error) {
	return page.Rows(ctx, r, topUpsOf(s.DB.Payment, authz.UserID(ctx)), page.Newest(idOf))
}

// TopUp starts a payment into the caller's wallet.
func (s *Service) TopUp(ctx context.Context, amount money.Fen, way Way, idempotencyKey *string) (*ent.Payment, error) {
	var check input.Check
	check.Price("amount", &amount)
	check.That(ThroughGateway(way.Method), "method", "Top up through a gateway.", "请通过支付渠道充值。")
	check.Add(apperr.At(s.Offered(way.Method), "method"))
	key, err := idempotency.New(ctx, "walletTopUp", idempotencyKey, amount, way.Method, way.Scene)
	if check.Add(err); check.Err() != nil {
		return nil, check.Err()
	}
	id, err := key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) { return s.beginTopUp(ctx, tx, amount, way) })
	if err != nil {
		return nil, err
	}
	p, err := s.DB.Payment.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.Link(ctx, p)
}

func (s *Service) beginTopUp(ctx context.Context, tx *db.Tx, amount money.Fen, way Way) (int64, error) {
	person, err := account.Lock(ctx, tx, authz.UserID(ctx))
	if err != nil {
		return 0, err
	}
	pending, err := topUpsOf(tx.Payment, person.ID).Where(payment.StatusEQ(payment.StatusPending), payment.CreatedAtGT(tx.Now().Add(-topUpLifetime))).Count(ctx)
	if err != nil || pending >= maxPendingTopUps {
		return 0, cmp.Or[error](err, apperr.New(apperr.TooManyUnpaid, "You have %d unpaid top-ups. Pay one, or wait for them to lapse.", "你已有 %d 笔未支付的充值，请先支付或等待其过期。", pending))
	}
	till, err := s.Open(ctx, tx)
	if err != nil {
		return 0, err
	}
	p := till.Begin(Bill{PayerID: person.ID, Title: "宠物之家钱包充值", Parts: []Part{{Amount: amount}}}, way, tx.Now().Add(topUpLifetime))
	return p.ID, till.Save(ctx)
}

// fillWallet takes a top-up however late it comes, since the wallet is where its payer wanted it.
// One that finds the account closed goes back.
func (s *Service) fillWallet(ctx context.Context, tx *db.Tx, p *ent.Payment) error {
	ledger, err := wallet.Open(ctx, tx, p.PayerID)
	if err == nil {
		err = account.RefuseClosed(ctx, tx, p.PayerID)
	}
	if errors.Is(err, account.ErrClosed) {
		return s.holdStray(ctx, tx, p, refund.CauseStrayPayment)
	} else if err != nil {
		return err
	}
	s.tell(tx, p, apperr.Say("Your wallet was topped up", "充值成功"), apperr.Verbatim("¥"+p.Amount.String()))
	if err := ledger.Post(s.posting(p, posting.KindTopUp, posting.SourceGateway, posting.TargetWallet, p.Amount)); err != nil {
		return err
	}
	return ledger.Save(ctx)
}

// unreturned includes those not paid yet, so that locking them keeps one from landing halfway through a return.
func unreturned(payments *ent.PaymentClient, userID int64) *ent.PaymentQuery {
	return topUpsOf(payments, userID).Where(sql.FieldsLT(payment.FieldReserved, payment.FieldAmount))
}

type unspentPart struct {
	topUp  *ent.Payment
	amount money.Fen
}

// unspent takes the oldest money in a wallet to be spent first, so a balance is made of the latest
// credits. Those that an admin gave, and has not taken back, stay in the wallet.
func unspent(ctx context.Context, client *ent.Client, userID int64, balance money.Fen, topUps []*ent.Payment) (parts []unspentPart, total money.Fen, err error) {
	credits, err := client.Posting.Query().
		Where(posting.WalletID(userID), posting.KindIn(posting.KindTopUp, posting.KindAdjustment)).
		Order(ent.Desc(posting.FieldWalletEntry)).Select(posting.FieldKind, posting.FieldTarget, posting.FieldAmount, posting.FieldPaymentID).All(ctx)
	byID := db.Index(topUps, idOf)
	var takenBack money.Fen
	for _, credit := range credits {
		switch p := byID[credit.PaymentID]; {
		case credit.Target != posting.TargetWallet:
			takenBack += credit.Amount
		case credit.Kind == posting.KindAdjustment:
			undone := min(takenBack, credit.Amount)
			takenBack, balance = takenBack-undone, balance-(credit.Amount-undone)
		case p != nil && balance > 0:
			part := min(balance, p.Amount-p.Reserved)
			parts, total, balance = append(parts, unspentPart{p, part}), total+part, balance-part
		}
	}
	return parts, total, err
}

// Returnable is how much of the caller's balance can go back through the gateways.
func (s *Service) Returnable(ctx context.Context) (total money.Fen, err error) {
	err = s.DB.Snapshot(ctx, func(client *ent.Client) error {
		purse, err := client.Wallet.Get(ctx, authz.UserID(ctx))
		if err != nil {
			return err
		}
		topUps, err := unreturned(client.Payment, purse.ID).All(ctx)
		if err == nil {
			_, total, err = unspent(ctx, client, purse.ID, purse.Balance, topUps)
		}
		return err
	})
	return total, err
}

// ReturnTopUps sends unspent top-ups back the way that they came, the latest first.
func (s *Service) ReturnTopUps(ctx context.Context, amount money.Fen, idempotencyKey string) error {
	var check input.Check
	check.That(amount > 0, "amount", "Must be at least 0.01.", "至少为 0.01。")
	key, err := idempotency.New(ctx, "walletReturn", &idempotencyKey, amount)
	if check.Add(err); check.Err() != nil {
		return check.Err()
	}
	userID := authz.UserID(ctx)
	_, err = key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) {
		return userID, s.returnTopUps(ctx, tx, userID, amount)
	})
	return err
}

func (s *Service) returnTopUps(ctx context.Context, tx *db.Tx, userID int64, amount money.Fen) error {
	topUps, err := unreturned(tx.Payment, userID).Where(db.ForUpdate).All(ctx)
	if err != nil {
		return err
	}
	ledger, err := wallet.Open(ctx, tx, userID)
	if err != nil {
		return err
	}
	parts, total, err := unspent(ctx, tx.Client(), userID, ledger.Balance(userID), topUps)
	if err != nil || amount > total {
		return cmp.Or[error](err, apperr.New(apperr.InsufficientBalance, "¥%s of your top-ups is unspent.", "未使用的充值金额为 ¥%s。", total).At("amount"))
	}
	for i := 0; amount > 0; i++ {
		p, part := parts[i].topUp, min(amount, parts[i].amount)
		amount -= part
		if _, err := s.reserve(ctx, tx, p, refund.CauseTopUp, part, ""); err != nil {
			return err
		}
		if err := cmp.Or(ledger.Post(s.posting(p, posting.KindTopUpReturn, posting.SourceWallet, posting.TargetOwed, part)), s.save(ctx, tx, p)); err != nil {
			return err
		}
	}
	return ledger.Save(ctx)
}
