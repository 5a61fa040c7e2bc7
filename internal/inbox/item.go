package inbox

import (
	"encoding/base64"
	"fmt"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/apperr"
)

// Item is a notification or an announcement, as one person sees it.
type Item struct {
	ID int64
	stored.Notice
	Read      bool
	CreatedAt time.Time
	place     place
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

func personalItem(n *ent.Notification, announced int64) *Item {
	return &Item{n.ID, n.Content, n.Read, n.CreatedAt, place{n.Seq, announced, false}}
}

func announcedItem(a *ent.Announcement, read bool, personal int64) *Item {
	return &Item{a.ID, a.Content, read, a.CreatedAt, place{personal, a.Seq, true}}
}

// precedes orders the two logs, by where the announcements stood when the notification was written.
func precedes(n *ent.Notification, a *ent.Announcement) bool { return n.AfterAnnouncement < a.Seq }

func hasRead(box *ent.Inbox, a *ent.Announcement) bool {
	return a.Seq <= box.AnnouncementsRead || slices.Contains(box.ReadBeyond, a.Seq)
}
