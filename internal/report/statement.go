package report

import (
	"context"
	"errors"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/ent"
	orders "github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/payment"
	"github.com/pet-home/pethome/ent/payout"
	"github.com/pet-home/pethome/ent/posting"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/total"
	"github.com/pet-home/pethome/ent/unfolded"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/platform/page"
)

// Statement is what the platform has taken for a store, and what of that it can pay out.
// Money that the store took at its counter is no part of it.
type Statement struct {
	Store                   *ent.Store
	Sales, Refunds, PaidOut money.Fen
	// Pending is from orders that are not complete, or that have an open request or dispute.
	Pending money.Fen
}

// Owed is below zero when refunds have come after a payout. That carries forward.
func (st *Statement) Owed() money.Fen { return st.Sales - st.Refunds - st.PaidOut }

// Payable is the most that a payout can be.
func (st *Statement) Payable() money.Fen { return max(st.Owed()-st.Pending, 0) }

// Statement is for a store's managers.
func (s *Service) Statement(ctx context.Context, storeID int64) (*Statement, error) {
	if _, err := s.authorise(ctx, &storeID); err != nil {
		return nil, err
	}
	home, err := s.stores.Records.Get(ctx, storeID)
	if err != nil {
		return nil, err
	}
	return s.statement(ctx, home)
}

// Statements pages every store's, for admins.
func (s *Service) Statements(ctx context.Context, r page.Request) (*page.Page[*Statement], error) {
	stores, err := s.allStores(ctx, r)
	if err != nil {
		return nil, err
	}
	all, err := s.statements(ctx, stores.Nodes...)
	return page.Convert(stores, all), err
}

func (s *Service) statement(ctx context.Context, home *ent.Store) (*Statement, error) {
	all, err := s.statements(ctx, home)
	return all[0], err
}

// statements are exact at one moment: they add to the totals whatever has not been folded into them yet.
func (s *Service) statements(ctx context.Context, stores ...*ent.Store) ([]*Statement, error) {
	all := db.Map(stores, func(home *ent.Store) *Statement { return &Statement{Store: home} })
	of, ids := db.Index(all, func(st *Statement) int64 { return st.Store.ID }), db.Map(stores, storeID)
	return all, s.DB.Snapshot(ctx, func(client *ent.Client) error {
		folded, err := client.Total.Query().Where(total.StoreIDIn(ids...), total.PeriodEQ(total.PeriodYear),
			total.SliceIn(string(payment.MethodWallet), string(payment.MethodAlipay), string(payment.MethodWechat))).All(ctx)
		for _, year := range folded {
			of[year.StoreID].Sales += year.Gross
			of[year.StoreID].Refunds += year.Refunds
		}
		recent := func(kind posting.Kind) selection {
			return client.Posting.Query().Where(db.Among(posting.FieldID, unfolded.Table, unfolded.FieldID, unfolded.IDGT(0)),
				posting.StoreIDIn(ids...), posting.KindEQ(kind), posting.MethodNEQ(string(payment.MethodCounter))).Modify(perStore(posting.FieldAmount))
		}
		unsettled := func(which predicate.Order) selection {
			return client.Order.Query().Where(orders.StoreIDIn(ids...), which, notAtCounter).Modify(perStore("total - refunded"))
		}
		unfinished := orders.StatusIn(orders.StatusPaid, orders.StatusShipped)
		contested, contestedErr := order.ContestedIDs(ctx, client, ids)
		return errors.Join(err, contestedErr,
			addUp(ctx, recent(posting.KindSale), func(id int64, sum money.Fen) { of[id].Sales += sum }),
			addUp(ctx, recent(posting.KindRefund), func(id int64, sum money.Fen) { of[id].Refunds += sum }),
			addUp(ctx, client.Payout.Query().Where(payout.StoreIDIn(ids...)).Modify(perStore(payout.FieldAmount)), func(id int64, sum money.Fen) { of[id].PaidOut += sum }),
			addUp(ctx, unsettled(unfinished), func(id int64, sum money.Fen) { of[id].Pending += sum }),
			addUp(ctx, unsettled(orders.And(orders.IDIn(contested...), orders.Not(unfinished), orders.PaidAtNotNil())), func(id int64, sum money.Fen) { of[id].Pending += sum }),
		)
	})
}

func notAtCounter(s *sql.Selector) {
	s.Where(sql.ExprP("NOT EXISTS (SELECT 1 FROM payments WHERE order_id = " + s.C(orders.FieldID) + " AND method = 'COUNTER')"))
}

type selection interface {
	Scan(ctx context.Context, into any) error
}

func perStore(figure string) func(*sql.Selector) {
	return func(s *sql.Selector) {
		s.Select("store_id").AppendSelectExprAs(sql.Raw("SUM("+figure+")"), "figure").GroupBy("store_id")
	}
}

func addUp(ctx context.Context, from selection, add func(storeID int64, sum money.Fen)) error {
	var rows []struct {
		StoreID int64     `json:"store_id"`
		Figure  money.Fen `json:"figure"`
	}
	err := from.Scan(ctx, &rows)
	for _, row := range rows {
		add(row.StoreID, row.Figure)
	}
	return err
}

func (s *Service) refuseUnsettled(ctx context.Context, _ *db.Tx, storeID int64) error {
	st, err := s.statement(ctx, &ent.Store{ID: storeID})
	if err == nil && st.Owed() != 0 {
		return apperr.New(apperr.InvalidState, "This store has an open balance of ¥%s. Settle it with payoutRecord.", "该门店还有 ¥%s 未结清，请先通过 payoutRecord 结算。", st.Owed())
	}
	return err
}
