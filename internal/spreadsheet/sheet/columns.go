package sheet

import (
	"regexp"
	"strings"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/input"
)

// Column is one that a file of goods can have.
type Column int

// The columns, in the order in which they are exported. A file needs those up to Stock.
const (
	SKU Column = iota
	Name
	Price
	Stock
	Variant
	Description
	Category
	Listed
	Group
	columnCount
)

var columns = [columnCount]struct {
	key     string
	heading apperr.Phrase
	aliases string
}{
	SKU:         {"sku", apperr.Say("SKU", "编码"), "商品编码 sku编码 货号"},
	Name:        {"name", apperr.Say("Name", "名称"), "productname 商品名称 商品名 品名"},
	Price:       {"price", apperr.Say("Price", "价格"), "unitprice 售价 单价 零售价"},
	Stock:       {"stock", apperr.Say("Stock", "库存"), "库存数量 库存量"},
	Variant:     {"variant", apperr.Say("Variant", "规格"), "variantname 规格名称"},
	Description: {"description", apperr.Say("Description", "描述"), "商品描述"},
	Category:    {"category", apperr.Say("Category", "分类"), "商品分类 类别"},
	Listed:      {"listed", apperr.Say("Listed", "上架"), "是否上架"},
	Group:       {"group", apperr.Say("Group", "商品组"), "productgroup"},
}

// GoodsHeadings are those of a file that ReadGoods takes.
func GoodsHeadings() (headings []apperr.Phrase) {
	for _, column := range columns {
		headings = append(headings, column.heading)
	}
	return headings
}

// Only units that leave the meaning alone are dropped: "Price (fen)" is no price column.
var decoration = regexp.MustCompile(`\((元|¥|yuan|cny|rmb|件|个|pcs|必填|选填|required|optional)\)|[ _*:]`)

func plainHeading(text string) string { return decoration.ReplaceAllString(input.Fold(text), "") }

var columnsByHeading = func() map[string]Column {
	known := map[string]Column{}
	for i, column := range columns {
		for _, heading := range append(strings.Fields(column.aliases), column.key, column.heading.Chinese) {
			known[heading] = Column(i)
		}
	}
	return known
}()

// header is a row, read as headings.
type header struct {
	row, width int
	// places are the positions of the cells that name each column.
	places [columnCount][]int
}

func readHeader(r row) header {
	h := header{row: r.number, width: len(r.shown)}
	for i, text := range r.shown {
		if len(text) > input.MaxName {
			continue
		}
		if column, known := columnsByHeading[plainHeading(text)]; known {
			h.places[column] = append(h.places[column], i)
		}
	}
	return h
}

func (h header) missing() (needed []Column) {
	for column := SKU; column <= Stock; column++ {
		if h.places[column] == nil {
			needed = append(needed, column)
		}
	}
	return needed
}

func (h header) complete() bool { return h.missing() == nil }

func (h header) check() error {
	if h.row == 0 {
		return badFile("No row has the headings SKU, Name, Price and Stock. Start from the template.", "找不到含“编码”“名称”“价格”“库存”的表头行，请使用模板。")
	}
	var english, chinese []string
	for _, column := range h.missing() {
		english, chinese = append(english, columns[column].heading.English), append(chinese, columns[column].heading.Chinese)
	}
	if english != nil {
		return badFile("The headings in row %d lack: %s.", "第 %d 行的表头缺少：%s。", h.row,
			apperr.Phrase{English: strings.Join(english, ", "), Chinese: strings.Join(chinese, "、")})
	}
	for column, places := range h.places {
		if len(places) > 1 {
			return badFile("In row %d, columns %d and %d both mean %s. Rename one.", "第 %d 行的第 %d 列和第 %d 列都表示“%s”，请改掉其中一个。",
				h.row, places[0]+1, places[1]+1, columns[column].heading)
		}
	}
	return nil
}
