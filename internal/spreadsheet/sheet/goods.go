package sheet

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

// Item is one row of goods. What was left blank, or was refused, is empty.
type Item struct {
	Row                                              int
	SKU, Name, Variant, Description, Category, Group string
	Price                                            money.Fen
	Stock                                            *int
	Listed                                           *bool
	refused                                          [columnCount]bool
}

// Refused reports that reading has already named this cell as a problem.
func (item *Item) Refused(column Column) bool { return item.refused[column] }

// ReadGoods reads a CSV or xlsx file. It notes each cell that has no clear meaning among the problems,
// and returns a refusal when the file as a whole cannot be read.
func ReadGoods(data []byte, encoding string, problems *Problems) ([]*Item, error) {
	t, err := open(data, encoding)
	if err != nil {
		return nil, err
	}
	numbers := make([]number, 0, 2*len(t.records))
	for _, r := range t.records {
		numbers = append(numbers, readNumber(r.cells[Price].stored), readNumber(r.cells[Stock].stored))
	}
	// A workbook stores its numbers with a point whatever its author types, so one cell says nothing of another.
	way := unsettled
	if t.workbook == nil {
		way = settle(numbers)
	}
	items := make([]*Item, len(t.records))
	for i, r := range t.records {
		item := &Item{Row: r.number}
		note := func(column Column, cause *apperr.Error) {
			if cause != nil && !item.refused[column] {
				item.refused[column] = true
				problems.Add(r.number, column, cause)
			}
		}
		if r.overflows && t.workbook == nil {
			note(Price, errOverflows)
		}
		for column, c := range r.cells {
			if strings.HasPrefix(c.stored, "#") && formulaError.MatchString(c.stored) {
				note(Column(column), invalid("Its formula gives the error %s.", "公式的结果是错误值 %s。", c.stored))
			}
		}
		var causes [columnCount]*apperr.Error
		item.Name, causes[Name] = readText(r.cells[Name])
		item.Variant, causes[Variant] = readText(r.cells[Variant])
		item.Description, causes[Description] = readText(r.cells[Description])
		item.Category, causes[Category] = readText(r.cells[Category])
		item.SKU, causes[SKU] = t.readCode(r.cells[SKU])
		item.Group, causes[Group] = t.readCode(r.cells[Group])
		item.Price, causes[Price] = readPrice(r.cells[Price], numbers[2*i], way)
		item.Stock, causes[Stock] = readStock(r.cells[Stock], numbers[2*i+1], way)
		item.Listed, causes[Listed] = readYesOrNo(r.cells[Listed])
		for column, cause := range causes {
			note(Column(column), cause)
		}
		items[i] = item
	}
	return items, nil
}

var (
	// As Excel writes them in English, Chinese, German and French, and Google Sheets' #ERROR!.
	formulaError = regexp.MustCompile(`^#(N/A|NV|(NAME|NOM)\?|(REF|BEZUG|VALUE|WERT|VALEUR|DIV/0|NUM|ZAHL|NOMBRE|NULL?|SPILL|CALC|ERROR)!)$`)
	scientific   = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`)

	errOverflows = invalid("This row has more cells than there are headings. Put a value that holds the separator in quotation marks.",
		"该行的单元格比表头多。含有分隔符的内容须加上引号。")
)

// changed refuses a cell in which the spreadsheet program has replaced what was typed.
func changed(c cell) (string, *apperr.Error) {
	return "", invalid("The spreadsheet has turned this into %.40s. Format the column as text, and type it again.",
		"表格软件已把它改成了 %.40s。请把该列设为文本格式后重新输入。", c.shown)
}

// readText refuses a size such as 3-6 that has become the sixth of March.
func readText(c cell) (string, *apperr.Error) {
	if c.isDate() {
		return changed(c)
	}
	return c.shown, nil
}

// readCode gives a code as its author typed it.
func (t *table) readCode(c cell) (string, *apperr.Error) {
	value, err := strconv.ParseFloat(c.stored, 64)
	if c.shown == c.stored || err != nil {
		rounded := t.workbook != nil && len(c.stored) > excelDigits && strings.HasSuffix(c.stored, "0") && t.workbook.storesAsNumber(c.stored)
		if rounded || scientific.MatchString(c.stored) {
			return changed(c)
		}
		return c.stored, nil
	}
	plain, shown := withoutNoise(c.stored), readNumber(c.shown)
	switch {
	case value >= 1e15:
		return changed(c)
	case strings.TrimLeft(digitsOf(c.shown), "0") == strings.TrimLeft(plain, "0") && !strings.Contains(c.shown, ","):
		return c.shown, nil // as the format 000000 pads it
	case shown[point] == plain || scientific.MatchString(c.shown):
		return plain, nil
	}
	return changed(c)
}

func readPrice(c cell, n number, way notation) (money.Fen, *apperr.Error) {
	if c.stored == "" {
		return 0, invalid("This cannot be empty.", "此项不能为空。")
	}
	if digitsOf(c.shown) != "" && otherSign.MatchString(yuanCodes.Replace(c.shown)) {
		return 0, invalid("%.40q is in another currency. Give the amount in yuan.", "%.40q 是其他货币，请填写人民币金额。", c.shown)
	}
	yuan, cause := n.value(c, way)
	if cause != nil {
		return 0, cause
	}
	price, err := money.Parse(yuan)
	if err != nil {
		return 0, invalid("%.40q is not an amount of yuan with at most two decimals.", "%.40q 不是最多两位小数的金额。", c.stored)
	}
	return price, nil
}

func readStock(c cell, n number, way notation) (*int, *apperr.Error) {
	if c.stored == "" {
		return nil, nil
	}
	units, cause := n.value(c, way)
	if cause != nil {
		return nil, cause
	}
	stock, err := strconv.Atoi(units)
	if err != nil {
		return nil, invalid("%.40q is not a whole number of units.", "%.40q 不是整数件数。", c.stored)
	}
	return &stock, nil
}

// YesOrNo is how a file says whether goods are listed.
func YesOrNo(yes bool) apperr.Phrase {
	if yes {
		return apperr.Phrase{English: "yes", Chinese: "是"}
	}
	return apperr.Phrase{English: "no", Chinese: "否"}
}

func readYesOrNo(c cell) (*bool, *apperr.Error) {
	switch input.Fold(c.stored) {
	case "":
		return nil, nil
	case "yes", "y", "true", "1", "是", "上架":
		return new(true), nil
	case "no", "n", "false", "0", "否", "下架":
		return new(false), nil
	}
	return nil, invalid("Write yes or no, not %.40q.", "请填写“是”或“否”，而不是 %.40q。", c.stored)
}
