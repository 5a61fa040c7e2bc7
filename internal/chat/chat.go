// Package chat keeps conversations: between two people, or between a customer and a store.
package chat

import (
	"cmp"
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/conversation"
	"github.com/pet-home/pethome/ent/message"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/stream"
	"github.com/pet-home/pethome/internal/store"
)

var errNoConversation = apperr.Missing("conversation", "对话")

// Service keeps conversations.
type Service struct {
	*platform.Platform
	Conversations *cache.Loader[*ent.Conversation]
	Messages      *cache.Records[*ent.Message]
	Feed          *stream.Feed[*ent.Conversation]
	MessageLog    *stream.Log[*ent.Message]

	accounts *account.Service
	stores   *store.Service
	catalog  *catalog.Service
	orders   *order.Service
	media    *media.Service
	inboxes  *inbox.Service
	// members is good only for who is in a conversation and whether it was welcomed, so that a
	// message need not invalidate it.
	members *cache.Records[*ent.Conversation]
	sending *db.Batcher[*draft, *ent.Message]
}

// New makes the service.
func New(
	p *platform.Platform, accounts *account.Service, stores *store.Service, goods *catalog.Service,
	orders *order.Service, pictures *media.Service, inboxes *inbox.Service,
) *Service {
	s := &Service{Platform: p, accounts: accounts, stores: stores, catalog: goods, orders: orders, media: pictures, inboxes: inboxes}
	s.Conversations = cache.NewLoader(func(ctx context.Context, ids []int64) (map[int64]*ent.Conversation, error) {
		rows, err := s.load(ctx, ids)
		s.expectOf(ctx, rows)
		return db.Index(rows, idOf), err
	})
	s.members = cache.NewRecords(p.Cache, "members", func(ctx context.Context, ids []int64) (map[int64]*ent.Conversation, error) {
		rows, err := s.load(ctx, ids)
		return db.Index(rows, idOf), err
	})
	s.Messages = cache.NewRecords(p.Cache, "message", func(ctx context.Context, ids []int64) (map[int64]*ent.Message, error) {
		rows, err := p.DB.Message.Query().Where(message.IDIn(ids...)).All(ctx)
		return db.Index(rows, func(m *ent.Message) int64 { return m.ID }), err
	})
	s.Messages.Refers = s.expectOfMessage
	s.Feed = stream.NewFeed(p.Bus, "conversation", p.Clock, p.Log, stream.Source[*ent.Conversation]{Load: s.load, ChangedSince: s.changedSince, Describe: describe})
	s.MessageLog = stream.NewLog(p.Bus, "message", p.Log, stream.LogSource[*ent.Message]{Read: s.readMessages, Heads: s.heads})
	s.sending = db.NewBatcher(p.DB, s.sendAll)
	return s
}

func idOf(c *ent.Conversation) int64 { return c.ID }

func (s *Service) load(ctx context.Context, ids []int64) ([]*ent.Conversation, error) {
	return s.DB.Conversation.Query().Where(conversation.IDIn(ids...)).All(ctx)
}

// SideOf is where the caller would stand in a conversation, and is empty for an outsider.
// An admin stands there only while it has an open dispute, which this does not check.
func SideOf(ctx context.Context, c *ent.Conversation) (message.Side, error) {
	switch userID := authz.UserID(ctx); {
	case userID == c.CustomerID:
		return message.SideCustomer, nil
	case userID == c.PeerID:
		return message.SidePeer, nil
	case !c.WithStore:
		return "", nil
	}
	if seen, err := authz.Reveal(ctx, c, authz.ChatAnswer, c.PeerID); seen != nil || err != nil {
		return message.SidePeer, err
	}
	if seen, err := authz.Reveal(ctx, c, authz.DisputeRule, authz.Platform); seen != nil || err != nil {
		return message.SideAdmin, err
	}
	return "", nil
}

func admits(c *ent.Conversation, side message.Side) bool {
	return side != "" && (side != message.SideAdmin || c.OpenDisputes > 0)
}

// Get returns a conversation that the caller may read, or nil.
func (s *Service) Get(ctx context.Context, id int64) (*ent.Conversation, error) {
	c, _, err := s.Enter(ctx, id)
	if apperr.Is(err, apperr.NotFound) {
		return nil, nil
	}
	return c, err
}

// Enter returns a conversation as it is now with the caller's side in it, and refuses anyone else.
func (s *Service) Enter(ctx context.Context, id int64) (*ent.Conversation, message.Side, error) {
	c, err := s.Conversations.Get(ctx, id)
	if c == nil {
		return nil, "", cmp.Or[error](err, errNoConversation)
	}
	side, err := SideOf(ctx, c)
	if err != nil || !admits(c, side) {
		return nil, "", cmp.Or[error](err, errNoConversation)
	}
	return c, side, nil
}

// Unread counts the messages that the caller's side has not read. Admins keep no mark.
func Unread(ctx context.Context, c *ent.Conversation) (int, error) {
	side, err := SideOf(ctx, c)
	if mark := readMark(c, side); mark != nil {
		return c.LastSeq - *mark, err
	}
	return 0, err
}

func readMark(c *ent.Conversation, side message.Side) *int {
	return map[message.Side]*int{message.SideCustomer: &c.CustomerRead, message.SidePeer: &c.PeerRead}[side]
}

// MarkRead moves the caller's side's mark up to a message, or to the last. It never moves back.
func (s *Service) MarkRead(ctx context.Context, id int64, seq *int) (*ent.Conversation, error) {
	seen, side, err := s.Enter(ctx, id)
	if err != nil {
		return nil, apperr.At(err, "id")
	}
	var check input.Check
	if check.Between("seq", seq, 0, seen.LastSeq); check.Err() != nil {
		return nil, check.Err()
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Conversation, error) {
		c, err := Lock(ctx, tx, id)
		if err != nil || !admits(c, side) {
			return nil, cmp.Or[error](err, errNoConversation.At("id"))
		}
		mark, upTo := readMark(c, side), input.Or(seq, seen.LastSeq)
		if mark == nil || *mark >= upTo {
			return c, nil
		}
		*mark = upTo
		return c, s.save(ctx, tx, c)
	})
}

// Lock returns a conversation that is known to exist. Its lock guards its messages and disputes.
func Lock(ctx context.Context, tx *db.Tx, id int64) (*ent.Conversation, error) {
	return tx.Conversation.Query().Where(conversation.ID(id), db.ForUpdate).Only(ctx)
}

// CountDispute lets the admins into a locked conversation, or with -1 lets them out again.
func (s *Service) CountDispute(ctx context.Context, tx *db.Tx, c *ent.Conversation, change int) error {
	c.OpenDisputes += change
	return s.save(ctx, tx, c)
}

// save writes the numbers of locked conversations with one statement, and tells their followers.
func (s *Service) save(ctx context.Context, tx *db.Tx, all ...*ent.Conversation) error {
	each := func(column string, value func(*ent.Conversation) int64) func(*sql.UpdateBuilder) {
		return db.SetEach(column, all, func(c *ent.Conversation) (int64, int64) { return c.ID, value(c) })
	}
	listed := slices.DeleteFunc(slices.Clone(all), func(c *ent.Conversation) bool { return c.LastSeq == 0 })
	s.Feed.Changed(tx, db.Map(listed, describe)...)
	return tx.Conversation.Update().Where(conversation.IDIn(db.Map(all, idOf)...)).SetUpdatedAt(tx.Now()).Modify(
		each(conversation.FieldLastSeq, func(c *ent.Conversation) int64 { return int64(c.LastSeq) }),
		each(conversation.FieldLastMessageID, func(c *ent.Conversation) int64 { return c.LastMessageID }),
		each(conversation.FieldCustomerRead, func(c *ent.Conversation) int64 { return int64(c.CustomerRead) }),
		each(conversation.FieldPeerRead, func(c *ent.Conversation) int64 { return int64(c.PeerRead) }),
		each(conversation.FieldOpenDisputes, func(c *ent.Conversation) int64 { return int64(c.OpenDisputes) }),
	).Exec(ctx)
}
