package order_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestPlace_PricesGoodsAndAPetAndPaysAtOnce(t *testing.T) {
	s := newScene(t)
	kitten := s.store.AddPet("汤圆", "40.30")

	id := s.buyer.Place(V{
		"lines": []V{{"variantId": s.food.VariantID}, {"petId": kitten}, s.food.Line(2)},
		"note":  "After six", "expectedTotal": "100", "payWith": "WALLET",
	}).OrderID()

	assert.JSONEq(t, `{
		"status": "PAID", "total": "100.00", "note": "After six", "expiresAt": null, "canPay": false, "canCancel": true,
		"lines": [
			{"kind": "GOODS", "name": "Cat food", "unitPrice": "19.90", "quantity": 3, "total": "59.70"},
			{"kind": "PET", "name": "汤圆", "unitPrice": "40.30", "quantity": 1, "total": "40.30"}],
		"payments": [{"method": "WALLET", "status": "PAID", "amount": "100.00"}]}`,
		read(s.buyer, id, `status total note expiresAt canPay canCancel lines { kind name unitPrice quantity total } payments { method status amount }`).Raw)
	assert.Equal(t, "0.00", s.buyer.Balance())
	assert.Equal(t, 7, s.buyer.Stock(s.food))
	assert.Equal(t, "SOLD", petStatus(s.buyer, kitten))
}

func TestPlace_ARefusalNamesItsFieldAndChangesNothing(t *testing.T) {
	s := newScene(t)
	one, kitten := s.food.Line(1), s.store.AddPet("Tangyuan", "50.00")
	elsewhere := s.NewStore().AddProduct("Litter", "1.00", 1)
	delisted, deleted := s.store.AddProduct("Delisted", "1.00", 1), s.store.AddProduct("Deleted", "1.00", 1)
	hidden := s.store.AddPet("Hidden", "1.00")
	s.store.Manager.Change(`productUpdate(id: $id, input: {listed: false})`, delisted.ID).OK()
	s.store.Manager.Change(`productDelete(id: $id)`, deleted.ID).OK()
	s.store.Manager.Change(`petUpdate(id: $id, input: {listed: false})`, hidden).OK()

	for _, c := range []struct {
		input       V
		code, field string
	}{
		{V{"lines": []V{}}, "INVALID_INPUT", "lines"},
		{V{"lines": slices.Repeat([]V{one}, 101)}, "INVALID_INPUT", "lines"},
		{V{"lines": []V{one, s.food.Line(0)}}, "INVALID_INPUT", "lines.1.quantity"},
		{V{"lines": []V{s.food.Line(5), s.food.Line(-4)}}, "INVALID_INPUT", "lines.1.quantity"},
		{V{"lines": []V{s.food.Line(1<<31 - 1)}}, "INVALID_INPUT", "lines.0.quantity"},
		{V{"lines": []V{{}}}, "INVALID_INPUT", "lines.0.variantId"},
		{V{"lines": []V{{"variantId": s.food.VariantID, "petId": kitten}}}, "INVALID_INPUT", "lines.0.variantId"},
		{V{"lines": []V{{"petId": kitten, "quantity": 2}}}, "INVALID_INPUT", "lines.0.quantity"},
		{V{"lines": []V{{"petId": kitten}, {"petId": kitten}}}, "INVALID_INPUT", "lines.1.quantity"},
		{V{"lines": []V{one, elsewhere.Line(1)}}, "INVALID_INPUT", "lines.1"},
		{V{"lines": []V{one}, "note": strings.Repeat("猫", 501)}, "INVALID_INPUT", "note"},
		{V{"lines": []V{one}, "payWith": "ALIPAY"}, "INVALID_INPUT", "payWith"},
		{V{"lines": []V{one}, "idempotencyKey": ""}, "INVALID_INPUT", "idempotencyKey"},
		{V{"lines": []V{one, {"variantId": kitten}}}, "NOT_FOUND", "lines.1.variantId"},
		{V{"lines": []V{delisted.Line(1)}}, "NOT_FOUND", "lines.0.variantId"},
		{V{"lines": []V{deleted.Line(1)}}, "NOT_FOUND", "lines.0.variantId"},
		{V{"lines": []V{{"petId": hidden}}}, "NOT_FOUND", "lines.0.petId"},
		{V{"lines": []V{{"petId": kitten}, s.food.Line(6), s.food.Line(5)}}, "OUT_OF_STOCK", "lines.1.quantity"},
		{V{"lines": []V{one}, "expectedTotal": "19.89"}, "PRICE_CHANGED", "expectedTotal"},
		{V{"lines": []V{one}, "expectedTotal": "19.91"}, "PRICE_CHANGED", "expectedTotal"},
		{V{"lines": []V{{"petId": kitten}, s.food.Line(3)}, "payWith": "WALLET"}, "INSUFFICIENT_BALANCE", "payWith"},
	} {
		s.buyer.Place(c.input).Refused(c.code, "input."+c.field)
	}

	assert.JSONEq(t, `{"balance": "100.00", "orders": {"totalCount": 0}}`, s.buyer.Do(`{ viewer { balance orders { totalCount } } }`).OK().Raw)
	assert.Equal(t, 10, s.stock(s.food))
	assert.Equal(t, "AVAILABLE", petStatus(s.buyer, kitten))
}

func TestPlace_TheLargestTotalIsExact(t *testing.T) {
	s := newScene(t)
	gold := s.store.AddProduct("Gold collar", "999999.99", 100_000_000)
	s.buyer.Hold(slices.Repeat([]V{gold.Line(1_000_000)}, 100)...).Refused("INVALID_INPUT", "input.lines")

	id := s.buyer.Hold(gold.Line(100)).OrderID()

	assert.Equal(t, "99999999.00", read(s.buyer, id, "total").Get("total").String())
	pay(s.buyer, id).Refused("INSUFFICIENT_BALANCE")
}

func TestPlace_AnOrderKeepsTheNameAndPriceItWasSoldAt(t *testing.T) {
	s := newScene(t)
	id := s.buyer.Hold(s.food.Line(1)).OrderID()
	const line = `lines { name unitPrice product { name } }`

	s.store.Manager.Change(`productUpdate(id: $id, input: {name: "Kibble"})`, s.food.ID).OK()
	s.store.Manager.Change(`variantUpdate(id: $id, input: {price: "25"})`, s.food.VariantID).OK()
	assert.Contains(t, s.buyer.Place(V{"lines": []V{s.food.Line(1)}, "expectedTotal": "19.90"}).Refused("PRICE_CHANGED"), "25.00")
	pay(s.buyer, id).OK()
	assert.Equal(t, "80.10", s.buyer.Balance())
	assert.JSONEq(t, `{"lines": [{"name": "Cat food", "unitPrice": "19.90", "product": {"name": "Kibble"}}]}`, read(s.buyer, id, line).Raw)

	s.store.Manager.Change(`productDelete(id: $id)`, s.food.ID).OK()
	assert.JSONEq(t, `{"lines": [{"name": "Cat food", "unitPrice": "19.90", "product": null}]}`, read(s.buyer, id, line).Raw)
}

func TestPay_TakesTheMoneyOnceAndOnlyFromTheBuyer(t *testing.T) {
	s := newScene(t)
	kitten := s.store.AddPet("Tangyuan", "90.00")
	id := s.buyer.Hold(s.food.Line(1), V{"petId": kitten}).OrderID()
	assert.JSONEq(t, `{"canPay": true, "canCancel": true}`, read(s.buyer, id, "canPay canCancel").Raw)

	pay(s.Buyer("500.00"), id).Refused("NOT_FOUND", "id")
	pay(s.store.Manager, id).Refused("FORBIDDEN")
	pay(s.Admin(), id).Refused("FORBIDDEN")
	s.buyer.Change(`orderPay(id: $id, method: WECHAT)`, id).Refused("INVALID_INPUT", "method")
	pay(s.buyer, id).Refused("INSUFFICIENT_BALANCE", "method")
	assert.Equal(t, "HELD", petStatus(s.buyer, kitten))

	s.Admin().Adjust(s.buyer, "10.00", "more").OK()
	assert.Equal(t, "109.90", pay(s.buyer, id).OK().Get("payment.amount").String())
	pay(s.buyer, id).Refused("INVALID_STATE", "id")
	s.Advance(deadline)

	assert.Equal(t, "PAID", status(s.buyer, id))
	assert.Equal(t, "0.10", s.buyer.Balance())
	assert.Equal(t, "SOLD", petStatus(s.buyer, kitten))
	assert.Equal(t, 9, s.buyer.Stock(s.food))
}

func TestCancel_ReleasesOnceForTheBuyerOrAManager(t *testing.T) {
	s := newScene(t)
	kitten, staff, rival := s.store.AddPet("Tangyuan", "90.00"), s.store.Hire(), s.NewStore().Manager

	for _, canceller := range []*apitest.Client{s.buyer, s.store.Manager} {
		id := s.buyer.Hold(s.food.Line(10), V{"petId": kitten}).OrderID()
		assert.JSONEq(t, `{"canPay": false, "canCancel": false}`, read(staff, id, "canPay canCancel").Raw)
		assert.JSONEq(t, `{"canPay": false, "canCancel": true}`, read(s.store.Manager, id, "canPay canCancel").Raw)
		cancel(staff, id).Refused("FORBIDDEN")
		cancel(rival, id).Refused("NOT_FOUND", "id")

		assert.Equal(t, "CANCELLED", cancel(canceller, id).OK().Get("order.status").String())
		cancel(canceller, id).Refused("INVALID_STATE")
		pay(s.buyer, id).Refused("INVALID_STATE")
		s.Advance(deadline)

		assert.JSONEq(t, `{"status": "CANCELLED", "expiresAt": null}`, read(s.buyer, id, "status expiresAt").Raw)
		assert.Equal(t, 10, s.buyer.Stock(s.food))
		assert.Equal(t, "AVAILABLE", petStatus(s.buyer, kitten))
	}
}
