package order

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
)

// Pay settles an unpaid order. Only its buyer can, since only its owner spends a wallet.
func (s *Service) Pay(ctx context.Context, id int64, method payment.Method, idempotencyKey *string) (*Order, error) {
	seen, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	if seen.BuyerID != authz.UserID(ctx) {
		return nil, authz.ErrForbidden
	}
	var check input.Check
	check.Add(apperr.At(payment.Offered(method), "method"))
	key, err := idempotency.New(ctx, "orderPay", idempotencyKey, id, method)
	if check.Add(err); check.Err() != nil {
		return nil, check.Err()
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*Order, error) {
		if _, err := key.Once(ctx, tx, func() (int64, error) { return id, s.pay(ctx, tx, id) }); err != nil {
			return nil, err
		}
		return lock(ctx, tx, id)
	})
}

func (s *Service) pay(ctx context.Context, tx *db.Tx, id int64) error {
	o, err := lock(ctx, tx, id)
	if err != nil {
		return err
	}
	if err := o.canBecome(order.StatusPaid, tx.Now); err != nil {
		return err
	}
	seller, err := tx.Store.Get(ctx, o.StoreID)
	if err != nil {
		return err
	}
	if err := s.settle(ctx, tx, o, supply.sell); err != nil {
		return err
	}
	till, err := payment.Open(ctx, tx, o.BuyerID)
	if err != nil {
		return err
	}
	if err := till.Charge(bill(o, seller)); err != nil {
		return apperr.At(err, "method")
	}
	if _, err := till.Save(ctx); err != nil {
		return err
	}
	return s.become(ctx, tx, o, order.StatusPaid)
}

// bill has a part for each kind of line.
func bill(o *Order, seller *ent.Store) payment.Bill {
	b := payment.Bill{PayerID: o.BuyerID, OrderID: o.ID, Store: seller}
	for _, line := range o.Lines {
		at := slices.IndexFunc(b.Parts, func(part payment.Part) bool { return part.Subject == string(line.Kind) })
		if at < 0 {
			at, b.Parts = len(b.Parts), append(b.Parts, payment.Part{Subject: string(line.Kind)})
		}
		b.Parts[at].Amount += line.UnitPrice.Times(line.Quantity)
	}
	return b
}
