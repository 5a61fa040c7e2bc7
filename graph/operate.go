package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/report"
)

func (r query) AuditLog(ctx context.Context, filter *audit.Filter, first *int, after *string, number *int) (*model.AuditEntryConnection, error) {
	entries, err := audit.List(ctx, r.s.DB, orEmpty(filter), paging(first, after, number))
	expect(ctx, entries, r.s.Accounts.Users, func(e *ent.AuditEntry) int64 { return e.ActorID })
	expect(ctx, entries, r.s.Stores.Records, func(e *ent.AuditEntry) int64 { return e.StoreID })
	return entries, err
}

func (r query) ParkedJobs(ctx context.Context, first *int, after *string, number *int) (*model.JobConnection, error) {
	return r.s.Jobs.Parked(ctx, paging(first, after, number))
}

func (r mutation) JobRetry(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Jobs.Retry(ctx, id))
}

type auditEntryFields root

func (r root) AuditEntry() generated.AuditEntryResolver { return auditEntryFields(r) }

func (r auditEntryFields) Actor(ctx context.Context, e *ent.AuditEntry) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, e.ActorID)
}

func (r auditEntryFields) Store(ctx context.Context, e *ent.AuditEntry) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, e.StoreID)
}

func (r query) Queues(ctx context.Context) (*report.Queues, error) {
	return r.s.Reports.Queues(ctx)
}

func (r query) Accounts(ctx context.Context, filter *account.Filter, first *int, after *string, number *int) (*model.AccountConnection, error) {
	found, err := r.s.Accounts.Search(ctx, orEmpty(filter), paging(first, after, number))
	expect(ctx, found, r.s.Wallets.Balances, func(a *account.Account) int64 { return a.User.ID })
	return found, err
}
