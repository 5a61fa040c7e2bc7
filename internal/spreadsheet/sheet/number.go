package sheet

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

// Excel keeps this many digits of a number. Any after them are the noise of binary fractions.
const excelDigits = 15

var (
	yuanSign     = regexp.MustCompile(`^(?i:(cn)?¥|rmb|cny) ?| ?(?i:元|¥|rmb|cny|yuan)$`)
	otherSign    = regexp.MustCompile(`[^\P{Sc}¥￥]|[A-Z]{3}|[美欧日港韩澳加新]元|[港台]币|英镑`)
	yuanCodes    = strings.NewReplacer("RMB", "", "CNY", "", "YUAN", "")
	withExponent = regexp.MustCompile(`^\d(\.\d+)?[Ee][+-]?\d{1,2}$`)
	dateOrTime   = regexp.MustCompile(`\d[-/:年月]\w|\d[月日时]|\d\.\d+\.\d|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)
)

// isDate reports a number that its format shows as a date or a time.
func (c cell) isDate() bool {
	return c.shown != c.stored && dateOrTime.MatchString(c.shown) && readNumber(c.stored) != number{}
}

// notation is a way to write numbers, named after its decimal mark.
type notation int

const (
	point notation = iota
	comma
	unsettled
)

var notations = [...]*regexp.Regexp{
	point: regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+)(?:\.(\d+))?$`),
	comma: regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?$`),
}

// number holds a cell's value in each notation, as plain digits with a point. It is empty where that does not fit.
type number [len(notations)]string

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

func readNumber(text string) (n number) {
	if digitsOf(text) != text {
		text = yuanSign.ReplaceAllString(norm.NFKC.String(text), "")
	}
	if withExponent.MatchString(text) {
		return number{point: withoutNoise(text)}
	}
	for way, pattern := range notations {
		parts := pattern.FindStringSubmatch(text)
		if parts == nil || text == "" {
			continue
		}
		n[way] = withoutNoise("0" + digitsOf(parts[1]) + "." + parts[2])
	}
	return n
}

// withoutNoise turns 19.899999999999999 into 19.9, and 5.00 into 5.
func withoutNoise(decimal string) string {
	value, _ := strconv.ParseFloat(decimal, 64) // one that is too large is refused by its column's limit
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', excelDigits, 64), 64)
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// settle finds the notation that a file's clear numbers agree on.
func settle(numbers []number) notation {
	var only [len(notations)]bool
	for _, n := range numbers {
		only[point] = only[point] || n[point] != "" && n[comma] == ""
		only[comma] = only[comma] || n[comma] != "" && n[point] == ""
	}
	switch {
	case only[point] == only[comma]:
		return unsettled
	case only[point]:
		return point
	}
	return comma
}

func (n number) value(c cell, way notation) (string, *apperr.Error) {
	switch {
	case c.isDate() || c.shown != c.stored && strings.Contains(c.shown, "%"):
		return "", invalid("%.40q is a date or a percentage. Format the cell as a number, and type it again.", "%.40q 是日期或百分比，请把单元格设为数值格式后重新输入。", c.shown)
	case n == number{}:
		return "", invalid("%.40q is not a number from zero up.", "%.40q 不是大于或等于零的数字。", c.stored)
	case n[point] == "":
		return n[comma], nil
	case n[comma] == "" || n[comma] == n[point]:
		return n[point], nil
	case way == unsettled:
		return "", invalid("%q is ambiguous: it can mean %s or %s. Write it without a thousands separator, and with at most two decimals.",
			"%q 有歧义：可能是 %s，也可能是 %s。请去掉千位分隔符，且最多保留两位小数。", c.stored, n[point], n[comma])
	}
	return n[way], nil
}
