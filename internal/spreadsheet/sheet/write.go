package sheet

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"encoding/csv"
	"fmt"
	"io"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/pet-home/pethome/internal/platform/money"
)

// Writer writes a table in bounded memory.
type Writer interface {
	// Add takes strings, which stay text, and ints, money.Fen, times in the zone to show, and nil for a blank.
	Add(cells ...any) error
	// Finish completes the file.
	Finish() error
	// Close frees temporary files, whether or not the file was completed.
	Close() error
}

type csvWriter struct{ *csv.Writer }

// NewCSV starts with a byte-order mark, without which Excel takes UTF-8 for the local encoding.
func NewCSV(w io.Writer, headings []string) (Writer, error) {
	_, err := io.WriteString(w, "\uFEFF")
	out := csvWriter{csv.NewWriter(w)}
	out.UseCRLF = true
	return out, cmp.Or(err, out.Write(headings))
}

func (w csvWriter) Add(cells ...any) error {
	texts := make([]string, len(cells))
	for i, value := range cells {
		switch v := value.(type) {
		case nil:
		case string:
			texts[i] = guard(v)
		case time.Time:
			texts[i] = v.Format(time.DateTime)
		default:
			texts[i] = fmt.Sprint(v)
		}
	}
	return w.Write(texts)
}

func (w csvWriter) Finish() error {
	w.Flush()
	return w.Error()
}

func (csvWriter) Close() error { return nil }

// Excel's built-in number formats.
const (
	twoDecimals = 2
	asText      = 49
)

const columnWidth = 20

type xlsxWriter struct {
	*excelize.File
	headings           []string
	textColumns        []Column
	text, amount, time int // styles

	stream                     *excelize.StreamWriter
	sheets, rows, rowsPerSheet int
}

// NewXLSX keeps rows in a temporary file until Finish, and goes on to another sheet when one is full.
// What is later typed into the text columns keeps its leading zeros.
func NewXLSX(w io.Writer, headings []string, textColumns ...Column) (Writer, error) {
	x := &xlsxWriter{File: excelize.NewFile(), headings: headings, textColumns: textColumns, rowsPerSheet: excelize.TotalRows}
	// Left to itself, the library would zip the whole file in memory.
	x.SetZipWriter(func(io.Writer) excelize.ZipWriter {
		archive := zip.NewWriter(w)
		archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
		return archive
	})
	var errs [3]error
	x.text, errs[0] = x.NewStyle(&excelize.Style{NumFmt: asText})
	x.amount, errs[1] = x.NewStyle(&excelize.Style{NumFmt: twoDecimals})
	x.time, errs[2] = x.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")})
	return x, cmp.Or(cmp.Or(errs[:]...), x.startSheet())
}

func (x *xlsxWriter) startSheet() (err error) {
	x.sheets, x.rows = x.sheets+1, 0
	name := fmt.Sprint("Sheet", x.sheets)
	if _, err := x.NewSheet(name); err != nil {
		return err
	}
	if x.stream, err = x.NewStreamWriter(name); err != nil {
		return err
	}
	err = x.stream.SetColWidth(1, len(x.headings), columnWidth)
	for _, column := range x.textColumns {
		err = cmp.Or(err, x.stream.SetColStyle(int(column)+1, int(column)+1, x.text))
	}
	headings := make([]any, len(x.headings))
	for i, heading := range x.headings {
		headings[i] = heading
	}
	return cmp.Or(err, x.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}), x.Add(headings...))
}

func (x *xlsxWriter) Add(cells ...any) error {
	if x.rows == x.rowsPerSheet {
		if err := cmp.Or(x.stream.Flush(), x.startSheet()); err != nil {
			return err
		}
	}
	styled := make([]any, len(cells))
	for i, value := range cells {
		switch v := value.(type) {
		case string:
			if v != "" { // the text format keeps it from becoming a formula even when it is edited
				styled[i] = excelize.Cell{StyleID: x.text, Value: v}
			}
		case money.Fen:
			styled[i] = excelize.Cell{StyleID: x.amount, Value: float64(v) / float64(money.Yuan)}
		case time.Time:
			styled[i] = excelize.Cell{StyleID: x.time, Value: v.Truncate(time.Second)}
		default:
			styled[i] = v
		}
	}
	x.rows++
	return x.stream.SetRow(fmt.Sprint("A", x.rows), styled)
}

func (x *xlsxWriter) Finish() error {
	if err := x.stream.Flush(); err != nil {
		return err
	}
	return x.Write(io.Discard) // the zip writer has the real destination
}
