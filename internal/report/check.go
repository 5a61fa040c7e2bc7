// Package report reads the books.
package report

import (
	"context"
	"fmt"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/platform/db"
)

// rule is a query for the rows that break it. Each row is three numbers for the finding: whose
// record it is, what the record says, and what the other records add up to.
type rule struct{ finding, query string }

// compare makes the query of a rule from two figures about each row of a table, called t.
func compare(table, says, addsUpTo string) string {
	return fmt.Sprintf("SELECT * FROM (SELECT t.id, %s AS says, COALESCE(%s, 0) AS adds_up_to FROM %s) AS figures WHERE says <> adds_up_to",
		says, addsUpTo, table)
}

// joined gives each row of a table the sum, called s.total, of a figure over the rows that name it.
func joined(table, figure, rows, key string) string {
	return fmt.Sprintf("%s AS t LEFT JOIN (SELECT %s AS owner, SUM(%s) AS total FROM %s GROUP BY %[2]s) AS s ON s.owner = t.id",
		table, key, figure, rows)
}

// orphans is the query of a rule that the rows of a table which meet a condition name a row of another.
// Sums cannot see these, since there is no row to compare them with.
func orphans(table, condition, key, other string) string {
	return fmt.Sprintf("SELECT id, %s, 0 FROM %s WHERE (%s) AND %[1]s NOT IN (SELECT id FROM %[4]s)", key, table, condition, other)
}

const (
	walletChange = "CASE WHEN target = 'WALLET' THEN amount ELSE -amount END"
	paidTotal    = "CASE WHEN t.paid_at IS NULL THEN 0 ELSE t.total END"
	heldLines    = "order_lines AS l JOIN orders AS o ON o.id = l.order_id AND o.status NOT IN ('CANCELLED', 'EXPIRED')"
	liveVariants = "FROM variants WHERE product_id = t.id AND NOT deleted"
)

var rules = []rule{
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
	{"posting %d names order %d, of which there are %d", orphans("postings", "kind = 'SALE'", "order_id", "orders")},

	{"order %d totals %d fen, but its lines add up to %d",
		compare(joined("orders", "unit_price * quantity", "order_lines", "order_id"), "t.total", "s.total")},
	{"order %d should have been paid %d fen, but its payments add up to %d",
		compare(joined("orders", "amount", "payments WHERE status = 'PAID'", "order_id"), paidTotal, "s.total")},
	{"order %d should have been paid %d fen, but its postings add up to %d",
		compare(joined("orders", "amount", "postings WHERE kind = 'SALE'", "order_id"), paidTotal, "s.total")},
	{"order %d has %d payment times, but its status calls for %d",
		compare("orders AS t", "t.paid_at IS NOT NULL", "t.status NOT IN ('UNPAID', 'CANCELLED', 'EXPIRED')")},
	{"order %d is unpaid with %d jobs to expire it, not %d",
		"SELECT id, 0, 1 FROM orders WHERE status = 'UNPAID' AND id NOT IN (SELECT subject_id FROM jobs WHERE kind = 'order.expire')"},

	{"variant %d has %d in stock, but its movements add up to %d",
		compare(joined("variants", "`change`", "stock_movements", "variant_id"), "t.stock", "s.total")},
	{"variant %d has %d in stock, which is below %d", "SELECT id, stock, 0 FROM variants WHERE stock < 0"},
	{"stock movement %d names order %d, of which there are %d", orphans("stock_movements", "kind IN ('ORDERED', 'RELEASED')", "order_id", "orders")},
	{"order %d has taken %d units of stock, but should hold %d",
		compare(joined("orders", "-`change`", "stock_movements", "order_id"), "COALESCE(s.total, 0)",
			"(SELECT SUM(l.quantity) FROM "+heldLines+" WHERE l.order_id = t.id AND l.kind = 'GOODS')")},
	{"product %d costs %d fen, but its cheapest variant costs %d",
		compare("products AS t WHERE NOT t.deleted", "t.price", "(SELECT MIN(price) "+liveVariants+")")},
	{"product %d has in_stock %d, but its variants call for %d",
		compare("products AS t WHERE NOT t.deleted", "t.in_stock", "(SELECT MAX(stock) > 0 "+liveVariants+")")},

	{"pet %d is marked as held by %d orders, but is in %d unpaid ones",
		compare(joined("pets", "o.status = 'UNPAID'", heldLines+" WHERE l.kind = 'PET'", "l.item_id"), "t.status = 'HELD'", "s.total")},
	{"pet %d is marked as sold to %d orders, but is in %d paid ones",
		compare(joined("pets", "o.status <> 'UNPAID'", heldLines+" WHERE l.kind = 'PET'", "l.item_id"), "t.status = 'SOLD'", "s.total")},
}

// Check recomputes balances, totals and stock from one snapshot, and names each mismatch.
func Check(ctx context.Context, d *db.DB) (findings []string, err error) {
	err = d.Snapshot(ctx, func(client *ent.Client) error {
		for _, r := range rules {
			found, err := r.check(ctx, client)
			if err != nil {
				return fmt.Errorf("check %q: %w", r.finding, err)
			}
			findings = append(findings, found...)
		}
		return nil
	})
	return findings, err
}

func (r rule) check(ctx context.Context, client *ent.Client) (findings []string, err error) {
	rows, err := client.QueryContext(ctx, r.query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var id, says, addsUpTo int64
		if err := rows.Scan(&id, &says, &addsUpTo); err != nil {
			return nil, err
		}
		findings = append(findings, fmt.Sprintf(r.finding, id, says, addsUpTo))
	}
	return findings, rows.Err()
}
