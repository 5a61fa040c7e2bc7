package order

import (
	"context"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/schema/stored"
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
	Fulfilment         *stored.Fulfilment
	ItemName, Nickname *string
	From, To           *clock.Date
}

// Waiting selects a store's paid orders that have yet to reach their buyers in this way.
func Waiting(storeID int64, way stored.Fulfilment) Filter {
	return Filter{StoreID: &storeID, Status: new(order.StatusPaid), Fulfilment: &way}
}

// criteria are a checked filter, with its terms folded.
type criteria struct {
	Filter
	itemName, nickname string
	// readable is nil for someone who may read every store's orders.
	readable []int64
}

func (f Filter) check() (criteria, error) {
	var check input.Check
	c := criteria{Filter: f, itemName: check.Term("itemName", f.ItemName), nickname: check.Term("nickname", f.Nickname)}
	check.Days(f.From, f.To)
	return c, check.Err()
}

// checkAsStaff also keeps the filter to the stores where the caller may read orders.
func (f Filter) checkAsStaff(ctx context.Context) (criteria, error) {
	if err := authz.Require(ctx, authz.OrderRead, input.Or(f.StoreID, authz.AnyStore)); err != nil {
		return criteria{}, err
	}
	c, err := f.check()
	if !authz.Holds(ctx, authz.OrderRead, authz.Platform) {
		c.readable = append([]int64{}, authz.Stores(ctx, authz.OrderRead)...)
	}
	return c, err
}

// Own pages the caller's orders, newest first.
func (s *Service) Own(ctx context.Context, filter Filter, r page.Request) (*page.Page[*Order], error) {
	c, err := filter.check()
	if err != nil {
		return nil, err
	}
	buyerID := authz.UserID(ctx)
	list := page.List[*Order]{Records: s.Records, Sort: page.Newest(idOf), Owner: buyerID, Filter: filter}
	if filter.Nickname == nil { // which can change without any order changing
		list.Lists = s.buyerLists
	}
	return page.Records(ctx, r, s.query(c).Where(order.BuyerID(buyerID)), list)
}

// Search pages the orders of the stores where the caller may read them, newest first.
func (s *Service) Search(ctx context.Context, filter Filter, r page.Request) (*page.Page[*Order], error) {
	c, err := filter.checkAsStaff(ctx)
	if err != nil {
		return nil, err
	}
	if !s.Register.Ready() {
		s.Register.asked.Store(true)
		return page.Records(ctx, r, s.query(c), page.List[*Order]{Records: s.Records, Sort: page.Newest(idOf)})
	}
	ids, err := s.Register.find(ctx, c)
	if err != nil {
		return nil, err
	}
	return page.Known(ctx, r, ids, s.Records, idOf)
}

// Matching is the query for all that Search would list.
func (s *Service) Matching(ctx context.Context, filter Filter) (*ent.OrderQuery, error) {
	c, err := filter.checkAsStaff(ctx)
	if err != nil {
		return nil, err
	}
	return s.query(c), nil
}

func (s *Service) query(c criteria) *ent.OrderQuery {
	query := s.DB.Order.Query().Where(
		db.If(c.StoreID, order.StoreID),
		db.If(c.Status, order.StatusEQ),
		db.If(c.Fulfilment, order.Fulfilment),
		db.If(c.From, order.PlacedOnGTE),
		db.If(c.To, order.PlacedOnLTE),
		db.IfSet(c.itemName, func(term string) predicate.Order {
			return having(order.FieldID, orderline.Table, orderline.FieldOrderID, orderline.FoldedNameContains(term))
		}),
		db.IfSet(c.nickname, func(term string) predicate.Order {
			return having(order.FieldBuyerID, user.Table, user.FieldID, user.FoldedNicknameContains(term))
		}),
	)
	if c.readable != nil {
		query.Where(order.StoreIDIn(c.readable...))
	}
	return query
}

// having is db.Among, asked of each order in turn, so that searching one buyer's or one store's reads only their rows.
func having(column, table, otherColumn string, matches func(*sql.Selector)) predicate.Order {
	return func(s *sql.Selector) {
		others := sql.Dialect(s.Dialect()).Select().From(sql.Table(table))
		matches(others.Select(others.C(otherColumn)).Where(sql.ColumnsEQ(others.C(otherColumn), s.C(column))))
		s.Where(sql.Exists(others))
	}
}
