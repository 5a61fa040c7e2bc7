package spreadsheet

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/transfer"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/report"
	"github.com/pet-home/pethome/internal/spreadsheet/sheet"
)

// Format is a value of the schema's SheetFormat.
type Format string

// The formats.
const (
	XLSX Format = "XLSX"
	CSV  Format = "CSV"
)

func (f Format) extension() string { return "." + strings.ToLower(string(f)) }

const linkLifetime = 10 * time.Minute

// Export is a file that is waiting to be fetched.
type Export struct {
	URL       string
	ExpiresAt time.Time
	Transfer  *ent.Transfer
}

// subject is what to export. One of its pointers is set.
type subject struct {
	Products *catalog.ProductFilter `json:"products,omitzero"`
	Orders   *order.Filter          `json:"orders,omitzero"`
	Revenue  *report.Range          `json:"revenue,omitzero"`
	StoreID  *int64                 `json:"storeId,omitzero,string"`
}

// exportDetail is kept in the transfer until its link is opened.
type exportDetail struct {
	Subject   subject
	Format    Format
	Language  apperr.Language
	SessionID int64
}

// source is a table that the caller has been found to have the right to.
type source struct {
	name        string
	headings    []apperr.Phrase
	textColumns []sheet.Column
	count       func() (int, error)
	write       func(add func(cells ...any) error) error
}

func (s *Service) open(ctx context.Context, of subject) (*source, error) {
	switch {
	case of.Products != nil:
		return s.productSource(ctx, *of.Products)
	case of.Orders != nil:
		return s.orderSource(ctx, *of.Orders)
	}
	return s.revenueSource(ctx, of.StoreID, *of.Revenue)
}

// ExportProducts links to the goods that the caller could list, a row for each variant.
func (s *Service) ExportProducts(ctx context.Context, filter catalog.ProductFilter, format *Format) (*Export, error) {
	return s.export(ctx, "productExport", subject{Products: &filter, StoreID: filter.StoreID}, format)
}

// ExportOrders links to the orders that the caller could search.
func (s *Service) ExportOrders(ctx context.Context, filter order.Filter, format *Format) (*Export, error) {
	return s.export(ctx, "orderExport", subject{Orders: &filter, StoreID: filter.StoreID}, format)
}

// ExportRevenue links to a store's revenue or, for admins, that of all stores together.
func (s *Service) ExportRevenue(ctx context.Context, storeID *int64, r report.Range, format *Format) (*Export, error) {
	return s.export(ctx, "revenueExport", subject{Revenue: &r, StoreID: storeID}, format)
}

func (s *Service) export(ctx context.Context, action string, of subject, format *Format) (*Export, error) {
	if _, err := s.open(ctx, of); err != nil {
		return nil, err
	}
	detail := exportDetail{of, input.Or(format, XLSX), apperr.LanguageOf(ctx), authz.From(ctx).SessionID}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*Export, error) {
		t, err := s.begin(ctx, tx, transfer.KindExport, input.Or(of.StoreID, 0), 0, detail)
		if err != nil {
			return nil, err
		}
		link := fmt.Sprintf("%s%s%d%s?signature=%s", s.publicURL, Path, t.ID, detail.Format.extension(), s.signature(t.ID))
		return &Export{link, t.CreatedAt.Add(linkLifetime), t}, audit.Record(ctx, tx, action, t.StoreID, t.ID, of)
	})
}

func (s *Service) signature(transferID int64) string {
	return base64.RawURLEncoding.EncodeToString(s.DB.Sign("export %d", transferID))
}

var templateNames = map[apperr.Language]string{apperr.English: "template-en", apperr.Chinese: "template-zh"}

// TemplateURL links to an empty sheet of goods in the caller's language. It never expires.
func (s *Service) TemplateURL(ctx context.Context, format *Format) string {
	return s.publicURL + Path + templateNames[apperr.LanguageOf(ctx)] + input.Or(format, XLSX).extension()
}
