package spreadsheet

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/spreadsheet/sheet"
)

// group is the rows of one product, whose id is zero when it is new.
type group struct {
	productID int64
	items     []*sheet.Item
}

// groupLabel is what an export calls a product. The letter keeps Excel from rounding it as a number.
func groupLabel(productID int64) string { return "P" + strconv.FormatInt(productID, 10) }

// kin is what the rows of one product share: a label or, among variants without one, a name.
type kin struct{ label, name string }

func kinOf(item *sheet.Item) kin {
	if item.Group == "" && item.Variant != "" {
		return kin{name: item.Name}
	}
	return kin{label: item.Group}
}

// group leaves a known SKU in its product, and puts a new one with its kin.
func (p *plan) group(items []*sheet.Item) (groups []*group) {
	owners := p.owners(items)
	byProduct, byKin := map[int64]*group{}, map[kin]*group{}
	for _, item := range items {
		k, productID := kinOf(item), int64(0)
		switch v := p.variants[item.SKU]; {
		case v != nil:
			productID = v.ProductID
		case len(owners[k]) == 1:
			productID = owners[k][0]
		case len(owners[k]) > 1 && k.label == "":
			p.problems.Invalid(item.Row, sheet.Group, "Several products have this name. Give this row the same group as the one that it belongs to.",
				"有多件商品同名，请给该行和它所属的商品填写相同的商品组。")
		}
		g := cmp.Or(byProduct[productID], &group{productID: productID})
		if productID != 0 {
			byProduct[productID] = g
		} else if k != (kin{}) {
			g = cmp.Or(byKin[k], g)
			byKin[k] = g
		}
		if g.items = append(g.items, item); len(g.items) == 1 {
			groups = append(groups, g)
		}
	}
	return groups
}

// owners finds the store's products that each kin stands for: one, or two to say that there are several.
func (p *plan) owners(items []*sheet.Item) map[kin][]int64 {
	owners := map[kin][]int64{}
	for _, v := range p.variants {
		owners[kin{label: groupLabel(v.ProductID)}] = []int64{v.ProductID}
	}
	own := func(k kin, productID int64) {
		if k != (kin{}) && len(owners[k]) < 2 && !slices.Contains(owners[k], productID) {
			owners[k] = append(owners[k], productID)
		}
	}
	inFile := map[int64]bool{}
	for _, item := range items {
		k, v := kin{label: item.Group}, p.variants[item.SKU]
		if v == nil {
			continue
		}
		inFile[v.ProductID] = true
		own(kin{name: item.Name}, v.ProductID)
		if k.label != "" && owners[k] == nil {
			own(k, v.ProductID)
		} else if k.label != "" && owners[k][0] != v.ProductID {
			p.problems.Invalid(item.Row, sheet.Group, "This SKU belongs to another product than the rest of its group, and an import cannot move it.",
				"该编码与同组的其他行不属于同一件商品，导入不能移动它。")
		}
	}
	// A name that the file gives to a product means that one, before any other of the store's.
	for _, product := range p.named {
		if k := (kin{name: tidy(product.Name)}); !inFile[product.ID] && !slices.ContainsFunc(owners[k], func(id int64) bool { return inFile[id] }) {
			own(k, product.ID)
		}
	}
	return owners
}

// agreed is the value that a product's rows give in a column, and the first row that gives it.
func agreed[V comparable](p *plan, g *group, column sheet.Column, of func(*sheet.Item) V) (value V, row int) {
	var blank V
	for _, item := range g.items {
		switch given := of(item); {
		case given == blank || given == value:
		case row == 0:
			value, row = given, item.Row
		default:
			p.problems.Invalid(item.Row, column, "Row %d is the same product, and says otherwise. Make them agree.", "第 %d 行是同一件商品，但内容不同，请改为一致。", row)
		}
	}
	return value, row
}

// add plans one product, and counts its rows. The current product is nil for a new one.
func (p *plan) add(g *group, current *catalog.Product) {
	current = cmp.Or(current, &catalog.Product{Product: &ent.Product{}})
	in := &catalog.ImportedProduct{ID: current.ID}
	var nameRow, descriptionRow int
	in.Name, nameRow = agreed(p, g, sheet.Name, func(item *sheet.Item) string { return item.Name })
	in.Description, descriptionRow = agreed(p, g, sheet.Description, func(item *sheet.Item) string { return item.Description })
	in.Name, in.Description = asStored(in.Name, current.Name), asStored(in.Description, current.Description)
	in.CategoryID, _ = agreed(p, g, sheet.Category, p.categoryOf)
	listed, _ := agreed(p, g, sheet.Listed, func(item *sheet.Item) any {
		if item.Listed == nil {
			return nil
		}
		return *item.Listed
	})
	if value, given := listed.(bool); given {
		in.Listed = &value
	}
	after, changed := in.Onto(current.Product)
	p.screen(nameRow, sheet.Name, current.Name, after.Name)
	p.screen(descriptionRow, sheet.Description, current.Description, after.Description)

	size := len(current.Variants)
	for _, item := range g.items {
		in.Variants = append(in.Variants, p.addVariant(item, changed))
		if p.variants[item.SKU] != nil {
			continue
		}
		if size++; size > catalog.MaxVariants {
			p.problems.Invalid(item.Row, sheet.Group, "A product has at most %d variants.", "一件商品最多有 %d 个规格。", catalog.MaxVariants)
		}
	}
	p.products = append(p.products, in)
}

func (p *plan) addVariant(item *sheet.Item, productChanged bool) catalog.VariantInput {
	row := catalog.VariantInput{Sku: item.SKU, Price: item.Price, Stock: input.Or(item.Stock, 0)}
	v := cmp.Or(p.variants[item.SKU], &ent.Variant{})
	if item.Variant = asStored(item.Variant, v.Name); item.Variant != "" {
		row.Name = &item.Variant
	}
	if v.ID == 0 {
		p.counts.Created++
	} else {
		p.counts.Updated++
		if recounted := p.stocktake && row.Stock-p.promised[v.Sku] != v.Stock; !recounted && !productChanged && !row.Changes(v) {
			p.counts.Unchanged++
		}
	}
	p.screen(item.Row, sheet.SKU, v.Sku, item.SKU)
	p.screen(item.Row, sheet.Variant, v.Name, item.Variant)
	return row
}

// screen passes over text that stays as it is, so that an export still imports after the word lists have grown.
func (p *plan) screen(row int, column sheet.Column, before, after string) {
	if after != before && after != "" {
		p.newText = append(p.newText, text{row, column, after})
	}
}
