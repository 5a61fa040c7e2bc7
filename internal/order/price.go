package order

import (
	"cmp"
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/address"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/store"
)

// prices holds all that decides what some drafts cost.
type prices struct {
	*Service
	claims    map[*Draft][]*Claim
	supplies  supplies
	stores    map[int64]*ent.Store
	addresses map[int64]*ent.Address
}

// readPrices locks what the drafts name, unless there is no transaction. Stores need no lock: closing one
// first locks and delists all that it sells.
func (s *Service) readPrices(ctx context.Context, tx *db.Tx, drafts ...*Draft) (p *prices, err error) {
	p = &prices{Service: s, claims: make(map[*Draft][]*Claim, len(drafts))}
	var all []*Claim
	var storeIDs, addressIDs []int64
	for _, d := range drafts {
		p.claims[d] = d.claims()
		all = append(all, p.claims[d]...)
		if d.AddressID != nil {
			addressIDs = append(addressIDs, *d.AddressID)
		}
	}
	if p.supplies, err = s.openSupplies(ctx, tx, all); err != nil {
		return nil, err
	}
	for _, supply := range p.supplies {
		storeIDs = append(storeIDs, supply.StoreIDs()...)
	}
	client := s.DB.Client
	if tx != nil {
		client = tx.Client()
	}
	slices.Sort(storeIDs)
	if p.stores, err = store.Read(ctx, client.Store, slices.Compact(storeIDs)); err != nil || addressIDs == nil {
		return p, err
	}
	addresses, err := client.Address.Query().Where(address.IDIn(addressIDs...)).All(ctx)
	p.addresses = db.Index(addresses, func(a *ent.Address) int64 { return a.ID })
	return p, err
}

// maxTotal keeps the sums in reports far from overflowing.
const maxTotal = 100 * money.MaxAmount

// price makes the order that a draft asks for, still without ids or a status, or refuses.
func (p *prices) price(d *Draft) (*Order, error) {
	o := &Order{Order: &ent.Order{StoreID: d.StoreID, BuyerID: d.BuyerID, ClerkID: d.ClerkID, Note: d.Note, Contact: d.Contact, Fulfilment: Pickup}}
	units := 0
	for i, c := range p.claims[d] {
		if err := p.admit(o, c); err != nil {
			return nil, apperr.At(err, d.Items[i].path...)
		}
		units += c.Quantity
	}
	seller := p.stores[o.StoreID]
	if limit := seller.MaxUnitsPerOrder; limit > 0 && units > limit && d.ClerkID == 0 {
		return nil, apperr.Invalid("lines", "This store limits an order to %d units.", "本店每单限购 %d 件。", limit)
	}
	if d.AddressID != nil {
		if err := deliver(o, seller, p.addresses[*d.AddressID]); err != nil {
			return nil, apperr.At(err, "addressId")
		}
	}
	if o.Total > maxTotal {
		return nil, apperr.Invalid("lines", "An order can come to at most ¥%s.", "每单金额不能超过 ¥%s。", maxTotal)
	}
	if d.ExpectedTotal != nil && *d.ExpectedTotal != o.Total {
		return nil, apperr.New(apperr.PriceChanged, "The total is now ¥%s.", "当前总价为 ¥%s。", o.Total).At("expectedTotal")
	}
	return o, nil
}

func (p *prices) admit(o *Order, c *Claim) error {
	if err := p.supplies[c.Kind].Offer(c); err != nil {
		return err
	}
	if o.StoreID != 0 && c.StoreID != o.StoreID {
		return apperr.New(apperr.InvalidInput, "This is from another store. Order from one store at a time.", "该商品来自其他门店，请按门店分别下单。")
	}
	if only := p.kind(c.Kind).Fulfilment; only != Delivery {
		if c.Draft.AddressID != nil {
			return apperr.New(apperr.InvalidInput, "%s cannot be shipped. Order it without an address.", "%s 不能邮寄，请选择到店自提。", c.Name)
		}
		o.Fulfilment = only
	}
	o.StoreID, o.Terms = c.StoreID, cmp.Or(c.Terms, o.Terms)
	o.addLine(c.OrderLine)
	return nil
}

func (o *Order) addLine(line *ent.OrderLine) {
	o.Lines, o.Total = append(o.Lines, line), o.Total+LineTotal(line)
}

// LineTotal is what all of a line's units cost.
func LineTotal(line *ent.OrderLine) money.Fen { return line.UnitPrice.Times(line.Quantity) }

func deliver(o *Order, seller *ent.Store, to *ent.Address) error {
	if to == nil || to.UserID != o.BuyerID {
		return ErrNoAddress
	}
	if !seller.Delivers {
		return apperr.New(apperr.InvalidState, "This store has not set up delivery. Order without an address, and pick it up.", "本店未开通配送，请选择到店自提。")
	}
	o.Fulfilment, o.Address = Delivery, &stored.Address{Contact: stored.Contact{Name: to.Name, Phone: to.Phone}, Region: to.Region, Detail: to.Detail}
	if fee := store.DeliveryFee(seller, o.Total); fee > 0 {
		o.addLine(&ent.OrderLine{Kind: orderline.KindDelivery, Name: "配送费 Delivery", UnitPrice: fee, Quantity: 1})
	}
	return nil
}

// ErrNoAddress refuses an id that is not in the caller's address book.
var ErrNoAddress = apperr.Missing("address", "收货地址")

// DeliveryFee is the part of the total that pays for shipping.
func (o *Order) DeliveryFee() money.Fen {
	if last := o.Lines[len(o.Lines)-1]; !isItem(last) {
		return last.UnitPrice
	}
	return 0
}

// Subtotal is the rest.
func (o *Order) Subtotal() money.Fen { return o.Total - o.DeliveryFee() }

// Quote prices an order exactly as Place would, and holds nothing.
func (s *Service) Quote(ctx context.Context, in PlaceInput) (*Order, error) {
	var check input.Check
	d := s.NewDraft(ctx, &check, in)
	if d.addLines(&check); check.Err() != nil {
		return nil, check.Err()
	}
	p, err := s.readPrices(ctx, nil, d)
	if err != nil {
		return nil, err
	}
	return p.price(d)
}
