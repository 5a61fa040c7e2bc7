package flashsale_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

const end = `flashSaleEnd(id: $id)`

func TestSale_SellsOnlyInItsWindowAndPutsBackTheRest(t *testing.T) {
	s := newScene(t)
	sale, winner, late := s.window(time.Hour, 2*time.Hour), s.Buyer("5.00"), s.Customer()
	s.holds(sale, 2, 18)

	s.MoveClock(time.Hour - time.Millisecond)
	assert.Equal(t, "COMING", read(late, sale, "status").String())
	winner.Grab(sale).Refused("SALE_NOT_OPEN", "id")
	s.MoveClock(time.Millisecond)
	assert.Equal(t, "RUNNING", read(late, sale, "status").String())
	assert.Equal(t, "1.00", winner.Grab(sale, fromWallet).OK().Get("order.total").String())
	assert.Equal(t, "4.00", winner.Balance())
	s.holds(sale, 1, 18)

	s.MoveClock(time.Hour)
	assert.Equal(t, "OVER", read(late, sale, "status").String())
	late.Grab(sale).Refused("SALE_NOT_OPEN")
	winner.Grab(sale).Refused("ALREADY_BOUGHT")
	s.Advance(0)
	s.holds(sale, 0, 19)
}

func TestCreate_ChecksItsInputItsCallerAndItsKey(t *testing.T) {
	s := newScene(t)
	manager, now := s.store.Manager, s.Now()
	manager.TrySale(s.food, V{"quantity": 21}).Refused("OUT_OF_STOCK", "input.quantity")
	manager.TrySale(s.food, V{"quantity": 0}).Refused("INVALID_INPUT", "input.quantity")
	manager.TrySale(s.food, V{"price": "-1.00"}).Refused("INVALID_INPUT")
	manager.TrySale(s.food, V{"startsAt": "0000-01-01T00:00:00Z"}).Refused("INVALID_INPUT")
	manager.TrySale(s.food, V{"startsAt": now.Add(time.Hour)}).Refused("INVALID_INPUT", "input.endsAt")
	manager.TrySale(s.food, V{"startsAt": now.Add(-time.Hour), "endsAt": now}).Refused("INVALID_INPUT", "input.endsAt")
	manager.TrySale(s.food, V{"endsAt": now.AddDate(2, 0, 0)}).Refused("INVALID_INPUT", "input.endsAt")
	manager.TrySale(s.food, V{"variantId": s.food.ID}).Refused("NOT_FOUND", "input.variantId")
	s.store.Hire().TrySale(s.food, nil).Refused("FORBIDDEN")
	s.NewStore().Manager.TrySale(s.food, nil).Refused("FORBIDDEN")
	manager.Grab(s.food.ID).Refused("NOT_FOUND", "id")

	keyed := V{"quantity": 3, "idempotencyKey": "spring"}
	sale := manager.TrySale(s.food, keyed).OK().Get("flashSale.id").String()
	assert.Equal(t, sale, manager.TrySale(s.food, keyed).OK().Get("flashSale.id").String())
	manager.TrySale(s.food, V{"idempotencyKey": "spring"}).Refused("KEY_REUSED")
	s.holds(sale, 3, 17)

	manager.Change(end, sale).OK()
	manager.Change(`productDelete(id: $id)`, s.food.ID).OK()
	assert.Equal(t, sale, manager.TrySale(s.food, keyed).OK().Get("flashSale.id").String())
	manager.TrySale(s.food, V{"idempotencyKey": "summer"}).Refused("NOT_FOUND", "input.variantId")
}

func TestExpiry_PutsTheUnitBackOnSaleOrInStockAndEarnsNoSecondTry(t *testing.T) {
	s := newScene(t)
	sale, first, second := s.store.StartSale(s.food, 1), s.Customer(), s.Customer()
	assert.Equal(t, s.Now().Add(15*time.Minute), first.Grab(sale).OK().Get("order.expiresAt").Time())
	second.Grab(sale).Refused("OUT_OF_STOCK", "id")

	s.Advance(50 * time.Minute)
	s.holds(sale, 1, 19)
	s.Restart(func() {})
	first.Grab(sale).Refused("ALREADY_BOUGHT", "id")
	assert.Equal(t, []bool{true, false, false},
		[]bool{read(first, sale, "hasBought").Bool(), read(second, sale, "hasBought").Bool(), read(s.Guest(), sale, "hasBought").Bool()})
	second.Grab(sale).OK()

	s.Advance(10 * time.Minute)
	s.holds(sale, 0, 19)
	s.Advance(5 * time.Minute)
	s.holds(sale, 0, 20)
}

func TestBuy_ARefusedOrderUsesNeitherTheTryNorAUnit(t *testing.T) {
	s := newScene(t)
	sale, buyer := s.store.StartSale(s.food, 1), s.Customer()
	buyer.Grab(sale, fromWallet).Refused("INSUFFICIENT_BALANCE")
	buyer.Grab(sale, V{"addressId": s.store.Manager.AddAddress("Elsewhere")}).Refused("NOT_FOUND", "addressId")
	s.Guest().Grab(sale).Refused("UNAUTHENTICATED")
	s.holds(sale, 1, 19)
	buyer.Grab(sale).OK()
}

func TestBuy_IsDeliveredPaidThroughAGatewayAndReturned(t *testing.T) {
	s := newScene(t)
	s.store.Deliver("6.00", "99.00")
	sale, buyer, manager := s.store.StartSale(s.food, 2), s.Customer(), s.store.Manager
	begun := buyer.Grab(sale, V{"payWith": "ALIPAY", "addressId": buyer.AddAddress("52 Furong Street")})
	buyer.Scan(begun)
	placed := begun.OrderID()
	s.soon(func() bool { return buyer.Order(placed, "status").Get("status").String() == "PAID" })
	assert.JSONEq(t, `{"total": "7.00", "lines": [{"kind": "FLASH", "product": {"name": "Cat food"}}, {"kind": "DELIVERY", "product": null}]}`,
		buyer.Order(placed, "total lines { kind product { name } }").Raw)
	manager.Ship(placed, "SF1").OK()
	buyer.Receive(placed).OK()

	s.Advance(time.Hour)
	s.holds(sale, 0, 19)
	line := buyer.Order(placed, "lines { id }").Get("lines.0.id").String()
	manager.Act(`orderRefund(id: $id, amount: "1.00", reason: "Torn", lines: [{lineId: "`+line+`"}], restock: true, idempotencyKey: "k")`, placed, "").OK()
	s.holds(sale, 0, 20)
}

func TestEnd_KeepsOrdersAndCancellingThemRestocks(t *testing.T) {
	s := newScene(t)
	sale, early, late := s.store.StartSale(s.food, 5), s.Buyer("1.00"), s.Buyer("1.00")
	early.Change(`orderCancel(id: $id)`, early.Grab(sale, fromWallet).OrderID()).OK()
	s.holds(sale, 5, 15)
	early.Grab(sale).Refused("ALREADY_BOUGHT")
	held := late.Grab(sale).OrderID()

	s.NewStore().Manager.Change(end, sale).Refused("FORBIDDEN")
	for range 2 {
		s.store.Manager.Change(end, sale).OK()
		s.holds(sale, 0, 19)
	}
	s.store.Manager.Grab(sale).Refused("SALE_NOT_OPEN")
	late.Pay(held, "WALLET").OK()
	late.Change(`orderCancel(id: $id)`, held).OK()
	s.Advance(time.Hour)
	s.holds(sale, 0, 20)
	assert.Equal(t, []string{"1.00", "1.00"}, []string{early.Balance(), late.Balance()})
}

func TestSale_PausesWithItsProductAndOutlivesItsDeletion(t *testing.T) {
	s := newScene(t)
	sale, manager, buyer := s.store.StartSale(s.food, 3), s.store.Manager, s.Customer()
	assert.Contains(t, s.Admin().Change(`storeClose(id: $id)`, s.store.ID).Refused("INVALID_STATE"), sale)
	manager.Change(`productUpdate(id: $id, input: {listed: false})`, s.food.ID).OK()
	buyer.Grab(sale).Refused("SALE_NOT_OPEN")
	manager.Change(`productUpdate(id: $id, input: {listed: true})`, s.food.ID).OK()
	buyer.Grab(sale).OK()

	manager.Change(`variantCreate(productId: $id, input: {sku: "big", price: "30.00", stock: 1})`, s.food.ID).OK()
	manager.Change(`variantDelete(id: $id)`, s.food.VariantID).OK()
	manager.Grab(sale).Refused("SALE_NOT_OPEN")
	manager.Change(`productDelete(id: $id)`, s.food.ID).OK()
	assert.JSONEq(t, `{"product": null, "variant": null}`, buyer.Do(`{ flashSale(id: "`+sale+`") { product { id } variant { id } } }`).OK().Raw)
	s.Advance(time.Hour)
	assert.Zero(t, read(buyer, sale, "remaining").Int())
	s.Admin().Change(`storeClose(id: $id)`, s.store.ID).OK()
}

func TestList_GoesByTheClockWhenTheJobIsLate(t *testing.T) {
	s := newScene(t)
	last, first, second := s.window(3*time.Hour, 4*time.Hour), s.window(0, time.Hour), s.window(time.Minute, 2*time.Hour)
	list := func(c *apitest.Client, arguments V) apitest.Reply {
		return c.Do(`query($store: ID, $over: Boolean, $first: Int, $after: String) { flashSales(storeId: $store, over: $over, first: $first, after: $after) {
			pageInfo { endCursor } nodes { id hasBought store { name } variant { price } } } }`, arguments)
	}
	ids := func(r apitest.Reply) []string { return apitest.Strings(r.OK().Get("nodes.#.id")) }
	past := V{"store": s.store.ID, "over": true}

	assert.Equal(t, []string{first, second, last}, ids(list(s.Guest(), nil)))
	cursor := list(s.Guest(), V{"first": 1}).OK().Get("pageInfo.endCursor").String()
	assert.Equal(t, []string{second, last}, ids(list(s.Guest(), V{"after": cursor})))
	assert.Empty(t, ids(list(s.Guest(), V{"store": s.food.ID})))
	s.soon(func() bool { return s.Statements(func() { list(s.store.Manager, nil).OK() }) == 1 })
	list(s.Customer(), past).Refused("FORBIDDEN")

	s.MoveClock(2 * time.Hour)
	for range 2 {
		assert.Equal(t, []string{last}, ids(list(s.Guest(), nil)))
		assert.Equal(t, []string{second, first}, ids(list(s.store.Manager, past)))
		s.Advance(0)
	}
}

func TestSubscription_FollowsWhatRemainsOnAnyServer(t *testing.T) {
	s := newScene(t)
	const follow = `subscription($id: ID!) { flashSaleUpdated(id: $id) { status remaining hasBought } }`
	sale, buyer := s.store.StartSale(s.food, 2), s.Customer()
	guest, own := s.Other().Guest().Subscribe(follow, V{"id": sale}), buyer.On(s.Other()).Subscribe(follow, V{"id": sale})
	hears := func(state, bought string) {
		t.Helper()
		assert.JSONEq(t, `{`+state+`, "hasBought": false}`, guest.Next().OK().Raw)
		assert.JSONEq(t, `{`+state+`, "hasBought": `+bought+`}`, own.Next().OK().Raw)
	}
	hears(`"status": "RUNNING", "remaining": 2`, "false")
	buyer.Grab(sale).OK()
	hears(`"status": "RUNNING", "remaining": 1`, "true")
	s.Advance(15 * time.Minute)
	hears(`"status": "RUNNING", "remaining": 2`, "true")
	s.Advance(time.Hour)
	hears(`"status": "OVER", "remaining": 0`, "true")
	buyer.Subscribe(follow, V{"id": s.food.ID}).Next().Refused("NOT_FOUND")
}

func TestCheck_NamesEachWayThatASaleCanBeWrong(t *testing.T) {
	s := newScene(t)
	s.Customer().Grab(s.store.StartSale(s.food, 3)).OK()
	require.Empty(t, s.Findings())
	s.ExpectFaults()
	for _, c := range []struct{ damage, finding string }{
		{"DELETE FROM jobs WHERE kind = 'flashsale.end'", "is open with 0 jobs to end it"},
		{"DELETE FROM flash_buyers", "has had 0 buyers, but 1 orders"},
		{"UPDATE flash_sales SET remaining = 1", "has given out 2 units, but its orders hold 1"},
		{"UPDATE flash_sales SET closed = TRUE", "has 1 left"},
		{"UPDATE flash_sales SET put_back = 1", "has set aside 3 units, but its flash sales have taken 2"},
	} {
		assert.NotContains(t, strings.Join(s.Findings(), "\n"), c.finding)
		require.NoError(t, s.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error {
			_, err := tx.ExecContext(ctx, c.damage)
			return err
		}))
		assert.Contains(t, strings.Join(s.Findings(), "\n"), c.finding)
	}
}
