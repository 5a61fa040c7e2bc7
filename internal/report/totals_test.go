package report_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/report/tally"
)

func TestCheck_NamesEachTotalThatIsWrong(t *testing.T) {
	s := newScene(t)
	s.store.Manager.Refund(s.received(3), "5.00").OK()
	s.payOut("7.00").OK()
	s.RunJobs()
	breaks := func(damage, repair, finding string) {
		t.Helper()
		run := func(statement string) {
			require.NoError(t, s.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error {
				_, err := tx.ExecContext(ctx, statement)
				return err
			}))
		}
		run(damage)
		assert.Contains(t, strings.Join(s.Findings(), "\n"), finding)
		run(repair)
	}
	offByOne := func(table, column, where, finding string) {
		t.Helper()
		update := "UPDATE " + table + " SET " + column + " = " + column
		breaks(update+" + 1 WHERE "+where, update+" - 1 WHERE "+where, finding)
	}

	for column, wrong := range map[string]string{"orders": "2", "gross": "3001", "refunds": "501"} {
		offByOne("totals", column, "period = 'DAY'", "store "+s.store.ID+" reports "+column+" of "+wrong+" on one day")
		offByOne("totals", column, "period = 'DAY' AND store_id = 0", "all stores together (0) report "+column+" of "+wrong)
		for _, period := range []string{"WEEK", "MONTH", "YEAR"} {
			offByOne("totals", column, "period = '"+period+"'", column+" of "+wrong+" in one "+period)
		}
	}
	food, _ := strconv.ParseInt(s.food.ID, 10, 64)
	sold := tally.Tally{food: {Units: 3, Gross: 3000}}.Pack()
	tallied := func(period string, wrong []byte, finding string) {
		t.Helper()
		const update = "UPDATE item_totals SET tally = X'%x' WHERE period = '%s'"
		breaks(fmt.Sprintf(update, wrong, period), fmt.Sprintf(update, sold, period), finding)
	}
	for period, start := range map[string]string{"DAY": "2027-03-10", "WEEK": "2027-03-08", "MONTH": "2027-03-01"} {
		rest := " fen of item " + s.food.ID + " in the " + period + " of " + start + ", but its order lines add up to 3 and 3000"
		tallied(period, tally.Tally{food: {Units: 4, Gross: 3000}}.Pack(), "reports 4 units and 3000"+rest)
		tallied(period, tally.Tally{food: {Units: 3, Gross: 3001}}.Pack(), "reports 3 units and 3001"+rest)
	}
	tallied("DAY", sold[:len(sold)-1], "is damaged")
	offByOne("item_totals", "store_id", "id > 0", "reports 0 units and 0 fen of item "+s.food.ID)
	offByOne("item_totals", "store_id", "id > 0", "but its order lines add up to 0 and 0")
	offByOne("payouts", "amount", "id > 0", "was paid out 701 fen, but its postings add up to 700")
	breaks("UPDATE totals SET slice = 'ALIPAY' WHERE slice = 'WALLET'", "UPDATE totals SET slice = 'WALLET' WHERE slice = 'ALIPAY'",
		"reports gross of 3000 on one day, but its postings add up to 0")
	breaks("INSERT INTO unfoldeds (id, leads) VALUES (1, 0)", "DELETE FROM unfoldeds", "posting 1 is waiting to be folded")
}
