package chat

import (
	"context"
	"strconv"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/conversation"
	"github.com/pet-home/pethome/ent/message"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/input"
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

func (s *Service) list(ctx context.Context, r page.Request, whose predicate.Conversation) (*page.Page[*ent.Conversation], error) {
	found, err := page.Rows(ctx, r, s.DB.Conversation.Query().Where(whose, conversation.LastMessageIDGT(0)), page.Sort[*ent.Conversation]{
		Column: conversation.FieldLastMessageID, Descending: true,
		Position: func(c *ent.Conversation) (int64, int64) { return c.LastMessageID, c.ID },
	})
	if err != nil {
		return nil, err
	}
	for _, c := range found.Nodes {
		s.Messages.Expect(ctx, c.LastMessageID)
		s.accounts.Users.Expect(ctx, c.CustomerID, PersonOf(c))
		s.stores.Records.Expect(ctx, StoreOf(c))
	}
	return found, nil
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

// Range holds the arguments that page a history in either direction. A cursor is a message's number.
type Range struct {
	First, Last   *int
	After, Before *string
}

// History pages a conversation that the caller was given, oldest first.
func (s *Service) History(ctx context.Context, c *ent.Conversation, r Range) (*page.Page[*ent.Message], error) {
	var check input.Check
	check.Between("first", r.First, 0, page.MaxSize)
	check.Between("last", r.Last, 0, page.MaxSize)
	check.That(r.First == nil || r.Last == nil, "last", "Give either first or last.", "first 与 last 只能选一个。")
	seqOf := func(field string, cursor *string, fallback int) int {
		seq, err := strconv.ParseInt(input.Or(cursor, strconv.Itoa(fallback)), 10, 32)
		check.That(err == nil && seq >= 0, field, "This cursor is not from this list.", "该游标不属于此列表。")
		return int(seq)
	}
	// The numbers have no gaps, so the page is a range that can be worked out.
	from, to := seqOf("after", r.After, 0)+1, min(c.LastSeq, seqOf("before", r.Before, c.LastSeq+1)-1)
	if r.Last != nil || r.First == nil && r.Before != nil {
		from = max(from, to-input.Or(r.Last, page.DefaultSize)+1)
	} else {
		to = min(to, from+input.Or(r.First, page.DefaultSize)-1)
	}
	if check.Err() != nil {
		return nil, check.Err()
	}
	rows, err := s.DB.Message.Query().Where(message.ConversationID(c.ID), message.SeqGTE(from), message.SeqLTE(to)).Order(message.BySeq()).All(ctx)
	for _, m := range rows {
		s.expectOfMessage(ctx, m)
	}
	cursor := func(m *ent.Message) string { return strconv.Itoa(m.Seq) }
	return page.Of(rows, from > 1, to < c.LastSeq, cursor, func(context.Context) (int, error) { return c.LastSeq, nil }), err
}
