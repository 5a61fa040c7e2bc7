package inbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/delivery"
	"github.com/pet-home/pethome/ent/inbox"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/ent/user"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/page"
)

// What could not be sent within a day is no longer news.
const deliveryLifetime = 24 * time.Hour

// A code goes only by SMS, so it is not a NotificationKind of the schema.
const kindCode = "CODE"

// CanSend reports whether SMS and push go anywhere.
func (s *Service) CanSend() bool { return s.relay != nil || s.demo }

func (s *Service) sendsOutside(notice stored.Notice) bool {
	return s.CanSend() && (slices.Contains(notice.Channels, SMS) || slices.Contains(notice.Channels, Push))
}

// queueDeliveries follows each person's preferences, and sends SMS only to a verified number.
func (s *Service) queueDeliveries(ctx context.Context, tx *db.Tx, notice stored.Notice, boxes []*ent.Inbox) error {
	if !s.sendsOutside(notice) {
		return nil
	}
	phones := map[int64]string{}
	if slices.Contains(notice.Channels, SMS) {
		people, err := tx.User.Query().Where(user.IDIn(db.Map(boxes, inboxID)...), user.PhoneNotNil()).Select(user.FieldPhone).All(ctx)
		if err != nil {
			return err
		}
		for _, person := range people {
			phones[person.ID] = *person.Phone
		}
	}
	var rows []*ent.DeliveryCreate
	for _, box := range boxes {
		if box.Sms && phones[box.ID] != "" {
			rows = append(rows, newDelivery(tx, notice, box, deliveryLifetime).SetChannel(delivery.ChannelSms).SetPhone(phones[box.ID]))
		}
		if box.Push && slices.Contains(notice.Channels, Push) {
			rows = append(rows, newDelivery(tx, notice, box, deliveryLifetime).SetChannel(delivery.ChannelPush))
		}
	}
	return s.queue(ctx, tx, rows...)
}

// SendCode texts a code that its owner asked for, whatever their preferences, unless it expires first.
func (s *Service) SendCode(ctx context.Context, tx *db.Tx, userID int64, phone, code string, lifetime time.Duration) error {
	box, err := tx.Inbox.Get(ctx, userID)
	if err != nil {
		return err
	}
	notice := stored.Notice{Kind: kindCode, Title: apperr.Verbatim(code), Body: apperr.Say(
		"Your Pet Home code is %s. It lasts %.0f minutes. Tell nobody.", "你的宠物之家验证码是 %s，%.0f 分钟内有效，请勿告诉他人。", code, lifetime.Minutes())}
	return s.queue(ctx, tx, newDelivery(tx, notice, box, lifetime).SetChannel(delivery.ChannelSms).SetPhone(phone))
}

func newDelivery(tx *db.Tx, notice stored.Notice, box *ent.Inbox, lifetime time.Duration) *ent.DeliveryCreate {
	language := apperr.Chinese
	if box.Language == inbox.LanguageEn {
		language = apperr.English
	}
	return tx.Delivery.Create().SetID(tx.NewID()).SetUserID(box.ID).SetKind(string(notice.Kind)).SetSubjectID(notice.SubjectID).
		SetTitle(notice.Title.In(language)).SetBody(notice.Body.In(language)).SetCreatedAt(tx.Now()).SetExpiresAt(tx.Now().Add(lifetime))
}

func (s *Service) queue(ctx context.Context, tx *db.Tx, rows ...*ent.DeliveryCreate) error {
	saved, err := db.Insert(ctx, tx.Delivery.CreateBulk, rows)
	if err != nil || s.relay == nil {
		return err
	}
	return s.deliver.Add(ctx, tx, db.Map(saved, func(d *ent.Delivery) jobs.Due { return jobs.Due{SubjectID: d.ID, At: d.CreatedAt} })...)
}

// send can repeat a delivery whose answer was lost. The relay tells by its id, which stays the same.
func (s *Service) send(ctx context.Context, id int64) error {
	row, err := db.OrNil(s.DB.Delivery.Get(ctx, id))
	if row == nil {
		return err
	}
	if wanted, err := s.stillWanted(ctx, row); err != nil {
		return err
	} else if wanted {
		if s.relay == nil {
			return errors.New("this process has no PETHOME_RELAY_URL")
		}
		if err := s.relay.post(ctx, row); err != nil {
			return err
		}
	}
	if s.demo {
		return nil
	}
	return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		_, err := tx.Delivery.Delete().Where(delivery.ID(id)).Exec(ctx)
		return err
	})
}

// stillWanted asks again at each try, since a person can opt out or give up their number while it waits.
func (s *Service) stillWanted(ctx context.Context, d *ent.Delivery) (bool, error) {
	switch {
	case !s.Clock.Now(ctx).Before(d.ExpiresAt):
		return false, nil
	case d.Kind == kindCode:
		return true, nil
	case d.Channel == delivery.ChannelPush:
		return s.DB.Inbox.Query().Where(inbox.ID(d.UserID), inbox.Push(true)).Exist(ctx)
	}
	hasNumber := db.Among(inbox.FieldID, user.Table, user.FieldID, user.Phone(d.Phone))
	return s.DB.Inbox.Query().Where(inbox.ID(d.UserID), inbox.Sms(true), hasNumber).Exist(ctx)
}

// DemoOutbox pages what the demo would have sent. A real shop shows nothing, since it holds codes.
func (s *Service) DemoOutbox(ctx context.Context, r page.Request) (*page.Page[*ent.Delivery], error) {
	if err := authz.Require(ctx, authz.PlatformOperate, authz.Platform); err != nil {
		return nil, err
	}
	query := s.DB.Delivery.Query()
	if !s.demo {
		query.Where(delivery.IDIn())
	}
	return page.Rows(ctx, r, query, page.Newest(func(d *ent.Delivery) int64 { return d.ID }))
}
