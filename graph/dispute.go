package graph

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/dispute"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/money"
)

func (r query) Dispute(ctx context.Context, id int64) (*ent.Dispute, error) {
	return r.s.Disputes.Get(ctx, id)
}

func (r query) Disputes(ctx context.Context, storeID *int64, status *dispute.Status, first *int, after *string, number *int) (*model.DisputeConnection, error) {
	found, err := r.s.Disputes.Queue(ctx, storeID, status, paging(first, after, number))
	r.s.expectOfDisputes(ctx, found)
	return found, err
}

func (r viewer) Disputes(ctx context.Context, _ *model.Viewer, first *int, after *string, number *int) (*model.DisputeConnection, error) {
	found, err := r.s.Disputes.Own(ctx, paging(first, after, number))
	r.s.expectOfDisputes(ctx, found)
	return found, err
}

func (s *Services) expectOfDisputes(ctx context.Context, found *model.DisputeConnection) {
	for _, d := range orEmpty(found).Nodes {
		s.Accounts.Users.Expect(ctx, d.CustomerID, d.OpenerID, d.RulerID)
		s.Stores.Records.Expect(ctx, d.StoreID)
		s.Orders.Records.Expect(ctx, d.OrderID)
		s.Chats.Conversations.Expect(ctx, d.ConversationID)
	}
}

func (r query) Feedback(ctx context.Context, answered *bool, first *int, after *string, number *int) (*model.FeedbackConnection, error) {
	found, err := r.s.Disputes.Feedback(ctx, answered, paging(first, after, number))
	expect(ctx, found, r.s.Accounts.Users, func(f *ent.Feedback) int64 { return f.AuthorID })
	return found, err
}

func (r viewer) Feedback(ctx context.Context, _ *model.Viewer, first *int, after *string, number *int) (*model.FeedbackConnection, error) {
	return r.s.Disputes.OwnFeedback(ctx, paging(first, after, number))
}

func (r mutation) DisputeOpen(ctx context.Context, conversationID int64, orderID *int64, reason string) (*model.DonePayload, error) {
	return done(r.s.Disputes.Open(ctx, conversationID, orderID, reason))
}

func (r mutation) OrderDisputeOpen(ctx context.Context, orderID int64, reason string) (*model.DisputePayload, error) {
	return payload(r.s.Disputes.OpenOnOrder(ctx, orderID, reason))
}

func (r mutation) DisputeRule(ctx context.Context, id int64, ruling string, refund *money.Fen) (*model.DisputePayload, error) {
	return payload(r.s.Disputes.Rule(ctx, id, ruling, refund))
}

func (r mutation) FeedbackSend(ctx context.Context, text string, key *string) (*model.FeedbackPayload, error) {
	return payload(r.s.Disputes.SendFeedback(ctx, text, key))
}

func (r mutation) FeedbackAnswer(ctx context.Context, id int64, answer string) (*model.FeedbackPayload, error) {
	return payload(r.s.Disputes.AnswerFeedback(ctx, id, answer))
}

func (r subscription) DisputeUpdated(ctx context.Context) (<-chan *ent.Dispute, error) {
	return r.s.Disputes.Follow(ctx)
}

type disputeFields root

func (r root) Dispute() generated.DisputeResolver { return disputeFields(r) }

func (r disputeFields) Store(ctx context.Context, d *ent.Dispute) (*ent.Store, error) {
	return r.s.Stores.Records.Get(ctx, d.StoreID)
}

func (r disputeFields) Customer(ctx context.Context, d *ent.Dispute) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, d.CustomerID)
}

func (r disputeFields) Opener(ctx context.Context, d *ent.Dispute) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, d.OpenerID)
}

func (r disputeFields) Ruler(ctx context.Context, d *ent.Dispute) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, d.RulerID)
}

func (r disputeFields) Order(ctx context.Context, d *ent.Dispute) (*order.Order, error) {
	return r.s.Orders.Get(ctx, d.OrderID)
}

func (r disputeFields) CanRule(ctx context.Context, d *ent.Dispute) (bool, error) {
	return r.s.Disputes.CanRule(ctx, d)
}

func (r disputeFields) Conversation(ctx context.Context, d *ent.Dispute) (*ent.Conversation, error) {
	return r.s.Chats.Get(ctx, d.ConversationID)
}

type feedbackFields root

func (r root) Feedback() generated.FeedbackResolver { return feedbackFields(r) }

func (r feedbackFields) Author(ctx context.Context, f *ent.Feedback) (*account.User, error) {
	return r.s.Accounts.Users.Get(ctx, f.AuthorID)
}
