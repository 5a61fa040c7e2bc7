package spreadsheet

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/report"
	"github.com/pet-home/pethome/internal/spreadsheet/sheet"
	"github.com/pet-home/pethome/internal/store"
)

var say = apperr.Say

// chineseTerms translate the schema's enums, which an English file keeps as they are.
var chineseTerms = map[string]string{
	"UNPAID": "待付款", "PAID": "已付款", "SHIPPED": "已发货", "COMPLETED": "已完成", "CANCELLED": "已取消", "EXPIRED": "已超时", "REFUNDED": "已退款",
	"WALLET": "钱包", "ALIPAY": "支付宝", "WECHAT": "微信支付", "COUNTER": "柜台",
	"PICKUP": "自提", "DELIVERY": "配送", "VISIT": "到店服务",
}

func term[T ~string](value T) apperr.Phrase {
	chinese, known := chineseTerms[string(value)]
	if !known {
		chinese = string(value)
	}
	return apperr.Phrase{English: string(value), Chinese: chinese}
}

func emptyGoods(name string) *source {
	return &source{name: name, headings: sheet.GoodsHeadings(), textColumns: []sheet.Column{sheet.SKU, sheet.Group}}
}

func (s *Service) productSource(ctx context.Context, filter catalog.ProductFilter) (*source, error) {
	if err := authz.Require(ctx, authz.CatalogList, authz.AnyStore); err != nil {
		return nil, err
	}
	matches, err := filter.Matching(ctx)
	if err != nil {
		return nil, err
	}
	if filter.StoreID != nil {
		if _, err := s.findStore(ctx, *filter.StoreID); err != nil {
			return nil, err
		}
	}
	goods := emptyGoods("goods")
	goods.headings = append(goods.headings, say("Store", "门店"))
	goods.count = func() (int, error) { return s.catalog.CountVariants(ctx, matches) }
	goods.write = func(add func(...any) error) error {
		return s.catalog.ScanProducts(ctx, matches, func(products []*catalog.Product) error { return s.writeProducts(ctx, products, add) })
	}
	return goods, nil
}

func (s *Service) writeProducts(ctx context.Context, products []*catalog.Product, add func(...any) error) error {
	homes, err := store.Read(ctx, s.DB.Store, slices.Compact(db.Map(products, func(p *catalog.Product) int64 { return p.StoreID })))
	if err != nil {
		return err
	}
	all, err := s.catalog.Categories(ctx)
	if err != nil {
		return err
	}
	categories := map[int64]string{}
	for _, c := range all {
		categories[c.ID] = c.Name
	}
	for _, p := range products {
		for _, v := range p.Variants {
			listed := sheet.YesOrNo(p.Listed).Message(ctx)
			if err := add(v.Sku, p.Name, v.Price, v.Stock, v.Name, p.Description, categories[p.CategoryID], listed, groupLabel(p.ID), homes[p.StoreID].Name); err != nil {
				return err
			}
		}
	}
	return nil
}

var orderHeadings = []apperr.Phrase{
	say("Order", "订单号"), say("Store", "门店"), say("Placed", "下单时间"), say("Paid", "付款时间"), say("Status", "状态"),
	say("Buyer", "买家"), say("Items", "商品"), say("Total", "金额"), say("Refunded", "已退款"), say("Paid with", "支付方式"),
	say("Fulfilment", "交付方式"), say("Contact", "联系人"), say("Phone", "电话"), say("Address", "地址"),
	say("Carrier", "快递公司"), say("Tracking number", "运单号"), say("Note", "备注"),
}

func (s *Service) orderSource(ctx context.Context, filter order.Filter) (*source, error) {
	query, err := s.orders.Matching(ctx, filter)
	if err != nil {
		return nil, err
	}
	return &source{
		name: "orders", headings: orderHeadings,
		count: func() (int, error) { return query.Clone().Count(ctx) },
		write: func(add func(...any) error) error {
			return s.orders.Scan(ctx, query, func(orders []*order.Order) error { return s.writeOrders(ctx, orders, add) })
		},
	}, nil
}

func (s *Service) writeOrders(ctx context.Context, orders []*order.Order, add func(...any) error) error {
	homes, err := store.Read(ctx, s.DB.Store, db.Map(orders, func(o *order.Order) int64 { return o.StoreID }))
	if err != nil {
		return err
	}
	buyers, err := s.DB.User.Query().Where(user.IDIn(db.Map(orders, func(o *order.Order) int64 { return o.BuyerID })...)).Select(user.FieldNickname).All(ctx)
	if err != nil {
		return err
	}
	nicknames := map[int64]string{}
	for _, buyer := range buyers {
		nicknames[buyer.ID] = buyer.Nickname
	}
	for _, o := range orders {
		home := homes[o.StoreID]
		var paidAt any
		if o.PaidAt != nil {
			paidAt = o.PaidAt.In(store.Zone(home))
		}
		address := input.Or(o.Address, stored.Address{})
		contact, place := input.Or(o.Contact, address.Contact), strings.TrimSpace(address.Region+" "+address.Detail)
		if o.Address != nil && address.Contact != contact { // a gift
			place += ", " + address.Name + " " + address.Phone
		}
		parcel := input.Or(o.Shipment, stored.Shipment{})
		if err := add(
			strconv.FormatInt(o.ID, 10), home.Name, o.CreatedAt.In(store.Zone(home)), paidAt, term(o.Status).Message(ctx),
			nicknames[o.BuyerID], itemsOf(o.Lines), o.Total, o.Refunded, term(o.PaidWith()).Message(ctx),
			term(o.Fulfilment).Message(ctx), contact.Name, contact.Phone, place,
			parcel.Carrier, parcel.TrackingNumber, input.Or(o.Note, ""),
		); err != nil {
			return err
		}
	}
	return nil
}

func itemsOf(lines []*ent.OrderLine) string {
	var items []string
	for _, line := range lines {
		if line.Kind != orderline.KindDelivery {
			items = append(items, fmt.Sprintf("%s × %d", strings.TrimSpace(line.Name+" "+line.VariantName), line.Quantity))
		}
	}
	return strings.Join(items, " | ")
}

func revenueHeadings() []apperr.Phrase {
	figures := []apperr.Phrase{say("Orders", "订单数"), say("Gross", "销售额"), say("Refunds", "退款"), say("Net", "净收入")}
	headings := append([]apperr.Phrase{say("Start", "起始日期")}, figures...)
	for _, split := range append([]apperr.Phrase{say("Goods", "商品"), say("Pets", "宠物"), say("Services", "服务")}, db.Map(report.Methods, term)...) {
		for _, figure := range figures {
			headings = append(headings, say("%s: %s", "%s：%s", split, figure))
		}
	}
	return headings
}

func (s *Service) revenueSource(ctx context.Context, storeID *int64, r report.Range) (*source, error) {
	found, err := s.reports.Revenue(ctx, storeID, r)
	if err != nil {
		return nil, err
	}
	return &source{
		name: "revenue", headings: revenueHeadings(),
		count: func() (int, error) { return len(found.Periods), nil },
		write: func(add func(...any) error) error {
			for _, period := range found.Periods {
				if err := add(revenueRow(period)...); err != nil {
					return err
				}
			}
			return nil
		},
	}, nil
}

func revenueRow(period *report.Revenue) []any {
	cells := []any{string(period.Start)}
	byMethod := db.Map(period.ByMethod(), func(m *report.MethodTakings) report.Takings { return m.Takings })
	for _, t := range append([]report.Takings{period.Takings, period.Goods(), period.Pets(), period.Services()}, byMethod...) {
		cells = append(cells, t.Orders, t.Gross, t.Refunds, t.Net())
	}
	return cells
}
