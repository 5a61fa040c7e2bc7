package report_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

// scene is a store with food at ¥10, and a buyer with ¥1,000.
type scene struct {
	*apitest.Shop
	t     *testing.T
	store apitest.Store
	food  apitest.Product
	buyer *apitest.Client
}

func newScene(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions, apitest.WithSandbox)
	store := shop.NewStore()
	return scene{shop, t, store, store.AddProduct("Cat food", "10.00", 100), shop.Buyer("1000.00")}
}

// received is a complete order for some bags.
func (s scene) received(bags int) string {
	s.t.Helper()
	return s.buyer.Receive(s.buyer.Buy(s.food.Line(bags)).OrderID()).OrderID()
}

// states requires the statement's sales, refunds, paidOut, owed, pending and payable, before and after a fold.
func (s scene) states(want ...string) {
	s.t.Helper()
	for range 2 {
		got := s.store.Manager.Do(`query($id: ID!) { storeStatement(storeId: $id) { sales refunds paidOut owed pending payable } }`, V{"id": s.store.ID}).OK()
		require.Equal(s.t, want, apitest.Strings(got.Get("@values")))
		require.NoError(s.t, s.Reports.Fold(s.t.Context()))
	}
}

func payOut(c *apitest.Client, storeID, amount, key string) apitest.Reply {
	return c.Do(`mutation($id: ID!, $amount: Money!, $key: String!) {
		payoutRecord(storeId: $id, amount: $amount, reference: "Bank", idempotencyKey: $key) { payout { id } `+apitest.Errors+`} }`,
		V{"id": storeID, "amount": amount, "key": key})
}

func (s scene) payOut(amount string) apitest.Reply {
	return payOut(s.Admin(), s.store.ID, amount, s.Name("key"))
}

func sellAtCounter(store apitest.Store, lines ...V) string {
	return store.Manager.Do(`mutation($input: CounterSaleInput!) { counterSaleRecord(input: $input) {`+apitest.OrderFields+`} }`,
		V{"input": V{"storeId": store.ID, "lines": lines}}).OrderID()
}

func (s scene) dispute(orderID string) string {
	s.t.Helper()
	return s.buyer.Do(`mutation($id: ID!) { orderDisputeOpen(orderId: $id, reason: "Torn") { dispute { id } `+apitest.Errors+`} }`,
		V{"id": orderID}).OK().Get("dispute.id").String()
}
