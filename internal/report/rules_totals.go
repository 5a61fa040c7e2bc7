package report

import (
	"fmt"
	"slices"
)

const (
	folded = "postings WHERE kind IN ('SALE', 'REFUND') AND id NOT IN (SELECT id FROM unfoldeds)"
	// An order counts once, and its lines are counted, with the first of its postings.
	leading = "id IN (SELECT MIN(id) FROM postings WHERE kind = 'SALE' GROUP BY order_id)"
)

// figures selects a figure from each row, under its store, a day and a part such as a slice.
func figures(store, day, part, figure, rows string) string {
	return fmt.Sprintf("SELECT %s AS store_id, %s AS day, %s AS part, %s AS figure FROM %s", store, day, part, figure, rows)
}

// agree is the query of a rule that two selections of figures add up alike for each store, day and part.
func agree(says, addsUpTo string) string {
	return "SELECT store_id, SUM(says), SUM(adds_up_to) FROM (SELECT store_id, day, part, figure AS says, 0 AS adds_up_to FROM (" + says + ") AS a " +
		"UNION ALL SELECT store_id, day, part, 0, figure FROM (" + addsUpTo + ") AS b) AS both_sides " +
		"GROUP BY store_id, day, part HAVING SUM(says) <> SUM(adds_up_to)"
}

// rolledUp is the query of a rule that each longer period adds up its days. A day belongs to the latest period
// that starts by then, which needs none of the date functions in which databases differ.
func rolledUp(figure string, period Period) string {
	return fmt.Sprintf("SELECT store_id, SUM(says), SUM(adds_up_to) FROM (SELECT store_id, slice, "+
		"CASE WHEN period = 'DAY' THEN 0 ELSE %[1]s END AS says, CASE WHEN period = 'DAY' THEN %[1]s ELSE 0 END AS adds_up_to, "+
		"MAX(CASE WHEN period <> 'DAY' THEN start END) OVER (PARTITION BY store_id, slice ORDER BY start) AS first_day "+
		"FROM totals WHERE period IN ('DAY', '%[2]s')) AS t GROUP BY store_id, slice, first_day HAVING SUM(says) <> SUM(adds_up_to)", figure, period)
}

var reportRules = slices.Concat(
	totalRules("orders", "kind = 'SALE'", "kind = 'SALE' AND "+leading, "1"),
	totalRules("gross", "kind = 'SALE'", "kind = 'SALE'", "amount"),
	totalRules("refunds", "kind = 'REFUND'", "kind = 'REFUND'", "amount"),
	[]rule{
		{"store %d was paid out %d fen, but its postings add up to %d", agree(figures("store_id", "0", "0", "amount", "payouts"),
			figures("store_id", "0", "0", "-("+inAccount("STORE")+")", "postings WHERE kind = 'PAYOUT'"))},
		{"posting %d is waiting to be folded, but there are %d such sales and refunds, not %d",
			"SELECT id, 0, 1 FROM unfoldeds AS u WHERE NOT EXISTS (SELECT 1 FROM postings WHERE id = u.id AND kind IN ('SALE', 'REFUND'))"},
	},
)

// totalRules are about one column of the totals. It adds up a figure of the postings that count, by subject or otherwise.
func totalRules(column, countsBySubject, counts, figure string) []rule {
	const days = "totals WHERE store_id <> 0 AND period = 'DAY'"
	posted := func(slice, condition string) string {
		return figures("store_id", "local_date", slice, figure, folded+" AND "+condition)
	}
	rules := []rule{
		{"store %d reports " + column + " of %d on one day, but its postings add up to %d",
			agree(figures("store_id", "start", "slice", column, days),
				posted("subject", countsBySubject)+" UNION ALL "+posted("method", counts)+" UNION ALL "+posted("'"+whole+"'", counts))},
		{"all stores together (%d) report " + column + " of %d on one day, but each store's add up to %d",
			agree(figures("0", "start", "slice", column, "totals WHERE store_id = 0 AND period = 'DAY'"), figures("0", "start", "slice", column, days))},
	}
	for _, period := range periods[1:] {
		rules = append(rules, rule{"store %d reports " + column + " of %d in one " + string(period) + ", but its days add up to %d", rolledUp(column, period)})
	}
	return rules
}
