// Package clock tells business time, which tests can move, and names days in a time zone.
package clock

import (
	"context"
	"log/slog"
	"sync"
	"time"
	_ "time/tzdata" // stores name their zones on hosts without a zone database

	"github.com/pet-home/pethome/internal/platform/reads"
)

// Clock is a source of time, such as time.Now.
type Clock func() time.Time

type replacement struct{}

// With has work under the context, and its transactions, tell the time by another clock. It is for making sample history.
func With(ctx context.Context, other Clock) context.Context {
	return context.WithValue(ctx, replacement{}, other)
}

// For is the clock that work under the context goes by.
func (c Clock) For(ctx context.Context) Clock {
	if other, ok := ctx.Value(replacement{}).(Clock); ok {
		return other
	}
	return c
}

// Now is the time in UTC, to the millisecond that databases and JavaScript both keep.
func (c Clock) Now(ctx context.Context) time.Time {
	reads.From(ctx).Live()
	return c.For(ctx)().UTC().Truncate(time.Millisecond)
}

// Reached reports whether it is t or later. Unlike Now, it lets the response be kept until then.
func (c Clock) Reached(ctx context.Context, t time.Time) bool {
	deadline := reads.Deadline{At: t, Now: c.For(ctx)}
	if deadline.Passed() {
		return true
	}
	reads.From(ctx).Until(deadline)
	return false
}

// Date is a calendar day as YYYY-MM-DD, which sorts as text.
type Date string

// DateIn is the day that it is at t in the zone.
func DateIn(t time.Time, zone *time.Location) Date {
	return Date(t.In(zone).Format(time.DateOnly))
}

// ParseDate accepts only real days.
func ParseDate(text string) (Date, error) {
	_, err := time.Parse(time.DateOnly, text)
	return Date(text), err
}

// Midnight is the day's start in UTC, for counting days. It is not when the day starts anywhere else.
func (d Date) Midnight() time.Time {
	t, _ := time.Parse(time.DateOnly, string(d)) // a Date is a real day
	return t
}

// Plus is the day this many later.
func (d Date) Plus(days int) Date { return DateIn(d.Midnight().AddDate(0, 0, days), time.UTC) }

// Spell writes a time for a person to read.
func Spell(t time.Time, zone *time.Location) string {
	return t.In(zone).Format("2006-01-02 15:04 (UTC-07:00)")
}

var zones sync.Map

// Zone loads an IANA time zone, once. The host's own zone has no name here, since hosts differ.
func Zone(name string) (*time.Location, bool) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), true
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || zone == time.Local {
		return time.UTC, false
	}
	zones.Store(name, zone)
	return zone, true
}

// Every calls tick at each interval of real time until ctx ends.
func Every(ctx context.Context, interval time.Duration, tick func(context.Context)) {
	for Sleep(ctx, interval) {
		tick(ctx)
	}
}

// Sleep waits in real time, and reports false if ctx ended first.
func Sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// Trouble returns a function for a loop to report each round's error to. It logs the first of a run
// of failures, so that an outage is one line and not thousands.
func Trouble(log *slog.Logger, message string) func(context.Context, error) {
	failing := false
	return func(ctx context.Context, err error) {
		if err != nil && !failing && ctx.Err() == nil {
			log.WarnContext(ctx, message, "error", err)
		}
		failing = err != nil
	}
}
