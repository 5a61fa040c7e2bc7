package takeout

import (
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/block"
	"github.com/pet-home/pethome/ent/comment"
	"github.com/pet-home/pethome/ent/conversation"
	"github.com/pet-home/pethome/ent/delivery"
	"github.com/pet-home/pethome/ent/dispute"
	"github.com/pet-home/pethome/ent/feedback"
	"github.com/pet-home/pethome/ent/like"
	"github.com/pet-home/pethome/ent/message"
	"github.com/pet-home/pethome/ent/notification"
	"github.com/pet-home/pethome/ent/post"
	"github.com/pet-home/pethome/ent/review"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/db"
)

// talk holds a person's own words. What others wrote in a chat is theirs, as is who reported something and why.
func (s *Service) talk(ctx context.Context, me int64) []section {
	own := conversation.Or(conversation.CustomerID(me), conversation.PeerID(me))
	sent := message.And(db.Among(message.FieldConversationID, conversation.Table, conversation.FieldID, own), message.SenderID(me))
	decided := review.And(review.AuthorID(me), review.Or(review.SourceEQ(review.SourceMatch), review.StatusNEQ(review.StatusOpen)))
	return []section{
		named("conversations", rows(s.DB.Conversation.Query().Where(own), func(r *ent.Conversation) (int64, record) {
			return r.ID, record{"customerId": id(r.CustomerID), "peerId": id(r.PeerID), "withStore": r.WithStore, "updatedAt": r.UpdatedAt}
		})),
		named("messages", rows(s.DB.Message.Query().Where(sent), func(r *ent.Message) (int64, record) {
			described := record{"conversationId": id(r.ConversationID), "text": r.Text, "picture": s.link(ctx, r.Picture), "createdAt": r.CreatedAt}
			if r.Card != nil {
				described["card"] = record{"kind": r.Card.Kind, "itemId": id(r.Card.ItemID), "title": r.Card.Title}
			}
			return r.ID, described
		})),
		named("disputes", rows(s.DB.Dispute.Query().Where(dispute.CustomerID(me)), func(r *ent.Dispute) (int64, record) {
			return r.ID, record{
				"storeId": id(r.StoreID), "orderId": id(r.OrderID), "reason": r.Reason, "status": r.Status, "ruling": r.Ruling, "createdAt": r.CreatedAt,
			}
		})),
		named("feedback", rows(s.DB.Feedback.Query().Where(feedback.AuthorID(me)), func(r *ent.Feedback) (int64, record) {
			return r.ID, record{"text": r.Text, "answer": r.Answer, "createdAt": r.CreatedAt}
		})),
		named("posts", rows(s.DB.Post.Query().Where(post.AuthorID(me)), func(r *ent.Post) (int64, record) {
			return r.ID, record{"text": r.Text, "pictures": s.links(ctx, r.Pictures), "createdAt": r.CreatedAt}
		})),
		named("comments", rows(s.DB.Comment.Query().Where(comment.AuthorID(me)), func(r *ent.Comment) (int64, record) {
			return r.ID, record{"postId": id(r.PostID), "text": r.Text, "createdAt": r.CreatedAt}
		})),
		named("likes", rows(s.DB.Like.Query().Where(like.UserID(me)), func(r *ent.Like) (int64, record) {
			return r.ID, record{"postId": id(r.PostID)}
		})),
		named("blocks", rows(s.DB.Block.Query().Where(block.UserID(me)), func(r *ent.Block) (int64, record) {
			return r.ID, record{"userId": id(r.BlockedID), "createdAt": r.CreatedAt}
		})),
		named("reportsSent", rows(s.DB.Review.Query().Where(review.ReporterID(me)), func(r *ent.Review) (int64, record) {
			return r.ID, record{"subject": r.Subject, "subjectId": id(r.SubjectID), "reason": r.Reason, "createdAt": r.CreatedAt}
		})),
		named("moderatedTexts", rows(s.DB.Review.Query().Where(decided), func(r *ent.Review) (int64, record) {
			return r.ID, record{"subject": r.Subject, "text": r.Text, "status": r.Status, "createdAt": r.CreatedAt}
		})),
		named("notifications", rows(s.DB.Notification.Query().Where(notification.UserID(me)), func(r *ent.Notification) (int64, record) {
			notice := r.Content
			described := record{"kind": notice.Kind, "subjectId": id(notice.SubjectID), "title": notice.Title.Message(ctx), "read": r.Read, "createdAt": r.CreatedAt}
			// To a manager, these quote a customer. A customer's own are in their sections.
			if notice.Kind != inbox.KindAdoption && notice.Kind != inbox.KindDispute && notice.Kind != inbox.KindOrder {
				described["body"] = notice.Body.Message(ctx)
			}
			return r.ID, described
		})),
		// Without their text, which may be a code.
		named("textsAndPushes", rows(s.DB.Delivery.Query().Where(delivery.UserID(me)), func(r *ent.Delivery) (int64, record) {
			return r.ID, record{"channel": r.Channel, "phone": r.Phone, "kind": r.Kind, "createdAt": r.CreatedAt}
		})),
	}
}
