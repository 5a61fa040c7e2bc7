package report_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/report"
)

type corruption struct{ table, column, good, bad, where, finding string }

// check wants the finding while the column is bad, and none once it is good again.
func (c corruption) check(t *testing.T, shop *apitest.Shop, ids *strings.Replacer) {
	t.Helper()
	set := func(value string) {
		require.NoError(t, shop.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error {
			_, err := tx.ExecContext(ctx, ids.Replace("UPDATE "+c.table+" SET "+c.column+" = "+value+" WHERE "+c.where))
			return err
		}))
	}
	set(c.bad)
	assert.Contains(t, strings.Join(shop.Findings(), "\n"), ids.Replace(c.finding))
	set(c.good)
	require.Empty(t, shop.Findings(), "after repairing: %s", c.finding)
}

func TestCheck_NamesEachCorruptedRecord(t *testing.T) {
	shop := apitest.New(t)
	store, buyer := shop.NewStore(), shop.Buyer("100.00")
	food, sold, held := store.AddProduct("Cat food", "10.00", 10), store.AddPet("Sold", "20.00"), store.AddPet("Held", "20.00")
	paid := buyer.Buy(food.Line(2), apitest.V{"petId": sold}).OrderID()
	unpaid := buyer.Hold(food.Line(1), apitest.V{"petId": held}).OrderID()
	ids := strings.NewReplacer("$buyer", buyer.ID, "$paid", paid, "$unpaid", unpaid,
		"$product", food.ID, "$variant", food.VariantID, "$sold", sold, "$held", held)

	for _, c := range []corruption{
		{"wallets", "balance", "6000", "6001", "id = $buyer", "wallet $buyer holds 6001 fen, but its postings add up to 6000"},
		{"wallets", "balance", "6000", "-1", "id = $buyer", "wallet $buyer holds -1 fen, which is below 0"},
		{"wallets", "entries", "3", "4", "id = $buyer", "wallet $buyer counts 4 entries, but has 3"},
		{"postings", "amount", "10000", "0", "kind = 'ADJUSTMENT'", "moves 0 fen, which is not above 0"},
		{"postings", "wallet_balance", "8000", "1", "subject = 'GOODS'", "shows a balance of 1 fen, but those up to it add up to 8000"},
		{"postings", "order_id", "$paid", "0", "subject = 'PET'", "order $paid should have been paid 4000 fen, but its postings add up to 2000"},
		{"payments", "amount", "4000", "1", "order_id = $paid", "order $paid should have been paid 4000 fen, but its payments add up to 1"},
		{"orders", "total", "3000", "1", "id = $unpaid", "order $unpaid totals 1 fen, but its lines add up to 3000"},
		{"orders", "status", "'UNPAID'", "'PAID'", "id = $unpaid", "order $unpaid has 0 payment times, but its status calls for 1"},
		{"orders", "status", "'UNPAID'", "'EXPIRED'", "id = $unpaid", "order $unpaid has taken 1 units of stock, but should hold 0"},
		{"wallets", "id", "$buyer", "1", "entries = 3", "names wallet $buyer, of which there are 0"},
		{"postings", "order_id", "$paid", "1", "subject = 'PET'", "names order 1, of which there are 0"},
		{"stock_movements", "order_id", "$unpaid", "1", "order_id IN ($unpaid, 1)", "names order 1, of which there are 0"},
		{"jobs", "subject_id", "$unpaid", "1", "kind = 'order.expire'", "order $unpaid is unpaid with 0 jobs to expire it"},
		{"variants", "stock", "7", "8", "id = $variant", "variant $variant has 8 in stock, but its movements add up to 7"},
		{"variants", "stock", "7", "-1", "id = $variant", "variant $variant has -1 in stock, which is below 0"},
		{"products", "price", "1000", "1", "id = $product", "product $product costs 1 fen, but its cheapest variant costs 1000"},
		{"products", "in_stock", "1", "0", "id = $product", "product $product has in_stock 0, but its variants call for 1"},
		{"pets", "status", "'HELD'", "'AVAILABLE'", "id = $held", "pet $held is marked as held by 0 orders, but is in 1 unpaid ones"},
		{"pets", "status", "'SOLD'", "'AVAILABLE'", "id = $sold", "pet $sold is marked as sold to 0 orders, but is in 1 paid ones"},
	} {
		c.check(t, shop, ids)
	}
}

func TestCheck_NamesEachCorruptedPaymentAndRefund(t *testing.T) {
	shop := apitest.New(t, apitest.WithSandbox)
	store, buyer := shop.NewStore(), shop.Customer()
	id := buyer.Hold(store.AddProduct("Cat food", "10.00", 10).Line(2)).OrderID()
	begun := buyer.Pay(id, "ALIPAY")
	buyer.Scan(begun)
	buyer.Change(`orderReceive(id: $id)`, id).OK()
	store.Manager.Refund(id, "3.00").OK()
	buyer.Change(`orderRefundRequest(id: $id, input: {amount: "1.00", reason: "Torn"})`, id).OK()
	ids := strings.NewReplacer("$order", id, "$paid", begun.OK().Get("payment.id").String(),
		"$pending", buyer.TopUp("1.00", "WECHAT").OK().Get("payment.id").String())

	for _, c := range []corruption{
		{"order_lines", "refunded", "300", "1", "order_id = $order", "order $order has refunded 300 fen, but its lines add up to 1"},
		{"order_lines", "refunded", "300", "2001", "order_id = $order", "has refunded 2001 fen, which is above 2000"},
		{"order_lines", "restocked", "0", "1", "order_id = $order", "has 1 units restocked of 0 returned"},
		{"order_lines", "returned", "0", "3", "order_id = $order", "has 0 units restocked of 3 returned"},
		{"orders", "status", "'COMPLETED'", "'REFUNDED'", "id = $order", "order $order is marked as refunded with 300 fen of 2000"},
		{"refunds", "amount", "300", "1", "order_id = $order", "order $order has refunded 300 fen, but its refunds add up to 1"},
		{"refunds", "amount", "300", "1", "order_id = $order", "payment $paid has reserved 300 fen, but its refunds add up to 1"},
		{"refunds", "payment_id", "$paid", "1", "order_id = $order", "names payment 1, of which there are 0"},
		{"postings", "amount", "300", "1", "kind = 'REFUND'", "order $order has refunded 300 fen, but its postings add up to 1"},
		{"postings", "target", "'OWED'", "'BANK'", "kind = 'REFUND'", "payment $paid owes its payer 300 fen, but its postings add up to 0"},
		{"postings", "source", "'GATEWAY'", "'BANK'", "kind = 'SALE'", "payment $paid brought 2000 fen from a gateway, but its postings add up to 0"},
		{"payments", "reserved", "300", "2001", "id = $paid", "payment $paid has reserved 2001 fen, which is above 2000"},
		{"payments", "refunded", "0", "300", "id = $paid", "payment $paid has refunded 300 fen, but its finished refunds add up to 0"},
		{"payments", "stray", "0", "1", "id = $paid", "payment $paid is stray with 300 fen on its way back, not 2000"},
		{"jobs", "subject_id", "$pending", "1", "kind = 'payment.watch' AND subject_id <> $paid", "payment $pending is pending with 0 jobs to watch it"},
		{"jobs", "subject_id", "$paid", "1", "kind = 'payment.refund'", "is pending with 0 jobs to send it"},
		{"jobs", "kind", "'order.grant'", "'lost'", "kind IN ('order.grant', 'lost')", "is open with 0 jobs to grant it"},
	} {
		c.check(t, shop, ids)
	}
}

func TestCheck_SeesNoMismatchWhileOrdersAreBeingPlaced(t *testing.T) {
	shop := apitest.New(t)
	food, buyer := shop.NewStore().AddProduct("Cat food", "1.00", 30), shop.Buyer("30.00")

	replies := apitest.Race(30, func(int) apitest.Reply {
		reply := buyer.Buy(food.Line(1))
		findings, err := report.Check(t.Context(), shop.DB)
		assert.NoError(t, err)
		assert.Empty(t, findings)
		return reply
	})

	assert.Equal(t, map[string]int{"": 30}, apitest.Tally(replies))
}
