package order_test

import (
	"math/rand"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

const priced = ` fulfilment subtotal deliveryFee total lines { kind name unitPrice quantity total } `

func quote(c *apitest.Client, input V) apitest.Reply {
	return c.Do(`query($input: OrderPlaceInput!) { orderQuote(input: $input) { quote {`+priced+`} `+apitest.Errors+`} }`, V{"input": input})
}

func TestDelivery_CostsItsFeeBelowTheThreshold(t *testing.T) {
	s := newScene(t)
	home := s.buyer.AddAddress("Home")
	fee := func(bags int) string {
		return quote(s.buyer, V{"lines": []V{s.food.Line(bags)}, "addressId": home}).OK().Get("quote.deliveryFee").String()
	}
	s.buyer.BuyDelivered(s.food.Line(1)).Refused("INVALID_STATE", "input.addressId")

	s.store.Deliver("6.00", "39.80")
	assert.Equal(t, []string{"6.00", "0.00"}, []string{fee(1), fee(2)})
	s.store.Deliver("6.00", "39.81")
	assert.Equal(t, "6.00", fee(2))
	s.store.Deliver("6.00", "0.00")
	assert.Equal(t, "6.00", fee(10))

	s.buyer.BuyDelivered(s.food.Line(1), V{"petId": s.store.AddPet("Tangyuan", "1.00")}).Refused("INVALID_INPUT", "input.lines.1")
	s.Customer().Place(V{"lines": []V{s.food.Line(1)}, "addressId": home}).Refused("NOT_FOUND", "input.addressId")
	s.holds("100.00", 10)
}

func TestDelivery_AnOrderKeepsItsAddressAndContact(t *testing.T) {
	s := newScene(t)
	s.store.Deliver("6.00", "0.00")
	home := s.buyer.AddAddress("Home")
	id := s.buyer.Place(V{"lines": []V{s.food.Line(1)}, "addressId": home, "payWith": "WALLET", "contact": V{"name": "Lan", "phone": "028-5555 0152"}}).OrderID()

	s.buyer.Change(`addressDelete(id: $id)`, home).OK()

	s.shows(s.store.Hire(), id, `total address { name detail } contact { name }`,
		`"total": "25.90", "address": {"name": "Mei", "detail": "Home"}, "contact": {"name": "Lan"}`)
	s.holds("74.10", 9)
}

func TestQuote_EqualsWhatPlacingCharges(t *testing.T) {
	s := newScene(t)
	s.store.Deliver("6.50", "45.00")
	toy, kitten, home := s.store.AddProduct("Toy", "3.33", 6), s.store.AddPet("Tangyuan", "7.77"), s.buyer.AddAddress("Home")
	choices := []V{s.food.Line(1), s.food.Line(2), toy.Line(1), toy.Line(4), {"petId": kitten}}
	placed := 0

	same := func(picks [3]uint8, count uint8, delivered bool) bool {
		var lines []V
		for _, pick := range picks[:count%3+1] {
			lines = append(lines, choices[int(pick)%len(choices)])
		}
		input := V{"lines": lines}
		if delivered {
			input["addressId"] = home
		}
		quoted := quote(s.buyer, input)
		reply := s.buyer.Place(input)
		if code, message, field := reply.Problem(); code != "" {
			return assert.Equal(t, message, quoted.Refused(code, field))
		}
		placed++
		cancel(s.buyer, reply.OrderID()).OK()
		return assert.JSONEq(t, quoted.OK().Get("quote").Raw, read(s.buyer, reply.OrderID(), priced).Raw)
	}

	assert.NoError(t, quick.Check(same, &quick.Config{MaxCount: 40, Rand: rand.New(rand.NewSource(1))}))
	assert.Greater(t, placed, 15)
	s.holds("100.00", 10)
}
