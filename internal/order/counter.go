package order

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

// CounterSaleInput is a sale that was paid in the store.
type CounterSaleInput struct {
	StoreID        int64
	Lines          []LineInput
	CustomerID     *int64
	Contact        *stored.Contact
	Note           *string
	ExpectedTotal  *money.Fen
	IdempotencyKey *string
}

// SellAtCounter records a sale that is complete at once, for the store's staff.
func (s *Service) SellAtCounter(ctx context.Context, in CounterSaleInput) (*Order, error) {
	var check input.Check
	d := s.NewClerkDraft(ctx, &check, in.StoreID, in.CustomerID, PlaceInput{Lines: in.Lines, Contact: in.Contact, Note: in.Note, ExpectedTotal: in.ExpectedTotal})
	d.PayWith = new(payment.MethodCounter)
	d.addLines(&check)
	key, err := idempotency.New(ctx, "counterSaleRecord", in.IdempotencyKey, in)
	if check.Add(err); check.Err() != nil {
		return nil, check.Err()
	}
	return s.PlaceAsClerk(ctx, "counterSaleRecord", key, d)
}

// NewClerkDraft is NewDraft for a store's staff, on behalf of a customer who may have no account.
func (s *Service) NewClerkDraft(ctx context.Context, check *input.Check, storeID int64, customerID *int64, in PlaceInput) *Draft {
	check.Add(authz.Require(ctx, authz.OrderFulfil, cmp.Or(storeID, authz.Platform)))
	check.That(storeID != 0, "storeId", "Name a store.", "请指定门店。")
	d := s.NewDraft(ctx, check, in)
	d.ClerkID, d.StoreID, d.BuyerID = d.BuyerID, storeID, input.Or(customerID, 0)
	return d
}

// PlaceAsClerk places a clerk's draft, audits it, and tells the customer.
func (s *Service) PlaceAsClerk(ctx context.Context, action string, key *idempotency.Key, d *Draft) (*Order, error) {
	id, err := key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) {
		if d.BuyerID != 0 {
			if _, err := account.Lock(ctx, tx, d.BuyerID); err != nil {
				return 0, apperr.At(err, "customerId")
			}
		}
		o, err := s.PlaceIn(ctx, tx, d)
		if err != nil {
			return 0, err
		}
		title := apperr.Say("A store recorded an order for you", "门店为你登记了一笔订单")
		s.inboxes.NotifyLast(tx, inbox.Notice(inbox.KindOrder, o.ID, title, apperr.Verbatim(o.Summary())), o.BuyerID)
		return o.ID, audit.Record(ctx, tx, action, o.StoreID, o.ID, o.Total.String())
	})
	if err != nil {
		return nil, err
	}
	return s.Records.Get(ctx, id)
}
