package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/ent/stockmovement"
	"github.com/pet-home/pethome/ent/variant"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
)

// This counter holds how many weeks of the past have been sold.
const weeksCounter = "demo-weeks"

var (
	// regulars made the past's purchases, and have today's orders.
	regulars = []string{"林小满 Xiaoman", "阿哲 Zhe", "Momo 妈妈", "老周 Zhou"}
	// These went to their new homes during the year.
	soldPets = []string{"可乐 Cola", "布丁 Pudding", "雪球 Snowball", "花卷 Huajuan", "奶茶 Latte", "栗子 Chestnut", "饺子 Dumpling",
		"摩卡 Mocha", "米粒 Millet", "桃桃 Peach", "乌龙 Oolong", "薯条 Chips", "月饼 Mooncake", "小七 Seven"}
)

type pastSale struct {
	at    time.Time
	draft *order.Draft
}

// till is what a store sold in the past, and who stood behind it.
type till struct {
	*branch
	clerkID int64
	// goods lists cheap things more often.
	goods []*ent.Variant
}

// history makes up the past, the same way each time.
type history struct {
	*seeder
	tills  []till
	buyers []int64
}

func (s *seeder) fundRegulars(ctx context.Context) error {
	admin, err := s.as(backdate(ctx, s.at(s.branches[0], -7*size.weeks-1, 9)), "admin")
	for i := 0; i < len(regulars) && done(err); i++ {
		var id int64
		if id, err = s.person(ctx, regulars[i]); err == nil {
			err = s.Wallets.Adjust(admin, id, 100_000*money.Yuan, "演示余额 Demo balance", fmt.Sprint("demo-", i))
		}
	}
	return err
}

func (s *seeder) tradeForAYear(ctx context.Context) error {
	h := &history{seeder: s}
	for _, nickname := range regulars {
		id, err := s.person(ctx, nickname)
		if err != nil {
			return err
		}
		h.buyers = append(h.buyers, id)
	}
	if err := s.inEachStore(h.openTill)(ctx); err != nil || len(h.tills) == 0 {
		return err
	}
	sold, err := db.Counted(ctx, s.Stores.DB.Counter, weeksCounter)
	for week := int(sold); week < size.weeks && s.passes(err); week++ {
		err = h.trade(ctx, week)
	}
	return err
}

func (h *history) openTill(manager context.Context, b *branch) error {
	listed, err := h.Catalog.DB.Product.Query().Where(product.StoreID(b.ID), product.Listed(true)).IDs(manager)
	if err != nil {
		return err
	}
	variants, err := h.Catalog.DB.Variant.Query().Where(variant.ProductIDIn(listed...), variant.Deleted(false)).Order(variant.ByID()).All(manager)
	t := till{branch: b, clerkID: authz.UserID(manager)}
	for _, v := range variants {
		t.goods = append(t.goods, slices.Repeat([]*ent.Variant{v}, 1+int(200*money.Yuan/(v.Price+20*money.Yuan)))...)
	}
	if len(t.goods) > 0 {
		h.tills = append(h.tills, t)
	}
	return err
}

// trade makes one week, counted from the earliest. The last ends yesterday.
func (h *history) trade(ctx context.Context, week int) error {
	dice, first := rand.New(rand.NewPCG(1, uint64(week))), 7*(week-size.weeks)
	var sales []pastSale
	for day := first; day < first+7; day++ {
		for _, t := range h.tills {
			opening := h.at(t.branch, day, 9)
			for range int(t.sampleStore.ordersADay*demand(opening, day) + dice.Float64()) {
				sales = append(sales, pastSale{opening.Add(time.Duration(dice.IntN(12*3600)) * time.Second), h.basket(dice, t)})
			}
		}
	}
	if week%4 == 0 {
		sale, err := h.petSale(ctx, dice, week/4, first)
		if err != nil {
			return err
		}
		sales = append(sales, sale)
	}
	slices.SortFunc(sales, func(a, b pastSale) int { return a.at.Compare(b.at) })
	placed, err := h.sell(ctx, week, h.at(h.branches[0], first, 8), sales)
	if err != nil {
		return err
	}
	if week%4 == 1 && len(placed) > 0 {
		if err := h.refund(ctx, placed[dice.IntN(len(placed))]); err != nil {
			return err
		}
	}
	return h.groom(ctx, h.tills[week%len(h.tills)].branch, first+dice.IntN(7), dice)
}

// demand is a day's trade against an ordinary day's now: it grew through the year, and peaks at weekends and around 11 November.
func demand(day time.Time, fromToday int) float64 {
	share := 1 + 0.45*float64(fromToday)/365
	if day.Weekday() == time.Saturday || day.Weekday() == time.Sunday {
		share *= 1.7
	}
	switch {
	case day.Month() != time.November:
		return share
	case day.Day() == 11:
		return share * 6
	}
	return share * 1.6
}

func (h *history) basket(dice *rand.Rand, t till) *order.Draft {
	d := h.draft(dice, t)
	for range 1 + dice.IntN(5)/3 {
		v := t.goods[dice.IntN(len(t.goods))]
		if len(d.Items) == 0 || d.Items[0].ID != v.ID {
			d.Items = append(d.Items, order.Item{Kind: orderline.KindGoods, ID: v.ID, Quantity: 1 + dice.IntN(int(2+100*money.Yuan/(v.Price+money.Yuan)))})
		}
	}
	return d
}

// draft is paid from a regular's wallet, or at the counter by someone without an account.
func (h *history) draft(dice *rand.Rand, t till) *order.Draft {
	if dice.IntN(5) < 2 {
		return &order.Draft{PlaceInput: order.PlaceInput{PayWith: new(payment.MethodCounter)}, ClerkID: t.clerkID, StoreID: t.ID}
	}
	return &order.Draft{PlaceInput: order.PlaceInput{PayWith: new(payment.MethodWallet)}, BuyerID: h.buyers[dice.IntN(len(h.buyers))]}
}

// petSale is for a litter mate of one of a store's sample pets.
func (h *history) petSale(ctx context.Context, dice *rand.Rand, number, firstDay int) (pastSale, error) {
	t := h.tills[number%len(h.tills)]
	like, name := t.sampleStore.pets[number%len(t.sampleStore.pets)], soldPets[number]
	manager, err := h.as(backdate(ctx, h.at(t.branch, firstDay, 8)), t.sampleStore.manager)
	if err != nil {
		return pastSale{}, err
	}
	animal, err := h.Catalog.DB.Pet.Query().Where(pet.StoreID(t.ID), pet.Name(name)).First(ctx)
	if ent.IsNotFound(err) {
		animal, err = h.Catalog.CreatePet(manager, catalog.PetCreateInput{
			StoreID: t.ID, Name: name, Species: like.species, Price: min(like.price, 1800*money.Yuan), PetDetails: catalog.PetDetails{Breed: &like.breed, Sex: &like.sex},
		})
	}
	if err != nil {
		return pastSale{}, err
	}
	d := h.draft(dice, t)
	d.Items = []order.Item{{Kind: orderline.KindPet, ID: animal.ID, Quantity: 1}}
	return pastSale{h.at(t.branch, firstDay+dice.IntN(7), 15), d}, nil
}

// sell receives just what the week sells, so the samples keep their stock, and commits the week whole.
func (h *history) sell(ctx context.Context, week int, start time.Time, sales []pastSale) ([]*order.Order, error) {
	drafts, units := db.Map(sales, func(sale pastSale) *order.Draft { return sale.draft }), map[int64]int{}
	var variantIDs []int64
	for _, d := range drafts {
		for _, item := range db.Filter(d.Items, func(item order.Item) bool { return item.Kind == orderline.KindGoods }) {
			if units[item.ID] == 0 {
				variantIDs = append(variantIDs, item.ID)
			}
			units[item.ID] += item.Quantity
		}
	}
	var now time.Time
	return db.Get(clock.With(ctx, func() time.Time { return now }), h.Stores.DB, func(ctx context.Context, tx *db.Tx) ([]*order.Order, error) {
		now = start
		shelf, err := h.Catalog.LockShelf(ctx, tx, variantIDs)
		if err != nil {
			return nil, err
		}
		for _, id := range variantIDs {
			shelf.Move(catalog.Movement{VariantID: id, Kind: stockmovement.KindReceived, Change: units[id], Reason: "每周到货 Weekly delivery"})
		}
		if err := shelf.Save(ctx); err != nil {
			return nil, err
		}
		placed, err := h.Orders.PlaceHistory(ctx, tx, drafts, func(i int) { now = sales[i].at })
		if err != nil {
			return nil, err
		}
		return placed, tx.SetCounter(ctx, weeksCounter, int64(week+1))
	})
}

func (h *history) refund(ctx context.Context, o *order.Order) error {
	seller := db.Find(h.branches, func(b *branch) bool { return b.ID == o.StoreID })
	manager, err := h.as(backdate(ctx, o.CreatedAt.Add(2*time.Hour)), seller.sampleStore.manager)
	if err == nil {
		_, err = h.Orders.Refund(manager, o.ID, order.RefundInput{Amount: &o.Total, Reason: "包装破损 The packaging was torn"}, fmt.Sprint("demo-", o.ID))
	}
	return err
}

// payOut settles most of what the past has made payable, as of yesterday evening.
func (s *seeder) payOut(manager context.Context, b *branch) error {
	if err := s.Reports.Fold(manager); err != nil {
		return err
	}
	statement, err := s.Reports.Statement(manager, b.ID)
	if err != nil || statement.Payable() < 2*money.Yuan {
		return err
	}
	admin, err := s.as(backdate(manager, s.at(b, -1, 23)), "admin")
	if err == nil {
		_, err = s.Reports.PayOut(admin, b.ID, statement.Payable()*4/5/money.Yuan*money.Yuan, "银行转账 Bank transfer", fmt.Sprint("demo-", b.ID))
	}
	return err
}
