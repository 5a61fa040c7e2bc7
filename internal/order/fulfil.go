package order

import (
	"cmp"
	"context"
	"crypto/hmac"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
)

const (
	// After this many wrong codes only the buyer can complete the order, so staff cannot guess their way to it.
	maxWrongCodes = 10
	maxShipment   = 64
)

func (o standing) fulfilledBy(way stored.Fulfilment) error {
	if o.Fulfilment != way {
		return notNow("This order is for %s.", "该订单的履约方式是 %s。", o.Fulfilment)
	}
	// Its stock, or its pet, may be someone else's by now.
	if !slices.ContainsFunc(o.Lines, func(line *ent.OrderLine) bool { return isItem(line) && unreturned(line) > 0 }) {
		return notNow("Everything on this order was refunded. Cancel it to return the rest of the money.", "该订单的商品已全部退款，请取消订单以退回余款。")
	}
	return nil
}

// The ways in which an order reaches its buyer.
var (
	Shipping = Action{name: "orderShip", staff: authz.OrderFulfil, allows: func(o standing) error {
		if o.Status == order.StatusShipped && o.count(EventShipped) <= maxNotes {
			return nil // to correct the tracking number
		}
		return cmp.Or(o.canBecome(order.StatusShipped), o.fulfilledBy(Delivery))
	}}
	HandingOver = Action{name: "orderHandOver", staff: authz.OrderFulfil, allows: func(o standing) error {
		if o.WrongCodes >= maxWrongCodes {
			return notNow("Too many wrong codes. Ask the buyer to confirm receipt.", "取货码错误次数过多，请让买家确认收货。")
		}
		return o.awaitsPickup()
	}}
	Receiving = Action{name: "orderReceive", buyer: true, allows: func(o standing) error {
		if o.Status == order.StatusShipped {
			return nil
		} else if o.Status == order.StatusPaid && o.Fulfilment == Delivery {
			return notNow("This order has not been shipped.", "该订单尚未发货。")
		}
		return o.awaitsPickup()
	}}
)

func (o standing) awaitsPickup() error {
	return cmp.Or(o.canBecome(order.StatusCompleted), o.fulfilledBy(Pickup))
}

// Ship records the parcel, for the store's staff. Doing it again corrects the details.
func (s *Service) Ship(ctx context.Context, id int64, parcel stored.Shipment) (*Order, error) {
	var check input.Check
	check.Name("carrier", &parcel.Carrier, maxShipment)
	check.Name("trackingNumber", &parcel.TrackingNumber, maxShipment)
	return s.act(ctx, request{Shipping, id, check, nil, []any{parcel}}, func(ctx context.Context, o *Locked) error {
		if o.Shipment == nil || *o.Shipment != parcel {
			due := cmp.Or(o.DueAt, new(o.tx.Now().Add(s.waits.Delivery)))
			o.become(ctx, order.StatusShipped, EventShipped, parcel.Carrier+" "+parcel.TrackingNumber)
			o.Shipment, o.DueAt = &parcel, due
		}
		return nil
	})
}

// PickupCode is shown to the buyer alone, while the order waits in the store.
func (s *Service) PickupCode(ctx context.Context, o *Order) *string {
	if now := s.standing(ctx, o); !now.byBuyer || now.awaitsPickup() != nil {
		return nil
	}
	return new(s.pickupCode(o.ID))
}

func (s *Service) pickupCode(id int64) string {
	return fmt.Sprintf("%06d", binary.BigEndian.Uint64(s.DB.Sign("pickup %d", id))%1_000_000)
}

// predatesHandOvers reports a pickup that was paid before hand-overs were recorded, whose goods count as gone.
// The upgrade gave those orders terms, which no other pickup has.
func (o *Order) predatesHandOvers() bool { return o.Fulfilment == Pickup && o.Terms != nil }

// HandOver completes an order against its buyer's code, for the store's staff. A manager can leave the code empty
// for a hand-over that was never recorded: one after the backup of a copy that is still held, or one before the upgrade.
func (s *Service) HandOver(ctx context.Context, id int64, code string) (*Order, error) {
	restored := code == "" && errors.Is(s.DB.Released(ctx), db.ErrHeld)
	right := hmac.Equal([]byte(strings.ReplaceAll(input.Fold(code), " ", "")), []byte(s.pickupCode(id)))
	audited := map[string]bool{"rightCode": right}
	o, err := s.act(ctx, request{Action: HandingOver, orderID: id, input: []any{audited}}, func(ctx context.Context, o *Locked) error {
		if (restored || code == "" && o.predatesHandOvers()) && authz.Holds(ctx, authz.OrderManage, o.StoreID) {
			right, audited["withoutCode"] = true, true
		}
		if right {
			o.become(ctx, order.StatusCompleted, EventHandedOver, "")
		} else if code != "" {
			o.WrongCodes++ // which must commit, so the refusal waits
		}
		return nil
	})
	if err == nil && !right {
		return nil, apperr.Invalid("code", "This is not the order's pickup code.", "取货码不正确。")
	}
	return o, err
}

// Receive lets the buyer confirm that they have the order.
func (s *Service) Receive(ctx context.Context, id int64) (*Order, error) {
	return s.act(ctx, request{Action: Receiving, orderID: id}, func(ctx context.Context, o *Locked) error { return o.Complete(ctx, EventCompleted) })
}

// Complete ends an order that its buyer has had.
func (o *Locked) Complete(ctx context.Context, event stored.EventKind) error {
	if err := o.service.standing(ctx, o.Order).canBecome(order.StatusCompleted); err != nil {
		return err
	}
	o.become(ctx, order.StatusCompleted, event, "")
	return nil
}
