package sheet

import (
	"bytes"
	"cmp"
	"iter"

	"github.com/xuri/excelize/v2"
)

// A small file can unpack to any size, name cells far apart, or show one stored text in any number of cells.
const (
	maxUnzipped = 200 << 20
	maxCells    = 20_000_000
	maxText     = 100 << 20
)

var (
	errBadWorkbook = badFile("This is not an .xlsx workbook, or it is damaged, or it unpacks to more than %d MB. Save it again as .xlsx or CSV.",
		"这不是 .xlsx 工作簿，或文件已损坏，或解压后超过 %d MB。请重新另存为 .xlsx 或 CSV。", maxUnzipped>>20)
	errTooManyCells = badFile("This workbook has too many cells. Copy the goods into a new one.", "该工作簿的单元格太多，请把商品复制到新的工作簿。")
	errTooMuchText  = badFile("This workbook's cells hold more than %d MB of text. Split it.", "该工作簿各单元格的文字合计超过 %d MB，请拆分后导入。", maxText>>20)
)

type workbook struct {
	*excelize.File
	cellsRead, textRead int
}

// readWorkbook takes the one visible sheet that holds goods.
func readWorkbook(data []byte) (best *table, err error) {
	defer func() {
		if recover() != nil { // the library trusts some of what a file says about itself
			best, err = nil, errBadWorkbook
		}
	}()
	// East Asian editions store their date formats as bare ids. Without a culture, such a date would read as a number.
	options := excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped, CultureInfo: excelize.CultureNameZhCN}
	file, err := excelize.OpenReader(bytes.NewReader(data), options)
	if err != nil || len(file.GetSheetList()) == 0 {
		return nil, errBadWorkbook
	}
	defer file.Close()
	book, chosen := &workbook{File: file}, ""
	best = &table{}
	for _, name := range file.GetSheetList() {
		if visible, err := file.GetSheetVisible(name); err == nil && !visible {
			continue
		}
		t, err := readTable(book.rows(name))
		switch {
		case err != nil:
			return nil, err
		case len(t.records) == 0:
			best = nearer(best, t)
		case len(best.records) > 0:
			return nil, badFile("The sheets %q and %q both hold goods. Put them on one sheet, or hide one.", "工作表 %q 和 %q 都有商品，请合并为一张，或隐藏其中一张。", chosen, name)
		default:
			best, chosen = t, name
		}
	}
	if best.workbook, err = book.markupOf(chosen); err != nil {
		return nil, errBadWorkbook
	}
	if book.textRead+best.fillMerged() > maxText {
		return nil, errTooMuchText
	}
	return best, nil
}

// rows reads a sheet twice in step, since one pass gives either what cells show or what they store.
func (b *workbook) rows(name string) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		shown, shownErr := b.Rows(name)
		stored, storedErr := b.Rows(name)
		err := cmp.Or(shownErr, storedErr)
		for number := 1; err == nil && shown.Next() && stored.Next(); number++ {
			r := row{number: number}
			r.shown, shownErr = shown.Columns()
			r.stored, storedErr = stored.Columns(excelize.Options{RawCellValue: true})
			if refusal := b.count(r); refusal != nil {
				yield(row{}, refusal)
				return
			}
			if err = cmp.Or(shownErr, storedErr); err == nil && !yield(r, nil) {
				return
			}
		}
		if err != nil || stored.Error() != nil || shown.Error() != nil {
			yield(row{}, errBadWorkbook)
		}
	}
}

// count charges a row to the limits, and keeps one copy of the text that both passes gave.
func (b *workbook) count(r row) error {
	for i, stored := range r.stored {
		b.textRead += len(stored)
		if i < len(r.shown) && r.shown[i] == stored {
			r.shown[i] = stored
		}
	}
	switch b.cellsRead += 1 + len(r.stored); {
	case b.cellsRead > maxCells:
		return errTooManyCells
	case b.textRead > maxText:
		return errTooMuchText
	}
	return nil
}
