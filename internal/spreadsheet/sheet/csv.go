package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

// decode refuses bytes that are not text in the encoding, which the decoder marks with U+FFFD.
func decode(data []byte, name string) (string, error) {
	name = cmp.Or(strings.TrimSpace(name), "UTF-8")
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return "", apperr.Invalid("encoding", "This encoding is not known. Try UTF-8 or GB18030.", "不认识该编码，请使用 UTF-8 或 GB18030。")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	mark := []byte("\uFFFD")
	if err != nil || !utf8.Valid(text) || bytes.Count(text, mark) > bytes.Count(data, mark) || bytes.IndexByte(text, 0) >= 0 {
		return "", badFile("This file is not %s text. A CSV file from Chinese Excel needs the encoding GB18030; or save it as .xlsx.",
			"该文件不是 %s 文本。中文版 Excel 保存的 CSV 须把 encoding 设为 GB18030，或另存为 .xlsx。", name)
	}
	return string(text), nil
}

var (
	lineEnds      = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^"\n\w])`)
)

// readCSV takes the separator to be the one under which the file has its headings.
func readCSV(data []byte, encoding string) (*table, error) {
	text, err := decode(data, encoding)
	if err != nil {
		return nil, err
	}
	text = lineEnds.Replace(text)
	separators := ",;\t|"
	if declared := separatorLine.FindStringSubmatch(text); declared != nil {
		separators = declared[1] + separators
	}
	best := &table{}
	for _, separator := range separators {
		t, err := readTable(csvRows(text, separator))
		if len(t.records) > MaxRows {
			return nil, err
		} else if t.header.complete() {
			return t, cmp.Or(checkQuotes(text, separator), err)
		}
		best = nearer(best, t)
	}
	return best, nil
}

// The library spends 40 bytes on each cell of a row, however empty.
const maxRowBytes = 1 << 20

var errLongRow = badFile("A row is longer than %d MB, or has a quotation mark that is never closed.", "有一行超过 %d MB，或其中的引号没有闭合。", maxRowBytes>>20)

type csvReader struct {
	*csv.Reader
	source *io.LimitedReader
}

func newCSVReader(text string, separator rune) csvReader {
	source := &io.LimitedReader{R: strings.NewReader(text)}
	reader := csv.NewReader(source)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = strings.TrimSpace(string(separator)) != ""
	return csvReader{reader, source}
}

func (r csvReader) Read() ([]string, error) {
	r.source.N = maxRowBytes
	cells, err := r.Reader.Read()
	if r.source.N == 0 {
		return nil, errLongRow
	}
	return cells, err
}

// checkQuotes lets 12" bowl pass, but not a quote that is left open and would swallow the rows after it.
func checkQuotes(text string, separator rune) error {
	for reader := newCSVReader(text, separator); ; {
		_, err := reader.Read()
		bad, ok := errors.AsType[*csv.ParseError](err)
		if ok && errors.Is(bad.Err, csv.ErrQuote) {
			return badFile("Line %d has a quotation mark that is not closed where its cell ends.", "第 %d 行的引号没有在单元格末尾闭合。", bad.StartLine)
		} else if err != nil && !ok {
			return nil
		}
	}
}

func csvRows(text string, separator rune) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		reader := newCSVReader(text, separator)
		reader.LazyQuotes = true
		for breaksInCells := 0; ; {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				if !errors.Is(err, errLongRow) {
					err = badFile("This cannot be read as CSV: %v.", "无法按 CSV 读取：%v。", err)
				}
				yield(row{}, err)
				return
			}
			line, _ := reader.FieldPos(0)
			number := line - breaksInCells
			for i, value := range cells {
				breaksInCells += strings.Count(value, "\n")
				cells[i] = unguard(value)
			}
			if !yield(row{number, cells, cells}, nil) {
				return
			}
		}
	}
}

// A cell that starts like this is a formula. Where lists are separated by semicolons, our quotes do not count,
// and each semicolon or line break starts a cell.
// Text that has the apostrophe already gets another, so that taking one away always gives the text back.
const formulaStart = `('*[^\S\r\n]*[=+\-@＝＋－＠])`

var (
	formula        = regexp.MustCompile(`(^|[;\r\n])` + formulaStart)
	guardedFormula = regexp.MustCompile(`(^|[;\r\n])'` + formulaStart)
	// Other systems write ="007" to keep the zeros.
	quotedFormula = regexp.MustCompile(`^="([^"]*)"$`)
)

// guard keeps a spreadsheet program from running text.
func guard(text string) string {
	if !strings.ContainsAny(text, "=+-@＝＋－＠") {
		return text
	}
	return formula.ReplaceAllString(text, "$1'$2")
}

func unguard(text string) string {
	if strings.HasPrefix(text, `="`) {
		return quotedFormula.ReplaceAllString(text, "$1")
	} else if strings.Contains(text, "'") {
		return guardedFormula.ReplaceAllString(text, "$1$2")
	}
	return text
}
