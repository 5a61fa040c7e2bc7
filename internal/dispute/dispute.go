// Package dispute brings the admins in: to rule between a customer and a store, or to answer feedback.
package dispute

import (
	"cmp"
	"context"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/dispute"
	"github.com/pet-home/pethome/internal/chat"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/platform/stream"
	"github.com/pet-home/pethome/internal/store"
)

var errNoDispute = apperr.Missing("dispute", "纠纷").At("id")

// Service keeps disputes and feedback.
type Service struct {
	*platform.Platform
	Feed *stream.Feed[*ent.Dispute]

	chats   *chat.Service
	orders  *order.Service
	inboxes *inbox.Service
}

// New makes the service.
func New(p *platform.Platform, stores *store.Service, chats *chat.Service, orders *order.Service, inboxes *inbox.Service) *Service {
	s := &Service{Platform: p, chats: chats, orders: orders, inboxes: inboxes}
	s.Feed = stream.NewFeed(p.Bus, "dispute", p.Clock, p.Log, stream.Source[*ent.Dispute]{
		Load: func(ctx context.Context, ids []int64) ([]*ent.Dispute, error) {
			return p.DB.Dispute.Query().Where(dispute.IDIn(ids...)).Order(dispute.ByID()).All(ctx)
		},
		ChangedSince: func(ctx context.Context, since time.Time) ([]int64, error) {
			return p.DB.Dispute.Query().Where(dispute.UpdatedAtGTE(since)).IDs(ctx)
		},
		Describe: describe,
	})
	stores.OnClose(refuseOpenDisputes)
	return s
}

func idOf(d *ent.Dispute) int64 { return d.ID }

func describe(d *ent.Dispute) stream.Change {
	return stream.Change{ID: d.ID, Audience: []int64{authz.Platform}, Revision: string(d.Status)}
}

// Get returns a dispute to its customer, its store's staff and admins, and otherwise nil.
func (s *Service) Get(ctx context.Context, id int64) (*ent.Dispute, error) {
	d, err := db.OrNil(s.DB.Dispute.Get(ctx, id))
	if d == nil || d.CustomerID == authz.UserID(ctx) {
		return d, err
	}
	return authz.Reveal(ctx, d, authz.OrderRead, d.StoreID)
}

// Queue pages one store's disputes for its staff, or every store's for admins, oldest first.
func (s *Service) Queue(ctx context.Context, storeID *int64, status *dispute.Status, r page.Request) (*page.Page[*ent.Dispute], error) {
	if err := authz.Require(ctx, authz.OrderRead, input.Or(storeID, authz.Platform)); err != nil {
		return nil, err
	}
	return page.Rows(ctx, r, s.DB.Dispute.Query().Where(db.If(storeID, dispute.StoreID), db.If(status, dispute.StatusEQ)), page.Oldest(idOf))
}

// Own pages the disputes in which the caller is the customer, newest first.
func (s *Service) Own(ctx context.Context, r page.Request) (*page.Page[*ent.Dispute], error) {
	return page.Rows(ctx, r, s.DB.Dispute.Query().Where(dispute.CustomerID(authz.UserID(ctx))), page.Newest(idOf))
}

// Follow pushes every dispute to an admin as it is opened or closed.
func (s *Service) Follow(ctx context.Context) (<-chan *ent.Dispute, error) {
	if err := authz.Require(ctx, authz.DisputeRule, authz.Platform); err != nil {
		return nil, err
	}
	return s.Feed.Follow(ctx, authz.Platform), nil
}

// tell reaches the admins' queue, the customer, the store's managers and whoever opened the dispute, if they still work there.
func (s *Service) tell(ctx context.Context, tx *db.Tx, d *ent.Dispute, title apperr.Phrase, body string) error {
	s.Feed.Changed(tx, describe(d))
	concerned, err := store.Managers(ctx, tx, d.StoreID)
	if err != nil {
		return err
	}
	concerned = append(concerned, d.CustomerID)
	if employed, err := store.Employs(ctx, tx, d.StoreID, d.OpenerID); err != nil {
		return err
	} else if employed {
		concerned = append(concerned, d.OpenerID)
	}
	return s.inboxes.Notify(ctx, tx, inbox.Notice(inbox.KindDispute, d.ID, title, apperr.Verbatim(body)), concerned...)
}

func refuseOpenDisputes(ctx context.Context, tx *db.Tx, storeID int64) error {
	ids, err := tx.Dispute.Query().Where(dispute.StoreID(storeID), dispute.StatusEQ(dispute.StatusOpen)).Order(dispute.ByID()).IDs(ctx)
	return cmp.Or(err, store.StillOpen(apperr.Say("disputes", "纠纷"), ids))
}
