package jobs

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/page"
)

// Parked pages the jobs that kept failing, for an admin.
func (q *Queue) Parked(ctx context.Context, r page.Request) (*page.Page[*ent.Job], error) {
	if err := authz.Require(ctx, authz.PlatformOperate, authz.Platform); err != nil {
		return nil, err
	}
	return page.Rows(ctx, r, q.db.Job.Query().Where(db.Flag(job.FieldParked, true)), page.Oldest(func(j *ent.Job) int64 { return j.ID }))
}

// Retry gives a parked job a fresh set of attempts, starting now.
func (q *Queue) Retry(ctx context.Context, id int64) error {
	if err := authz.Require(ctx, authz.PlatformOperate, authz.Platform); err != nil {
		return err
	}
	return q.db.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		row, err := tx.Job.UpdateOneID(id).Where(db.Flag(job.FieldParked, true)).SetParked(false).SetFailures(0).SetRunAt(tx.Now()).Save(ctx)
		if ent.IsNotFound(err) {
			return apperr.Missing("parked job", "暂停的任务").At("id")
		} else if err != nil {
			return err
		}
		q.scheduled(tx, row)
		return audit.Record(ctx, tx, "jobRetry", authz.Platform, id, row.Kind)
	})
}
