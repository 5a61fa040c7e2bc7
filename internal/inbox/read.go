package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/announcement"
	"github.com/pet-home/pethome/ent/inbox"
	"github.com/pet-home/pethome/ent/notification"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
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

func viewOf(ctx context.Context, client *ent.Client, userID int64, lock ...predicate.Inbox) (view, error) {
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

// End is the cursor from which everything that the caller is yet to get will follow.
func (s *Service) End(ctx context.Context) (string, error) {
	userID, numbers := authz.UserID(ctx), cache.Alongside[int64](s.counts)
	personal, personalErr := numbers.Get(ctx, userID, "last", func(ctx context.Context) (int64, error) {
		heads, err := s.personalHeads(ctx, []int64{userID})
		return heads[userID], err
	})
	announced, err := numbers.Get(ctx, cache.Everyone, "last", func(ctx context.Context) (int64, error) {
		return db.Counted(ctx, s.DB.Counter, announcementCounter)
	})
	return place{personal: personal, announced: announced}.String(), cmp.Or(personalErr, err)
}

// ask answers a question about the caller's inbox, and keeps the answer until that inbox or the caller's audiences
// change. With the end in the question, no answer is older than a cursor that was given out before it.
func ask[V any](ctx context.Context, s *Service, question string, answer func(context.Context, view) (V, error)) (V, error) {
	var none V
	caller := authz.From(ctx)
	end, endErr := s.End(ctx)
	bought, err := s.PurchaseStamp(ctx, caller.UserID)
	if err := cmp.Or(endErr, err); err != nil {
		return none, err
	}
	return cache.Alongside[V](s.counts).Get(ctx, caller.UserID, fmt.Sprintln(question, end, bought, caller.AccessSeq), func(ctx context.Context) (V, error) {
		v, err := viewOf(ctx, s.DB.Client, caller.UserID)
		if err != nil {
			return none, err
		}
		return answer(ctx, v)
	})
}

// Unread counts the caller's unread items.
func (s *Service) Unread(ctx context.Context) (int, error) {
	return ask(ctx, s, "unread", func(ctx context.Context, v view) (int, error) {
		return countBoth(ctx, v.personal().Where(db.Flag(notification.FieldRead, false)), v.unreadAnnouncements())
	})
}

func (s *Service) total(ctx context.Context) (int, error) {
	return ask(ctx, s, "total", func(ctx context.Context, v view) (int, error) { return countBoth(ctx, v.personal(), v.announcements()) })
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
	size := input.Or(first, page.DefaultSize)
	found, err := ask(ctx, s, fmt.Sprint(size, " below ", below), func(ctx context.Context, v view) (rows, error) { return v.newest(ctx, below, size+1) })
	items := found.merge(ctx, below, size+1)
	return page.Of(items[:min(size, len(items))], after != nil, len(items) > size, (*Item).Cursor, s.total), err
}

// rows are the newest of each log.
type rows struct {
	Box       *ent.Inbox
	Personal  []*ent.Notification
	Announced []*ent.Announcement
}

func (v view) newest(ctx context.Context, from place, limit int) (rows, error) {
	// Notifications are read first, so that every announcement which their cursors pass is found.
	personal, personalErr := v.personal().Where(notification.SeqLTE(from.personal)).Order(ent.Desc(notification.FieldSeq)).Limit(limit).All(ctx)
	announced, err := v.announcements().Where(announcement.SeqLTE(from.announced)).Order(ent.Desc(announcement.FieldSeq)).Limit(limit).All(ctx)
	return rows{v.box, personal, announced}, cmp.Or(personalErr, err)
}

// merge goes backwards through the two logs from a place.
func (r rows) merge(ctx context.Context, from place, limit int) (items []*Item) {
	personal, announced := r.Personal, r.Announced
	for len(items) < limit && len(personal)+len(announced) > 0 {
		if len(announced) == 0 || len(personal) > 0 && !precedes(personal[0], announced[0]) {
			items, personal = append(items, personalItem(ctx, personal[0], min(from.announced, personal[0].AfterAnnouncement))), personal[1:]
			continue
		}
		var older int64
		if len(personal) > 0 {
			older = personal[0].Seq
		}
		items, announced = append(items, announcedItem(ctx, announced[0], hasRead(r.Box, announced[0]), older)), announced[1:]
	}
	return items
}
