// Package clock tells business time, which tests can move, and names days in a time zone.
package clock

import (
	"context"
	"sync"
	"time"
	_ "time/tzdata" // stores name their zones on hosts without a zone database

	"github.com/pet-home/pethome/internal/platform/reads"
)

// Clock is a source of time, such as time.Now.
type Clock func() time.Time

// Now is the time in UTC, to the millisecond that databases and JavaScript both keep.
func (c Clock) Now(ctx context.Context) time.Time {
	reads.From(ctx).Live()
	return c().UTC().Truncate(time.Millisecond)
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
