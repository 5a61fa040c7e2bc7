package chat

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"io"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/conversation"
	"github.com/pet-home/pethome/ent/message"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/media/photo"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/input"
)

// What a card can show, as the schema's CardKind.
const (
	CardProduct stored.CardKind = "PRODUCT"
	CardPet     stored.CardKind = "PET"
	CardOrder   stored.CardKind = "ORDER"
)

const conversationField = "conversationId"

// draft is a message whose sender has a side in the conversation, waiting for its batch.
type draft struct {
	ent.Message
	members     *ent.Conversation
	key         *idempotency.Key
	storeClosed bool
}

// SendText appends text to a conversation.
func (s *Service) SendText(ctx context.Context, conversationID int64, text string, key *string) (*ent.Message, error) {
	var check input.Check
	check.Text("text", &text, input.MaxDescription)
	d, err := s.draft(ctx, "messageSend", conversationID, key, text)
	if err := cmp.Or(err, check.Err()); err != nil {
		return nil, err
	}
	d.Text = text
	return s.send(ctx, d)
}

// SendPicture appends a picture, which only those who can read the conversation get links to.
func (s *Service) SendPicture(ctx context.Context, conversationID int64, file io.Reader, key *string) (*ent.Message, error) {
	content, err := io.ReadAll(io.LimitReader(file, photo.MaxBytes+1)) // which is enough to refuse it
	if err != nil {
		return nil, err
	}
	d, err := s.draft(ctx, "messagePictureSend", conversationID, key, sha256.Sum256(content))
	if err != nil {
		return nil, err
	}
	if d.Picture, err = s.media.UploadPrivate(ctx, bytes.NewReader(content)); err != nil {
		return nil, err
	}
	return s.send(ctx, d)
}

// SendCard appends a product, pet or order that the sender can see.
func (s *Service) SendCard(ctx context.Context, conversationID int64, kind stored.CardKind, itemID int64, key *string) (*ent.Message, error) {
	d, err := s.draft(ctx, "messageCardSend", conversationID, key, []any{kind, itemID})
	if err != nil {
		return nil, err
	}
	d.Card = &stored.Card{Kind: kind, ItemID: itemID}
	if err := s.describeCard(ctx, d); err != nil {
		return nil, err
	}
	if d.Card.Title == "" {
		return s.repeatOr(ctx, d, apperr.Missing("item", "内容").At("itemId"))
	}
	return s.send(ctx, d)
}

func (s *Service) send(ctx context.Context, d *draft) (*ent.Message, error) {
	if closed, err := s.writesToClosed(ctx, d); err != nil {
		return nil, err
	} else if closed {
		return s.repeatOr(ctx, d, account.ErrClosed.At(conversationField))
	}
	if approaches, err := s.approachesBuyer(ctx, d); err != nil {
		return nil, err
	} else if approaches {
		return s.repeatOr(ctx, d, errApproach)
	}
	return s.sending.Do(d)
}

// writesToClosed reports that the person at the other end has closed their account.
func (s *Service) writesToClosed(ctx context.Context, d *draft) (bool, error) {
	readerID := d.members.CustomerID
	if d.Side == message.SideCustomer {
		if readerID = d.members.PeerID; d.members.WithStore {
			return false, nil
		}
	}
	reader, err := s.accounts.Users.Get(ctx, readerID)
	return reader != nil && reader.Closed, err
}

// approachesBuyer asks again what Start did: the peer may have become a buyer, or the sender staff, since then.
func (s *Service) approachesBuyer(ctx context.Context, d *draft) (bool, error) {
	if d.members.WithStore || d.members.Welcomed || d.Side != message.SideCustomer {
		return false, nil
	}
	if buyer, err := s.isBuyer(ctx, d.members.PeerID); !buyer {
		return false, err
	}
	// The cache may not have heard yet that the buyer has written.
	return s.DB.Conversation.Query().Where(conversation.ID(d.ConversationID), conversation.Welcomed(false)).Exist(ctx)
}

// repeatOr refuses a draft, unless it repeats a message that was sent before the refusal arose.
func (s *Service) repeatOr(ctx context.Context, d *draft, refusal error) (*ent.Message, error) {
	first, err := d.key.First(ctx, s.DB, s.Clock.Now(ctx))
	if err != nil || first.ID == 0 {
		return nil, cmp.Or(err, refusal)
	}
	return s.DB.Message.Get(ctx, first.ID)
}

func (s *Service) describeCard(ctx context.Context, d *draft) error {
	card := d.Card
	switch card.Kind {
	case CardProduct:
		p, err := s.catalog.Product(ctx, card.ItemID)
		if p != nil {
			card.Title, card.Price = p.Name, p.Price
		}
		return err
	case CardPet:
		p, err := s.catalog.Pet(ctx, card.ItemID)
		if p != nil {
			card.Title, card.Price = p.Name, p.Price
		}
		return err
	}
	// Staff can see everyone's orders, and must not show one customer another's.
	o, err := s.orders.Get(ctx, card.ItemID)
	if o != nil && (o.BuyerID == d.SenderID || o.BuyerID == d.members.CustomerID && o.StoreID == d.members.PeerID) {
		card.Title, card.Price = o.Summary(), o.Total
	}
	return err
}

// draft decides all that needs the caller. What can change from one message to the next waits for the lock.
func (s *Service) draft(ctx context.Context, mutation string, conversationID int64, key *string, content any) (*draft, error) {
	d := &draft{Message: ent.Message{ConversationID: conversationID, SenderID: authz.UserID(ctx)}}
	var err error
	if d.members, err = s.members.Get(ctx, conversationID); d.members != nil {
		d.Side, err = SideOf(ctx, d.members)
	}
	if d.Side == message.SideAdmin && err == nil {
		_, _, err = s.Enter(ctx, conversationID)
	}
	if err != nil || d.Side == "" {
		return nil, apperr.At(cmp.Or[error](err, errNoConversation), conversationField)
	}
	if d.members.WithStore {
		seller, err := s.stores.Records.Get(ctx, d.members.PeerID)
		if err != nil {
			return nil, err
		}
		d.storeClosed = seller.Closed
	}
	if key != nil {
		d.SenderKey = []byte(*key)
	}
	d.key, err = idempotency.New(ctx, mutation, key, conversationID, content)
	return d, err
}
