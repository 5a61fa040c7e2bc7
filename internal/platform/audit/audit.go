// Package audit records privileged changes, in the transaction that makes them.
package audit

import (
	"context"
	"encoding/json"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/auditentry"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/page"
)

// Record notes that the caller did action to the subject. The detail, which may be nil, is kept as
// JSON and must hold no secret.
func Record(ctx context.Context, tx *db.Tx, action string, storeID, subjectID int64, detail any) error {
	encoded, err := json.Marshal(detail)
	if err != nil {
		return err
	}
	return tx.AuditEntry.Create().SetID(tx.NewID()).SetActorID(authz.UserID(ctx)).SetAction(action).
		SetStoreID(storeID).SetSubjectID(subjectID).SetDetail(string(encoded)).SetCreatedAt(tx.Now()).Exec(ctx)
}

// Filter narrows the log.
type Filter struct{ StoreID, ActorID, SubjectID *int64 }

// List pages the log for an admin, newest first.
func List(ctx context.Context, d *db.DB, filter Filter, r page.Request) (*page.Page[*ent.AuditEntry], error) {
	if err := authz.Require(ctx, authz.PlatformOperate, authz.Platform); err != nil {
		return nil, err
	}
	query := d.AuditEntry.Query().Where(
		db.If(filter.StoreID, auditentry.StoreID),
		db.If(filter.ActorID, auditentry.ActorID),
		db.If(filter.SubjectID, auditentry.SubjectID),
	)
	return page.Rows(ctx, r, query, page.Newest(func(e *ent.AuditEntry) int64 { return e.ID }))
}
