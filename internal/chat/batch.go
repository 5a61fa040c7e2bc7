package chat

import (
	"context"
	"maps"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/conversation"
	"github.com/pet-home/pethome/ent/message"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/stream"
	"github.com/pet-home/pethome/internal/store"
)

// batch appends many messages with a fixed number of statements.
type batch struct {
	*Service
	tx            *db.Tx
	keys          *idempotency.Book
	conversations map[int64]*ent.Conversation
	blocked       func(a, b int64) bool

	sent    []*ent.Message
	changed map[int64]*ent.Conversation
}

// sendAll numbers messages under their conversation's lock, so the numbers follow commit order.
func (s *Service) sendAll(ctx context.Context, tx *db.Tx, drafts []*draft) ([]db.Outcome[*ent.Message], error) {
	b := &batch{Service: s, tx: tx, changed: map[int64]*ent.Conversation{}}
	if err := b.lock(ctx, drafts); err != nil {
		return nil, err
	}
	outcomes, err := db.Decide(drafts, func(d *draft) (*ent.Message, error) { return b.decide(ctx, d) })
	if err != nil {
		return nil, err
	}
	return outcomes, b.write(ctx)
}

func (b *batch) lock(ctx context.Context, drafts []*draft) error {
	var keyed, private []int64
	for _, d := range drafts {
		if d.key != nil {
			keyed = append(keyed, d.SenderID)
		}
		if !d.members.WithStore {
			private = append(private, d.members.CustomerID, d.members.PeerID)
		}
	}
	_, err := idempotency.LockCallers(ctx, b.tx, keyed...)
	if err != nil {
		return err
	}
	if b.keys, err = idempotency.Open(ctx, b.tx, db.Map(drafts, func(d *draft) *idempotency.Key { return d.key })...); err != nil {
		return err
	}
	ids := db.Map(drafts, func(d *draft) int64 { return d.ConversationID })
	rows, err := b.tx.Conversation.Query().Where(conversation.IDIn(ids...), db.ForUpdate).All(ctx)
	if err != nil {
		return err
	}
	b.conversations = db.Index(rows, idOf)
	b.blocked, err = inbox.BlocksAmong(ctx, b.tx.Block, private...)
	return err
}

func (b *batch) decide(ctx context.Context, d *draft) (*ent.Message, error) {
	if first, err := b.keys.Recall(d.key); err != nil {
		return nil, err
	} else if first != 0 {
		if at := slices.IndexFunc(b.sent, func(m *ent.Message) bool { return m.ID == first }); at >= 0 {
			return b.sent[at], nil
		}
		return b.tx.Message.Get(ctx, first)
	}
	c := b.conversations[d.ConversationID]
	if err := b.allows(c, d); err != nil {
		return nil, locate(err, conversationField)
	}
	m := d.Message
	m.ID, m.Seq, m.CreatedAt = b.tx.NewID(), c.LastSeq+1, b.tx.Now()
	c.LastSeq, c.LastMessageID = m.Seq, m.ID
	if mark := readMark(c, m.Side); mark != nil {
		*mark = m.Seq
	}
	b.keys.Remember(d.key, m.ID)
	b.sent, b.changed[c.ID] = append(b.sent, &m), c
	return &m, b.welcome(ctx, b.tx, c, m.SenderID)
}

func (b *batch) allows(c *ent.Conversation, d *draft) error {
	switch {
	case !admits(c, d.Side):
		return errNoConversation
	case !c.WithStore && b.blocked(c.CustomerID, c.PeerID):
		return errBlocked
	case !c.WithStore || c.OpenDisputes > 0:
		return nil
	case d.storeClosed:
		return store.ErrClosed
	case d.Side == message.SidePeer && !c.Welcomed: // the store made it, for a dispute that is over
		return errApproach
	}
	return nil
}

func (b *batch) write(ctx context.Context) error {
	if len(b.sent) == 0 {
		return nil
	}
	var pictures []int64
	_, err := db.Insert(ctx, b.tx.Message.CreateBulk, db.Map(b.sent, func(m *ent.Message) *ent.MessageCreate {
		if m.Picture != nil {
			pictures = append(pictures, m.Picture.ID)
		}
		row := b.tx.Message.Create().SetID(m.ID).SetConversationID(m.ConversationID).SetSeq(m.Seq).SetSenderID(m.SenderID).
			SetSide(m.Side).SetText(m.Text).SetCreatedAt(m.CreatedAt)
		if m.SenderKey != nil {
			row.SetSenderKey(m.SenderKey)
		}
		return row.SetPicture(m.Picture).SetCard(m.Card)
	}))
	if err != nil {
		return err
	}
	if err := media.MarkUsed(ctx, b.tx, pictures); err != nil {
		return err
	}
	changed := slices.Collect(maps.Values(b.changed))
	b.MessageLog.Appended(b.tx, db.Map(changed, func(c *ent.Conversation) stream.Head { return stream.Head{Topic: c.ID, Seq: int64(c.LastSeq)} })...)
	if err := b.save(ctx, b.tx, changed...); err != nil {
		return err
	}
	return b.keys.Save(ctx)
}
