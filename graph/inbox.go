package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/inbox"
)

func (r query) DemoOutbox(ctx context.Context, first *int, after *string, number *int) (*model.DeliveryConnection, error) {
	deliveries, err := r.s.Inboxes.DemoOutbox(ctx, paging(first, after, number))
	expect(ctx, deliveries, r.s.Accounts.Users, func(d *ent.Delivery) int64 { return d.UserID })
	return deliveries, err
}

func (r viewer) Notifications(ctx context.Context, _ *model.Viewer, first *int, after *string) (*model.NotificationConnection, error) {
	items, err := r.s.Inboxes.List(ctx, first, after)
	expect(ctx, items, r.s.Accounts.Users, func(item *inbox.Item) int64 { return item.SenderID })
	return items, err
}

func (r viewer) Blocks(ctx context.Context, _ *model.Viewer, first *int, after *string, number *int) (*model.BlockConnection, error) {
	blocks, err := r.s.Inboxes.Blocks(ctx, paging(first, after, number))
	expect(ctx, blocks, r.s.Accounts.Users, func(b *ent.Block) int64 { return b.BlockedID })
	return blocks, err
}

func (r viewer) UnreadNotifications(ctx context.Context, _ *model.Viewer) (int, error) {
	return r.s.Inboxes.Unread(ctx)
}

func (r viewer) InboxCursor(ctx context.Context, _ *model.Viewer) (string, error) {
	return r.s.Inboxes.End(ctx)
}

func (r viewer) NotificationPreferences(ctx context.Context, _ *model.Viewer) (*ent.Inbox, error) {
	return r.s.Inboxes.Own(ctx)
}

func (r mutation) NotificationMarkRead(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Inboxes.MarkRead(ctx, id))
}

func (r mutation) NotificationsMarkAllRead(ctx context.Context) (*model.DonePayload, error) {
	return done(r.s.Inboxes.MarkAllRead(ctx))
}

func (r mutation) NotificationPreferencesUpdate(ctx context.Context, in inbox.PreferencesInput) (*model.DonePayload, error) {
	return done(r.s.Inboxes.UpdatePreferences(ctx, in))
}

func (r mutation) NotificationSend(ctx context.Context, userID int64, in inbox.NoteInput) (*model.DonePayload, error) {
	return done(r.s.Chats.SendNote(ctx, userID, in))
}

func (r mutation) AnnouncementSend(ctx context.Context, in inbox.AnnouncementInput) (*model.DonePayload, error) {
	return done(r.s.Inboxes.Announce(ctx, in))
}

func (r mutation) UserBlock(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Inboxes.Block(ctx, id))
}

func (r mutation) UserUnblock(ctx context.Context, id int64) (*model.DonePayload, error) {
	return done(r.s.Inboxes.Unblock(ctx, id))
}

func (r subscription) NotificationAdded(ctx context.Context, after *string) (<-chan *inbox.Item, error) {
	return r.s.Inboxes.Follow(ctx, after)
}

type notificationFields root

func (r root) Notification() generated.NotificationResolver { return notificationFields(r) }

func (r notificationFields) Sender(ctx context.Context, item *inbox.Item) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, item.SenderID)
}

type blockFields root

func (r root) Block() generated.BlockResolver { return blockFields(r) }

func (r blockFields) User(ctx context.Context, b *ent.Block) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, b.BlockedID)
}

type deliveryFields root

func (r root) Delivery() generated.DeliveryResolver { return deliveryFields(r) }

func (r deliveryFields) User(ctx context.Context, d *ent.Delivery) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, d.UserID)
}

func (deliveryFields) Channel(_ context.Context, d *ent.Delivery) (stored.Channel, error) {
	return stored.Channel(d.Channel), nil
}
