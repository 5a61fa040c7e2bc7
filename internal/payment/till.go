package payment

import (
	"context"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/logs"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/platform/origin"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wallet"
)

// Bill is what an order costs, or what is refunded of it.
type Bill struct {
	PayerID, OrderID int64
	Store            *ent.Store
	// Title is what a gateway shows the payer.
	Title string
	Parts []Part
}

// Part is the share of a bill that revenue reports count under one subject.
type Part struct {
	Subject string
	Amount  money.Fen
}

// Add counts an amount under its subject.
func (b *Bill) Add(subject string, amount money.Fen) {
	if at := slices.IndexFunc(b.Parts, func(part Part) bool { return part.Subject == subject }); at >= 0 {
		b.Parts[at].Amount += amount
	} else if amount > 0 {
		b.Parts = append(b.Parts, Part{subject, amount})
	}
}

func (b Bill) total() money.Fen {
	return money.Sum(db.Map(b.Parts, func(part Part) money.Fen { return part.Amount }))
}

// A counter sale goes into the store's own till, so the platform owes nothing for it.
func (b Bill) postings(kind posting.Kind, p *ent.Payment) []wallet.Posting {
	payer, seller, walletID := posting.SourceGateway, posting.TargetStore, int64(0)
	switch {
	case p.Method == payment.MethodWallet:
		payer, walletID = posting.SourceWallet, p.PayerID
	case p.Method == payment.MethodCounter:
		payer, seller = posting.SourceCash, posting.TargetTill
	case kind == posting.KindRefund:
		payer = posting.SourceOwed // until the gateway has returned it
	}
	if kind == posting.KindRefund {
		payer, seller = posting.Source(seller), posting.Target(payer)
	}
	return db.Map(b.Parts, func(part Part) wallet.Posting {
		return wallet.Posting{
			Kind: kind, Source: payer, Target: seller, Amount: part.Amount, WalletID: walletID, StoreID: b.Store.ID,
			OrderID: b.OrderID, PaymentID: p.ID, Method: string(p.Method), Subject: part.Subject, Zone: store.Zone(b.Store),
		}
	})
}

// Till decides payments in memory, and then writes them in bulk.
type Till struct {
	service  *Service
	tx       *db.Tx
	ledger   *wallet.Ledger
	payments []*ent.Payment
	polls    []jobs.Due
}

// Open locks the wallets that will be charged.
func (s *Service) Open(ctx context.Context, tx *db.Tx, payerIDs ...int64) (*Till, error) {
	ledger, err := wallet.Open(ctx, tx, payerIDs...)
	return &Till{service: s, tx: tx, ledger: ledger}, err
}

func (t *Till) draw(bill Bill, method Method) *ent.Payment {
	return &ent.Payment{ID: t.tx.NewID(), PayerID: bill.PayerID, OrderID: bill.OrderID, Method: method, Amount: bill.total(), CreatedAt: t.tx.Now()}
}

// Charge pays a bill from the payer's wallet or at the counter, or refuses and changes nothing.
func (t *Till) Charge(bill Bill, method Method) (*ent.Payment, error) {
	p := t.draw(bill, method)
	p.Status, p.PaidAt = payment.StatusPaid, &p.CreatedAt
	if err := t.ledger.Post(bill.postings(posting.KindSale, p)...); err != nil {
		return nil, err
	}
	t.payments = append(t.payments, p)
	return p, nil
}

// Way is how a payer wants to pay through a gateway.
type Way struct {
	Method  Method
	Scene   gateway.Scene
	Address netip.Addr

	requestID string
}

// Choose is the caller's way, by QR code unless they name a scene.
func Choose(ctx context.Context, method Method, scene *gateway.Scene) Way {
	return Way{method, input.Or(scene, gateway.QR), origin.Address(ctx), logs.RequestID(ctx)}
}

// Begin records a payment that a gateway is to take by the deadline. Call Link after the commit.
func (t *Till) Begin(bill Bill, way Way, deadline time.Time) *ent.Payment {
	p := t.draw(bill, way.Method)
	left := min(deadline.Sub(p.CreatedAt), gateway.MaxLifetime)
	p.Status, p.Trade = payment.StatusPending, &stored.Trade{
		Number: strconv.FormatInt(p.ID, 10), Subject: bill.Title, Scene: string(way.Scene), PayerAddress: way.Address.String(),
		Deadline: p.CreatedAt.Add(left), OpenUntil: p.CreatedAt.Add(max(left, gateway.MinLifetime)),
	}
	t.payments, t.polls = append(t.payments, p), append(t.polls, jobs.Due{SubjectID: p.ID, At: nextPoll(p, p.CreatedAt), RequestID: way.requestID})
	return p
}

// Save writes the payments with their postings.
func (t *Till) Save(ctx context.Context) error {
	if err := t.ledger.Save(ctx); err != nil {
		return err
	}
	_, err := db.Insert(ctx, t.tx.Payment.CreateBulk, db.Map(t.payments, func(p *ent.Payment) *ent.PaymentCreate {
		row := t.tx.Payment.Create().SetID(p.ID).SetPayerID(p.PayerID).SetOrderID(p.OrderID).SetMethod(p.Method).
			SetStatus(p.Status).SetAmount(p.Amount).SetCreatedAt(p.CreatedAt).SetNillablePaidAt(p.PaidAt)
		if p.Trade != nil {
			row.SetTrade(p.Trade)
		}
		return row
	}))
	if err != nil {
		return err
	}
	for _, p := range t.payments {
		count(t.tx, p.Method, map[bool]string{false: "paid", true: "started"}[p.Trade != nil])
	}
	return t.service.watching.Add(ctx, t.tx, t.polls...)
}

// Credit posts to its store the money that a gateway took for a bill.
func Credit(ctx context.Context, tx *db.Tx, bill Bill, p *ent.Payment) error {
	return wallet.Record(ctx, tx, bill.postings(posting.KindSale, p)...)
}
