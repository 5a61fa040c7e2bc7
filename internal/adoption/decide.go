package adoption

import (
	"cmp"
	"context"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/adoption"
	"github.com/pet-home/pethome/ent/orderline"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/money"
)

// Approve gives the pet to this applicant, as an order that costs nothing, and turns the others down.
func (s *Service) Approve(ctx context.Context, id int64) (*ent.Adoption, error) {
	return s.decide(ctx, "adoptionApprove", id, nil, func(ctx context.Context, tx *db.Tx, a *ent.Adoption) (*ent.Adoption, error) {
		if _, err := account.Lock(ctx, tx, a.ApplicantID); err != nil { // or the account could close around its new order
			return nil, err
		}
		if banned, err := account.IsBanned(ctx, tx, a.ApplicantID); banned || err != nil {
			return nil, cmp.Or[error](err, apperr.New(apperr.InvalidState, "This applicant is banned, and could not pick the pet up.", "该申请人已被封禁，无法领取宠物。").At("id"))
		}
		o, err := s.orders.PlaceIn(ctx, tx, &order.Draft{
			PlaceInput: order.PlaceInput{Contact: a.Contact, ExpectedTotal: new(money.Fen(0))},
			Items:      []order.Item{{Kind: orderline.KindPet, ID: a.PetID, Quantity: 1, Detail: order.Adopted{}}},
			BuyerID:    a.ApplicantID, ClerkID: authz.UserID(ctx), StoreID: a.StoreID,
		})
		if refusal := apperr.Of(err); refusal != nil {
			return nil, apperr.New(apperr.InvalidState, "This pet is no longer listed for adoption.", "该宠物已不在待领养之列。").At("id")
		} else if err != nil {
			return nil, err
		}
		title := apperr.Say("You can adopt %s. Come and pick them up", "你的领养申请已通过，请到店接 %s", a.PetName)
		s.inboxes.NotifyLast(tx, inbox.Notice(inbox.KindOrder, o.ID, title, apperr.Verbatim(a.PetName)), a.ApplicantID)
		if a, err = end(ctx, tx.Adoption.UpdateOneID(id).SetOrderID(o.ID), adoption.StatusApproved); err != nil {
			return nil, err
		}
		return a, s.declineAll(ctx, tx, adoption.PetID(a.PetID))
	})
}

// Decline turns an application down.
func (s *Service) Decline(ctx context.Context, id int64, reason string) (*ent.Adoption, error) {
	return s.decide(ctx, "adoptionDecline", id, &reason, func(ctx context.Context, tx *db.Tx, a *ent.Adoption) (*ent.Adoption, error) {
		s.tellDeclined(tx, a, apperr.Verbatim(reason))
		return end(ctx, tx.Adoption.UpdateOneID(id).SetAnswer(reason), adoption.StatusDeclined)
	})
}

// Withdraw takes back the caller's own application.
func (s *Service) Withdraw(ctx context.Context, id int64) (*ent.Adoption, error) {
	if a, err := s.find(ctx, id); err != nil || !authz.Is(ctx, a.ApplicantID) {
		return nil, cmp.Or[error](err, authz.ErrForbidden)
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Adoption, error) {
		return end(ctx, tx.Adoption.UpdateOneID(id), adoption.StatusWithdrawn)
	})
}

// CanWithdraw is for showing the caller what to offer.
func CanWithdraw(ctx context.Context, a *ent.Adoption) bool {
	return a.Status == adoption.StatusOpen && authz.Is(ctx, a.ApplicantID)
}

// CanDecide is the same for approving and declining.
func CanDecide(ctx context.Context, a *ent.Adoption) bool {
	return a.Status == adoption.StatusOpen && authz.Holds(ctx, authz.OrderManage, a.StoreID)
}

// Get returns an application to its applicant and its store's staff, and otherwise nil.
func (s *Service) Get(ctx context.Context, id int64) (*ent.Adoption, error) {
	a, err := db.OrNil(s.DB.Adoption.Get(ctx, id))
	if a == nil || authz.Is(ctx, a.ApplicantID) {
		return a, err
	}
	return authz.Reveal(ctx, a, authz.OrderRead, a.StoreID)
}

func (s *Service) find(ctx context.Context, id int64) (*ent.Adoption, error) {
	a, err := s.Get(ctx, id)
	if a == nil {
		return nil, cmp.Or[error](err, errNoApplication)
	}
	return a, nil
}

// decide is for the store's managers.
func (s *Service) decide(
	ctx context.Context, action string, id int64, reason *string, verdict func(context.Context, *db.Tx, *ent.Adoption) (*ent.Adoption, error),
) (*ent.Adoption, error) {
	seen, err := s.find(ctx, id)
	if err != nil {
		return nil, err
	}
	var check input.Check
	check.Add(authz.Require(ctx, authz.OrderManage, seen.StoreID))
	if check.Reason("reason", reason); check.Err() != nil {
		return nil, check.Err()
	} else if seen.Status != adoption.StatusOpen {
		return nil, errDecided
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Adoption, error) {
		if err := audit.Record(ctx, tx, action, seen.StoreID, id, reason); err != nil {
			return nil, err
		}
		return verdict(ctx, tx, seen)
	})
}

func end(ctx context.Context, update *ent.AdoptionUpdateOne, status Status) (*ent.Adoption, error) {
	a, err := update.Where(isOpen).SetStatus(status).Save(ctx)
	if ent.IsNotFound(err) {
		return nil, errDecided
	}
	return a, err
}

// declineAll ends the open applications for pets that can no longer be had.
func (s *Service) declineAll(ctx context.Context, tx *db.Tx, which predicate.Adoption) error {
	open, err := tx.Adoption.Query().Where(which, isOpen, db.ForUpdate).All(ctx)
	if err != nil || len(open) == 0 {
		return err
	}
	for _, a := range open {
		s.tellDeclined(tx, a, apperr.Say("%s is no longer looking for a home.", "%s 已不再等待领养。", a.PetName))
	}
	return tx.Adoption.Update().Where(adoption.IDIn(db.Map(open, idOf)...)).SetStatus(adoption.StatusDeclined).Exec(ctx)
}

func (s *Service) tellDeclined(tx *db.Tx, a *ent.Adoption, why apperr.Phrase) {
	title := apperr.Say("Your application for %s was not successful", "你对 %s 的领养申请未通过", a.PetName)
	s.inboxes.NotifyLast(tx, inbox.Notice(inbox.KindAdoption, a.ID, title, why), a.ApplicantID)
}
