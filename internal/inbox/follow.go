package inbox

import (
	"context"
	"slices"
	"sync"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/announcement"
	"github.com/pet-home/pethome/ent/inbox"
	"github.com/pet-home/pethome/ent/notification"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/stream"
)

// broadcast is an announcement as this process's readers share it.
type broadcast struct {
	*ent.Announcement

	mu       sync.Mutex
	caughtUp bool
	isFor    map[int64]bool // by person
	items    map[variant]*Item
}

// variant is what a live announcement differs by from one reader to the next.
type variant struct {
	personal int64
	language apperr.Language
}

// item gives readers who would see the same thing the same Item, which the transport then writes out once.
func (b *broadcast) item(ctx context.Context, personal int64) *Item {
	key := variant{personal, apperr.LanguageOf(ctx)}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.items[key] == nil {
		b.items[key] = announcedItem(ctx, b.Announcement, false, personal)
	}
	return b.items[key]
}

// reaches spares each live reader a query of their own: the first to ask finds out for all who listen.
func (s *Service) reaches(ctx context.Context, b *broadcast, userID int64) (bool, error) {
	if b.Audience == announcement.AudienceEveryone {
		return newReach(userID).includes(b.Announcement), nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	known := func(id int64) bool { _, ok := b.isFor[id]; return ok }
	if !known(userID) {
		found, err := reachOf(ctx, s.DB.Client, slices.DeleteFunc(append(s.Personal.Topics(), userID), known)...)
		if err != nil {
			return false, err
		}
		for id, r := range found {
			b.isFor[id] = r.includes(b.Announcement)
		}
	}
	return b.isFor[userID], nil
}

// catchUpTo finds the notifications from before a live announcement, whose news it can overtake, once for all who listen.
func (s *Service) catchUpTo(ctx context.Context, b *broadcast) (err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.caughtUp {
		err = s.Personal.CatchUp(ctx)
		b.caughtUp = err == nil
	}
	return err
}

// reader follows one person's two logs.
type reader struct {
	*Service
	userID        int64
	personal      *stream.Cursor[*ent.Notification]
	announcements *stream.Cursor[*broadcast]
	at            place
	replay        reach // loaded if an old announcement needs it

	// What was taken from the logs and is still to be delivered.
	notifications []*ent.Notification
	broadcasts    []*broadcast
}

// Follow replays the caller's inbox after a cursor, if one is given, and then stays live.
func (s *Service) Follow(ctx context.Context, after *string) (<-chan *Item, error) {
	r, wake := &reader{Service: s, userID: authz.UserID(ctx)}, stream.NewSignal()
	var err error
	if r.announcements, err = s.Announcements.Open(ctx, announcementTopic, wake); err != nil {
		return nil, err
	}
	if r.personal, err = s.Personal.Open(ctx, r.userID, wake); err != nil {
		return nil, err
	}
	r.at = place{personal: r.personal.After, announced: r.announcements.After}
	if after != nil {
		if r.at, err = parsePlace(*after); err != nil || !r.personal.Rewind(r.at.personal) || !r.announcements.Rewind(r.at.announced) {
			return nil, errBadCursor
		}
	}
	return stream.Pump(ctx, wake, r.take), nil
}

// take returns the one next item, or none when both logs are up to date.
func (r *reader) take(ctx context.Context) ([]*Item, error) {
	for {
		if err := r.refill(ctx); err != nil {
			return nil, err
		}
		if len(r.notifications) > 0 && (len(r.broadcasts) == 0 || precedes(r.notifications[0], r.broadcasts[0].Announcement)) {
			n := r.notifications[0]
			r.notifications, r.at.personal = r.notifications[1:], n.Seq
			return r.ofNotification(ctx, n)
		}
		if len(r.broadcasts) == 0 {
			return nil, nil
		}
		b := r.broadcasts[0]
		r.broadcasts, r.at.announced = r.broadcasts[1:], b.Seq
		if mine, err := r.isMine(ctx, b); err != nil {
			return nil, err
		} else if mine {
			return r.ofBroadcast(ctx, b)
		}
	}
}

// refill looks at the announcements first, so that a notification written before one of them is found too.
func (r *reader) refill(ctx context.Context) (err error) {
	if len(r.broadcasts) == 0 {
		if r.broadcasts, err = r.announcements.Take(ctx); len(r.broadcasts) > 0 && r.announcements.After > r.announcements.Opened {
			err = r.catchUpTo(ctx, r.broadcasts[len(r.broadcasts)-1])
		}
	}
	if len(r.notifications) == 0 && err == nil {
		r.notifications, err = r.personal.Take(ctx)
	}
	// News of a notification can overtake that of an earlier announcement, from another server.
	if err == nil && len(r.broadcasts) == 0 && len(r.notifications) > 0 && r.notifications[0].AfterAnnouncement > r.announcements.After {
		r.broadcasts, err = r.readBroadcasts(ctx, announcementTopic, r.announcements.After, 1)
		r.announcements.After += int64(len(r.broadcasts))
	}
	return err
}

// isMine answers a replay from the reader's own reach, since nobody else is waiting for that.
func (r *reader) isMine(ctx context.Context, b *broadcast) (bool, error) {
	if !b.InApp {
		return false, nil
	}
	if b.Seq > r.announcements.Opened {
		return r.reaches(ctx, b, r.userID)
	}
	if r.replay.since == nil {
		found, err := reachOf(ctx, r.DB.Client, r.userID)
		if err != nil {
			return false, err
		}
		r.replay = found[r.userID]
	}
	return r.replay.includes(b.Announcement), nil
}

// ofNotification looks up whether a notification from before the subscription has been read since. A live one has not.
func (r *reader) ofNotification(ctx context.Context, n *ent.Notification) (items []*Item, err error) {
	item := personalItem(ctx, n, r.at.announced)
	if n.Seq <= r.personal.Opened {
		item.Read, err = r.DB.Notification.Query().Where(notification.ID(n.ID), notification.Read(true)).Exist(ctx)
	}
	return []*Item{item}, err
}

// ofBroadcast does the same for an announcement.
func (r *reader) ofBroadcast(ctx context.Context, b *broadcast) ([]*Item, error) {
	if b.Seq > r.announcements.Opened {
		return []*Item{b.item(ctx, r.at.personal)}, nil
	}
	box, err := r.DB.Inbox.Get(ctx, r.userID)
	if err != nil {
		return nil, err
	}
	return []*Item{announcedItem(ctx, b.Announcement, hasRead(box, b.Announcement), r.at.personal)}, nil
}

func (s *Service) readPersonal(ctx context.Context, userID, after int64, limit int) ([]*ent.Notification, error) {
	return s.DB.Notification.Query().Where(notification.UserID(userID), notification.SeqGT(after)).Order(notification.BySeq()).Limit(limit).All(ctx)
}

func (s *Service) personalHeads(ctx context.Context, userIDs []int64) (map[int64]int64, error) {
	boxes, err := s.DB.Inbox.Query().Where(inbox.IDIn(userIDs...)).Select(inbox.FieldLastSeq).All(ctx)
	heads := make(map[int64]int64, len(boxes))
	for _, box := range boxes {
		heads[box.ID] = box.LastSeq
	}
	return heads, err
}

func (s *Service) readBroadcasts(ctx context.Context, _, after int64, limit int) ([]*broadcast, error) {
	rows, err := s.DB.Announcement.Query().Where(announcement.SeqGT(after)).Order(announcement.BySeq()).Limit(limit).All(ctx)
	return db.Map(rows, func(a *ent.Announcement) *broadcast {
		return &broadcast{Announcement: a, isFor: map[int64]bool{}, items: map[variant]*Item{}}
	}), err
}

func (s *Service) announcementHead(ctx context.Context, _ []int64) (map[int64]int64, error) {
	head, err := db.Counted(ctx, s.DB.Counter, announcementCounter)
	return map[int64]int64{announcementTopic: head}, err
}
