package order_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/order"
)

// buildRegister has the first server answer searches from memory.
func (s scene) buildRegister() {
	s.t.Helper()
	s.Orders.Register.From = 1
	s.Admin().Do(allOrders).OK()
	s.RunJobs()
	require.True(s.t, s.Orders.Register.Ready())
}

func TestRegister_IsBuiltOnlyOnceASearchMeetsALargeTable(t *testing.T) {
	s := newScene(t)
	s.Orders.Register.From = 2
	s.buyer.Buy(s.food.Line(1)).OK()
	s.Admin().Do(allOrders).OK()
	s.RunJobs()
	s.buyer.Buy(s.food.Line(1)).OK()
	s.RunJobs()
	require.False(t, s.Orders.Register.Ready())
	s.Admin().Do(allOrders).OK()
	s.RunJobs()
	assert.True(t, s.Orders.Register.Ready())
}

func TestRegister_AnswersAsTheDatabaseDoesWhileOrdersAndNicknamesChange(t *testing.T) {
	s := newScene(t)
	random, rival := rand.New(rand.NewPCG(7, 1)), s.NewStore()
	s.store.Deliver("1.00", "0.00")
	cat, fish, litter := s.store.AddProduct("Cat 猫粮", "1.00", 99), s.store.AddProduct("100% 鱼_cat", "1.00", 99), rival.AddProduct("猫砂", "1.00", 99)
	buyers := []*apitest.Client{s.buyer, s.Buyer("99.00")}
	pick := func(options ...any) any { return options[random.IntN(len(options))] }
	var waiting []string
	step := func(turn int) {
		buyer := buyers[random.IntN(len(buyers))]
		switch turn % 8 {
		case 0:
			waiting = append(waiting, buyer.Buy(cat.Line(1), fish.Line(1)).OrderID())
		case 1:
			buyer.Buy(litter.Line(1)).OK()
		case 2:
			buyer.BuyDelivered(fish.Line(1)).OK()
		case 3:
			buyer.Hold(cat.Line(1)).OK()
		case 4:
			s.Advance(13 * time.Hour)
		case 5:
			cancel(s.store.Manager, waiting[len(waiting)-1]).OK()
			buyers = append(buyers, s.Buyer("99.00"))
		case 6:
			buyer.Do(`mutation($name: String) { profileUpdate(input: {nickname: $name}) {`+apitest.Errors+`} }`, V{"name": s.Name("小Mei")}).OK()
		case 7:
			s.store.Manager.Do(`mutation($input: CounterSaleInput!) { counterSaleRecord(input: $input) {`+apitest.Errors+`} }`,
				V{"input": V{"storeId": s.store.ID, "lines": []V{cat.Line(1)}}}).OK()
		}
	}
	for turn := range 12 {
		step(turn)
	}
	s.buildRegister()
	built, found := s.Orders.Register, int64(0)

	for turn := 12; turn < 36; turn++ {
		step(turn)
		for range 8 {
			reader := pick(s.Admin(), s.store.Manager).(*apitest.Client)
			filter := V{"filter": V{
				"storeId": pick(nil, nil, s.store.ID), "status": pick(nil, nil, nil, nil, "PAID", "CANCELLED", "EXPIRED"),
				"fulfilment": pick(nil, nil, nil, "PICKUP", "DELIVERY"), "itemName": pick(nil, nil, "ＣＡＴ", "猫", "%", "_c"),
				"nickname": pick(nil, nil, "customer", "小m"), "from": pick(nil, nil, "2027-03-11"), "to": pick(nil, nil, "2027-03-11"),
			}}
			var after any
			for _, number := range []any{nil, nil, 2} {
				if number != nil {
					after = nil
				}
				ask := func(register *order.Register) string {
					s.Orders.Register = register
					reply := reader.Do(`query($filter: OrderFilter, $after: String, $page: Int) { orders(filter: $filter, first: 3, after: $after, page: $page) {
						totalCount nodes { id status } pageInfo { hasNextPage hasPreviousPage endCursor } } }`, filter, V{"after": after, "page": number}).OK()
					found += reply.Get("totalCount").Int()
					if register == built {
						after = reply.Get("pageInfo.endCursor").Value()
					}
					return reply.Raw
				}
				require.Equal(t, ask(&order.Register{}), ask(built), "%v", filter)
			}
		}
	}
	assert.Greater(t, found, int64(500), "the filters match too little to show anything")
}

func TestRegister_FollowsWhatAnotherServerDoes(t *testing.T) {
	s := newScene(t)
	buyer, first := s.buyer.On(s.Other()), s.buyer.Buy(s.food.Line(1)).OrderID()
	s.buildRegister()
	cancel(buyer, first).OK()
	cancel(buyer, buyer.Buy(s.food.Line(1)).OrderID()).OK()
	buyer.Do(`mutation { profileUpdate(input: {nickname: "Renamed"}) {` + apitest.Errors + `} }`).OK()

	assert.Eventually(t, func() bool {
		return s.Admin().Do(allOrders, V{"filter": V{"status": "CANCELLED", "nickname": "renamed"}}).Get("data.orders.totalCount").Int() == 2
	}, 20*time.Second, 10*time.Millisecond)
}
