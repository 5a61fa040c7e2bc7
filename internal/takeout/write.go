package takeout

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/internal/platform/page"
)

const rowsPerRead = 200

var errReaderGone = errors.New("the client stopped reading")

// record is one row as its owner gets it. Each field is named, so a new column is never sent by accident.
type record = map[string]any

// list reads some of a person's records after an id, and says where they end.
type list func(ctx context.Context, after int64) (records []record, last int64, err error)

// section is one array of the file.
type section struct {
	name  string
	lists []list
}

func named(name string, lists ...list) section { return section{name, lists} }

// rows lists what a query finds, each with its id.
func rows[Q page.Query[Q, P, R], P ~func(*sql.Selector), R any](query Q, describe func(R) (int64, record)) list {
	return func(ctx context.Context, after int64) (records []record, last int64, err error) {
		found, err := query.Clone().Where(func(s *sql.Selector) { s.Where(sql.GT(s.C("id"), after)).OrderBy(s.C("id")).Limit(rowsPerRead) }).All(ctx)
		records = make([]record, len(found))
		for i, row := range found {
			last, records[i] = describe(row)
			records[i]["id"] = id(last)
		}
		return records, last, err
	}
}

// id is text, as in the API, or null for nothing.
func id(number int64) any {
	if number == 0 {
		return nil
	}
	return strconv.FormatInt(number, 10)
}

// file holds no more than one read's records at a time.
type file struct {
	bytes.Buffer
	to io.Writer
}

func (f *file) send() error {
	if _, err := f.WriteTo(f.to); err != nil {
		return fmt.Errorf("%w: %w", errReaderGone, err)
	}
	return nil
}

func (s *Service) write(ctx context.Context, to io.Writer, userID int64) error {
	f := &file{to: to}
	fmt.Fprintf(f, `{"exportedAt": %q`, s.Clock.Now(ctx).Format(time.RFC3339))
	for _, part := range s.sections(ctx, userID) {
		fmt.Fprintf(f, ",\n%q: [", part.name)
		if err := s.writeLists(ctx, f, part.lists); err != nil {
			return err
		}
		f.WriteString("]")
	}
	f.WriteString("}\n")
	return f.send()
}

func (s *Service) writeLists(ctx context.Context, f *file, lists []list) error {
	separator := "\n  "
	for _, next := range lists {
		for after, more := int64(0), true; more; {
			records, last, err := s.read(ctx, next, after)
			if err != nil {
				return err
			}
			for _, r := range records {
				encoded, err := json.Marshal(r)
				if err != nil {
					return err
				}
				f.WriteString(separator)
				f.Write(encoded)
				separator = ",\n  "
			}
			if err := f.send(); err != nil {
				return err
			}
			after, more = last, len(records) == rowsPerRead
		}
	}
	return nil
}

// read gives its turn back before anything is sent, so a slow client holds up nobody.
func (s *Service) read(ctx context.Context, next list, after int64) ([]record, int64, error) {
	if err := s.reading.Acquire(ctx, 1); err != nil {
		return nil, 0, err
	}
	defer s.reading.Release(1)
	return next(ctx, after)
}
