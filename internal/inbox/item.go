package inbox

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/apperr"
)

// Item is a notification or an announcement, as one person sees it. Its text is already in their
// language, since each field that needs a resolver costs a goroutine for every socket that gets it.
type Item struct {
	ID          int64
	Kind        stored.NotificationKind
	SenderID    int64
	SubjectID   *int64
	Title, Body string
	Channels    []stored.Channel
	Read        bool
	CreatedAt   time.Time
	place       place
}

// place is a point in both of a person's logs: the last number in each, up to and including an item.
type place struct {
	personal, announced int64
	isAnnouncement      bool
}

const placeFormat = "%d.%d.%t"

func (p place) String() string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, placeFormat, p.personal, p.announced, p.isAnnouncement))
}

var errBadCursor = apperr.Invalid("after", "This cursor is not from your inbox. Load it again.", "该游标不属于你的收件箱，请重新加载。")

func parsePlace(cursor string) (p place, err error) {
	decoded, err := base64.RawURLEncoding.DecodeString(cursor)
	if err == nil {
		_, err = fmt.Sscanf(string(decoded), placeFormat, &p.personal, &p.announced, &p.isAnnouncement)
	}
	if err != nil {
		return p, errBadCursor
	}
	return p, nil
}

// Cursor resumes a subscription just after the item, or a list just before it.
func (i *Item) Cursor() string { return i.place.String() }

func personalItem(ctx context.Context, n *ent.Notification, announced int64) *Item {
	return (&Item{ID: n.ID, Read: n.Read, CreatedAt: n.CreatedAt, place: place{n.Seq, announced, false}}).saying(ctx, &n.Content)
}

func announcedItem(ctx context.Context, a *ent.Announcement, read bool, personal int64) *Item {
	return (&Item{ID: a.ID, Read: read, CreatedAt: a.CreatedAt, place: place{personal, a.Seq, true}}).saying(ctx, &a.Content)
}

func (i *Item) saying(ctx context.Context, notice *stored.Notice) *Item {
	i.Kind, i.SenderID, i.Channels = notice.Kind, notice.SenderID, notice.Channels
	i.Title, i.Body = notice.Title.Message(ctx), notice.Body.Message(ctx)
	if notice.SubjectID != 0 {
		i.SubjectID = &notice.SubjectID
	}
	return i
}

// precedes orders the two logs, by where the announcements stood when the notification was written.
func precedes(n *ent.Notification, a *ent.Announcement) bool { return n.AfterAnnouncement < a.Seq }

func hasRead(box *ent.Inbox, a *ent.Announcement) bool {
	return a.Seq <= box.AnnouncementsRead || slices.Contains(box.ReadBeyond, a.Seq)
}
