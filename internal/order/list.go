package order

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
)

// Filter narrows a list of orders.
type Filter struct {
	StoreID            *int64
	Status             *order.Status
	ItemName, Nickname *string
	From, To           *clock.Date
}

// Own pages the caller's orders, newest first.
func (s *Service) Own(ctx context.Context, filter Filter, r page.Request) (*page.Page[*Order], error) {
	query, err := s.query(filter)
	if err != nil {
		return nil, err
	}
	buyerID := authz.UserID(ctx)
	list := page.List[*Order]{Records: s.Records, Sort: page.Newest(idOf), Owner: buyerID, Filter: filter}
	if filter.Nickname == nil { // which can change without any order changing
		list.Lists = s.buyerLists
	}
	return page.Records(ctx, r, query.Where(order.BuyerID(buyerID)), list)
}

// Search pages the orders of the stores where the caller may read them, newest first.
func (s *Service) Search(ctx context.Context, filter Filter, r page.Request) (*page.Page[*Order], error) {
	if err := authz.Require(ctx, authz.OrderRead, input.Or(filter.StoreID, authz.AnyStore)); err != nil {
		return nil, err
	}
	query, err := s.query(filter)
	if err != nil {
		return nil, err
	}
	if !authz.Holds(ctx, authz.OrderRead, authz.Platform) {
		query.Where(order.StoreIDIn(authz.Stores(ctx, authz.OrderRead)...))
	}
	return page.Records(ctx, r, query, page.List[*Order]{Records: s.Records, Sort: page.Newest(idOf)})
}

func (s *Service) query(f Filter) (*ent.OrderQuery, error) {
	var check input.Check
	itemName, nickname := check.Term("itemName", f.ItemName), check.Term("nickname", f.Nickname)
	check.That(f.From == nil || f.To == nil || *f.From <= *f.To, "to", "This is before the first day.", "结束日期不能早于开始日期。")
	return s.DB.Order.Query().Where(
		db.If(f.StoreID, order.StoreID),
		db.If(f.Status, order.StatusEQ),
		db.If(f.From, order.PlacedOnGTE),
		db.If(f.To, order.PlacedOnLTE),
		db.IfSet(itemName, func(term string) predicate.Order {
			return db.Among(order.FieldID, orderline.Table, orderline.FieldOrderID, orderline.FoldedNameContains(term))
		}),
		db.IfSet(nickname, func(term string) predicate.Order {
			return db.Among(order.FieldBuyerID, user.Table, user.FieldID, user.FoldedNicknameContains(term))
		}),
	), check.Err()
}
