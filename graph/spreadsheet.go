package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/report"
	"github.com/pet-home/pethome/internal/spreadsheet"
)

func (r query) ImportTemplateURL(ctx context.Context, format *spreadsheet.Format) (string, error) {
	return r.s.Sheets.TemplateURL(ctx, format), nil
}

func (r viewer) Transfers(ctx context.Context, _ *model.Viewer, first *int, after *string, number *int) (*model.TransferConnection, error) {
	return r.s.Sheets.Transfers(ctx, paging(first, after, number))
}

func (r mutation) ProductImport(
	ctx context.Context, storeID int64, file graphql.Upload, dryRun *bool, encoding *string, stocktake *bool, key *string,
) (*spreadsheet.Imported, error) {
	return r.s.Sheets.Import(ctx, spreadsheet.ImportInput{
		StoreID: storeID, File: file.File, DryRun: orEmpty(dryRun), Encoding: orEmpty(encoding), Stocktake: orEmpty(stocktake), IdempotencyKey: key,
	})
}

func (r mutation) ProductExport(ctx context.Context, filter *catalog.ProductFilter, format *spreadsheet.Format) (*model.ExportPayload, error) {
	return payload(r.s.Sheets.ExportProducts(ctx, orEmpty(filter), format))
}

func (r mutation) OrderExport(ctx context.Context, filter *order.Filter, format *spreadsheet.Format) (*model.ExportPayload, error) {
	return payload(r.s.Sheets.ExportOrders(ctx, orEmpty(filter), format))
}

func (r mutation) RevenueExport(ctx context.Context, storeID *int64, period report.Period, from, to clock.Date, format *spreadsheet.Format) (*model.ExportPayload, error) {
	return payload(r.s.Sheets.ExportRevenue(ctx, storeID, report.Range{Period: period, From: from, To: to}, format))
}

func (r subscription) TransferUpdated(ctx context.Context) (<-chan *ent.Transfer, error) {
	return r.s.Sheets.Follow(ctx), nil
}
