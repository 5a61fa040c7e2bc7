package report

import (
	"context"
	"fmt"
	"slices"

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

// withoutJob is the query of a rule that each of these rows has a job of one kind.
func withoutJob(rows, subject, kind string) string {
	return fmt.Sprintf("SELECT id, 0, 1 FROM %s AND %s NOT IN (SELECT subject_id FROM jobs WHERE kind = '%s')", rows, subject, kind)
}

// Check recomputes balances, totals and stock from one snapshot, and names each mismatch.
func Check(ctx context.Context, d *db.DB) (findings []string, err error) {
	err = d.Snapshot(ctx, func(client *ent.Client) error {
		for _, r := range slices.Concat(ledgerRules, orderRules, paymentRules, stockRules, bookingRules, flashRules, reportRules) {
			found, err := r.check(ctx, client)
			if err != nil {
				return fmt.Errorf("check %q: %w", r.finding, err)
			}
			findings = append(findings, found...)
		}
		found, err := checkTallies(ctx, client)
		findings = append(findings, found...)
		return err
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
