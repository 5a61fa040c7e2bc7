// Package inbox tells people what happened: in the app, and by SMS and push.
package inbox

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/block"
	"github.com/pet-home/pethome/ent/inbox"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/stream"
)

// Kinds of notification, as the schema's NotificationKind.
const (
	KindAnnouncement stored.NotificationKind = "ANNOUNCEMENT"
	KindOfficial     stored.NotificationKind = "OFFICIAL"
	KindNote         stored.NotificationKind = "NOTE"
	KindOrder        stored.NotificationKind = "ORDER"
	KindPayment      stored.NotificationKind = "PAYMENT"
	KindAdoption     stored.NotificationKind = "ADOPTION"
	KindAppointment  stored.NotificationKind = "APPOINTMENT"
	KindComment      stored.NotificationKind = "COMMENT"
	KindDispute      stored.NotificationKind = "DISPUTE"
	KindFeedback     stored.NotificationKind = "FEEDBACK"
	KindAccount      stored.NotificationKind = "ACCOUNT"
	KindRemoval      stored.NotificationKind = "REMOVAL"
)

// Channels, as the schema's Channel.
const (
	InApp stored.Channel = "IN_APP"
	SMS   stored.Channel = "SMS"
	Push  stored.Channel = "PUSH"
)

// Service keeps inboxes.
type Service struct {
	*platform.Platform
	// Personal has a topic for each person, and Announcements a single one.
	Personal      *stream.Log[*ent.Notification]
	Announcements *stream.Log[*broadcast]
	// PurchaseStamp changes with a person's orders, which let them into stores' audiences. The order package sets it.
	PurchaseStamp func(ctx context.Context, userID int64) (string, error)

	// counts has a membership key for each inbox, and everyone's stands for the announcements.
	counts            *cache.Queries[int]
	relay             *Relay
	demo              bool
	deliver, spreadTo jobs.Kind
}

// New makes the service. Without a relay nothing goes out by SMS or push, though the demo keeps what would have.
func New(p *platform.Platform, relay *Relay, demo bool) *Service {
	s := &Service{Platform: p, relay: relay, demo: demo, counts: cache.NewQueries[int](p.Cache, "inbox")}
	s.Personal = stream.NewLog(p.Bus, "notification", p.Log, stream.LogSource[*ent.Notification]{Read: s.readPersonal, Heads: s.personalHeads})
	s.Announcements = stream.NewLog(p.Bus, "announcement", p.Log, stream.LogSource[*broadcast]{Read: s.readBroadcasts, Heads: s.announcementHead})
	s.deliver = p.Jobs.RegisterOutside("inbox.deliver", s.send)
	s.spreadTo = p.Jobs.Register("inbox.spread", s.spread)
	return s
}

// Create gives a new account its inbox.
func Create(ctx context.Context, tx *db.Tx, userID int64) error {
	return tx.Inbox.Create().SetID(userID).SetLanguage(inbox.LanguageZh).Exec(ctx)
}

func inboxID(box *ent.Inbox) int64 { return box.ID }

// Notify tells each of the people once, as part of tx. The caller, if any, is the sender, and is never
// told of their own action. A note or a comment does not reach someone who has blocked its sender.
// It locks inboxes, so call it after taking a transaction's other locks.
func (s *Service) Notify(ctx context.Context, tx *db.Tx, notice stored.Notice, userIDs ...int64) error {
	notice.SenderID = authz.UserID(ctx)
	recipients := tx.Inbox.Query().Where(inbox.IDIn(userIDs...), inbox.IDNEQ(notice.SenderID), db.ForUpdate)
	if notice.Kind == KindNote || notice.Kind == KindComment {
		recipients.Where(inbox.Not(db.Among(inbox.FieldID, block.Table, block.FieldUserID, block.BlockedID(notice.SenderID))))
	}
	boxes, err := recipients.All(ctx)
	if err != nil || len(boxes) == 0 {
		return err
	}
	if err := s.queueDeliveries(ctx, tx, notice, boxes); err != nil || !slices.Contains(notice.Channels, InApp) {
		return err
	}
	announced, err := db.Counted(ctx, tx.Counter, announcementCounter)
	if err != nil {
		return err
	}
	_, err = db.Insert(ctx, tx.Notification.CreateBulk, db.Map(boxes, func(box *ent.Inbox) *ent.NotificationCreate {
		return tx.Notification.Create().SetID(tx.NewID()).SetUserID(box.ID).SetSeq(box.LastSeq + 1).
			SetAfterAnnouncement(announced).SetContent(notice).SetCreatedAt(tx.Now())
	}))
	if err != nil {
		return err
	}
	s.counts.Changed(tx, db.Map(boxes, inboxID)...)
	s.Personal.Appended(tx, db.Map(boxes, func(box *ent.Inbox) stream.Head { return stream.Head{Topic: box.ID, Seq: box.LastSeq + 1} })...)
	return tx.Inbox.Update().Where(inbox.IDIn(db.Map(boxes, inboxID)...)).AddLastSeq(1).Exec(ctx)
}

// NotifyLast is Notify for a transaction that may still have other locks to take.
func (s *Service) NotifyLast(tx *db.Tx, notice stored.Notice, userIDs ...int64) {
	tx.BeforeCommit(func(ctx context.Context) error { return s.Notify(ctx, tx, notice, userIDs...) })
}

// Notice is one that goes to the inbox and by push, as most do.
func Notice(kind stored.NotificationKind, subjectID int64, title, body apperr.Phrase) stored.Notice {
	return stored.Notice{Kind: kind, SubjectID: subjectID, Title: title, Body: body, Channels: []stored.Channel{InApp, Push}}
}

// NoteInput is a notification that a person writes.
type NoteInput struct {
	Title          string           `json:"title"`
	Body           string           `json:"body"`
	Channels       []stored.Channel `json:"channels,omitzero"`
	IdempotencyKey *string          `json:"-"`
}

// Notice checks the input, and returns what it says.
func (in *NoteInput) Notice(check *input.Check, kind stored.NotificationKind) stored.Notice {
	check.Name("title", &in.Title, input.MaxName)
	check.Prose("body", &in.Body, input.MaxDescription)
	channels := []stored.Channel{InApp}
	if in.Channels != nil {
		channels = slices.Compact(slices.Sorted(slices.Values(in.Channels)))
	}
	check.That(len(channels) > 0, "channels", "Name at least one channel.", "请至少选择一个渠道。")
	return stored.Notice{Kind: kind, Title: apperr.Verbatim(in.Title), Body: apperr.Verbatim(in.Body), Channels: channels}
}

// PreferencesInput changes the fields that are given.
type PreferencesInput struct {
	Sms, Push *bool
	Language  *inbox.Language
}

// Own is the caller's inbox row, which holds their preferences.
func (s *Service) Own(ctx context.Context) (*ent.Inbox, error) {
	return s.DB.Inbox.Get(ctx, authz.UserID(ctx))
}

// UpdatePreferences edits the caller's own.
func (s *Service) UpdatePreferences(ctx context.Context, in PreferencesInput) error {
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		return tx.Inbox.UpdateOneID(authz.UserID(ctx)).SetNillableSms(in.Sms).SetNillablePush(in.Push).SetNillableLanguage(in.Language).Exec(ctx)
	})
}
