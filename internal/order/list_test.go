package order_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

const (
	ownOrders = `query($filter: OrderFilter) { viewer { orders(filter: $filter) { totalCount nodes { id } } } }`
	allOrders = `query($filter: OrderFilter) { orders(filter: $filter) { totalCount nodes { id } } }`
)

func (s scene) lists(c *apitest.Client, query string, filter V, want ...string) {
	s.t.Helper()
	list := c.Do(query, V{"filter": filter}).OK()
	if query == ownOrders {
		list = list.Get("orders")
	}
	assert.Equal(s.t, append([]string{}, want...), apitest.Strings(list.Get("nodes.#.id")), "%v", filter)
	assert.EqualValues(s.t, len(want), list.Get("totalCount").Int(), "%v", filter)
}

func TestList_FiltersByStatusDayItemAndNickname(t *testing.T) {
	s := newScene(t)
	manager, fish := s.store.Manager, s.store.AddProduct("100% 三文鱼", "1.00", 5)
	first := s.buyer.Buy(s.food.Line(1), fish.Line(1)).OrderID()
	s.MoveClock(12*time.Hour - time.Second) // the last second of the day in Shanghai
	second := s.SignUp("Mei_小美").Hold(fish.Line(1)).OrderID()
	s.MoveClock(time.Second)
	third := s.buyer.Hold(s.food.Line(1)).OrderID()
	manager.Change(`productUpdate(id: $id, input: {name: "Kibble"})`, s.food.ID).OK()

	s.lists(manager, allOrders, nil, third, second, first)
	s.lists(manager, allOrders, V{"status": "UNPAID"}, third, second)
	s.lists(manager, allOrders, V{"to": "2027-03-10"}, second, first)
	s.lists(manager, allOrders, V{"from": "2027-03-11", "to": "2027-03-11"}, third)
	s.lists(manager, allOrders, V{"itemName": "ＣＡＴ"}, third, first)
	s.lists(manager, allOrders, V{"itemName": "kibble"})
	s.lists(manager, allOrders, V{"itemName": "%"}, second, first)
	s.lists(manager, allOrders, V{"itemName": "鱼", "status": "PAID"}, first)
	s.lists(manager, allOrders, V{"nickname": "I_小"}, second)
	s.lists(manager, allOrders, V{"nickname": "_"}, second)
	manager.Do(allOrders, V{"filter": V{"from": "2027-03-11", "to": "2027-03-10"}}).Refused("INVALID_INPUT", "filter.to")

	s.lists(s.buyer, ownOrders, V{"status": "UNPAID"}, third)
	pay(s.buyer, third).OK()
	s.lists(s.buyer, ownOrders, V{"status": "UNPAID"})
}

func TestList_EachPersonSeesOnlyWhatIsTheirs(t *testing.T) {
	s := newScene(t)
	rival, stranger, staff := s.NewStore(), s.Customer(), s.store.Hire()
	here := s.buyer.Buy(s.food.Line(1)).OrderID()
	there := s.buyer.Buy(rival.AddProduct("Litter", "1.00", 1).Line(1)).OrderID()

	s.lists(s.buyer, ownOrders, nil, there, here)
	s.lists(s.buyer, ownOrders, V{"storeId": rival.ID}, there)
	s.lists(stranger, ownOrders, nil)
	s.lists(staff, ownOrders, nil)
	s.lists(staff, allOrders, nil, here)
	s.lists(rival.Manager, allOrders, V{"nickname": s.buyer.Nickname}, there)
	s.lists(s.Admin(), allOrders, nil, there, here)
	s.lists(s.Admin(), allOrders, V{"storeId": s.store.ID}, here)
	staff.Do(allOrders, V{"filter": V{"storeId": rival.ID}}).Refused("FORBIDDEN")
	s.buyer.Do(allOrders).Refused("FORBIDDEN")

	for c, want := range map[*apitest.Client]string{s.buyer: "PAID", staff: "PAID", s.Admin(): "PAID", stranger: "", rival.Manager: ""} {
		assert.Equal(t, want, status(c, here), c.Nickname)
	}
}
