package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/conversation"
	orders "github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/audit"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/store"
)

var (
	errBlocked  = apperr.New(apperr.InvalidState, "You cannot write to this person.", "你无法给对方发消息。")
	errApproach = apperr.New(apperr.Forbidden, "A store and its staff can only answer a buyer who has written first.", "门店及店员只能回复先来信的顾客。")
)

// Start opens, or finds, the caller's conversation with a person or a store.
func (s *Service) Start(ctx context.Context, userID, storeID *int64) (*ent.Conversation, error) {
	if (userID == nil) == (storeID == nil) {
		return nil, apperr.Invalid("userId", "Give either userId or storeId.", "userId 与 storeId 须且只能填一个。")
	}
	callerID := authz.UserID(ctx)
	peerID, field, mayStart := input.Or(userID, 0), "userId", s.mayApproach
	if storeID != nil {
		peerID, field, mayStart = *storeID, "storeId", s.mayAsk
	}
	existing, err := s.DB.Conversation.Query().Where(conversation.Pair(pairOf(callerID, peerID)), conversation.WithStore(storeID != nil)).Exist(ctx)
	if err == nil && !existing {
		err = mayStart(ctx, peerID)
	}
	if err != nil {
		return nil, locate(err, field)
	}
	return db.Get(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (*ent.Conversation, error) {
		c, err := Between(ctx, tx, callerID, peerID, storeID != nil)
		if err != nil {
			return nil, err
		}
		return c, s.welcome(ctx, tx, c, callerID)
	})
}

// locate names the field of a refusal that is about the input, and leaves one about the caller alone.
func locate(err error, field string) error {
	if apperr.Is(err, apperr.Forbidden) {
		return err
	}
	return apperr.At(err, field)
}

func pairOf(a, b int64) string { return fmt.Sprint(min(a, b), " ", max(a, b)) }

// Between returns the one conversation of a pair, locked, and creates it if they have none.
func Between(ctx context.Context, tx *db.Tx, customerID, peerID int64, withStore bool) (*ent.Conversation, error) {
	pair := pairOf(customerID, peerID)
	id, err := tx.Conversation.Query().Where(conversation.Pair(pair)).OnlyID(ctx)
	if ent.IsNotFound(err) {
		id = tx.NewID()
		err = tx.Conversation.Create().SetID(id).SetPair(pair).SetCustomerID(customerID).SetPeerID(peerID).
			SetWithStore(withStore).SetWelcomed(false).SetUpdatedAt(tx.Now()).Exec(ctx)
	}
	if ent.IsConstraintError(err) {
		return nil, db.ErrLostRace
	} else if err != nil {
		return nil, err
	}
	return Lock(ctx, tx, id)
}

// welcome notes that the side which a store could approach has chosen to talk: the customer of a
// store, or the person who did not start a private conversation.
func (s *Service) welcome(ctx context.Context, tx *db.Tx, c *ent.Conversation, speakerID int64) error {
	if c.Welcomed || (speakerID == c.CustomerID) != c.WithStore {
		return nil
	}
	c.Welcomed = true
	s.members.Changed(tx, c.ID)
	return tx.Conversation.Update().Where(conversation.ID(c.ID)).SetWelcomed(true).Exec(ctx)
}

func (s *Service) mayAsk(ctx context.Context, storeID int64) error {
	row, err := s.stores.Records.Get(ctx, storeID)
	switch {
	case row == nil:
		return cmp.Or[error](err, store.ErrNoStore)
	case row.Closed:
		return store.ErrClosed
	case authz.Holds(ctx, authz.ChatAnswer, storeID):
		return apperr.New(apperr.InvalidInput, "You work in this store.", "你是本店的员工。")
	}
	return nil
}

// mayApproach refuses writing to someone out of the blue across a block, or as staff to a buyer.
func (s *Service) mayApproach(ctx context.Context, userID int64) error {
	callerID := authz.UserID(ctx)
	if person, err := s.accounts.Users.Get(ctx, userID); person == nil {
		return cmp.Or[error](err, account.ErrNoUser)
	} else if person.Closed {
		return account.ErrClosed
	} else if userID == callerID {
		return apperr.New(apperr.InvalidInput, "This is you.", "不能给自己发消息。")
	}
	if blocked, err := inbox.BlocksAmong(ctx, s.DB.Block, callerID, userID); err != nil || blocked(callerID, userID) {
		return cmp.Or[error](err, errBlocked)
	}
	if buyer, err := s.isBuyer(ctx, userID); err != nil || buyer {
		return cmp.Or[error](err, errApproach)
	}
	return nil
}

// isBuyer reports whether a person has ordered from a store where the caller works. Being on its staff
// is no exception, since a manager could then hire a buyer in order to write to them.
func (s *Service) isBuyer(ctx context.Context, userID int64) (bool, error) {
	employers := authz.Stores(ctx, authz.ChatAnswer)
	if len(employers) == 0 {
		return false, nil
	}
	return s.DB.Order.Query().Where(orders.BuyerID(userID), orders.StoreIDIn(employers...)).Exist(ctx)
}

// SendNote puts a note in a person's inbox. It obeys the rules of approaching them in a chat, unless it
// is an admin's; only those can go by SMS and push.
func (s *Service) SendNote(ctx context.Context, userID int64, in inbox.NoteInput) error {
	official := authz.Holds(ctx, authz.AnnouncementSend, authz.Platform)
	var check input.Check
	notice := in.Notice(&check, inbox.KindNote)
	key, err := idempotency.New(ctx, "notificationSend", in.IdempotencyKey, userID, in)
	if check.Add(err); check.Err() != nil {
		return check.Err()
	}
	if !official && !slices.Equal(notice.Channels, []stored.Channel{inbox.InApp}) {
		return authz.ErrForbidden
	}
	refusal := s.mayApproach(ctx, userID)
	if official && (errors.Is(refusal, errBlocked) || errors.Is(refusal, errApproach)) {
		refusal = nil
	}
	_, err = key.Do(ctx, s.DB, func(ctx context.Context, tx *db.Tx) (int64, error) {
		if refusal != nil { // only now, since a repeat of an earlier note succeeds whatever has changed
			return 0, locate(refusal, "userId")
		}
		if official {
			notice.Kind = inbox.KindOfficial
			if err := audit.Record(ctx, tx, "notificationSend", authz.Platform, userID, in); err != nil {
				return 0, err
			}
		}
		return userID, s.inboxes.Notify(ctx, tx, notice, userID)
	})
	return err
}
