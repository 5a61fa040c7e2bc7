package inbox

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/announcement"
	"github.com/pet-home/pethome/ent/inbox"
	"github.com/pet-home/pethome/ent/notification"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
)

// view is the two queries that make up one person's inbox.
type view struct {
	box           *ent.Inbox
	personal      func() *ent.NotificationQuery
	announcements func() *ent.AnnouncementQuery
}

func viewOf(ctx context.Context, client *ent.Client, lock ...predicate.Inbox) (view, error) {
	userID := authz.UserID(ctx)
	box, err := client.Inbox.Query().Where(inbox.ID(userID)).Where(lock...).Only(ctx)
	if err != nil {
		return view{}, err
	}
	reaches, err := reachOf(ctx, client, userID)
	return view{
		box:           box,
		personal:      func() *ent.NotificationQuery { return client.Notification.Query().Where(notification.UserID(userID)) },
		announcements: func() *ent.AnnouncementQuery { return client.Announcement.Query().Where(reaches[userID].inInbox()) },
	}, err
}

func (v view) unreadAnnouncements() *ent.AnnouncementQuery {
	return v.announcements().Where(announcement.SeqGT(v.box.AnnouncementsRead), announcement.SeqNotIn(v.box.ReadBeyond...))
}

func countBoth(ctx context.Context, personal *ent.NotificationQuery, announcements *ent.AnnouncementQuery) (int, error) {
	own, ownErr := personal.Count(ctx)
	announced, err := announcements.Count(ctx)
	return own + announced, errors.Join(ownErr, err)
}

// Unread counts the caller's unread items.
func (s *Service) Unread(ctx context.Context) (int, error) {
	v, err := viewOf(ctx, s.DB.Client)
	if err != nil {
		return 0, err
	}
	return countBoth(ctx, v.personal().Where(notification.Read(false)), v.unreadAnnouncements())
}

// End is the cursor from which everything that the caller is yet to get will follow.
func (s *Service) End(ctx context.Context) (string, error) {
	box, err := s.Own(ctx)
	if err != nil {
		return "", err
	}
	announced, err := db.Counted(ctx, s.DB.Counter, announcementCounter)
	return place{personal: box.LastSeq, announced: announced}.String(), err
}

// List pages the caller's inbox, newest first.
func (s *Service) List(ctx context.Context, first *int, after *string) (*page.Page[*Item], error) {
	var check input.Check
	check.Between("first", first, 0, page.MaxSize)
	below := place{personal: math.MaxInt64, announced: math.MaxInt64}
	if after != nil {
		var err error
		below, err = parsePlace(*after)
		if check.Add(err); below.isAnnouncement {
			below.announced--
		} else {
			below.personal--
		}
	}
	if check.Err() != nil {
		return nil, check.Err()
	}
	v, err := viewOf(ctx, s.DB.Client)
	if err != nil {
		return nil, err
	}
	size := input.Or(first, page.DefaultSize)
	items, err := v.newest(ctx, below, size+1)
	total := func(ctx context.Context) (int, error) { return countBoth(ctx, v.personal(), v.announcements()) }
	return page.Of(items[:min(size, len(items))], after != nil, len(items) > size, (*Item).Cursor, total), err
}

// newest merges the two logs backwards from a place.
func (v view) newest(ctx context.Context, from place, limit int) (items []*Item, err error) {
	// Notifications are read first, so that every announcement which their cursors pass is found.
	personal, err := v.personal().Where(notification.SeqLTE(from.personal)).Order(ent.Desc(notification.FieldSeq)).Limit(limit).All(ctx)
	if err != nil {
		return nil, err
	}
	announced, err := v.announcements().Where(announcement.SeqLTE(from.announced)).Order(ent.Desc(announcement.FieldSeq)).Limit(limit).All(ctx)
	for len(items) < limit && len(personal)+len(announced) > 0 {
		if len(announced) == 0 || len(personal) > 0 && !precedes(personal[0], announced[0]) {
			items, personal = append(items, personalItem(ctx, personal[0], min(from.announced, personal[0].AfterAnnouncement))), personal[1:]
			continue
		}
		var older int64
		if len(personal) > 0 {
			older = personal[0].Seq
		}
		items, announced = append(items, announcedItem(ctx, announced[0], hasRead(v.box, announced[0]), older)), announced[1:]
	}
	return items, err
}

// MarkRead marks one of the caller's items.
func (s *Service) MarkRead(ctx context.Context, id int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		v, err := viewOf(ctx, tx.Client(), db.ForUpdate)
		if err != nil {
			return err
		}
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
