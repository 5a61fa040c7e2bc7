package dispute

import (
	"cmp"
	"context"
	"errors"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/dispute"
	"github.com/pet-home/pethome/ent/message"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/chat"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/store"
)

var errNoOrder = order.ErrNoOrder.At("orderId")

// Open invites the admins into a conversation with a store, for either side of it.
func (s *Service) Open(ctx context.Context, conversationID int64, orderID *int64, reason string) error {
	c, side, err := s.chats.Enter(ctx, conversationID)
	switch {
	case err != nil:
		return apperr.At(err, "conversationId")
	case side == message.SideAdmin:
		return authz.ErrForbidden
	case !c.WithStore:
		return apperr.New(apperr.InvalidState, "Only a conversation with a store can be disputed. Block or report a person instead.",
			"只有与门店的对话可以申请仲裁；对个人可以屏蔽或举报。").At("conversationId")
	}
	if orderID != nil {
		if o, err := s.orders.Get(ctx, *orderID); o == nil || o.BuyerID != c.CustomerID || o.StoreID != c.PeerID {
			return cmp.Or[error](err, errNoOrder)
		}
	}
	_, err = s.open(ctx, c.CustomerID, c.PeerID, input.Or(orderID, 0), reason)
	return err
}

// OpenOnOrder does the same from an order, for its buyer or its store's staff, but not for an admin.
func (s *Service) OpenOnOrder(ctx context.Context, orderID int64, reason string) (*ent.Dispute, error) {
	o, err := s.orders.Get(ctx, orderID)
	if o == nil {
		return nil, cmp.Or[error](err, errNoOrder)
	}
	if o.BuyerID == 0 {
		return nil, apperr.New(apperr.InvalidState, "This order's buyer has no account.", "该订单的顾客没有账号。").At("orderId")
	}
	if o.BuyerID != authz.UserID(ctx) {
		if err := authz.Require(ctx, authz.ChatAnswer, o.StoreID); err != nil {
			return nil, err
		}
	}
	return s.open(ctx, o.BuyerID, o.StoreID, orderID, reason)
}

func (s *Service) open(ctx context.Context, customerID, storeID, orderID int64, reason string) (*ent.Dispute, error) {
	var check input.Check
	if check.Reason("reason", &reason); check.Err() != nil {
		return nil, check.Err()
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Dispute, error) {
		if _, err := account.Lock(ctx, tx, customerID); err != nil {
			return nil, err
		}
		if err := s.onOrder(ctx, tx, orderID, order.EventDisputed, reason, nil); err != nil {
			return nil, err
		}
		// A store that has closed can still be disputed, but one cannot close past this dispute.
		if err := store.KeepOpen(ctx, tx, storeID); err != nil && !errors.Is(err, store.ErrClosed) {
			return nil, err
		}
		c, err := chat.Between(ctx, tx, customerID, storeID, true)
		if err != nil {
			return nil, err
		}
		same := tx.Dispute.Query().Where(dispute.ConversationID(c.ID), dispute.OrderID(orderID), dispute.StatusEQ(dispute.StatusOpen))
		if exists, err := same.Exist(ctx); err != nil || exists {
			return nil, cmp.Or[error](err, apperr.New(apperr.AlreadyExists, "The admins have been invited about this already.", "该纠纷已在处理中。"))
		}
		d, err := tx.Dispute.Create().SetID(tx.NewID()).SetConversationID(c.ID).SetStoreID(storeID).SetCustomerID(customerID).SetOrderID(orderID).
			SetOpenerID(authz.UserID(ctx)).SetReason(reason).SetStatus(dispute.StatusOpen).SetCreatedAt(tx.Now()).SetUpdatedAt(tx.Now()).Save(ctx)
		if err != nil {
			return nil, err
		}
		if err := s.chats.CountDispute(ctx, tx, c, +1); err != nil {
			return nil, err
		}
		return d, s.tell(ctx, tx, d, apperr.Say("A dispute was opened", "有新的纠纷申请"), reason)
	})
}

// Rule closes a dispute, for an admin who is on neither side of it. It can refund the order.
func (s *Service) Rule(ctx context.Context, id int64, ruling string, refund *money.Fen) (*ent.Dispute, error) {
	var check input.Check
	check.Add(authz.Require(ctx, authz.DisputeRule, authz.Platform))
	if check.Text("ruling", &ruling, input.MaxDescription); check.Err() != nil {
		return nil, check.Err()
	}
	seen, err := s.Get(ctx, id)
	switch {
	case seen == nil:
		return nil, cmp.Or[error](err, errNoDispute)
	case refund != nil && seen.OrderID == 0:
		return nil, apperr.Invalid("refund", "This dispute names no order.", "该纠纷未关联订单。")
	case seen.Status != dispute.StatusOpen:
		refund = nil // so that the refusal below is about the dispute
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Dispute, error) {
		if err := s.onOrder(ctx, tx, seen.OrderID, order.EventRuled, ruling, refund); err != nil {
			return nil, err
		}
		c, err := chat.Lock(ctx, tx, seen.ConversationID)
		if err != nil {
			return nil, err
		}
		if may, err := impartial(ctx, seen, c); !may {
			return nil, cmp.Or[error](err, authz.ErrForbidden)
		}
		d, err := tx.Dispute.UpdateOneID(id).Where(dispute.StatusEQ(dispute.StatusOpen)).
			SetStatus(dispute.StatusClosed).SetRuling(ruling).SetRulerID(authz.UserID(ctx)).SetUpdatedAt(tx.Now()).Save(ctx)
		if ent.IsNotFound(err) {
			return nil, apperr.New(apperr.InvalidState, "This dispute has been ruled on.", "该纠纷已有裁决。").At("id")
		} else if err != nil {
			return nil, err
		}
		if err := s.chats.CountDispute(ctx, tx, c, -1); err != nil {
			return nil, err
		}
		if err := audit.Record(ctx, tx, "disputeRule", d.StoreID, id, []any{ruling, refund}); err != nil {
			return nil, err
		}
		return d, s.tell(ctx, tx, d, apperr.Say("A dispute was ruled on", "纠纷已有裁决"), ruling)
	})
}

// onOrder puts a step of a dispute in the timeline of its order, if it has one.
func (s *Service) onOrder(ctx context.Context, tx *db.Tx, orderID int64, step stored.EventKind, text string, refund *money.Fen) error {
	if orderID == 0 {
		return nil
	}
	err := s.orders.Change(ctx, tx, orderID, func(o *order.Locked) error {
		if o.Record(ctx, step, text, nil); refund == nil {
			return nil
		}
		return o.RefundByRuling(ctx, *refund, text)
	})
	if refusal := apperr.Of(err); refusal != nil {
		return &apperr.Error{Code: refusal.Code, Phrase: refusal.Phrase, Field: []string{"refund"}}
	}
	return err
}

// impartial reports that the caller is an admin on neither side.
func impartial(ctx context.Context, d *ent.Dispute, c *ent.Conversation) (bool, error) {
	side, err := chat.SideOf(ctx, c)
	return err == nil && side == message.SideAdmin && d.OpenerID != authz.UserID(ctx), err
}

// CanRule is for showing the caller what to offer.
func (s *Service) CanRule(ctx context.Context, d *ent.Dispute) (bool, error) {
	if d.Status != dispute.StatusOpen || !authz.Holds(ctx, authz.DisputeRule, authz.Platform) {
		return false, nil
	}
	c, err := s.chats.Get(ctx, d.ConversationID)
	if c == nil {
		return false, err
	}
	return impartial(ctx, d, c)
}
