package report

import "fmt"

const (
	walletChange = "CASE WHEN target = 'WALLET' THEN amount ELSE -amount END"
	paidTotal    = "CASE WHEN t.paid_at IS NULL THEN 0 ELSE t.total END"
	byGateway    = "t.method IN ('ALIPAY', 'WECHAT') AND t.status = 'PAID'"
)

// inAccount is what a posting adds to one account.
func inAccount(name string) string {
	return fmt.Sprintf("CASE WHEN target = '%s' THEN amount WHEN source = '%[1]s' THEN -amount ELSE 0 END", name)
}

var ledgerRules = []rule{
	{"wallet %d holds %d fen, but its postings add up to %d",
		compare(joined("wallets", walletChange, "postings", "wallet_id"), "t.balance", "s.total")},
	{"wallet %d counts %d entries, but has %d",
		compare(joined("wallets", "1", "postings", "wallet_id"), "t.entries", "s.total")},
	{"wallet %d holds %d fen, which is below %d", "SELECT id, balance, 0 FROM wallets WHERE balance < 0"},
	{"posting %d moves %d fen, which is not above %d", "SELECT id, amount, 0 FROM postings WHERE amount <= 0"},
	{"posting %d shows a balance of %d fen, but those up to it add up to %d",
		compare("(SELECT id, wallet_balance, SUM("+walletChange+") OVER (PARTITION BY wallet_id ORDER BY wallet_entry) AS running "+
			"FROM postings WHERE wallet_id <> 0) AS t", "t.wallet_balance", "t.running")},
	{"posting %d names wallet %d, of which there are %d", orphans("postings", "'WALLET' IN (source, target)", "wallet_id", "wallets")},
	{"posting %d names order %d, of which there are %d", orphans("postings", "kind IN ('SALE', 'REFUND')", "order_id", "orders")},
}

var orderRules = []rule{
	{"order %d totals %d fen, but its lines add up to %d",
		compare(joined("orders", "unit_price * quantity", "order_lines", "order_id"), "t.total", "s.total")},
	{"order %d should have been paid %d fen, but its payments add up to %d",
		compare(joined("orders", "amount", "payments WHERE status = 'PAID' AND NOT stray", "order_id"), paidTotal, "s.total")},
	{"order %d should have been paid %d fen, but its postings add up to %d",
		compare(joined("orders", "amount", "postings WHERE kind = 'SALE'", "order_id"), paidTotal, "s.total")},
	{"order %d has %d payment times, but its status calls for %d",
		compare("orders AS t WHERE t.status <> 'CANCELLED'", "t.paid_at IS NOT NULL", "t.status NOT IN ('UNPAID', 'EXPIRED')")},
	{"order %d is unpaid with %d jobs to expire it, not %d", withoutJob("orders WHERE status = 'UNPAID' AND expires_at IS NOT NULL", "id", "order.expire")},
	{"order %d has refunded %d fen, but its lines add up to %d",
		compare(joined("orders", "refunded", "order_lines", "order_id"), "t.refunded", "s.total")},
	{"order %d has refunded %d fen, but its refunds add up to %d",
		compare(joined("orders", "amount", "refunds WHERE cause <> 'STRAY_PAYMENT'", "order_id"), "t.refunded", "s.total")},
	{"order %d has refunded %d fen, but its postings add up to %d",
		compare(joined("orders", "amount", "postings WHERE kind = 'REFUND'", "order_id"), "t.refunded", "s.total")},
	{"order %d is marked as refunded with %d fen of %d", "SELECT id, refunded, total FROM orders WHERE status = 'REFUNDED' AND refunded <> total"},
	{"order line %d has refunded %d fen, which is above %d", "SELECT id, refunded, unit_price * quantity FROM order_lines WHERE refunded > unit_price * quantity"},
	{"order line %d has %d units restocked of %d returned, which it cannot have",
		"SELECT id, restocked, returned FROM order_lines WHERE restocked > returned OR returned > quantity"},
	{"refund request %d is open with %d jobs to grant it, not %d", withoutJob("refund_requests WHERE status = 'OPEN'", "id", "order.grant")},
}

var paymentRules = []rule{
	{"payment %d has reserved %d fen, which is above %d", "SELECT id, reserved, amount FROM payments WHERE reserved > amount"},
	{"payment %d has reserved %d fen, but its refunds add up to %d",
		compare(joined("payments", "amount", "refunds", "payment_id"), "t.reserved", "s.total")},
	{"payment %d has refunded %d fen, but its finished refunds add up to %d",
		compare(joined("payments", "amount", "refunds WHERE finished_at IS NOT NULL", "payment_id"), "t.refunded", "s.total")},
	{"payment %d is stray with %d fen on its way back, not %d", "SELECT id, reserved, amount FROM payments WHERE stray AND reserved <> amount"},
	{"payment %d owes its payer %d fen, but its postings add up to %d",
		compare(joined("payments", inAccount("OWED"), "postings", "payment_id"), "t.reserved - t.refunded", "s.total")},
	{"payment %d brought %d fen from a gateway, but its postings add up to %d",
		compare(joined("payments", "amount", "postings WHERE source = 'GATEWAY'", "payment_id"), "CASE WHEN "+byGateway+" THEN t.amount ELSE 0 END", "s.total")},
	{"refund %d names payment %d, of which there are %d", orphans("refunds", "amount <> 0", "payment_id", "payments")},
	{"payment %d is pending with %d jobs to watch it, not %d", withoutJob("payments WHERE status = 'PENDING'", "id", "payment.watch")},
	{"refund %d is pending with %d jobs to send it, not %d", withoutJob("refunds WHERE status = 'PENDING'", "payment_id", "payment.refund")},
}
