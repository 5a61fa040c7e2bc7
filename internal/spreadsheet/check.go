package spreadsheet

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/ent/variant"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/spreadsheet/sheet"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wordfilter"
)

const (
	readPage = 500
	// Each sensitive word that is found goes to the moderators, so one file gets to send only so many.
	maxSensitive = 50
)

// plan is a file, checked against the store as it is now.
type plan struct {
	stocktake bool
	problems  sheet.Problems
	products  []*catalog.ImportedProduct
	counts    Imported

	variants   map[string]*ent.Variant // the store's, by SKU
	named      []*ent.Product          // the store's, with only their names
	categories map[string]int64        // by folded name
	promised   map[string]int
	// newText is what the word filter has yet to see.
	newText []text
}

type text struct {
	row    int
	column sheet.Column
	value  string
}

func (s *Service) check(ctx context.Context, in ImportInput, data []byte) (*plan, error) {
	if home, err := s.findStore(ctx, in.StoreID); err != nil {
		return nil, err
	} else if home.Closed {
		return nil, store.ErrClosed.At("storeId")
	}
	p := &plan{stocktake: in.Stocktake, categories: map[string]int64{}}
	items, err := sheet.ReadGoods(data, in.Encoding, &p.problems)
	if err != nil {
		return nil, err
	}
	if err := s.readStore(ctx, p, in.StoreID); err != nil {
		return nil, err
	}
	p.respell(items)
	p.checkSKUs(items)
	for _, item := range items {
		p.checkCells(item)
	}
	for groups := range slices.Chunk(p.group(items), readPage) {
		current, err := catalog.ReadProducts(ctx, s.DB.Client, db.Map(groups, func(g *group) int64 { return g.productID }))
		if err != nil {
			return nil, err
		}
		for _, g := range groups {
			p.add(g, current[g.productID])
		}
	}
	return p, s.vet(ctx, p)
}

func (s *Service) readStore(ctx context.Context, p *plan, storeID int64) error {
	variants, err := s.DB.Variant.Query().Where(variant.StoreID(storeID), variant.Deleted(false)).All(ctx)
	if err != nil {
		return err
	}
	p.variants = db.Index(variants, func(v *ent.Variant) string { return v.Sku })
	if p.named, err = s.DB.Product.Query().Where(product.StoreID(storeID), product.Deleted(false)).Select(product.FieldName).All(ctx); err != nil {
		return err
	}
	categories, err := s.catalog.Categories(ctx)
	for _, c := range categories {
		p.categories[input.Fold(c.Name)] = c.ID
	}
	if err == nil && p.stocktake {
		p.promised, err = catalog.Promised(ctx, s.DB.Client, storeID)
	}
	return err
}

// checkSKUs blanks a repeated SKU, so that it causes no further problem.
func (p *plan) checkSKUs(items []*sheet.Item) {
	rows := make(map[string]int, len(items))
	for _, item := range items {
		p.checkCell(item, sheet.SKU, func(c *input.Check) { c.Name("", &item.SKU, catalog.MaxSKU) })
		if first := rows[item.SKU]; first != 0 && item.SKU != "" {
			p.problems.Invalid(item.Row, sheet.SKU, "%.64q is in row %d too. Keep one of them.", "%.64q 与第 %d 行重复，请只保留一行。", item.SKU, first)
			item.SKU = ""
		}
		rows[item.SKU] = item.Row
	}
	// Excel drops the zeros when it opens a CSV file, and saving that would make every such product twice.
	for _, sku := range slices.Sorted(maps.Keys(p.variants)) {
		if bare := strings.TrimLeft(sku, "0"); rows[sku] == 0 && bare != "" && rows[bare] != 0 && p.variants[bare] == nil && strings.Trim(bare, "0123456789") == "" {
			p.problems.Invalid(rows[bare], sheet.SKU, "This looks like the store's %s without its leading zeros. Format the column as text and put them back; if both are meant, list both.",
				"这像是本店的 %s 丢了开头的 0。请把该列设为文本格式并补回；若确是两个商品，请把两个都列出。", sku)
		}
	}
}

func (p *plan) checkCell(item *sheet.Item, column sheet.Column, rule func(*input.Check)) {
	var check input.Check
	if rule(&check); check.Err() != nil && !item.Refused(column) {
		p.problems.Add(item.Row, column, apperr.Of(check.Err()))
	}
}

func (p *plan) checkCells(item *sheet.Item) {
	v := p.variants[item.SKU]
	p.checkCell(item, sheet.Name, func(c *input.Check) { c.Name("", &item.Name, input.MaxName) })
	p.checkCell(item, sheet.Price, func(c *input.Check) { c.Price("", &item.Price) })
	p.checkCell(item, sheet.Variant, func(c *input.Check) { c.Line("", &item.Variant, input.MaxName) })
	p.checkCell(item, sheet.Description, func(c *input.Check) { c.Prose("", &item.Description, input.MaxDescription) })
	p.checkCell(item, sheet.Category, func(c *input.Check) {
		c.That(item.Category == "" || p.categoryOf(item) != 0, "", "There is no category %.40q.", "没有名为 %.40q 的分类。", item.Category)
	})
	p.checkCell(item, sheet.Stock, func(c *input.Check) {
		c.That(item.Stock != nil || v != nil && !p.stocktake, "", "This cannot be empty. Write 0 for none.", "此项不能为空，没有库存请填 0。")
		c.Between("", item.Stock, 0, catalog.MaxStock)
		if item.SKU != "" && item.Stock != nil && *item.Stock >= 0 {
			c.That(*item.Stock >= p.promised[item.SKU], "", "%d were counted, but orders and flash sales hold %d. Count again, or cancel some of those first.",
				"盘点数为 %d，但订单和秒杀已占用 %d 件。请重新盘点，或先取消部分订单。", *item.Stock, p.promised[item.SKU])
		}
	})
}

func (p *plan) categoryOf(item *sheet.Item) int64 {
	if item.Category == "" {
		return 0
	}
	return p.categories[input.Fold(item.Category)]
}

// vet reads the word lists once, and once more after each match.
func (s *Service) vet(ctx context.Context, p *plan) error {
	fields := make([]wordfilter.Text, len(p.newText))
	for i := range p.newText {
		fields[i] = wordfilter.Field(&p.newText[i].value, i)
	}
	for next, found := 0, 0; next < len(fields) && found < maxSensitive; found++ {
		err := s.words.Vet(ctx, &input.Check{}, review.SubjectProduct, fields[next:]...)
		if !apperr.Is(err, apperr.SensitiveContent) {
			return err
		}
		refusal := apperr.Of(err)
		at, err := strconv.Atoi(refusal.Field[0])
		if err != nil {
			return err
		}
		p.problems.Add(p.newText[at].row, p.newText[at].column, refusal)
		next = at + 1
	}
	return nil
}
