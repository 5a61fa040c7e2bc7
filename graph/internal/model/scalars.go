package model

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/money"
)

// quoted writes text that needs no escaping.
type quoted string

func (q quoted) MarshalGQL(w io.Writer) {
	for _, part := range [...]string{`"`, string(q), `"`} {
		_, _ = io.WriteString(w, part)
	}
}

// MarshalID sends an id as a string, since JavaScript's numbers cannot hold it.
func MarshalID(id int64) graphql.Marshaler { return quoted(strconv.FormatInt(id, 10)) }

// UnmarshalID treats ids as opaque: one that we could never have issued simply names nothing.
func UnmarshalID(value any) (int64, error) {
	const nothing = -1
	if value == "" {
		return 0, nil
	}
	if id, err := strconv.ParseInt(fmt.Sprint(value), 10, 64); err == nil && id > 0 {
		return id, nil
	}
	return nothing, nil
}

// MarshalMoney sends yuan with two decimals.
func MarshalMoney(amount money.Fen) graphql.Marshaler { return quoted(amount.String()) }

// UnmarshalMoney takes only forms that are exact, which a GraphQL float is not.
func UnmarshalMoney(value any) (money.Fen, error) {
	switch value.(type) {
	case string, json.Number, int64:
		if amount, err := money.Parse(fmt.Sprint(value)); err == nil {
			return amount, nil
		}
	}
	return 0, apperr.New(apperr.InvalidInput, `Write yuan with at most two decimals, such as "19.90".`, `请填写金额，最多两位小数，例如 "19.90"。`)
}

// MarshalDateTime sends UTC, to the millisecond.
func MarshalDateTime(t time.Time) graphql.Marshaler {
	return quoted(t.UTC().Format("2006-01-02T15:04:05.000Z"))
}

// UnmarshalDateTime needs an offset, and a year that every database can store.
func UnmarshalDateTime(value any) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, fmt.Sprint(value))
	if t = t.UTC(); err != nil || t.Year() < 1000 || t.Year() > 9999 {
		return time.Time{}, apperr.New(apperr.InvalidInput, "Write a time such as 2027-01-31T09:00:00+08:00.", "请按 2027-01-31T09:00:00+08:00 的格式填写时间。")
	}
	return t.Truncate(time.Millisecond), nil
}

// MarshalDate sends YYYY-MM-DD.
func MarshalDate(date clock.Date) graphql.Marshaler { return quoted(date) }

// UnmarshalDate takes a real day as YYYY-MM-DD.
func UnmarshalDate(value any) (clock.Date, error) {
	date, err := clock.ParseDate(fmt.Sprint(value))
	if err != nil {
		return "", apperr.New(apperr.InvalidInput, "Write a date such as 2027-01-31.", "请按 2027-01-31 的格式填写日期。")
	}
	return date, nil
}
