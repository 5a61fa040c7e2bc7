package inbox

import (
	"context"
	"slices"
	"time"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/announcement"
	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/ent/predicate"
	"github.com/pet-home/pethome/ent/role"
)

type audience struct {
	name    announcement.Audience
	storeID int64
}

// entry is when a person joined an audience. Ids follow time, so they get the announcements with a higher
// id than the account, role or order that let them in. A promotion or a payment comes later than its
// row's id, and so has a time as well.
type entry struct {
	id int64
	at time.Time
}

// reach says which audiences a person is in, and since when.
type reach struct {
	userID int64
	since  map[audience]entry
}

func newReach(userID int64) reach {
	return reach{userID, map[audience]entry{{name: announcement.AudienceEveryone}: {id: userID}}}
}

// join keeps the earliest way in.
func (r reach) join(a audience, e entry) {
	if known, ok := r.since[a]; !ok || e.at.Before(known.at) || e.at.Equal(known.at) && e.id < known.id {
		r.since[a] = e
	}
}

// reachOf costs the same however many other people there are.
func reachOf(ctx context.Context, client *ent.Client, userIDs ...int64) (map[int64]reach, error) {
	reaches := make(map[int64]reach, len(userIDs))
	for _, id := range userIDs {
		reaches[id] = newReach(id)
	}
	for chunk := range slices.Chunk(userIDs, peoplePerRound) {
		roles, err := client.Role.Query().Where(role.UserIDIn(chunk...)).All(ctx)
		if err != nil {
			return nil, err
		}
		for _, held := range roles {
			switch r := reaches[held.UserID]; held.Name {
			case role.NameAdmin:
				r.join(audience{name: announcement.AudienceAdmins}, entry{id: held.ID})
			case role.NameManager:
				r.join(audience{name: announcement.AudienceManagers}, entry{held.ID, held.CreatedAt})
				fallthrough
			case role.NameStaff:
				r.join(audience{name: announcement.AudienceStaff}, entry{id: held.ID})
			}
		}
		orders, err := client.Order.Query().Where(firstPaidAtEachStore(chunk)).Select(order.FieldBuyerID, order.FieldStoreID, order.FieldPaidAt).All(ctx)
		if err != nil {
			return nil, err
		}
		for _, o := range orders {
			reaches[o.BuyerID].join(audience{announcement.AudienceStoreCustomers, o.StoreID}, entry{o.ID, *o.PaidAt})
		}
	}
	return reaches, nil
}

func firstPaidAtEachStore(buyerIDs []int64) predicate.Order {
	return order.And(order.BuyerIDIn(buyerIDs...), func(s *sql.Selector) {
		firsts := sql.Dialect(s.Dialect()).Select(order.FieldBuyerID, order.FieldStoreID, sql.Min(order.FieldPaidAt)).
			From(sql.Table(order.Table)).GroupBy(order.FieldBuyerID, order.FieldStoreID)
		order.BuyerIDIn(buyerIDs...)(firsts)
		s.Where(sql.P(func(b *sql.Builder) {
			b.WriteString("(").IdentComma(order.FieldBuyerID, order.FieldStoreID, order.FieldPaidAt).WriteString(") IN (").Join(firsts).WriteString(")")
		}))
	})
}

func (r reach) includes(a *ent.Announcement) bool {
	since, ok := r.since[audience{a.Audience, a.StoreID}]
	return ok && a.ID > since.id && !a.CreatedAt.Before(since.at) && a.SenderID != r.userID
}

// inInbox is includes for a query, and leaves out what went only by SMS or push.
func (r reach) inInbox() predicate.Announcement {
	var audiences []predicate.Announcement
	for a, since := range r.since {
		match := []predicate.Announcement{announcement.AudienceEQ(a.name), announcement.StoreID(a.storeID), announcement.IDGT(since.id)}
		if !since.at.IsZero() {
			match = append(match, announcement.CreatedAtGTE(since.at))
		}
		audiences = append(audiences, announcement.And(match...))
	}
	return announcement.And(announcement.InApp(true), announcement.SenderIDNEQ(r.userID), announcement.Or(audiences...))
}
