package main

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const (
	// The last customers are the staff, who work from 9 to 21 at half an hour a visit.
	staff, bookers          = 30, dataset.Customers - staff
	opening, visit, perDay  = 9 * time.Hour, 30 * time.Minute, 24
	pastBookings, daysAhead = 100_000, 360
	day                     = 24 * time.Hour
)

// today is in UTC, as the benchmark's stores are, and stays the same through a run.
var today = time.Now().UTC().Truncate(day)

// openSalon makes a store with its staff, one service and its past.
func (p *petHome) openSalon(ctx context.Context) error {
	storeID, err := p.openStore(ctx, "Bench Salon")
	if err != nil {
		return err
	}
	week := times(7, func(i int) object {
		return object{"weekday": strings.ToUpper(time.Weekday(i).String()), "from": "09:00", "to": "21:00"}
	})
	for _, userID := range p.userIDs[bookers:] {
		if _, err := p.mutate(ctx, p.adminToken, `($store: ID!, $user: ID!)`, `staffAdd(storeId: $store, userId: $user)`, ``,
			object{"store": storeID, "user": userID}); err != nil {
			return err
		}
		if _, err := p.mutate(ctx, p.adminToken, `($store: ID!, $user: ID!, $week: [ShiftInput!]!)`, `shiftsSet(storeId: $store, userId: $user, shifts: $week)`, ``,
			object{"store": storeID, "user": userID, "week": week}); err != nil {
			return err
		}
	}
	made, err := p.mutate(ctx, p.adminToken, `($input: ServiceCreateInput!)`, `serviceCreate(input: $input)`, `service { id }`, object{"input": object{
		"storeId": storeID, "name": "Bath", "price": "60.00", "minutes": visit.Minutes(), "gridMinutes": visit.Minutes(), "daysAhead": daysAhead + 5,
	}})
	if err != nil {
		return err
	}
	p.serviceID = made.Service.ID

	// Past visits fill every slot up to yesterday. They were free, so the books need nothing but their orders.
	count := p.scaled(pastBookings)
	days := times(count/(staff*perDay)+1, func(i int) string {
		return today.AddDate(0, 0, i-count/(staff*perDay)-1).Format(time.DateOnly)
	})
	first := today.AddDate(0, 0, -len(days)).Add(opening)
	offset := fmt.Sprintf("n DIV %d * %.0f + n DIV %d %% %d * %.0f", staff*perDay, day.Seconds(), staff, perDay, visit.Seconds())
	id, start, end := plus(firstBooking, "n"), p.db.after(first, offset), p.db.after(first.Add(visit), offset)
	date, customer := oneOf(fmt.Sprint("n DIV ", staff*perDay), days), p.userIDs[0]
	return p.bulk(ctx, "past bookings", count, phase{
		insert("orders", "numbers", columns{
			"id": id, "store_id": storeID, "buyer_id": customer, "status": "'COMPLETED'", "fulfilment": "'VISIT'",
			"placed_on": date, "created_at": start, "updated_at": end, "paid_at": start,
		}),
		insert("appointments", "numbers", columns{
			"id": id, "order_id": id, "store_id": storeID, "service_id": p.serviceID, "service_name": "'Bath'", "customer_id": customer,
			"staff_id": oneOf(fmt.Sprint("n % ", staff), p.userIDs[bookers:]), "any_staff": true, "folded_name": "''", "status": "'DONE'",
			"starts_at": start, "ends_at": end, "busy_until": end, "updated_at": end, "day": date,
		}),
	}, p.db.analyse("orders, appointments"))
}

// booking is with whoever is free, and paid from the wallet. Slots are counted from the day after tomorrow's first.
func (p *petHome) booking(customer, slot int) load.Query {
	start := today.AddDate(0, 0, 2+slot/perDay).Add(opening + time.Duration(slot%perDay)*visit)
	q := mutation(p.tokens[customer%bookers], `($input: AppointmentBookInput!)`, `appointmentBook(input: $input)`, `appointment { id status order { status } }`,
		object{"input": object{"serviceId": p.serviceID, "startsAt": start, "payWith": "WALLET", "idempotencyKey": load.Fresh}})
	q.Want[`"status":"BOOKED"`], q.Want[`"status":"PAID"`], q.Confirmed = 1, 1, &p.host.confirmed
	return q
}

// timeSlots reads a day that is half booked.
func timeSlots(ctx context.Context, p *petHome) error {
	if err := p.once("salon", func() error { return p.openSalon(ctx) }); err != nil {
		return err
	}
	if err := p.sendAll(ctx, perDay*staff/2, func(i int) load.Query { return p.booking(i, i%perDay) }); err != nil {
		return err
	}
	took, err := p.median(ctx, load.Query{
		Document:  `query ($id: ID!, $date: Date!) { slots(serviceId: $id, date: $date) { startsAt endsAt price staff { id nickname } } }`,
		Variables: object{"id": p.serviceID, "date": today.AddDate(0, 0, 2).Format(time.DateOnly)},
		Nonce:     load.Fresh,
		Want:      counts{`"startsAt"`: perDay, `"nickname"`: perDay * staff / 2},
	})
	if err == nil {
		p.record("a day's slots, median ms", atMost(5), milliseconds(took))
	}
	return err
}

func timeBookings(ctx context.Context, p *petHome) error {
	if err := p.once("salon", func() error { return p.openSalon(ctx) }); err != nil {
		return err
	}
	var booked atomic.Int64
	return p.timeTraffic(ctx, drawn(func() load.Query {
		// A prime stride scatters the bookings over the year, and reaches every slot before it repeats one.
		n := int(booked.Add(1))
		return p.booking(n, perDay+n*7919%(daysAhead*perDay))
	}))
}
