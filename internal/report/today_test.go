package report_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestToday_ListsOnlyWhatThisStoreHasLeftToDo(t *testing.T) {
	s := newScene(t)
	staff, other := s.store.HireGroomer(), s.NewStore()
	s.buyer.Buy(other.AddProduct("Litter", "1.00", 1).Line(1)).OK()
	s.buyer.ChatWithStore(other).Say("Hello").OK()

	s.store.Deliver("5.00", "0.00")
	parcel, pickup := s.buyer.BuyDelivered(s.food.Line(1)).OrderID(), s.buyer.Buy(s.food.Line(1)).OrderID()
	staff.Ship(s.buyer.BuyDelivered(s.food.Line(1)).OrderID(), "1").OK()
	s.buyer.Hold(s.food.Line(1)).OK()
	request := s.buyer.AskRefund(s.received(1), V{"amount": "1.00"}).RequestID()

	bath := s.store.AddService("20.00")
	tonight := s.buyer.Book(bath, s.Now().Add(11*time.Hour)).Booking()
	s.buyer.Book(bath, s.Now().Add(12*time.Hour)).OK() // midnight in Shanghai

	waiting, answered := s.buyer.ChatWithStore(s.store), s.Customer().ChatWithStore(s.store)
	waiting.Say("Hello").OK()
	answered.Say("Hello").OK()
	answered.As(staff).Say("Welcome").OK()

	application := s.buyer.ApplyFor(s.store.AddStray("Bean")).OK().Get("adoption.id").String()
	five, none := s.store.AddProduct("Hay", "1.00", 5), s.store.AddProduct("Seed", "1.00", 0)
	s.store.AddProduct("Straw", "1.00", 6)
	staff.Change(`productUpdate(id: $id, input: {listed: false})`, s.store.AddProduct("Old", "1.00", 0).ID).OK()

	const ids = ` { nodes { id } } `
	const query = `query($id: ID!) { today(storeId: $id) { date toShip` + ids + `toHandOver` + ids + `appointments` + ids + `overdueAppointments` + ids +
		`unansweredChats` + ids + `refundRequests` + ids + `adoptions` + ids + `lowStock` + ids + `empty: lowStock(atMost: 0)` + ids + `} }`
	today := staff.Do(query, V{"id": s.store.ID}).OK()
	assert.Equal(t, "2027-03-10", today.Get("date").String())
	for list, want := range map[string][]string{
		"toShip": {parcel}, "toHandOver": {pickup}, "appointments": {tonight.ID}, "overdueAppointments": {}, "unansweredChats": {waiting.ID},
		"refundRequests": {request}, "adoptions": {application}, "lowStock": {none.VariantID, five.VariantID}, "empty": {none.VariantID},
	} {
		assert.Equal(t, want, apitest.Strings(today.Get(list+".nodes.#.id")), list)
	}
	assert.Equal(t, gjson.Null, s.Admin().Do(query, V{"id": s.store.ID}).OK().Get("unansweredChats").Type)

	s.MoveClock(12 * time.Hour)
	assert.Equal(t, "2027-03-11", staff.Do(query, V{"id": s.store.ID}).OK().Get("date").String())
}

func TestQueues_CountWhatWaitsForTheAdmins(t *testing.T) {
	s := newScene(t)
	s.dispute(s.received(1))
	s.Admin().Change(`disputeRule(id: $id, ruling: "No")`, s.dispute(s.received(1))).OK()
	for range 2 {
		s.buyer.Do(`mutation { feedbackSend(text: "Hello") {` + apitest.Errors + `} }`).OK()
	}
	for range 3 {
		s.buyer.Report("POST", s.store.Manager.Publish("Hello"))
	}
	assert.JSONEq(t, `{"disputes": 1, "feedback": 2, "reviews": 3, "stuckRefunds": 0, "parkedJobs": 0}`,
		s.Admin().Do(`{ queues { disputes feedback reviews stuckRefunds parkedJobs } }`).OK().Raw)
}
