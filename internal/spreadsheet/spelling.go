package spreadsheet

import (
	"cmp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pet-home/pethome/internal/spreadsheet/sheet"
)

var plainSpaces = strings.NewReplacer("\u00a0", " ", "\u2007", " ", "\u202f", " ", "\r\n", "\n")

// tidy gives one spelling to texts that look the same, such as those pasted from a web page or typed on a Mac.
func tidy(text string) string { return norm.NFC.String(plainSpaces.Replace(text)) }

// asStored keeps the store's own spelling of a tidy text, so that an export imports unchanged.
func asStored(tidied, stored string) string {
	if tidy(stored) == tidied {
		return stored
	}
	return tidied
}

// respell tidies the rows' text, and matches each SKU with the store's that looks the same.
func (p *plan) respell(items []*sheet.Item) {
	untidy := map[string]string{}
	for sku := range p.variants {
		if tidied := tidy(sku); tidied != sku && p.variants[tidied] == nil {
			untidy[tidied] = max(untidy[tidied], sku)
		}
	}
	for _, item := range items {
		item.Name, item.Variant, item.Description, item.Group = tidy(item.Name), tidy(item.Variant), tidy(item.Description), tidy(item.Group)
		if p.variants[item.SKU] == nil {
			item.SKU = cmp.Or(untidy[tidy(item.SKU)], tidy(item.SKU))
		}
	}
}
