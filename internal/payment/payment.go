// Package payment takes the money for orders.
package payment

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wallet"
)

// Method is a way to pay.
type Method = payment.Method

// Offered refuses a method that this installation cannot take.
func Offered(method Method) error {
	if method != payment.MethodWallet {
		return apperr.New(apperr.InvalidInput, "%s is not offered here. Pay from the wallet.", "暂不支持 %s，请使用钱包支付。", method)
	}
	return nil
}

// Bill is what an order costs.
type Bill struct {
	PayerID, OrderID int64
	Store            *ent.Store
	Parts            []Part
}

// Part is the share of a bill that revenue reports count under one subject.
type Part struct {
	Subject string
	Amount  money.Fen
}

// Till decides payments in memory, and then writes them in bulk.
type Till struct {
	tx       *db.Tx
	ledger   *wallet.Ledger
	payments []*ent.PaymentCreate
}

// Open locks the payers' wallets.
func Open(ctx context.Context, tx *db.Tx, payerIDs ...int64) (*Till, error) {
	ledger, err := wallet.Open(ctx, tx, payerIDs...)
	return &Till{tx: tx, ledger: ledger}, err
}

// Charge pays a bill from the payer's wallet, or refuses and changes nothing.
func (t *Till) Charge(bill Bill) error {
	var total money.Fen
	postings := db.Map(bill.Parts, func(part Part) wallet.Posting {
		total += part.Amount
		return wallet.Posting{
			Kind: posting.KindSale, Source: posting.SourceWallet, Target: posting.TargetStore, Amount: part.Amount,
			WalletID: bill.PayerID, StoreID: bill.Store.ID, OrderID: bill.OrderID,
			Method: string(payment.MethodWallet), Subject: part.Subject, Zone: store.Zone(bill.Store),
		}
	})
	if err := t.ledger.Post(postings...); err != nil {
		return err
	}
	now := t.tx.Now()
	t.payments = append(t.payments, t.tx.Payment.Create().SetID(t.tx.NewID()).SetPayerID(bill.PayerID).SetOrderID(bill.OrderID).
		SetMethod(payment.MethodWallet).SetStatus(payment.StatusPaid).SetAmount(total).SetCreatedAt(now).SetPaidAt(now))
	return nil
}

// Save writes the payments with their postings, and returns them by order.
func (t *Till) Save(ctx context.Context) (map[int64][]*ent.Payment, error) {
	if err := t.ledger.Save(ctx); err != nil {
		return nil, err
	}
	return byOrder(db.Insert(ctx, t.tx.Payment.CreateBulk, t.payments))
}

// OfOrders reads each order's payments, oldest first.
func OfOrders(ctx context.Context, payments *ent.PaymentClient, orderIDs []int64) (map[int64][]*ent.Payment, error) {
	return byOrder(payments.Query().Where(payment.OrderIDIn(orderIDs...)).Order(payment.ByID()).All(ctx))
}

func byOrder(rows []*ent.Payment, err error) (map[int64][]*ent.Payment, error) {
	return db.Group(rows, func(p *ent.Payment) int64 { return p.OrderID }), err
}
