package backup

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"
	"unicode/utf8"

	"entgo.io/ent/schema/field"
)

// part is some rows of one table, in a form that neither database has a say in.
type part struct {
	Table   string              `json:"table"`
	Columns []string            `json:"columns"`
	Kinds   []string            `json:"kinds"`
	Rows    [][]json.RawMessage `json:"rows"`
}

// cell takes one column's value from a database, and gives it to the archive.
type cell interface {
	sql.Scanner
	json.Marshaler
}

// kind is how values of one type are kept. Decode returns what ent would have given the driver.
type kind struct {
	cell   func() cell
	decode func([]byte) (any, error)
}

var kinds = map[string]kind{
	"int":   {newCell[int64], decodeAs(func(v int64) any { return v })},
	"bool":  {newCell[bool], decodeAs(func(v bool) any { return v })},
	"time":  {newCell[time.Time], decodeAs(func(v time.Time) any { return v.UTC() })},
	"bytes": {newCell[[]byte], decodeAs(func(v []byte) any { return v })},
	"text":  {newCell[text], decodeAs(func(v text) any { return string(v) })},
	"json":  {newCell[text], decodeAs(func(v text) any { return json.RawMessage(v) })},
}

var kindNames = map[field.Type]string{
	field.TypeInt: "int", field.TypeInt64: "int", field.TypeBool: "bool", field.TypeTime: "time",
	field.TypeBytes: "bytes", field.TypeString: "text", field.TypeEnum: "text", field.TypeJSON: "json",
}

type nullable[T any] struct{ sql.Null[T] }

func newCell[T any]() cell { return new(nullable[T]) }

func (n *nullable[T]) MarshalJSON() ([]byte, error) {
	var value any
	if n.Valid {
		value = n.V
	}
	switch v := value.(type) {
	case []byte:
		value = append([]byte{}, v...) // an empty one can come as nil
	case time.Time:
		value = v.UTC()
	}
	return json.Marshal(value)
}

func decodeAs[T any](convert func(T) any) func([]byte) (any, error) {
	return func(encoded []byte) (any, error) {
		var value *T
		if err := json.Unmarshal(encoded, &value); err != nil || value == nil {
			return nil, err
		}
		return convert(*value), nil
	}
}

// text is a JSON string or, for bytes that are not UTF-8 and that only SQLite would hold, an object with their base64.
type text string

type brokenText struct {
	Base64 []byte `json:"base64"`
}

func (t text) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(t)) {
		return json.Marshal(string(t))
	}
	return json.Marshal(brokenText{[]byte(t)})
}

func (t *text) UnmarshalJSON(encoded []byte) error {
	if encoded[0] != '{' {
		return json.Unmarshal(encoded, (*string)(t))
	}
	var broken brokenText
	err := json.Unmarshal(encoded, &broken)
	*t = text(broken.Base64)
	return err
}

// Names go into statements, so they are held to what a schema would use.
var identifier = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func decodePart(content []byte) (p part, rows [][]any, err error) {
	if err := json.Unmarshal(content, &p); err != nil {
		return p, nil, err
	}
	if !identifier.MatchString(p.Table) || len(p.Columns) != len(p.Kinds) {
		return p, nil, errors.New("a part does not describe a table")
	}
	for i, column := range p.Columns {
		if _, known := kinds[p.Kinds[i]]; !known || !identifier.MatchString(column) {
			return p, nil, fmt.Errorf("%s has a column %q of kind %q", p.Table, column, p.Kinds[i])
		}
	}
	for _, encoded := range p.Rows {
		if len(encoded) != len(p.Columns) {
			return p, nil, fmt.Errorf("a row does not fit %s", p.Table)
		}
		row := make([]any, len(encoded))
		for i, value := range encoded {
			if row[i], err = kinds[p.Kinds[i]].decode(value); err != nil {
				return p, nil, err
			}
		}
		rows = append(rows, row)
	}
	return p, rows, nil
}
