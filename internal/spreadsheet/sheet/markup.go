package sheet

import (
	"encoding/xml"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// markup is a sheet's XML, for what the library's row reader does not give.
type markup struct {
	xml         []byte
	longNumbers map[string]bool
}

// markupOf is empty for a sheet that is not there.
func (b *workbook) markupOf(name string) (*markup, error) {
	part := func(suffix string) []byte {
		for at, content := range b.Pkg.Range {
			if strings.HasSuffix(at.(string), suffix) {
				return content.([]byte)
			}
		}
		return nil
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	err := xml.Unmarshal(part("/workbook.xml.rels"), &links)
	for _, sheet := range b.WorkBook.Sheets.Sheet {
		for i := 0; sheet.Name == name && i < len(links.Relationship); i++ {
			if link := links.Relationship[i]; link.ID == sheet.ID {
				return &markup{xml: part(strings.TrimLeft(link.Target, "./"))}, nil
			}
		}
	}
	return &markup{}, err
}

var (
	longNumber = regexp.MustCompile(`<v>(\d{16,})</v>`)
	mergedArea = regexp.MustCompile(`mergeCell ref="(\w+):(\w+)"`)
)

// storesAsNumber tells long digits that were typed as a number, of which Excel keeps 15, from the same digits as text.
func (m *markup) storesAsNumber(digits string) bool {
	if m.longNumbers == nil {
		m.longNumbers = map[string]bool{}
		for _, match := range longNumber.FindAllSubmatch(m.xml, -1) {
			m.longNumbers[string(match[1])] = true
		}
	}
	return m.longNumbers[digits]
}

type position struct{ place, row int }

// mergedDownTo gives the last row of each merged area, by its first cell. The library's own way takes quadratic time.
func (m *markup) mergedDownTo() map[position]int {
	last := map[position]int{}
	for _, match := range mergedArea.FindAllSubmatch(m.xml, -1) {
		column, top, _ := excelize.CellNameToCoordinates(string(match[1])) // a bad name matches no row
		_, bottom, _ := excelize.CellNameToCoordinates(string(match[2]))
		last[position{column - 1, top}] = bottom
	}
	return last
}

// fillMerged gives a merged cell's value to each of its rows, and returns how many bytes that repeats.
// Rows cannot share a SKU, or a count of stock.
func (t *table) fillMerged() (repeated int) {
	downTo := t.workbook.mergedDownTo()
	for column, places := range t.header.places {
		if places == nil || Column(column) == SKU || Column(column) == Stock {
			continue
		}
		var shared cell
		var last int
		for _, r := range t.records {
			if r.number <= last {
				r.cells[column] = shared
				repeated += len(shared.stored)
			} else {
				shared, last = r.cells[column], downTo[position{places[0], r.number}]
			}
		}
	}
	return repeated
}
