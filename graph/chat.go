package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/message"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/chat"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/authz"
)

func (r query) Conversation(ctx context.Context, id int64) (*ent.Conversation, error) {
	return r.s.Chats.Get(ctx, id)
}

func (r query) StoreConversations(ctx context.Context, storeID int64, first *int, after *string, number *int) (*model.ConversationConnection, error) {
	return r.s.Chats.Desk(ctx, storeID, paging(first, after, number))
}

func (r viewer) Conversations(ctx context.Context, _ *model.Viewer, first *int, after *string, number *int) (*model.ConversationConnection, error) {
	return r.s.Chats.Own(ctx, paging(first, after, number))
}

func (r mutation) ConversationStart(ctx context.Context, userID, storeID *int64) (*model.ConversationPayload, error) {
	return payload(r.s.Chats.Start(ctx, userID, storeID))
}

func (r mutation) ConversationMarkRead(ctx context.Context, id int64, seq *int) (*model.ConversationPayload, error) {
	return payload(r.s.Chats.MarkRead(ctx, id, seq))
}

func (r mutation) MessageSend(ctx context.Context, conversationID int64, text string, key *string) (*model.MessagePayload, error) {
	return payload(r.s.Chats.SendText(ctx, conversationID, text, key))
}

func (r mutation) MessagePictureSend(ctx context.Context, conversationID int64, file graphql.Upload, key *string) (*model.MessagePayload, error) {
	return payload(r.s.Chats.SendPicture(ctx, conversationID, file.File, key))
}

func (r mutation) MessageCardSend(ctx context.Context, conversationID int64, kind stored.CardKind, itemID int64, key *string) (*model.MessagePayload, error) {
	return payload(r.s.Chats.SendCard(ctx, conversationID, kind, itemID, key))
}

func (r subscription) MessageAdded(ctx context.Context, conversationID int64, afterSeq *int) (<-chan *ent.Message, error) {
	return r.s.Chats.FollowMessages(ctx, conversationID, afterSeq)
}

func (r subscription) ConversationUpdated(ctx context.Context, storeID *int64) (<-chan *ent.Conversation, error) {
	return r.s.Chats.FollowList(ctx, storeID)
}

type conversationFields root

func (r root) Conversation() generated.ConversationResolver { return conversationFields(r) }

func (r conversationFields) Customer(ctx context.Context, c *ent.Conversation) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, c.CustomerID)
}

func (r conversationFields) Peer(ctx context.Context, c *ent.Conversation) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, chat.PersonOf(c))
}

func (r conversationFields) Store(ctx context.Context, c *ent.Conversation) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, chat.StoreOf(c))
}

func (r conversationFields) Messages(ctx context.Context, c *ent.Conversation, first *int, after *string, last *int, before *string) (*model.MessageConnection, error) {
	return r.s.Chats.History(ctx, c, chat.Range{First: first, After: after, Last: last, Before: before})
}

func (r conversationFields) LastMessage(ctx context.Context, c *ent.Conversation) (*ent.Message, error) {
	return r.s.Chats.Messages.Get(ctx, c.LastMessageID)
}

func (conversationFields) Side(ctx context.Context, c *ent.Conversation) (message.Side, error) {
	return chat.SideOf(ctx, c)
}

func (conversationFields) UnreadCount(ctx context.Context, c *ent.Conversation) (int, error) {
	return chat.Unread(ctx, c)
}

func (conversationFields) Disputed(_ context.Context, c *ent.Conversation) (bool, error) {
	return c.OpenDisputes > 0, nil
}

type messageFields root

func (r root) Message() generated.MessageResolver { return messageFields(r) }

func (r messageFields) Sender(ctx context.Context, m *ent.Message) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, m.SenderID)
}

func (messageFields) IdempotencyKey(ctx context.Context, m *ent.Message) (*string, error) {
	if len(m.SenderKey) == 0 || m.SenderID != authz.UserID(ctx) {
		return nil, nil
	}
	return new(string(m.SenderKey)), nil
}

type cardFields root

func (r root) Card() generated.CardResolver { return cardFields(r) }

func (r cardFields) Product(ctx context.Context, card *stored.Card) (*catalog.Product, error) {
	return r.s.Catalog.Product(ctx, chat.ItemOf(card, chat.CardProduct))
}

func (r cardFields) Pet(ctx context.Context, card *stored.Card) (*ent.Pet, error) {
	return r.s.Catalog.Pet(ctx, chat.ItemOf(card, chat.CardPet))
}

func (r cardFields) Order(ctx context.Context, card *stored.Card) (*order.Order, error) {
	return r.s.Orders.Get(ctx, chat.ItemOf(card, chat.CardOrder))
}
