package inbox

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/announcement"
	"github.com/pet-home/pethome/ent/inbox"
	"github.com/pet-home/pethome/ent/notification"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
)

// MarkRead marks one of the caller's items.
func (s *Service) MarkRead(ctx context.Context, id int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		v, err := viewOf(ctx, tx.Client(), authz.UserID(ctx), db.ForUpdate)
		if err != nil {
			return err
		}
		s.counts.Changed(tx, v.box.ID)
		marked, err := tx.Notification.Update().Where(notification.ID(id), notification.UserID(v.box.ID)).SetRead(true).Save(ctx)
		if err != nil || marked > 0 {
			return err
		}
		a, err := v.announcements().Where(announcement.ID(id)).Only(ctx)
		if ent.IsNotFound(err) {
			return apperr.Missing("notification", "通知").At("id")
		} else if err != nil || hasRead(v.box, a) {
			return err
		}
		// The offset moves up to the oldest that is still unread, so the set stays small.
		v.box.ReadBeyond = append(v.box.ReadBeyond, a.Seq)
		offset := slices.Max(v.box.ReadBeyond)
		oldest, err := db.OrNil(v.unreadAnnouncements().Order(announcement.BySeq()).First(ctx))
		if err != nil {
			return err
		} else if oldest != nil {
			offset = oldest.Seq - 1
		}
		beyond := slices.DeleteFunc(v.box.ReadBeyond, func(seq int64) bool { return seq <= offset })
		return v.box.Update().SetAnnouncementsRead(offset).SetReadBeyond(beyond).Exec(ctx)
	})
}

// MarkAllRead marks everything that the caller has got so far.
func (s *Service) MarkAllRead(ctx context.Context) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		box, err := tx.Inbox.Query().Where(inbox.ID(authz.UserID(ctx)), db.ForUpdate).Only(ctx)
		if err != nil {
			return err
		}
		s.counts.Changed(tx, box.ID)
		announced, err := db.Counted(ctx, tx.Counter, announcementCounter)
		if err != nil {
			return err
		}
		if err := box.Update().SetAnnouncementsRead(announced).ClearReadBeyond().Exec(ctx); err != nil {
			return err
		}
		return tx.Notification.Update().Where(notification.UserID(box.ID), notification.Read(false)).SetRead(true).Exec(ctx)
	})
}
