// Package sheet reads goods from, and writes tables to, CSV and xlsx files. It needs no database.
package sheet

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// Limits on a file of goods.
const (
	MaxBytes = 50 << 20
	MaxRows  = 100_000
	// maxTitleRows is how many filled rows may come before the headings.
	maxTitleRows = 50
)

// row is one line of a sheet, with the number that a spreadsheet program gives it.
type row struct {
	number int
	// A workbook shows a number in its cell's format. In a CSV file the two are the same.
	shown, stored []string
}

type cell struct{ shown, stored string }

// record is a row's cells in the known columns.
type record struct {
	number int
	cells  [columnCount]cell
	// overflows says that the row goes on past the headings.
	overflows bool
}

type table struct {
	header  header
	records []*record
	// workbook is nil for a CSV file.
	workbook *markup
}

func filled(text string) bool { return strings.TrimSpace(text) != "" }

// readTable takes the rows under the headings. Without any, its header is the nearest miss.
func readTable(rows iter.Seq2[row, error]) (*table, error) {
	t, titles, found := &table{}, 0, false
	for r, err := range rows {
		switch {
		case err != nil:
			return t, err
		case !slices.ContainsFunc(r.stored, filled):
		case found:
			if t.add(r); len(t.records) > MaxRows {
				return t, badFile("A file can hold %d rows. Split it.", "一个文件最多 %d 行，请拆分后导入。", MaxRows)
			}
		case titles > maxTitleRows:
			return t, nil
		default:
			titles++
			if h := readHeader(r); len(h.missing()) < len(t.header.missing()) {
				t.header, found = h, h.complete()
			}
		}
	}
	return t, nil
}

func (t *table) add(r row) {
	at := func(cells []string, i int) string {
		if i >= len(cells) {
			return ""
		}
		return strings.TrimSpace(cells[i])
	}
	added := &record{number: r.number}
	for column, places := range t.header.places {
		if places != nil {
			added.cells[column] = cell{at(r.shown, places[0]), at(r.stored, places[0])}
		}
	}
	if added.cells != [columnCount]cell{} && !added.isTotal(r) {
		added.overflows = slices.ContainsFunc(r.stored[min(t.header.width, len(r.stored)):], filled)
		t.records = append(t.records, added)
	}
}

var totalLabel = regexp.MustCompile(`^(?i:(sub|grand )?totals?|sum|合计|总计|小计|汇总)[:：]?$`)

// isTotal finds a row of sums, which starts with such a label, or has it where goods have both a SKU and a name.
func (r *record) isTotal(whole row) bool {
	sku, name := r.cells[SKU].shown, r.cells[Name].shown
	label := sku + name
	if first := slices.IndexFunc(whole.shown, filled); label == "" && first >= 0 {
		label = strings.TrimSpace(whole.shown[first])
	}
	return (sku == "" || name == "") && totalLabel.MatchString(label)
}

// nearer is whichever table has more of the headings.
func nearer(a, b *table) *table {
	if len(b.header.missing()) < len(a.header.missing()) {
		return b
	}
	return a
}

func open(data []byte, encoding string) (t *table, err error) {
	switch {
	case len(data) > MaxBytes:
		return nil, badFile("A file can be at most %d MB. Split it.", "文件不能超过 %d MB，请拆分后导入。", MaxBytes>>20)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return nil, badFile("This is an old .xls or .et file, or one with a password. Save it as .xlsx, without a password.",
			"这是旧版 .xls、.et 文件或加密文件，请另存为不带密码的 .xlsx。")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		t, err = readWorkbook(data)
	default:
		t, err = readCSV(data, encoding)
	}
	if err != nil {
		return nil, err
	}
	if err := t.header.check(); err != nil {
		return nil, err
	}
	if len(t.records) == 0 {
		return nil, badFile("There are no goods under the headings.", "表头下面没有商品。")
	}
	return t, nil
}
