package input

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var caseFolder = cases.Fold()

// Fold is the form in which text is compared and searched: without letter case, full-width forms
// or invisible characters, and with single spaces. Databases only ever compare its bytes.
func Fold(text string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, text)
	return strings.Join(strings.Fields(norm.NFKC.String(caseFolder.String(norm.NFKC.String(visible)))), " ")
}

// Folded folds an optional field.
func Folded(text *string) *string {
	if text == nil {
		return nil
	}
	return new(Fold(*text))
}

// Term checks and folds a search term. It is empty when there is nothing to search for.
func (c *Check) Term(field string, term *string) string {
	c.Line(field, term, MaxName)
	if term == nil || c.err != nil {
		return ""
	}
	return Fold(*term)
}
