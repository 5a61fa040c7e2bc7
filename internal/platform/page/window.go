package page

import (
	"encoding/base64"
	"fmt"
	"time"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/internal/platform/input"
)

// Page sizes, and the highest page number.
const (
	DefaultSize = 20
	MaxSize     = 100
	maxNumber   = 1_000_000
)

// Request holds a connection's arguments.
type Request struct {
	First *int
	After *string
	Page  *int
}

// Sort is a stable order: by one column, and then by id in the same direction.
type Sort[T any] struct {
	Column     string
	Descending bool
	// Position returns a node's value in Column, and its id.
	Position func(T) (value, id int64)
	// Timed says that the column holds times, whose value is their Unix microseconds.
	Timed bool
}

// Oldest sorts by ascending id.
func Oldest[T any](id func(T) int64) Sort[T] {
	return Sort[T]{Column: "id", Position: func(node T) (int64, int64) { return id(node), id(node) }}
}

// Newest sorts by descending id.
func Newest[T any](id func(T) int64) Sort[T] {
	sort := Oldest(id)
	sort.Descending = true
	return sort
}

// A cursor names its order, so that one from another order is refused rather than misread.
func (s Sort[T]) cursorFormat() string { return fmt.Sprintf("%s %t %%d %%d", s.Column, s.Descending) }

func (s Sort[T]) cursor(node T) string {
	value, id := s.Position(node)
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, s.cursorFormat(), value, id))
}

// window is a checked request.
type window struct {
	Column               string
	Descending, Timed    bool
	Size, Offset         int
	Resumes              bool
	AfterValue, AfterRow int64
}

func (s Sort[T]) window(r Request) (window, error) {
	var check input.Check
	check.Between("first", r.First, 0, MaxSize)
	check.Between("page", r.Page, 1, maxNumber)
	check.That(r.After == nil || r.Page == nil, "page", "Give either after or page.", "after 与 page 只能选一个。")
	w := window{Column: s.Column, Descending: s.Descending, Timed: s.Timed, Size: input.Or(r.First, DefaultSize), Resumes: r.After != nil}
	w.Offset = (input.Or(r.Page, 1) - 1) * w.Size
	if w.Resumes {
		decoded, err := base64.RawURLEncoding.DecodeString(*r.After)
		if err == nil {
			_, err = fmt.Sscanf(string(decoded), s.cursorFormat(), &w.AfterValue, &w.AfterRow)
		}
		check.That(err == nil, "after", "This cursor is not from this list in this order.", "该游标不属于此列表或此排序。")
	}
	return w, check.Err()
}

// apply selects the window, and one more row to show whether the list goes on.
func (w window) apply(s *sql.Selector) {
	direction, beyond, atOrBeyond := sql.Asc, sql.GT, sql.GTE
	if w.Descending {
		direction, beyond, atOrBeyond = sql.Desc, sql.LT, sql.LTE
	}
	column, id := s.C(w.Column), s.C("id")
	if w.Resumes {
		var value any = w.AfterValue
		if w.Timed {
			value = time.UnixMicro(w.AfterValue).UTC()
		}
		s.Where(sql.And(atOrBeyond(column, value), sql.Or(beyond(column, value), beyond(id, w.AfterRow))))
	}
	if column != id {
		s.OrderBy(direction(column))
	}
	s.OrderBy(direction(id)).Limit(w.Size + 1).Offset(w.Offset)
}
