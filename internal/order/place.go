package order

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/payment/gateway"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/logs"
	"github.com/pet-home/pethome/internal/platform/money"
)

// At the highest price, these keep a total within 64 bits of fen.
const (
	maxLines = 100
	// MaxQuantity is the most units on one line.
	MaxQuantity = 1_000_000
)

// PlaceInput is what a buyer asks for. Its JSON is what an idempotency key is bound to.
type PlaceInput struct {
	Lines          []LineInput
	Note           *string
	ExpectedTotal  *money.Fen
	PayWith        *payment.Method
	IdempotencyKey *string
	AddressID      *int64          `json:",omitzero"`
	Contact        *stored.Contact `json:",omitzero"`
	Scene          *gateway.Scene  `json:",omitzero"`
	FromCart       *bool           `json:",omitzero"`
}

// LineInput names a variant or a pet.
type LineInput struct {
	VariantID, PetID *int64
	Quantity         *int
}

// Draft is a checked request, waiting for its batch.
type Draft struct {
	// PlaceInput's lines have become Items.
	PlaceInput
	Items   []Item
	BuyerID int64
	// ClerkID is set when staff of StoreID place the order. It then has no deadline, and none of a buyer's limits.
	ClerkID, StoreID int64
	Key              *idempotency.Key

	way       payment.Way
	requestID string
}

// Item is everything that a draft asks for of one thing.
type Item struct {
	Kind     orderline.Kind
	ID       int64
	Quantity int
	Detail   any
	// path is that of the first input line that asked for it.
	path []any
}

// Place prices an order and holds what is in it, or with PayWith pays at once. A refused order changes
// nothing. One whose gateway does not answer stands, and is returned with that refusal.
func (s *Service) Place(ctx context.Context, in PlaceInput) (*Order, error) {
	var check input.Check
	d := s.NewDraft(ctx, &check, in)
	d.addLines(&check)
	var err error
	d.Key, err = idempotency.New(ctx, "orderPlace", in.IdempotencyKey, in)
	if check.Add(err); check.Err() != nil {
		return nil, check.Err()
	}
	return s.Submit(ctx, d)
}

// NewDraft checks what every order from the caller can carry. It has no items yet.
func (s *Service) NewDraft(ctx context.Context, check *input.Check, in PlaceInput) *Draft {
	d := &Draft{PlaceInput: in, BuyerID: authz.UserID(ctx), requestID: logs.RequestID(ctx)}
	check.Prose("note", in.Note, input.MaxNote)
	input.Within(check, "contact", in.Contact, (*input.Check).Contact)
	if in.PayWith != nil {
		check.Add(apperr.At(s.payments.Offered(*in.PayWith), "payWith"))
		d.way = payment.Choose(ctx, *in.PayWith, in.Scene)
	}
	return d
}

// Submit places a draft with whichever others arrive together, and then calls its gateway.
func (s *Service) Submit(ctx context.Context, d *Draft) (*Order, error) {
	o, err := s.Enqueue(d)
	if err != nil {
		return nil, err
	}
	return s.Link(ctx, d, o)
}

// Enqueue is the first half of Submit, which never waits for a gateway.
func (s *Service) Enqueue(d *Draft) (*Order, error) { return s.placing.Do(d) }

// Link is the second half.
func (s *Service) Link(ctx context.Context, d *Draft, o *Order) (*Order, error) {
	if !d.throughGateway() || o.Total == 0 {
		return o, nil
	}
	return s.link(ctx, o, o.Payments[0].ID)
}

// PlaceIn places a draft as part of a larger transaction, which has taken no lock after the users'.
func (s *Service) PlaceIn(ctx context.Context, tx *db.Tx, d *Draft) (*Order, error) {
	outcomes, err := s.placeAll(ctx, tx, []*Draft{d})
	if err != nil {
		return nil, err
	}
	return outcomes[0].Value, outcomes[0].Err
}

func (d *Draft) throughGateway() bool { return d.PayWith != nil && payment.ThroughGateway(*d.PayWith) }
func (d *Draft) paysAtOnce() bool     { return d.PayWith != nil && !d.throughGateway() }

// Check wants one thing, and returns its kind and id.
func (line LineInput) Check(check *input.Check) (orderline.Kind, int64) {
	check.That((line.VariantID == nil) != (line.PetID == nil), "variantId", "Give either variantId or petId.", "variantId 与 petId 须且只能填一个。")
	if line.PetID != nil {
		return orderline.KindPet, *line.PetID
	}
	return orderline.KindGoods, input.Or(line.VariantID, 0)
}

// addLines merges lines for the same variant, so that its stock is checked against their sum.
func (d *Draft) addLines(check *input.Check) {
	check.Count("lines", len(d.Lines), 1, maxLines)
	position := 0
	input.Each(check, "lines", d.Lines, func(check *input.Check, line *LineInput) {
		kind, id := line.Check(check)
		check.Between("quantity", line.Quantity, 1, MaxQuantity)
		at := slices.IndexFunc(d.Items, func(other Item) bool { return other.Kind == kind && other.ID == id })
		if at < 0 {
			at, d.Items = len(d.Items), append(d.Items, Item{Kind: kind, ID: id, path: []any{"lines", position}})
		}
		d.Items[at].Quantity += input.Or(line.Quantity, 1)
		check.That(kind != orderline.KindPet || d.Items[at].Quantity == 1, "quantity", "A pet is one animal.", "每只宠物只能购买一次。")
		position++
	})
}

// claims are new each time, because a batch can be tried again.
func (d *Draft) claims() []*Claim {
	return db.Map(d.Items, func(item Item) *Claim {
		return &Claim{OrderLine: &ent.OrderLine{Kind: item.Kind, ItemID: item.ID, Quantity: item.Quantity}, Draft: d, Detail: item.Detail}
	})
}
