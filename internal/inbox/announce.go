package inbox

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/announcement"
	"github.com/pet-home/pethome/ent/inbox"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/ent/store"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/stream"
)

const (
	announcementCounter = "announcements"
	announcementTopic   = 0
	peoplePerRound      = 500
	// A round pauses while this many calls are waiting, or a code would expire behind a large audience.
	maxBacklog = 250
	roundPause = time.Second
)

// AnnouncementInput is a note for an audience, which is everyone unless given.
type AnnouncementInput struct {
	NoteInput
	Audience *announcement.Audience `json:"audience,omitzero"`
	StoreID  *int64                 `json:"storeId,omitzero,string"`
}

// Announce writes one row, whatever the size of the audience. SMS and push follow in the background.
func (s *Service) Announce(ctx context.Context, in AnnouncementInput) error {
	var check input.Check
	check.Add(authz.Require(ctx, authz.AnnouncementSend, authz.Platform))
	notice := in.Notice(&check, KindAnnouncement)
	to := audience{input.Or(in.Audience, announcement.AudienceEveryone), input.Or(in.StoreID, 0)}
	notice.SenderID, notice.SubjectID = authz.UserID(ctx), to.storeID
	check.That((to.name == announcement.AudienceStoreCustomers) == (in.StoreID != nil), "storeId",
		"Give storeId with the audience STORE_CUSTOMERS, and only then.", "仅当受众为 STORE_CUSTOMERS 时须填写 storeId。")
	key, err := idempotency.New(ctx, "announcementSend", in.IdempotencyKey, in)
	if check.Add(err); check.Err() != nil {
		return check.Err()
	}
	if in.StoreID != nil {
		if found, err := s.DB.Store.Query().Where(store.ID(to.storeID)).Exist(ctx); !found {
			return cmp.Or[error](err, apperr.Missing("store", "门店").At("storeId"))
		}
	}
	_, err = key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) {
		id, err := s.announce(ctx, tx, notice, to)
		if err != nil {
			return 0, err
		}
		return id, audit.Record(ctx, tx, "announcementSend", to.storeID, id, in)
	})
	return err
}

func (s *Service) announce(ctx context.Context, tx *db.Tx, notice stored.Notice, to audience) (int64, error) {
	seq, err := tx.Next(ctx, announcementCounter)
	if err != nil {
		return 0, err
	}
	id := tx.NewID()
	if s.sendsOutside(notice) {
		if err := s.spreadTo.Add(ctx, tx, jobs.Due{SubjectID: id, At: tx.Now()}); err != nil {
			return 0, err
		}
	}
	s.counts.Changed(tx, cache.Everyone)
	s.Announcements.Appended(tx, stream.Head{Topic: announcementTopic, Seq: seq})
	return id, tx.Announcement.Create().SetID(id).SetSeq(seq).SetSenderID(notice.SenderID).SetAudience(to.name).SetStoreID(to.storeID).
		SetContent(notice).SetInApp(slices.Contains(notice.Channels, InApp)).SetCreatedAt(tx.Now()).Exec(ctx)
}

// spread queues an announcement's SMS and push for the next few hundred people, and then itself again.
func (s *Service) spread(ctx context.Context, id int64) error {
	backlog, err := s.Jobs.Overdue(ctx, 0, s.Jobs.Outside())
	if err != nil {
		return err
	}
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if len(backlog) >= maxBacklog {
			return s.spreadTo.Add(ctx, tx, jobs.Due{SubjectID: id, At: tx.Now().Add(roundPause)})
		}
		a, err := tx.Announcement.Query().Where(announcement.ID(id), db.ForUpdate).Only(ctx)
		if err != nil || tx.Now().Sub(a.CreatedAt) >= deliveryLifetime {
			return err
		}
		boxes, err := tx.Inbox.Query().Where(inbox.IDGT(a.RelayedUpTo), inbox.IDLT(a.ID)).Order(inbox.ByID()).Limit(peoplePerRound).All(ctx)
		if err != nil || len(boxes) == 0 {
			return err
		}
		if err := a.Update().SetRelayedUpTo(boxes[len(boxes)-1].ID).Exec(ctx); err != nil {
			return err
		}
		reaches, err := reachOf(ctx, tx.Client(), db.Map(boxes, inboxID)...)
		if err != nil {
			return err
		}
		boxes = slices.DeleteFunc(boxes, func(box *ent.Inbox) bool { return !reaches[box.ID].includes(a) })
		if err := s.queueDeliveries(ctx, tx, a.Content, boxes); err != nil {
			return err
		}
		return s.spreadTo.Add(ctx, tx, jobs.Due{SubjectID: id, At: tx.Now()})
	})
}
