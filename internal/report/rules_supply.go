package report

const (
	// These lines have taken something, less what was restocked.
	heldLines    = "order_lines AS l JOIN orders AS o ON o.id = l.order_id AND (o.status = 'UNPAID' OR o.paid_at IS NOT NULL)"
	liveVariants = "FROM variants WHERE product_id = t.id AND NOT deleted"
)

var stockRules = []rule{
	{"variant %d has %d in stock, but its movements add up to %d",
		compare(joined("variants", "`change`", "stock_movements", "variant_id"), "t.stock", "s.total")},
	{"variant %d has %d in stock, which is below %d", "SELECT id, stock, 0 FROM variants WHERE stock < 0"},
	{"stock movement %d names order %d, of which there are %d", orphans("stock_movements", "kind IN ('ORDERED', 'RELEASED', 'RETURNED')", "order_id", "orders")},
	{"order %d has taken %d units of stock, but should hold %d",
		compare(joined("orders", "-`change`", "stock_movements", "order_id"), "COALESCE(s.total, 0)",
			"(SELECT SUM(l.quantity - l.restocked) FROM "+heldLines+" WHERE l.order_id = t.id AND l.kind = 'GOODS')")},
	{"product %d costs %d fen, but its cheapest variant costs %d",
		compare("products AS t WHERE NOT t.deleted", "t.price", "(SELECT MIN(price) "+liveVariants+")")},
	{"product %d has in_stock %d, but its variants call for %d",
		compare("products AS t WHERE NOT t.deleted", "t.in_stock", "(SELECT MAX(stock) > 0 "+liveVariants+")")},

	{"pet %d is marked as held by %d orders, but is in %d unpaid ones",
		compare(joined("pets", "o.status = 'UNPAID'", heldLines+" WHERE l.kind = 'PET' AND l.restocked = 0", "l.item_id"), "t.status = 'HELD'", "s.total")},
	{"pet %d is marked as sold to %d orders, but is in %d paid ones",
		compare(joined("pets", "o.status <> 'UNPAID'", heldLines+" WHERE l.kind = 'PET' AND l.restocked = 0", "l.item_id"), "t.status = 'SOLD'", "s.total")},
}

var bookingRules = []rule{
	{"appointment %d overlaps appointment %d of staff member %d",
		"SELECT id, earlier_id, staff_id FROM (SELECT id, staff_id, starts_at, LAG(id) OVER turns AS earlier_id, LAG(busy_until) OVER turns AS free_from " +
			"FROM appointments WHERE busy_until IS NOT NULL WINDOW turns AS (PARTITION BY staff_id ORDER BY starts_at)) AS t WHERE free_from > starts_at"},
	{"appointment %d names order %d, of which there are %d", orphans("appointments", "id <> 0", "order_id", "orders")},
	{"appointment %d is waiting for its day with order %d, of which %d are open",
		"SELECT a.id, o.id, 0 FROM appointments AS a JOIN orders AS o ON o.id = a.order_id " +
			"WHERE a.status IN ('HELD', 'BOOKED', 'OVERDUE') AND o.status NOT IN ('UNPAID', 'PAID')"},
	{"appointment %d was cancelled with order %d, which is open and not %d",
		"SELECT a.id, o.id, 0 FROM appointments AS a JOIN orders AS o ON o.id = a.order_id WHERE a.status = 'CANCELLED' AND o.status IN ('UNPAID', 'PAID')"},
	{"appointment %d is booked with %d jobs to lapse it, not %d", withoutJob("appointments WHERE status = 'BOOKED'", "id", "appointment.tick")},
}

var flashRules = []rule{
	{"flash sale %d has given out %d units, but its orders hold %d",
		compare(joined("flash_sales", "l.quantity - l.restocked", heldLines+" WHERE l.kind = 'FLASH'", "l.item_id"), "t.quantity - t.remaining - t.put_back", "s.total")},
	{"flash sale %d has %d left, which it cannot, not %d", "SELECT id, remaining, 0 FROM flash_sales WHERE remaining < 0 OR closed AND remaining > 0"},
	{"flash sale %d has had %d buyers, but %d orders",
		compare(joined("flash_sales", "1", "flash_buyers", "sale_id")+" LEFT JOIN (SELECT item_id, COUNT(*) AS placed FROM order_lines WHERE kind = 'FLASH' GROUP BY item_id) AS l ON l.item_id = t.id",
			"COALESCE(s.total, 0)", "l.placed")},
	{"variant %d has set aside %d units, but its flash sales have taken %d",
		compare(joined("variants", "-`change`", "stock_movements WHERE kind IN ('SET_ASIDE', 'PUT_BACK')", "variant_id")+
			" LEFT JOIN (SELECT variant_id, SUM(quantity - put_back) AS taken FROM flash_sales GROUP BY variant_id) AS f ON f.variant_id = t.id", "COALESCE(s.total, 0)", "f.taken")},
	{"flash sale %d is open with %d jobs to end it, not %d", withoutJob("flash_sales WHERE NOT closed", "id", "flashsale.end")},
}
