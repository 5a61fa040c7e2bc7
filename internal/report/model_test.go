package report_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/money"
)

// branch is a store with one of each thing that it can sell.
type branch struct {
	apitest.Store
	zone *time.Location
	food apitest.Product
	bath string
}

// event is a sale or a refund, as the test itself saw it happen.
type event struct {
	branch          *branch
	orderID, method string
	day             time.Time
	refund          bool
	bySubject       map[string]money.Fen
	// byItem has a sale's units.
	byItem map[string]int
}

type trade struct {
	scene
	random   *rand.Rand
	branches []*branch
	events   []event
}

var (
	methods  = []string{"WALLET", "ALIPAY", "WECHAT", "COUNTER"}
	subjects = map[orderline.Kind]string{"GOODS": "goods", "FLASH": "goods", "DELIVERY": "goods", "PET": "pets", "SERVICE": "services"}
)

func (tr *trade) lines(orderID string) []*ent.OrderLine {
	id, err := strconv.ParseInt(orderID, 10, 64)
	require.NoError(tr.t, err)
	return tr.DB.OrderLine.Query().Where(orderline.OrderID(id)).AllX(tr.t.Context())
}

func (tr *trade) bySubject(orderID string, figure func(*ent.OrderLine) money.Fen) map[string]money.Fen {
	sums := map[string]money.Fen{}
	for _, line := range tr.lines(orderID) {
		sums[subjects[line.Kind]] += figure(line)
	}
	return sums
}

func (tr *trade) note(e event) {
	year, month, day := tr.Now().In(e.branch.zone).Date()
	e.day = time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	tr.events = append(tr.events, e)
}

// place makes an unpaid order of one of five kinds.
func (tr *trade) place(b *branch, kind int) (id string, units map[string]int, pickup bool) {
	bags := 1 + tr.random.IntN(3)
	switch kind {
	case 0:
		return tr.buyer.Hold(b.food.Line(bags)).OrderID(), map[string]int{b.food.ID: bags}, true
	case 1:
		pet := b.AddPet("Bean", "33.33")
		return tr.buyer.Hold(V{"petId": pet}, b.food.Line(bags)).OrderID(), map[string]int{b.food.ID: bags, pet: 1}, true
	case 2:
		return tr.buyer.Grab(b.StartSale(b.food, 1)).OrderID(), map[string]int{b.food.ID: 1}, true
	case 3:
		input := V{"lines": []V{b.food.Line(bags)}, "addressId": tr.buyer.AddAddress("Home")}
		return tr.buyer.Place(input).OrderID(), map[string]int{b.food.ID: bags}, false
	}
	return tr.buyer.Book(b.bath, tr.Now().Add(time.Hour), V{"payWith": nil}).Booking().OrderID, map[string]int{b.bath: 1}, false
}

func (tr *trade) sell(kind int, method string) {
	b := tr.branches[tr.random.IntN(len(tr.branches))]
	id, units, pickup := tr.place(b, kind)
	switch method {
	case "COUNTER":
		b.Manager.Change(`orderCounterPay(id: $id)`, id).OK()
	case "WALLET":
		tr.buyer.Pay(id, method).OK()
	default:
		tr.buyer.Scan(tr.buyer.Pay(id, method))
		tr.RunJobs()
	}
	if pickup && method != "COUNTER" {
		tr.buyer.Receive(id).OK()
	}
	sold := tr.bySubject(id, func(line *ent.OrderLine) money.Fen { return line.UnitPrice.Times(line.Quantity) })
	tr.note(event{branch: b, orderID: id, method: method, bySubject: sold, byItem: units})
}

func (tr *trade) refund() {
	e := tr.events[tr.random.IntN(len(tr.events))]
	var left money.Fen
	for _, line := range tr.lines(e.orderID) {
		left += line.UnitPrice.Times(line.Quantity) - line.Refunded
	}
	if left == 0 {
		return
	}
	refunded := func(line *ent.OrderLine) money.Fen { return line.Refunded }
	before := tr.bySubject(e.orderID, refunded)
	e.branch.Manager.Refund(e.orderID, min(left, 1+money.Fen(tr.random.IntN(1500))).String()).OK()
	e.refund, e.byItem, e.bySubject = true, nil, tr.bySubject(e.orderID, refunded)
	for subject, amount := range before {
		e.bySubject[subject] -= amount
	}
	tr.note(e)
}

// takings adds up, one event at a time, those of a branch and days that have a subject or a method. Empty means any.
func (tr *trade) takings(b *branch, from, end time.Time, subject, method string) string {
	var orders int
	var gross, refunds money.Fen
	for _, e := range tr.events {
		var amount money.Fen
		for name, part := range e.bySubject {
			if name == cmp.Or(subject, name) {
				amount += part
			}
		}
		switch {
		case amount == 0 || e.branch != cmp.Or(b, e.branch) || e.method != cmp.Or(method, e.method) || e.day.Before(from) || !e.day.Before(end):
		case e.refund:
			refunds += amount
		default:
			orders, gross = orders+1, gross+amount
		}
	}
	return fmt.Sprint(orders, " ", gross, " ", refunds, " ", gross-refunds)
}

func shown(takings gjson.Result) string {
	return fmt.Sprint(takings.Get("orders"), " ", takings.Get("gross"), " ", takings.Get("refunds"), " ", takings.Get("net"))
}

var begins = map[string]func(time.Time) bool{
	"DAY":   func(time.Time) bool { return true },
	"WEEK":  func(day time.Time) bool { return day.Weekday() == time.Monday },
	"MONTH": func(day time.Time) bool { return day.Day() == 1 },
	"YEAR":  func(day time.Time) bool { return day.YearDay() == 1 },
}

// walk goes a day at a time to the first day of a period.
func walk(day time.Time, step int, period string) time.Time {
	for !begins[period](day) {
		day = day.AddDate(0, 0, step)
	}
	return day
}

// agrees returns the first day that was reported, and the one after the last.
func (tr *trade) agrees(b *branch, period string, from, to time.Time, report gjson.Result) (first, end time.Time) {
	first = walk(from, -1, period)
	end = first
	for _, got := range report.Array() {
		start := end
		require.False(tr.t, start.After(to), "a period too many")
		end = walk(start.AddDate(0, 0, 1), 1, period)
		require.Equal(tr.t, start.Format(time.DateOnly), got.Get("start").String())
		require.Equal(tr.t, tr.takings(b, start, end, "", ""), shown(got), "%s %s", period, start)
		for _, subject := range subjects {
			require.Equal(tr.t, tr.takings(b, start, end, subject, ""), shown(got.Get(subject)), "%s %s %s", period, start, subject)
		}
		for _, method := range methods {
			require.Equal(tr.t, tr.takings(b, start, end, "", method), shown(got.Get(`byMethod.#(method=="`+method+`")`)), "%s %s %s", period, start, method)
		}
	}
	require.True(tr.t, end.After(to), "a period too few")
	return first, end
}

func (tr *trade) compare(period string, from, to time.Time) {
	const (
		takings   = ` orders gross refunds net `
		fields    = ` start` + takings + `goods {` + takings + `} pets {` + takings + `} services {` + takings + `} byMethod { method` + takings + `} `
		arguments = `period: $period, from: $from, to: $to`
	)
	days := V{"period": period, "from": from.Format(time.DateOnly), "to": to.Format(time.DateOnly)}
	sideBySide := tr.Admin().Do(`query($period: Period!, $from: Date!, $to: Date!) {
		revenueByStore(`+arguments+`, first: 3) { nodes { total {`+takings+`} periods {`+fields+`} } } }`, days).OK().Get("nodes").Array()
	for i, b := range append([]*branch{nil}, tr.branches...) {
		reader, store := tr.Admin(), V{}
		if b != nil {
			reader, store["id"] = b.Manager, b.ID
			first, end := tr.agrees(b, period, from, to, sideBySide[i-1].Get("periods"))
			require.Equal(tr.t, tr.takings(b, first, end, "", ""), shown(sideBySide[i-1].Get("total")))
		}
		reply := reader.Do(`query($id: ID, $period: Period!, $from: Date!, $to: Date!) {
			revenue(storeId: $id, `+arguments+`) {`+fields+`} bestSellers(storeId: $id, from: $from, to: $to, first: 100) { itemId units } }`, days, store)
		reply.OK()
		tr.agrees(b, period, from, to, reply.Get("data.revenue"))

		want, got := map[string]int{}, map[string]int{}
		for _, e := range tr.events {
			for item, units := range e.byItem {
				if e.branch == cmp.Or(b, e.branch) && !e.day.Before(from) && !e.day.After(to) {
					want[item] += units
				}
			}
		}
		for _, best := range reply.Get("data.bestSellers").Array() {
			got[best.Get("itemId").String()] = int(best.Get("units").Int())
		}
		require.Equal(tr.t, want, got, "best sellers from %s to %s", from, to)
	}
}

func TestReports_AgreeWithAddingUpRandomSalesAndRefunds(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions, apitest.WithSandbox)
	opening := time.Date(2027, 12, 24, 0, 0, 0, 0, time.UTC)
	shop.Advance(opening.Sub(shop.Now()))
	tr := &trade{scene: scene{Shop: shop, t: t, buyer: shop.Buyer("5000.00")}, random: rand.New(rand.NewPCG(7, 2027))}
	for _, name := range []string{"Asia/Shanghai", "Pacific/Kiritimati", "America/Los_Angeles"} {
		zone, err := time.LoadLocation(name)
		require.NoError(t, err)
		store := shop.NewStore()
		store.Manager.Change(`storeUpdate(id: $id, input: {timeZone: "`+name+`"})`, store.ID).OK()
		store.Deliver("5.50", "0.00")
		store.HireGroomer()
		tr.branches = append(tr.branches, &branch{store, zone, store.AddProduct("Cat food", "19.99", 500), store.AddService("80.01", V{"minutes": 30})})
	}

	for _, turn := range tr.random.Perm(40) {
		tr.sell(turn%5, methods[turn%4])
		shop.Advance(time.Duration(2+tr.random.IntN(14)) * time.Hour)
		switch turn % 8 {
		case 0:
			tr.buyer.Scan(tr.buyer.TopUp("7.00", "ALIPAY"))
		case 1:
			tr.place(tr.branches[0], 0) // and never paid
		case 2:
			b := tr.branches[1]
			id := sellAtCounter(b.Store, b.food.Line(1))
			tr.note(event{branch: b, orderID: id, method: "COUNTER", bySubject: map[string]money.Fen{"goods": 1999}, byItem: map[string]int{b.food.ID: 1}})
		default:
			tr.refund()
		}
	}
	shop.RunJobs()

	for _, period := range []string{"DAY", "WEEK", "MONTH", "YEAR"} {
		tr.compare(period, opening.AddDate(0, 0, -25), opening.AddDate(0, 0, 14))
		from := opening.AddDate(0, 0, tr.random.IntN(12))
		tr.compare(period, from, from.AddDate(0, 0, tr.random.IntN(40)))
	}
	assert.Equal(t, 2028, shop.Now().Year(), "the sales cross a year's end")
}
