package report

import (
	"github.com/pet-home/pethome/ent/total"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/input"
)

// Period is a value of the schema's Period.
type Period = total.Period

var periods = []Period{total.PeriodDay, total.PeriodWeek, total.PeriodMonth, total.PeriodYear}

// startOf is the first day of the period that holds the date. Weeks start on Monday.
func startOf(period Period, date clock.Date) clock.Date {
	switch period {
	case total.PeriodWeek:
		return date.Plus(-int(date.Midnight().Weekday()+6) % 7)
	case total.PeriodMonth:
		return date[:len("2006-01-")] + "01"
	case total.PeriodYear:
		return date[:len("2006-")] + "01-01"
	}
	return date
}

// after is the first day of the next period.
func after(period Period, start clock.Date) clock.Date {
	longest := map[Period]int{total.PeriodDay: 1, total.PeriodWeek: 7, total.PeriodMonth: 31, total.PeriodYear: 366}
	return startOf(period, start.Plus(longest[period]))
}

// Range is every period that one day, another, or any between them touches.
type Range struct {
	Period   Period
	From, To clock.Date
	// Unsplit leaves out the splits by subject and method, which are most of the rows.
	Unsplit bool
}

func checkDays(from, to clock.Date) error {
	var check input.Check
	const english, chinese = "Give a year from 1900 to 9000.", "年份须在 1900 至 9000 之间。"
	check.That(from >= "1900", "from", english, chinese)
	check.That(to < "9001", "to", english, chinese)
	check.Days(&from, &to)
	return check.Err()
}

// starts refuses a range of more than the given number of periods.
func (r Range) starts(most int) (starts []clock.Date, err error) {
	if err := checkDays(r.From, r.To); err != nil {
		return nil, err
	}
	for start := startOf(r.Period, r.From); start <= r.To; start = after(r.Period, start) {
		if starts = append(starts, start); len(starts) > most {
			return nil, apperr.Invalid("to", "This report can hold %d periods. Choose a shorter range or a longer period.", "该报表最多包含 %d 个周期，请缩短范围或选择更长的周期。", most)
		}
	}
	return starts, nil
}
