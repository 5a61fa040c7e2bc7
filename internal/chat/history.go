package chat

import (
	"context"
	"strconv"
	"sync"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/message"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/platform/reads"
)

// Range holds the arguments that page a history in either direction. A cursor is a message's number.
type Range struct {
	First, Last   *int
	After, Before *string
}

// span is a page of one conversation. The numbers have no gaps, so it can be worked out.
type span struct {
	conversationID int64
	from, to       int
}

// spans checks the arguments, and returns what finds their page in any conversation.
func (r Range) spans() (func(*ent.Conversation) span, error) {
	var check input.Check
	check.Between("first", r.First, 0, page.MaxSize)
	check.Between("last", r.Last, 0, page.MaxSize)
	check.That(r.First == nil || r.Last == nil, "last", "Give either first or last.", "first 与 last 只能选一个。")
	seqOf := func(field string, cursor *string) int {
		seq, err := strconv.ParseInt(input.Or(cursor, "0"), 10, 32)
		check.That(err == nil && seq >= 0, field, "This cursor is not from this list.", "该游标不属于此列表。")
		return int(seq)
	}
	after, before := seqOf("after", r.After), seqOf("before", r.Before)
	return func(c *ent.Conversation) span {
		from, to := after+1, c.LastSeq
		if r.Before != nil {
			to = min(to, before-1)
		}
		if r.Last != nil || r.First == nil && r.Before != nil {
			return span{c.ID, max(from, to-input.Or(r.Last, page.DefaultSize)+1), to}
		}
		return span{c.ID, from, min(to, from+input.Or(r.First, page.DefaultSize)-1)}
	}, check.Err()
}

// History pages a conversation that the caller was given, oldest first.
func (s *Service) History(ctx context.Context, c *ent.Conversation, r Range) (*page.Page[*ent.Message], error) {
	spanOf, err := r.spans()
	if err != nil {
		return nil, err
	}
	rows, err := s.readSpan(ctx, c, spanOf)
	wanted := spanOf(c)
	cursor := func(m *ent.Message) string { return strconv.Itoa(m.Seq) }
	return page.Of(rows, wanted.from > 1, wanted.to < c.LastSeq, cursor, func(context.Context) (int, error) { return c.LastSeq, nil }), err
}

// histories is what one request knows: which conversations were loaded together, and the pages read so far.
type histories struct {
	mu     sync.Mutex
	groups map[*ent.Conversation][]*ent.Conversation
	pages  map[span][]*ent.Message
}

func (s *Service) historiesOf(ctx context.Context) *histories {
	return reads.Scratch[histories](reads.From(ctx), s)
}

func (h *histories) expect(group []*ent.Conversation) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.groups == nil {
		h.groups = map[*ent.Conversation][]*ent.Conversation{}
	}
	for _, c := range group {
		h.groups[c] = group
	}
}

// readSpan reads the same page of every conversation in a list with one statement.
func (s *Service) readSpan(ctx context.Context, c *ent.Conversation, spanOf func(*ent.Conversation) span) ([]*ent.Message, error) {
	h := s.historiesOf(ctx)
	h.mu.Lock()
	defer h.mu.Unlock()
	if rows, ok := h.pages[spanOf(c)]; ok {
		return rows, nil
	}
	spans := []span{spanOf(c)}
	if group := h.groups[c]; group != nil {
		spans = db.Map(group, spanOf)
	}
	rows, err := s.DB.Message.Query().Where(message.Or(db.Map(spans, func(in span) predicate.Message {
		return message.And(message.ConversationID(in.conversationID), message.SeqGTE(in.from), message.SeqLTE(in.to))
	})...)).Order(message.BySeq()).All(ctx)
	if err != nil {
		return nil, err
	}
	for _, m := range rows {
		s.expectOfMessage(ctx, m)
	}
	if h.pages == nil {
		h.pages = map[span][]*ent.Message{}
	}
	found := db.Group(rows, func(m *ent.Message) int64 { return m.ConversationID })
	for _, in := range spans {
		h.pages[in] = found[in.conversationID]
	}
	return h.pages[spanOf(c)], nil
}
