package dispute

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/feedback"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
)

func feedbackID(f *ent.Feedback) int64 { return f.ID }

// SendFeedback writes to the admins.
func (s *Service) SendFeedback(ctx context.Context, text string, idempotencyKey *string) (*ent.Feedback, error) {
	var check input.Check
	check.Text("text", &text, input.MaxDescription)
	key, err := idempotency.New(ctx, "feedbackSend", idempotencyKey, text)
	if check.Add(err); check.Err() != nil {
		return nil, check.Err()
	}
	id, err := key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) {
		id := tx.NewID()
		return id, tx.Feedback.Create().SetID(id).SetAuthorID(authz.UserID(ctx)).SetText(text).SetCreatedAt(tx.Now()).Exec(ctx)
	})
	if err != nil {
		return nil, err
	}
	return s.DB.Feedback.Get(ctx, id)
}

// AnswerFeedback gives an admin's one answer, which goes to the author's inbox.
func (s *Service) AnswerFeedback(ctx context.Context, id int64, answer string) (*ent.Feedback, error) {
	var check input.Check
	check.Add(authz.Require(ctx, authz.DisputeRule, authz.Platform))
	if check.Text("answer", &answer, input.MaxDescription); check.Err() != nil {
		return nil, check.Err()
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Feedback, error) {
		f, err := db.OrNil(tx.Feedback.Query().Where(feedback.ID(id), db.ForUpdate).Only(ctx))
		if f == nil {
			return nil, cmp.Or[error](err, apperr.Missing("feedback", "反馈").At("id"))
		} else if f.Answered {
			return nil, apperr.New(apperr.InvalidState, "This has been answered.", "该反馈已回复。").At("id")
		}
		if f, err = f.Update().SetAnswer(answer).SetAnswered(true).Save(ctx); err != nil {
			return nil, err
		}
		if err := audit.Record(ctx, tx, "feedbackAnswer", authz.Platform, id, answer); err != nil {
			return nil, err
		}
		title := apperr.Say("Your feedback was answered", "你的反馈已有回复")
		return f, s.inboxes.Notify(ctx, tx, inbox.Notice(inbox.KindFeedback, id, title, apperr.Verbatim(answer)), f.AuthorID)
	})
}

// Feedback pages everyone's for admins, oldest first.
func (s *Service) Feedback(ctx context.Context, answered *bool, r page.Request) (*page.Page[*ent.Feedback], error) {
	if err := authz.Require(ctx, authz.DisputeRule, authz.Platform); err != nil {
		return nil, err
	}
	return page.Rows(ctx, r, s.DB.Feedback.Query().Where(db.If(answered, feedback.Answered)), page.Oldest(feedbackID))
}

// OwnFeedback pages the caller's, newest first.
func (s *Service) OwnFeedback(ctx context.Context, r page.Request) (*page.Page[*ent.Feedback], error) {
	return page.Rows(ctx, r, s.DB.Feedback.Query().Where(feedback.AuthorID(authz.UserID(ctx))), page.Newest(feedbackID))
}
