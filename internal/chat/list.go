package chat

import (
	"context"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/conversation"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/page"
)

// Own pages the caller's conversations by latest message.
func (s *Service) Own(ctx context.Context, r page.Request) (*page.Page[*ent.Conversation], error) {
	userID := authz.UserID(ctx)
	return s.list(ctx, r, conversation.Or(conversation.CustomerID(userID), conversation.PeerID(userID)))
}

// Desk pages a store's conversations by latest message, for its staff.
func (s *Service) Desk(ctx context.Context, storeID int64, r page.Request) (*page.Page[*ent.Conversation], error) {
	if err := authz.Require(ctx, authz.ChatAnswer, storeID); err != nil {
		return nil, err
	}
	return s.list(ctx, r, conversation.PeerID(storeID))
}

// Unanswered pages those of them whose last message is the customer's.
func (s *Service) Unanswered(ctx context.Context, storeID int64, r page.Request) (*page.Page[*ent.Conversation], error) {
	if err := authz.Require(ctx, authz.ChatAnswer, storeID); err != nil {
		return nil, err
	}
	lastIsCustomers := func(s *sql.Selector) {
		s.Where(sql.ExprP("EXISTS (SELECT 1 FROM messages WHERE id = " + s.C(conversation.FieldLastMessageID) + " AND side = 'CUSTOMER')"))
	}
	return s.list(ctx, r, conversation.And(conversation.PeerID(storeID), lastIsCustomers))
}

func (s *Service) list(ctx context.Context, r page.Request, whose predicate.Conversation) (*page.Page[*ent.Conversation], error) {
	found, err := page.Rows(ctx, r, s.DB.Conversation.Query().Where(whose, conversation.LastMessageIDGT(0)), page.Sort[*ent.Conversation]{
		Column: conversation.FieldLastMessageID, Descending: true,
		Position: func(c *ent.Conversation) (int64, int64) { return c.LastMessageID, c.ID },
	})
	if err != nil {
		return nil, err
	}
	s.expectOf(ctx, found.Nodes)
	return found, nil
}

// expectOf has whatever is asked of one of these conversations loaded for them all.
func (s *Service) expectOf(ctx context.Context, group []*ent.Conversation) {
	s.historiesOf(ctx).expect(group)
	for _, c := range group {
		s.Messages.Expect(ctx, c.LastMessageID)
		s.accounts.Users.Expect(ctx, c.CustomerID, PersonOf(c))
		s.stores.Records.Expect(ctx, StoreOf(c))
	}
}

// PersonOf is the id of the other person in a private conversation, and otherwise zero.
func PersonOf(c *ent.Conversation) int64 { return c.PeerID - StoreOf(c) }

// StoreOf is the id of a conversation's store, or zero.
func StoreOf(c *ent.Conversation) int64 {
	if c.WithStore {
		return c.PeerID
	}
	return 0
}

// ItemOf is the id of what a card shows if it is of this kind, and otherwise zero.
func ItemOf(card *stored.Card, kind stored.CardKind) int64 {
	if card == nil || card.Kind != kind {
		return 0
	}
	return card.ItemID
}

func (s *Service) expectOfMessage(ctx context.Context, m *ent.Message) {
	s.accounts.Users.Expect(ctx, m.SenderID)
	if m.Card != nil {
		s.catalog.Products.Expect(ctx, ItemOf(m.Card, CardProduct))
		s.catalog.Pets.Expect(ctx, ItemOf(m.Card, CardPet))
		s.orders.Records.Expect(ctx, ItemOf(m.Card, CardOrder))
	}
}
