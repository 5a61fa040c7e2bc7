package order

import (
	"context"
	"fmt"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/ent/refundrequest"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/money"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/store"
)

// A store that keeps declining cannot be worn down until it misses one. After these, there is a dispute.
const maxRequests = 5

// OpenRequest is the request for a refund that waits for an answer, or nil.
func (o *Order) OpenRequest() *ent.RefundRequest {
	return db.Find(o.Requests, func(r *ent.RefundRequest) bool { return r.Status == refundrequest.StatusOpen })
}

var (
	errAnswered = notNow("This request is no longer open.", "该退款申请已处理。")
	errOverdue  = notNow("The time to answer has passed, so the request is granted.", "已超过处理期限，申请将自动通过。")
)

func requestIsOpen(o standing) error {
	if o.OpenRequest() == nil {
		return errAnswered
	}
	return nil
}

// The steps of a request for a refund.
var (
	Requesting = Action{name: "orderRefundRequest", buyer: true, needsOpenStore: true, allows: func(o standing) error {
		switch {
		case o.Refundable() == 0 || o.canBecome(order.StatusRefunded) != nil:
			return o.refusal()
		case o.AtCounter():
			return errAtCounter
		case Cancelling.allows(o) == nil:
			return notNow("This order can still be cancelled. Do that instead.", "该订单仍可直接取消。")
		case o.OpenRequest() != nil:
			return apperr.New(apperr.AlreadyExists, "Your last request has not been answered yet.", "上一个退款申请尚未处理。").At("id")
		case len(o.Requests) >= maxRequests:
			return notNow("You have asked %d times. Open a dispute instead.", "已申请 %d 次，请改为申请仲裁。", maxRequests)
		}
		return nil
	}}
	Withdrawing = Action{name: "refundRequestWithdraw", buyer: true, allows: requestIsOpen}
	Granting    = Action{name: "refundRequestGrant", staff: authz.OrderManage, allows: requestIsOpen}
	Declining   = Action{name: "refundRequestDecline", staff: authz.OrderManage, allows: func(o standing) error {
		if r := o.OpenRequest(); r != nil && o.overdue(r.DueAt) {
			return errOverdue
		}
		return requestIsOpen(o)
	}}
)

// RefundRequestInput names lines, an amount, or both.
type RefundRequestInput struct {
	Amount         *money.Fen
	Lines          []UnitsInput
	Reason         string
	PictureIDs     []int64
	IdempotencyKey *string
}

// Request asks the store for a refund, for the buyer of an order that can no longer be cancelled.
func (s *Service) Request(ctx context.Context, id int64, in RefundRequestInput) (*Order, error) {
	var check input.Check
	check.Reason("reason", &in.Reason)
	check.That(in.Amount != nil || len(in.Lines) > 0, "amount", "Give an amount, some lines, or both.", "请填写金额或选择商品。")
	return s.act(ctx, request{Requesting, id, check, in.IdempotencyKey, []any{in}}, func(ctx context.Context, o *Locked) error { return o.request(ctx, in) })
}

func (o *Locked) request(ctx context.Context, in RefundRequestInput) error {
	s, tx := o.service, o.tx
	part, err := o.apportion(in.Amount, in.Lines)
	if err != nil {
		return err
	}
	amount := money.Sum(part.amounts)
	if amount == 0 {
		return apperr.Invalid("amount", "Must be at least 0.01.", "至少为 0.01。")
	}
	var lines []stored.Units
	for i, units := range part.units {
		if units > 0 {
			lines = append(lines, stored.Units{LineID: o.Lines[i].ID, Quantity: units})
		}
	}
	pictures, err := s.media.Attach(ctx, tx, in.PictureIDs, nil)
	if err != nil {
		return err
	}
	r, err := tx.RefundRequest.Create().SetID(tx.NewID()).SetOrderID(o.ID).SetStoreID(o.StoreID).SetAmount(amount).SetLines(lines).SetReason(in.Reason).
		SetPictures(pictures).SetStatus(refundrequest.StatusOpen).SetCreatedAt(tx.Now()).SetDueAt(tx.Now().Add(s.waits.Answer)).Save(ctx)
	if err != nil {
		return err
	}
	o.Requests = append(o.Requests, r)
	o.Record(ctx, EventRefundRequested, in.Reason, &amount)
	managers, err := store.Managers(ctx, tx, o.StoreID)
	if err != nil {
		return err
	}
	title := apperr.Say("A buyer asks for a refund of ¥%s", "买家申请退款 ¥%s", amount)
	s.inboxes.NotifyLast(tx, inbox.Notice(inbox.KindOrder, o.ID, title, apperr.Verbatim(in.Reason)), managers...)
	return s.granting.Add(ctx, tx, jobs.Due{SubjectID: r.ID, At: r.DueAt})
}

// CanAnswer is Can for one of an order's requests.
func (s *Service) CanAnswer(ctx context.Context, r *ent.RefundRequest, action Action) (bool, error) {
	if r.Status != refundrequest.StatusOpen {
		return false, nil
	}
	o, err := s.Get(ctx, r.OrderID)
	return o != nil && s.Can(ctx, o, action), err
}

// answer acts on one request by its own id, since the buyer may have replaced it with another.
func (s *Service) answer(ctx context.Context, id int64, r request, change func(context.Context, *Locked) error) (*Order, error) {
	asked, err := db.OrNil(s.DB.RefundRequest.Get(ctx, id))
	if err != nil {
		return nil, err
	} else if asked != nil {
		r.orderID = asked.OrderID
	}
	return s.act(ctx, r, func(ctx context.Context, o *Locked) error {
		if o.OpenRequest().ID != id {
			return errAnswered
		}
		return change(ctx, o)
	})
}

// Withdraw drops the buyer's own request.
func (s *Service) Withdraw(ctx context.Context, id int64) (*Order, error) {
	return s.answer(ctx, id, request{Action: Withdrawing}, func(ctx context.Context, o *Locked) error {
		o.Record(ctx, EventRefundWithdrawn, "", nil)
		return o.closeRequest(ctx, refundrequest.StatusWithdrawn, "")
	})
}

// Decline refuses a request, for the store's managers.
func (s *Service) Decline(ctx context.Context, id int64, reason string) (*Order, error) {
	var check input.Check
	check.Reason("reason", &reason)
	return s.answer(ctx, id, request{Action: Declining, check: check, input: []any{reason}}, func(ctx context.Context, o *Locked) error {
		return o.decline(ctx, reason)
	})
}

func (o *Locked) decline(ctx context.Context, reason string) error {
	o.Record(ctx, EventRefundDeclined, reason, nil)
	o.news = apperr.Say("Your request for a refund was declined", "你的退款申请未通过")
	return o.closeRequest(ctx, refundrequest.StatusDeclined, reason)
}

// Grant refunds what a request asks for, for the store's managers.
func (s *Service) Grant(ctx context.Context, id int64, restock *bool) (*Order, error) {
	return s.answer(ctx, id, request{Action: Granting, input: []any{restock}}, func(ctx context.Context, o *Locked) error { return o.grant(ctx, restock) })
}

func (o *Locked) grant(ctx context.Context, restock *bool) error {
	r := o.OpenRequest()
	lines := db.Map(r.Lines, func(u stored.Units) UnitsInput { return UnitsInput{u.LineID, &u.Quantity} })
	if r.Amount == o.Refundable() {
		lines = nil // which takes every unit, and what is left on lines that have none
	}
	return o.refund(ctx, RefundInput{Amount: &r.Amount, Lines: lines, Reason: r.Reason, Restock: restock}, refund.CauseRequest)
}

func (s *Service) grantUnanswered(ctx context.Context, id int64) error {
	r, err := s.DB.RefundRequest.Get(ctx, id)
	if err != nil || r.Status != refundrequest.StatusOpen {
		return err
	}
	if err := s.DB.Released(ctx); err != nil { // the original may have answered it
		return fmt.Errorf("%w: %w", jobs.ErrOutage, err)
	}
	ifStillOpen := func(answer func(context.Context, *Locked) error) error {
		return s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
			return s.Change(ctx, tx, r.OrderID, func(o *Locked) error {
				if open := o.OpenRequest(); open == nil || open.ID != id {
					return nil
				}
				return answer(ctx, o)
			})
		})
	}
	if err := ifStillOpen(func(ctx context.Context, o *Locked) error { return o.grant(ctx, nil) }); apperr.Of(err) == nil {
		return err
	}
	// A payment takes only so many refunds, and by now nobody else can decline the request.
	return ifStillOpen(func(ctx context.Context, o *Locked) error {
		return o.decline(ctx, "无法再部分退款，只能退回全部余款 Only all that is left can still be refunded")
	})
}

// answerRequest closes the open request, if any, by whether this refund covers it.
func (o *Locked) answerRequest(ctx context.Context, amount money.Fen, reason string) error {
	switch r := o.OpenRequest(); {
	case r == nil:
		return nil
	case amount >= r.Amount:
		return o.closeRequest(ctx, refundrequest.StatusGranted, "")
	case o.service.standing(ctx, o.Order).overdue(r.DueAt):
		return errOverdue
	}
	return o.decline(ctx, reason)
}

func (o *Locked) closeRequest(ctx context.Context, status refundrequest.Status, answer string) error {
	r := o.OpenRequest()
	r.Status, r.Answer = status, answer
	return o.tx.RefundRequest.Update().Where(refundrequest.ID(r.ID)).SetStatus(status).SetAnswer(answer).Exec(ctx)
}

// Requests pages a store's requests for its staff, oldest first.
func (s *Service) Requests(ctx context.Context, storeID int64, status *refundrequest.Status, r page.Request) (*page.Page[*ent.RefundRequest], error) {
	if err := authz.Require(ctx, authz.OrderRead, storeID); err != nil {
		return nil, err
	}
	query := s.DB.RefundRequest.Query().Where(refundrequest.StoreID(storeID), refundrequest.StatusEQ(input.Or(status, refundrequest.StatusOpen)))
	return page.Rows(ctx, r, query, page.Oldest(func(r *ent.RefundRequest) int64 { return r.ID }))
}
