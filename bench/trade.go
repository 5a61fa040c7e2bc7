package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/report/tally"
)

const (
	manyOrders, tradingDays = 1_000_000, 365
	// soldGoods are a hundred in each store.
	soldGoods = 10_000
	// Each buyer orders over a short time, in a moving group of this many, which keeps the writing of their index local.
	ordersPerBuyer, activeBuyers = 20, 97
	expiredEvery                 = 47
)

var methods = []string{"WALLET", "ALIPAY", "WECHAT"}

// trade is a year of orders of one line, which ends two days ago. The newest hundredth still wait for their buyers.
type trade struct{ orders, goods int }

func (p *petHome) trade() trade {
	return trade{p.scaled(manyOrders), min(soldGoods, p.scaled(manyGoods))}
}

func tradingDay(number int) time.Time { return today.AddDate(0, 0, number-tradingDays-1) }
func tradingDate(number int) string   { return tradingDay(number).Format(time.DateOnly) }

// periodStarts are the first days of the day, week, month and year that hold a trading day.
func periodStarts(number int) map[string]string {
	d := tradingDay(number)
	return map[string]string{
		"DAY": tradingDate(number), "WEEK": tradingDate(number - int(d.Weekday()+6)%7), "MONTH": d.Format("2006-01-") + "01", "YEAR": d.Format("2006-") + "01-01",
	}
}

// pastOrder is what the SQL below should have written, for checking replies.
type pastOrder struct {
	store, buyer, goods, day int
	status                   string
}

func (t trade) order(n int) pastOrder {
	o := pastOrder{n % manyStores, n/ordersPerBuyer + n%activeBuyers, n % t.goods, n * tradingDays / t.orders, "COMPLETED"}
	if n%expiredEvery == 0 {
		o.status = "EXPIRED"
	} else if n >= t.orders-t.orders/100 {
		o.status = "PAID"
	}
	return o
}

func (t trade) sum(figure func(pastOrder) int) (total int) {
	for n := range t.orders {
		total += figure(t.order(n))
	}
	return total
}

func (p *petHome) needOrders(ctx context.Context) error {
	return p.once("orders", func() error {
		if err := p.needGoods(ctx); err != nil {
			return err
		}
		t := p.trade()
		calendar := times(tradingDays, func(i int) string {
			starts := periodStarts(i)
			return fmt.Sprintf("%d, '%s', '%s', '%s', '%s'", i, starts["DAY"], starts["WEEK"], starts["MONTH"], starts["YEAR"])
		})
		return p.bulk(ctx, "orders", t.orders, append([]phase{
			// Its dates take their type from the totals', so that MySQL can compare the two by index.
			{"CREATE TABLE days AS SELECT id AS number, start AS day_start, start AS week_start, start AS month_start, start AS year_start FROM totals LIMIT 0"},
			{"CREATE UNIQUE INDEX days_number ON days (number)"}, {"CREATE UNIQUE INDEX days_start ON days (day_start)"},
			insertRows("days", calendar),
		}, append(t.statements(p.db), phase{"DROP TABLE days"}, p.db.analyse("users, orders, order_lines, payments, postings, totals, item_totals"))...)...)
	})
}

func (t trade) statements(d *database) []phase {
	var (
		id      = plus(firstOrder, "n")
		goods   = fmt.Sprintf("(n %% %d)", t.goods)
		product = plus(firstProduct, goods)
		price   = goodsPriceSQL(goods)
		name    = goodsNameSQL(goods)
		buyer   = plus(firstUser, fmt.Sprintf("n DIV %d + n %% %d", ordersPerBuyer, activeBuyers))
		moment  = d.after(tradingDay(0), fmt.Sprintf("n * %.0f DIV %d", tradingDays*day.Seconds(), t.orders))
		dayOf   = fmt.Sprintf("n * %d DIV %d", tradingDays, t.orders)
		date    = "day_start"
		method  = oneOf("n % 3", methods)
		isPaid  = fmt.Sprintf("n %% %d <> 0", expiredEvery)
		// A left join keeps the rows in the order of n, and so of the primary keys.
		dated = "numbers LEFT JOIN days ON number = " + dayOf
		paid  = dated + " WHERE " + isPaid
	)
	rows := append(phase{
		insert("orders", dated, columns{
			"id": id, "store_id": storeSQL, "buyer_id": buyer, "total": price, "placed_on": date, "created_at": moment, "updated_at": moment,
			"status":  fmt.Sprintf("CASE WHEN NOT %s THEN 'EXPIRED' WHEN n < %d THEN 'COMPLETED' ELSE 'PAID' END", isPaid, t.orders-t.orders/100),
			"paid_at": "CASE WHEN " + isPaid + " THEN " + moment + " END",
		}),
		insert("order_lines", "numbers", columns{
			"id": id, "order_id": id, "kind": "'GOODS'", "item_id": plus(firstVariant, goods), "product_id": product,
			"name": name, "folded_name": name, "sku": "CONCAT('SKU', " + goods + ")", "unit_price": price, "quantity": 1,
		}),
		insert("payments", "numbers WHERE "+isPaid, columns{
			"id": id, "order_id": id, "payer_id": buyer, "method": method, "status": "'PAID'", "amount": price, "created_at": moment, "paid_at": moment,
		}),
		insert("postings", paid, columns{
			"id": id, "order_id": id, "payment_id": id, "store_id": storeSQL, "kind": "'SALE'", "subject": "'GOODS'", "method": method,
			"source": oneOf("n % 3", []string{"WALLET", "GATEWAY", "GATEWAY"}), "target": "'STORE'", "amount": price, "local_date": date, "created_at": moment,
		}),
	}, d.users(t.orders/ordersPerBuyer+activeBuyers)...)

	// Each statement of sums numbers its rows in a range of its own.
	next := firstOther
	sums := func(from string, values columns) phase {
		next += manyOrders
		values["id"] = plus(next, "ROW_NUMBER() OVER ()")
		return phase{insert("totals", from, values)}
	}
	totals := func(from, store, period, start, slice string) phase {
		return sums(from, columns{"store_id": store, "period": period, "start": start, "slice": slice, "orders": "SUM(orders)", "gross": "SUM(gross)"})
	}
	byWay := fmt.Sprintf("(SELECT %s AS store, %s AS number, n %% 3 AS way, COUNT(*) AS orders, SUM(%s) AS gross FROM numbers WHERE %s GROUP BY 1, 2, 3) AS sold JOIN days USING (number)",
		storeSQL, dayOf, price, isPaid)
	phases := []phase{rows, t.tallies(), sums(byWay, columns{
		"store_id": "store", "period": "'DAY'", "start": date, "slice": oneOf("way", methods), "orders": "orders", "gross": "gross",
	})}
	for _, slice := range []string{"'ALL'", "'GOODS'"} {
		phases = append(phases, totals("totals WHERE slice NOT IN ('ALL', 'GOODS') GROUP BY store_id, start", "store_id", "'DAY'", "start", slice))
	}
	for _, period := range []string{"WEEK", "MONTH", "YEAR"} {
		start := strings.ToLower(period) + "_start"
		phases = append(phases, totals("totals JOIN days ON day_start = start WHERE period = 'DAY' GROUP BY store_id, slice, "+start, "store_id", quoted(period), start, "slice"))
	}
	return append(phases, totals("totals GROUP BY period, start, slice", "0", "period", "start", "slice"))
}

// tallies are written in the order of their days, as the server would.
func (t trade) tallies() phase {
	var keys []string
	all, starts := map[string]tally.Tally{}, times(tradingDays, periodStarts)
	for n := range t.orders {
		o := t.order(n)
		if o.status == "EXPIRED" {
			continue
		}
		for _, period := range []string{"DAY", "WEEK", "MONTH"} {
			key := strconv.Itoa(firstStore+o.store) + ", " + quoted(period) + ", " + quoted(starts[o.day][period])
			if all[key] == nil {
				keys, all[key] = append(keys, key), tally.Tally{}
			}
			all[key].Add(int64(firstProduct+o.goods), tally.Sales{Units: 1, Gross: money.Fen(dataset.Cents(o.goods))})
		}
	}
	return insertRows("item_totals (id, store_id, period, start, tally)", times(len(keys), func(i int) string {
		return fmt.Sprintf("%d, %s, X'%x'", firstOther+i, keys[i], all[keys[i]].Pack())
	}))
}
