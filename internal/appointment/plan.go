package appointment

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/store"
)

// span is a stretch of time, without its end.
type span struct{ from, to time.Time }

func (s span) overlaps(other span) bool { return s.from.Before(other.to) && other.from.Before(s.to) }
func (s span) covers(other span) bool   { return !other.from.Before(s.from) && !other.to.After(s.to) }

func (s span) clip(to span) (span, bool) {
	if to.from.After(s.from) {
		s.from = to.from
	}
	if to.to.Before(s.to) {
		s.to = to.to
	}
	return s, s.from.Before(s.to)
}

// plan is who works when in one store. A minute is worked when the store's clocks then show a time in a
// shift, which also settles the hours that a change of the clocks skips or repeats.
type plan struct {
	store *ent.Store
	rotas []*ent.Rota
}

func (p plan) rotaOf(userID int64) *ent.Rota {
	return cmp.Or(db.Find(p.rotas, func(r *ent.Rota) bool { return r.UserID == userID }), &ent.Rota{StoreID: p.store.ID, UserID: userID})
}

// staffFor lists who has shifts and can do the service.
func (p plan) staffFor(offered *ent.Service) (ids []int64) {
	for _, r := range p.rotas {
		if len(r.Shifts) > 0 && (len(offered.StaffIds) == 0 || slices.Contains(offered.StaffIds, r.UserID)) {
			ids = append(ids, r.UserID)
		}
	}
	return ids
}

// piece is the part of a day in which the store's clocks keep one offset.
type piece struct {
	span
	date    clock.Date
	weekday stored.Weekday
	// midnight is when clocks at that offset showed 00:00 on the day.
	midnight time.Time
}

// No zone is further from UTC.
const widestOffset = 15 * time.Hour

// pieces are in order of time.
func (p plan) pieces(dates ...clock.Date) (all []piece) {
	for _, date := range dates {
		utc := date.Midnight()
		end := utc.Add(24*time.Hour + widestOffset)
		for at := utc.Add(-widestOffset).In(store.Zone(p.store)); at.Before(end); {
			_, offset := at.Zone()
			_, next := at.ZoneBounds()
			if !next.After(at) {
				next = end
			}
			midnight := utc.Add(-time.Duration(offset) * time.Second)
			if part, ok := (span{midnight, midnight.Add(24 * time.Hour)}).clip(span{at.UTC(), next.UTC()}); ok {
				all = append(all, piece{part, date, stored.Weekday(strings.ToUpper(utc.Weekday().String())), midnight})
			}
			at = next
		}
	}
	slices.SortFunc(all, func(a, b piece) int { return a.from.Compare(b.from) })
	return all
}

// around covers whatever starts on the day, since no service is as long as another.
func (p plan) around(date clock.Date) []piece { return p.pieces(date.Plus(-1), date, date.Plus(1)) }

func (day piece) spans(week []stored.Hours) (all []span) {
	at := func(hhmm string) time.Time {
		hours, _ := strconv.Atoi(hhmm[:2]) // checked when it was set
		minutes, _ := strconv.Atoi(hhmm[3:])
		return day.midnight.Add(time.Duration(hours*60+minutes) * time.Minute)
	}
	for _, hours := range week {
		if hours.Weekday != day.weekday {
			continue
		}
		if part, ok := (span{at(hours.From), at(hours.To)}).clip(day.span); ok {
			all = append(all, part)
		}
	}
	return all
}

func isOff(r *ent.Rota, date clock.Date) bool {
	return slices.ContainsFunc(r.DaysOff, func(days stored.Days) bool { return days.From <= date && date <= days.To })
}

// working is when a person is on a shift while the store is open. Stretches that touch are joined.
func (p plan) working(staffID int64, days []piece) (joined []span) {
	own, holidays := p.rotaOf(staffID), p.rotaOf(0)
	var parts []span
	for _, day := range days {
		if isOff(own, day.date) || isOff(holidays, day.date) {
			continue
		}
		open := []span{day.span}
		if len(p.store.OpeningHours) > 0 {
			open = day.spans(p.store.OpeningHours)
		}
		for _, shift := range day.spans(own.Shifts) {
			for _, hours := range open {
				if part, ok := shift.clip(hours); ok {
					parts = append(parts, part)
				}
			}
		}
	}
	slices.SortFunc(parts, func(a, b span) int { return a.from.Compare(b.from) })
	for _, part := range parts {
		if last := len(joined) - 1; last >= 0 && joined[last].to.Equal(part.from) {
			joined[last].to = part.to
		} else {
			joined = append(joined, part)
		}
	}
	return joined
}

func within(working []span, visit span) bool {
	return slices.ContainsFunc(working, func(s span) bool { return s.covers(visit) })
}

// starts are the moments of a day at which the store's clocks show a time on the grid.
func (p plan) starts(date clock.Date, gridMinutes int) (all []time.Time) {
	for _, day := range p.pieces(date) {
		for at := day.midnight; at.Before(day.to); at = at.Add(time.Duration(gridMinutes) * time.Minute) {
			if !at.Before(day.from) {
				all = append(all, at)
			}
		}
	}
	return all
}

func (p plan) dateOf(t time.Time) clock.Date { return clock.DateIn(t, store.Zone(p.store)) }
