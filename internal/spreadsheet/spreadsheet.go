// Package spreadsheet imports goods, and exports goods, orders and revenue, as CSV and xlsx.
package spreadsheet

import (
	"cmp"
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/stream"
	"github.com/pet-home/pethome/internal/report"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wordfilter"
)

// How many files a server holds in memory at once. Others wait their turn.
const (
	maxChecks    = 2
	maxDownloads = 4
)

// Service runs imports and exports.
type Service struct {
	*platform.Platform
	Feed *stream.Feed[*ent.Transfer]

	stores            *store.Service
	catalog           *catalog.Service
	orders            *order.Service
	reports           *report.Service
	accounts          *account.Service
	words             *wordfilter.Service
	publicURL         string
	finishing         jobs.Kind
	checks, downloads *semaphore.Weighted
}

// New makes the service. Links start with publicURL.
func New(
	p *platform.Platform, stores *store.Service, goods *catalog.Service, orders *order.Service,
	reports *report.Service, accounts *account.Service, words *wordfilter.Service, publicURL string,
) *Service {
	s := &Service{
		Platform: p, stores: stores, catalog: goods, orders: orders, reports: reports, accounts: accounts, words: words, publicURL: publicURL,
		checks: semaphore.NewWeighted(maxChecks), downloads: semaphore.NewWeighted(maxDownloads),
	}
	s.Feed = stream.NewFeed(p.Bus, "transfer", p.Clock, p.Log, stream.Source[*ent.Transfer]{Load: s.load, ChangedSince: s.changedSince, Describe: describe})
	s.finishing = p.Jobs.Register("import.finish", s.finishAbandoned)
	p.Jobs.Every("tidy the imports and exports", tidyInterval, s.tidy)
	stores.OnClose(refuseRunningImport)
	return s
}

// findStore refuses an id that names none.
func (s *Service) findStore(ctx context.Context, id int64) (*ent.Store, error) {
	home, err := s.stores.Records.Get(ctx, id)
	if home == nil {
		return nil, cmp.Or[error](err, store.ErrNoStore.At("storeId"))
	}
	return home, nil
}
