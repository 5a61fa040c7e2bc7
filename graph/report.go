package graph

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/report"
)

func (r query) Revenue(ctx context.Context, storeID *int64, period report.Period, from, to clock.Date) ([]*report.Revenue, error) {
	found, err := r.s.Reports.Revenue(ctx, storeID, selectedRange(ctx, period, from, to))
	return orEmpty(found).Periods, err
}

func (r query) RevenueTotal(ctx context.Context, storeID *int64, period report.Period, from, to clock.Date) (*report.Takings, error) {
	found, err := r.s.Reports.Revenue(ctx, storeID, selectedRange(ctx, period, from, to))
	return new(orEmpty(found).Total), err
}

func (r query) RevenueByStore(ctx context.Context, period report.Period, from, to clock.Date, first *int, after *string, number *int) (*model.StoreRevenueConnection, error) {
	return r.s.Reports.SideBySide(ctx, selectedRange(ctx, period, from, to), paging(first, after, number))
}

func selectedRange(ctx context.Context, period report.Period, from, to clock.Date) report.Range {
	split := selects(graphql.GetOperationContext(ctx), graphql.GetFieldContext(ctx).Field.Selections, "goods", "pets", "services", "byMethod")
	return report.Range{Period: period, From: from, To: to, Unsplit: !split}
}

// selects reports that a field of one of these names is asked for, at any depth.
func selects(operation *graphql.OperationContext, selections ast.SelectionSet, names ...string) bool {
	return slices.ContainsFunc(graphql.CollectFields(operation, selections, nil), func(field graphql.CollectedField) bool {
		return slices.Contains(names, field.Name) || selects(operation, field.Selections, names...)
	})
}

func (r query) BestSellers(ctx context.Context, storeID *int64, from, to clock.Date, sort *report.Ranking, first *int) ([]*report.BestSeller, error) {
	return r.s.Reports.BestSellers(ctx, storeID, from, to, sort, first)
}

func (r query) StoreStatement(ctx context.Context, storeID int64) (*report.Statement, error) {
	return r.s.Reports.Statement(ctx, storeID)
}

func (r query) StoreStatements(ctx context.Context, first *int, after *string, number *int) (*model.StoreStatementConnection, error) {
	return r.s.Reports.Statements(ctx, paging(first, after, number))
}

func (r query) Payouts(ctx context.Context, storeID int64, first *int, after *string, number *int) (*model.PayoutConnection, error) {
	return r.s.Reports.Payouts(ctx, storeID, paging(first, after, number))
}

func (r mutation) PayoutRecord(ctx context.Context, storeID int64, amount money.Fen, reference, key string) (*model.PayoutPayload, error) {
	return payload(r.s.Reports.PayOut(ctx, storeID, amount, reference, key))
}

type bestSellerFields root

func (r root) BestSeller() generated.BestSellerResolver { return bestSellerFields(r) }

func (r bestSellerFields) Store(ctx context.Context, best *report.BestSeller) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, best.StoreID)
}
