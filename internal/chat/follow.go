package chat

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/conversation"
	"github.com/pet-home/pethome/ent/message"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/stream"
)

// An admin's subscription looks this often for the ruling that ends it.
const disputeWatch = 400 * time.Millisecond

// FollowMessages replays a conversation after a number, if one is given, and then stays live.
func (s *Service) FollowMessages(ctx context.Context, conversationID int64, afterSeq *int) (<-chan *ent.Message, error) {
	_, side, err := s.Enter(ctx, conversationID)
	if err != nil {
		return nil, apperr.At(err, conversationField)
	}
	wake := stream.NewSignal()
	cursor, err := s.MessageLog.Open(ctx, conversationID, wake)
	if err != nil {
		return nil, err
	}
	if afterSeq != nil && !cursor.Rewind(int64(*afterSeq)) {
		return nil, apperr.Invalid("afterSeq", "This conversation ends at %d. Load it again.", "该对话只有 %d 条消息，请重新加载。", cursor.Opened)
	}
	if side != message.SideAdmin {
		return stream.Pump(ctx, wake, cursor.Take), nil
	}
	go clock.Every(ctx, disputeWatch, func(context.Context) { wake.Raise() })
	return stream.Pump(ctx, wake, func(ctx context.Context) ([]*ent.Message, error) {
		messages, err := cursor.Take(ctx)
		if err != nil {
			return nil, err
		}
		// Asked afterwards, so that nothing written after the ruling gets through.
		if open, err := s.DB.Conversation.Query().Where(conversation.ID(conversationID), conversation.OpenDisputesGT(0)).Exist(ctx); !open {
			return nil, cmp.Or[error](err, authz.ErrForbidden)
		}
		return messages, nil
	}), nil
}

// FollowList pushes the caller's conversations as they change, or a store's for its staff.
func (s *Service) FollowList(ctx context.Context, storeID *int64) (<-chan *ent.Conversation, error) {
	if storeID != nil {
		if err := authz.Require(ctx, authz.ChatAnswer, *storeID); err != nil {
			return nil, err
		}
	}
	return s.Feed.Follow(ctx, input.Or(storeID, authz.UserID(ctx))), nil
}

func describe(c *ent.Conversation) stream.Change {
	// The time tells a conversation whose dispute has come and gone from the same one before it.
	revision := fmt.Sprint(c.LastSeq, c.CustomerRead, c.PeerRead, c.OpenDisputes, c.UpdatedAt.UnixMicro())
	return stream.Change{ID: c.ID, Audience: []int64{c.CustomerID, c.PeerID}, Revision: revision}
}

func (s *Service) changedSince(ctx context.Context, since time.Time) ([]int64, error) {
	return s.DB.Conversation.Query().Where(conversation.UpdatedAtGTE(since), conversation.LastSeqGT(0)).IDs(ctx)
}

func (s *Service) readMessages(ctx context.Context, conversationID, after int64, limit int) ([]*ent.Message, error) {
	return s.DB.Message.Query().Where(message.ConversationID(conversationID), message.SeqGT(int(after))).Order(message.BySeq()).Limit(limit).All(ctx)
}

func (s *Service) heads(ctx context.Context, ids []int64) (map[int64]int64, error) {
	rows, err := s.DB.Conversation.Query().Where(conversation.IDIn(ids...)).Select(conversation.FieldLastSeq).All(ctx)
	heads := make(map[int64]int64, len(rows))
	for _, c := range rows {
		heads[c.ID] = int64(c.LastSeq)
	}
	return heads, err
}
