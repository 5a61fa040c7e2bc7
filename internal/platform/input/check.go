// Package input tidies and checks what callers type.
package input

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/money"
)

// Limits on text, in characters.
const (
	MaxName        = 100
	MaxNote        = 500
	MaxDescription = 5000
)

// Check collects the first refusal among the fields of one input. Its methods trim text in place,
// and pass over a nil pointer, which stands for a field that was left out.
type Check struct{ err error }

// Err is the first refusal, or nil.
func (c *Check) Err() error { return c.err }

// Add keeps err unless an earlier field was refused.
func (c *Check) Add(err error) {
	if c.err == nil {
		c.err = err
	}
}

// That refuses the field unless ok holds.
func (c *Check) That(ok bool, field, english, chinese string, args ...any) {
	if !ok {
		c.Add(apperr.Invalid(field, english, chinese, args...))
	}
}

// Name wants one visible line.
func (c *Check) Name(field string, value *string, most int) {
	c.Line(field, value, most)
	c.filled(field, value)
}

// Line wants one line, which may be empty.
func (c *Check) Line(field string, value *string, most int) {
	c.text(field, value, most, "")
}

// Prose wants any number of lines, which may be empty.
func (c *Check) Prose(field string, value *string, most int) {
	c.text(field, value, most, "\t\r\n\u2028\u2029")
}

// Reason wants a short note that is not empty.
func (c *Check) Reason(field string, value *string) { c.Text(field, value, MaxNote) }

// Text wants any number of lines, with something visible in them.
func (c *Check) Text(field string, value *string, most int) {
	c.Prose(field, value, most)
	c.filled(field, value)
}

var phoneNumber = regexp.MustCompile(`^(\+?[\d(][\d ()-]{3,28}\d)?$`)

// Phone wants a number that a person could dial, or nothing.
func (c *Check) Phone(field string, value *string) {
	if value != nil {
		tidy(value, Fold(*value))
		c.That(phoneNumber.MatchString(*value), field, "Write a phone number, such as 021-5555 0100.", "请填写电话号码，例如 021-5555 0100。")
	}
}

// Price wants an amount above zero.
func (c *Check) Price(field string, value *money.Fen) {
	c.That(value == nil || *value > 0 && *value <= money.MaxAmount, field,
		"Must be from 0.01 to %s.", "须在 0.01 至 %s 之间。", money.MaxAmount)
}

// Fee wants an amount that may be zero.
func (c *Check) Fee(field string, value *money.Fen) {
	c.That(value == nil || *value >= 0 && *value <= money.MaxAmount, field,
		"Must be from 0.00 to %s.", "须在 0.00 至 %s 之间。", money.MaxAmount)
}

// Contact wants a name and a number to call.
func (c *Check) Contact(contact *stored.Contact) {
	c.Name("name", &contact.Name, MaxName)
	c.Phone("phone", &contact.Phone)
	c.filled("phone", &contact.Phone)
}

// Within checks the fields of a nested input, if it was given.
func Within[T any](c *Check, field string, value *T, check func(*Check, *T)) {
	if value != nil {
		var inner Check
		check(&inner, value)
		c.Add(apperr.At(inner.err, field))
	}
}

// Days wants a range that runs forwards.
func (c *Check) Days(from, to *clock.Date) {
	c.That(from == nil || to == nil || *from <= *to, "to", "This is before the first day.", "结束日期不能早于开始日期。")
}

// Between wants a number within the bounds.
func (c *Check) Between(field string, value *int, least, most int) {
	c.That(value == nil || least <= *value && *value <= most, field, "Must be from %d to %d.", "须在 %d 至 %d 之间。", least, most)
}

// Count wants a list whose length is within the bounds.
func (c *Check) Count(field string, length, least, most int) {
	c.That(least <= length && length <= most, field, "Give from %d to %d items.", "须有 %d 至 %d 项。", least, most)
}

// Each checks the items of a list, and names the position of the one that it refuses.
func Each[T any](c *Check, field string, items []T, check func(*Check, *T)) {
	for i := 0; i < len(items) && c.err == nil; i++ {
		var item Check
		check(&item, &items[i])
		c.Add(apperr.At(item.err, field, i))
	}
}

// After this character "nimda" is shown as "admin", although it compares as another name.
const rightToLeftOverride = '\u202e'

func (c *Check) text(field string, value *string, most int, allowed string) {
	if value == nil {
		return
	}
	tidy(value, strings.TrimSpace(*value))
	c.That(utf8.RuneCountInString(*value) <= most, field, "Use at most %d characters.", "最多 %d 个字符。", most)
	control := func(r rune) bool {
		return (unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) || r == rightToLeftOverride) && !strings.ContainsRune(allowed, r)
	}
	c.That(utf8.ValidString(*value) && !strings.ContainsFunc(*value, control), field,
		"Remove line breaks and control characters.", "请去掉换行符和控制字符。")
}

// tidy leaves text that is already tidy unwritten, so that callers may share it.
func tidy(value *string, tidied string) {
	if *value != tidied {
		*value = tidied
	}
}

func (c *Check) filled(field string, value *string) {
	c.That(value == nil || c.err != nil || Fold(*value) != "", field, "This cannot be empty.", "此项不能为空。")
}

// Or is the value of an optional field, or fallback when it was left out.
func Or[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}
