package order

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

// At the highest price, these keep a total within 64 bits of fen.
const (
	maxLines    = 100
	maxQuantity = 1_000_000
)

// PlaceInput is what a buyer asks for.
type PlaceInput struct {
	Lines          []LineInput
	Note           *string
	ExpectedTotal  *money.Fen
	PayWith        *payment.Method
	IdempotencyKey *string
}

// LineInput names a variant or a pet.
type LineInput struct {
	VariantID, PetID *int64
	Quantity         *int
}

// draft is a checked request, waiting for its batch.
type draft struct {
	PlaceInput
	buyerID int64
	key     *idempotency.Key
	items   []item
}

// item is everything that a draft asks for of one thing, and the first input line that did.
type item struct {
	kind           orderline.Kind
	id             int64
	quantity, line int
}

// Place prices an order and holds what is in it, or with PayWith pays at once.
// A refused order changes nothing.
func (s *Service) Place(ctx context.Context, in PlaceInput) (*Order, error) {
	d := &draft{PlaceInput: in, buyerID: authz.UserID(ctx)}
	var check input.Check
	check.Count("lines", len(in.Lines), 1, maxLines)
	position := 0
	input.Each(&check, "lines", in.Lines, func(check *input.Check, line *LineInput) {
		d.add(check, *line, position)
		position++
	})
	check.Prose("note", in.Note, input.MaxNote)
	if in.PayWith != nil {
		check.Add(apperr.At(payment.Offered(*in.PayWith), "payWith"))
	}
	var err error
	d.key, err = idempotency.New(ctx, "orderPlace", in.IdempotencyKey, in)
	if check.Add(err); check.Err() != nil {
		return nil, check.Err()
	}
	return s.placing.Do(d)
}

// add merges lines for the same variant, so that its stock is checked against their sum.
func (d *draft) add(check *input.Check, line LineInput, position int) {
	wanted := item{orderline.KindGoods, input.Or(line.VariantID, 0), input.Or(line.Quantity, 1), position}
	check.That((line.VariantID == nil) != (line.PetID == nil), "variantId", "Give either variantId or petId.", "variantId 与 petId 须且只能填一个。")
	check.Between("quantity", &wanted.quantity, 1, maxQuantity)
	if line.PetID != nil {
		wanted.kind, wanted.id = orderline.KindPet, *line.PetID
	}
	if at := slices.IndexFunc(d.items, func(other item) bool { return other.kind == wanted.kind && other.id == wanted.id }); at >= 0 {
		d.items[at].quantity += wanted.quantity
		wanted = d.items[at]
	} else {
		d.items = append(d.items, wanted)
	}
	check.That(wanted.kind != orderline.KindPet || wanted.quantity == 1, "quantity", "A pet is one animal.", "每只宠物只能购买一次。")
}

// lines are new each time, because a batch can be tried again.
func (d *draft) lines() []*ent.OrderLine {
	lines := make([]*ent.OrderLine, len(d.items))
	for i, wanted := range d.items {
		lines[i] = &ent.OrderLine{Kind: wanted.kind, ItemID: wanted.id, Quantity: wanted.quantity}
	}
	return lines
}
