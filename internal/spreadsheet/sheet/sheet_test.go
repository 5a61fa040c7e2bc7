package sheet

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

const head = "SKU,Name,Price,Stock\n"

// read gives a file's goods, or else what is wrong with it.
func read(data []byte, encoding string) string {
	var problems Problems
	items, err := ReadGoods(data, encoding, &problems)
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, refusal := range problems.List() {
		lines = append(lines, refusal.English)
	}
	if lines == nil {
		for _, item := range items {
			lines = append(lines, fmt.Sprintf("%s|%s|%s|%d", item.SKU, item.Name, item.Price, input.Or(item.Stock, -1)))
		}
	}
	return strings.Join(lines, "\n")
}

func TestReadGoods_TakesCSVAsSpreadsheetsSaveIt(t *testing.T) {
	for file, goods := range map[string]string{
		"\uFEFFsep=;\r\nPrice list;;;\r\n;;;\r\nSTOCK;price;name;sku\r\n\r\n1.200;19,9;a, b;007\r\n": "007|a, b|19.90|1200",
		"编码\t名称\t价格（元）\t库存*\r007\t猫粮\t￥１９．９０\t５\r合计\t\t19.9\t5":                                      "007|猫粮|19.90|5",
		head + `="007",12" bowl,"¥1,299.50","1,200"`:                                                 `007|12" bowl|1299.50|1200`,
		"序号,编码,名称,价格,库存\n1,a,b,1,5\n汇总,,,,5":                                                         "a|b|1.00|5",
		head + "a,#SALE!,1,1":                 "a|#SALE!|1.00|1",
		head + "a,'=b,19.899999999999999,5.0": "a|=b|19.90|5",
	} {
		assert.Equal(t, goods, read([]byte(file), ""))
	}
	assert.Equal(t, "a|猫|1.00|2", read([]byte(head+"a,\xc3\xa8,1,2"), "GB18030"))
	assert.Equal(t, "a|猫|1.00|2", read([]byte("\uFEFF"+head+"a,猫,1,2"), "GB18030"), "the mark wins")
}

func TestReadGoods_RefusesWhatIsUnclearWithTheCause(t *testing.T) {
	for file, cause := range map[string]string{
		head + "a,\xc3\xa8\xc1\xb8,1,2":                   "not UTF-8 text. A CSV file from Chinese Excel needs the encoding GB18030",
		head + `a,b,"1,234",2`:                            `Row 2, Price: "1,234" is ambiguous`,
		head + "a,b,1,1.234":                              `Row 2, Stock: "1.234" is ambiguous`,
		head + "a,b,1.5,1\nc,d,1.234,1":                   "at most two decimals",
		head + "a,\"b\nb\",1,1\n\n1.23E+11,b,1,1":         "Row 4, SKU: The spreadsheet has turned this into 1.23E+11",
		head + "a,b,19,90,5":                              "more cells than there are headings",
		head + "a,b,$5,1":                                 "another currency",
		head + "a,#ERROR!,1,1":                            "Row 2, Name: Its formula",
		head + "a,#WERT!,1,1":                             "Row 2, Name: Its formula",
		"\uFEFF" + head + "a,\xc3\xa8\xc1\xb8,1,2":        "not UTF-8 text",
		head + "a,#N/A,1,1":                               "Row 2, Name: Its formula",
		head + "a,\"b,1,1\nc,d,1,1":                       "Line 2 has a quotation mark",
		"SKU,Name,Price (fen),Stock\na,b,1,1":             "lack: Price",
		"SKU,Name,Price,售价,Stock\na,b,1,1,1":              "columns 3 and 4",
		"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1":                "old .xls",
		"PK\x03\x04":                                      "damaged",
		head + strings.Repeat("a,b,x,1\n", MaxProblems*3): "There are 1000 more problems",
	} {
		assert.Contains(t, read([]byte(file), ""), cause)
	}
}

// book has these rows on each of its sheets, after one of notes, and a number format in one cell.
func book(tb testing.TB, sheets int, styled string, format any, cells ...any) []byte {
	f := excelize.NewFile()
	require.NoError(tb, f.SetCellValue("Sheet1", "A1", "Notes"))
	var look excelize.Style
	if code, custom := format.(string); custom {
		look.CustomNumFmt = &code
	} else {
		look.NumFmt = format.(int)
	}
	style, err := f.NewStyle(&look)
	require.NoError(tb, err)
	for i := range sheets {
		name := fmt.Sprint("Goods", i)
		_, err := f.NewSheet(name)
		require.NoError(tb, err)
		require.NoError(tb, f.SetSheetRow(name, "A2", &[]any{"SKU", "Name", "Price", "Stock"}))
		require.NoError(tb, f.SetSheetRow(name, "A4", &cells))
		require.NoError(tb, f.SetCellStyle(name, styled, styled, style))
	}
	data, err := f.WriteToBuffer()
	require.NoError(tb, err)
	return data.Bytes()
}

func TestReadGoods_SeesThroughAWorkbooksFormats(t *testing.T) {
	for want, data := range map[string][]byte{
		"000123|b|19.90|5":           book(t, 1, "A4", "000000", 123, "b", 19.9, 5),
		"6901234567892|b|1.00|5":     book(t, 1, "A4", "0.00E+00", 6901234567892, "b", 1, 5),
		"a|b|1299.49|5":              book(t, 1, "C4", `"¥"#,##0`, "a", "b", 1299.49, 5),
		"1234567890123450|b|1.00|5":  book(t, 1, "A4", "@", "1234567890123450", "b", 1, 5),
		"Row 4, SKU: The spreadshee": book(t, 1, "A4", "0", 1234567890123450, "b", 1, 5),
		"is a date":                  book(t, 1, "C4", "d-mmm", "a", "b", 45293, 5),
		`"3月6日" is a date`:           book(t, 1, "C4", 58, "a", "b", 46452, 5),
		`"2027年3月" is a date`:        book(t, 1, "D4", 57, "a", "b", 1, 46452),
		"SKU: The spreadsheet has turned this into 3月6日":   book(t, 1, "A4", 58, 46452, "b", 1, 5),
		"Name: The spreadsheet has turned this into 6-Mar": book(t, 1, "B4", "d-mmm", "a", 46452, 1, 5),
		"a|50%|1.00|5":                book(t, 1, "B4", "0%", "a", 0.5, 1, 5),
		`"$5" is in another currency`: book(t, 1, "C4", `"$"#,##0`, "a", "b", 5, 5),
		`"5.00 €" is in another`:      book(t, 1, "C4", `#,##0.00\ [$€-407]`, "a", "b", 5, 5),
		"a|b|5.00|5":                  book(t, 1, "C4", `[$￥-804]#,##0.00`, "a", "b", 5, 5),
		`"USD 5" is in another`:       book(t, 1, "C4", `[$USD]\ 0`, "a", "b", 5, 5),
		`"5美元" is in another`:         book(t, 1, "C4", `0"美元"`, "a", "b", 5, 5),
		"a|b|6.00|5":                  book(t, 1, "C4", `[$CNY]\ 0`, "a", "b", 6, 5),
		"both hold goods":             book(t, 2, "C4", "0", "a", "b", 1, 5),
	} {
		assert.Contains(t, read(data, ""), want)
	}
}

func TestReadGoods_GivesAMergedCellToEachOfItsRows(t *testing.T) {
	f, err := excelize.OpenReader(bytes.NewReader(book(t, 1, "A4", "@", "a", "Kibble", 2, 5)))
	require.NoError(t, err)
	require.NoError(t, f.SetSheetRow("Goods0", "A5", &[]any{"b"}))
	require.NoError(t, f.SetSheetRow("Goods0", "A6", &[]any{"c", nil, 3, 7}))
	require.NoError(t, cmp.Or(f.MergeCell("Goods0", "B4", "B6"), f.MergeCell("Goods0", "C4", "C5"), f.MergeCell("Goods0", "D4", "D5"), f.MergeCell("Sheet1", "C5", "C6")))
	data, err := f.WriteToBuffer()
	require.NoError(t, err)

	assert.Equal(t, "a|Kibble|2.00|5\nb|Kibble|2.00|-1\nc|Kibble|3.00|7", read(data.Bytes(), ""))
}

func TestReadGoods_RefusesASmallFileThatReadsAsALargeOne(t *testing.T) {
	const rows = 3300
	long := strings.Repeat("a", 32_000)
	for _, merged := range []bool{false, true} {
		f := excelize.NewFile()
		require.NoError(t, f.SetSheetRow("Sheet1", "A1", &[]any{"SKU", "Name", "Price", "Stock"}))
		for i := range rows {
			cells := []any{i, long, 1, 1}
			if merged && i > 0 {
				cells[1] = nil
			}
			require.NoError(t, f.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &cells))
		}
		if merged {
			require.NoError(t, f.MergeCell("Sheet1", "B2", fmt.Sprint("B", rows+1)))
		}
		data, err := f.WriteToBuffer()
		require.NoError(t, err)
		assert.Contains(t, read(data.Bytes(), ""), "more than 100 MB of text")
	}

	assert.Equal(t, "a|b|1.00|5", read([]byte(head+"a,b,1,5"+strings.Repeat(",", 16_380)), ""))
	assert.Contains(t, read([]byte(head+"a,b,1,5"+strings.Repeat(",", 2<<20)), ""), "longer than 1 MB")
}

func TestXLSX_GoesOnToAnotherSheetWhenOneIsFull(t *testing.T) {
	var data bytes.Buffer
	w, err := NewXLSX(&data, []string{"Note", "Total"})
	require.NoError(t, err)
	defer w.Close()
	w.(*xlsxWriter).rowsPerSheet = 2
	require.NoError(t, w.Add("007", money.Fen(1990)))
	require.NoError(t, w.Add("=1+1", money.Fen(-5)))
	require.NoError(t, w.Finish())
	f, err := excelize.OpenReader(&data)
	require.NoError(t, err)
	for name, want := range map[string][]string{"Sheet1": {"007", "19.90"}, "Sheet2": {"=1+1", "-0.05"}} {
		rows, err := f.GetRows(name)
		require.NoError(t, err)
		assert.Equal(t, [][]string{{"Note", "Total"}, want}, rows)
	}
}

func FuzzReadGoods(f *testing.F) {
	f.Add([]byte(head + "007,\"a\nb\",\"1,299.50\",5\n"))
	f.Add([]byte("sep=;\n编码;名称;价格;库存\na;b;¥19,9;1.200"))
	f.Add(book(f, 1, "A4", "000000", 123, "b", 19.9, 5))
	f.Fuzz(func(t *testing.T, data []byte) {
		items, _ := ReadGoods(data, "", &Problems{})
		last := 1
		for _, item := range items {
			require.Greater(t, item.Row, last)
			require.True(t, item.Price >= 0 && input.Or(item.Stock, 0) >= 0)
			last = item.Row
		}
	})
}

func FuzzGuard(f *testing.F) {
	for _, text := range []string{"=1", "''-1", "a;@b", `="a"`, "'a", " =1", "hi\n=1+1\nx", ";\r\n=1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		require.NotRegexp(t, `(^|[;\r\n])\s*[=+\-@]`, guard(text))
		require.Equal(t, text, unguard(guard(text)))
	})
}
