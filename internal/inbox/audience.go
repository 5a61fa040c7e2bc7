package inbox

import (
	"slices"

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

// reach says which audiences a person is in, and since when. Ids follow time, so "since" is the id of
// the account, role or order that let them in, and they get the announcements with higher ids.
type reach struct {
	userID int64
	since  map[audience]int64
}

func newReach(userID int64) reach {
	return reach{userID, map[audience]int64{{name: announcement.AudienceEveryone}: userID}}
}

// reachOf costs the same however many other people there are.
func reachOf(ctx context.Context, client *ent.Client, userIDs ...int64) (map[int64]reach, error) {
	reaches := make(map[int64]reach, len(userIDs))
	for _, id := range userIDs {
		reaches[id] = newReach(id)
	}
	join := func(userID int64, a audience, since int64) {
		if known, ok := reaches[userID].since[a]; !ok || since < known {
			reaches[userID].since[a] = since
		}
	}
	for chunk := range slices.Chunk(userIDs, peoplePerRound) {
		roles, err := client.Role.Query().Where(role.UserIDIn(chunk...)).All(ctx)
		if err != nil {
			return nil, err
		}
		for _, r := range roles {
			for _, name := range audiencesOf[r.Name] {
				join(r.UserID, audience{name: name}, r.ID)
			}
		}
		var firstOrders []struct {
			BuyerID int64 `json:"buyer_id"`
			StoreID int64 `json:"store_id"`
			Min     int64 `json:"min"`
		}
		err = client.Order.Query().Where(order.BuyerIDIn(chunk...), order.PaidAtNotNil()).
			GroupBy(order.FieldBuyerID, order.FieldStoreID).Aggregate(ent.Min(order.FieldID)).Scan(ctx, &firstOrders)
		if err != nil {
			return nil, err
		}
		for _, first := range firstOrders {
			join(first.BuyerID, audience{announcement.AudienceStoreCustomers, first.StoreID}, first.Min)
		}
	}
	return reaches, nil
}

var audiencesOf = map[role.Name][]announcement.Audience{
	role.NameStaff:   {announcement.AudienceStaff},
	role.NameManager: {announcement.AudienceStaff, announcement.AudienceManagers},
	role.NameAdmin:   {announcement.AudienceAdmins},
}

func (r reach) includes(a *ent.Announcement) bool {
	since, ok := r.since[audience{a.Audience, a.StoreID}]
	return ok && a.ID > since && a.SenderID != r.userID
}

// inInbox is includes for a query, and leaves out what went only by SMS or push.
func (r reach) inInbox() predicate.Announcement {
	var audiences []predicate.Announcement
	for a, since := range r.since {
		audiences = append(audiences, announcement.And(announcement.AudienceEQ(a.name), announcement.StoreID(a.storeID), announcement.IDGT(since)))
	}
	return announcement.And(announcement.InApp(true), announcement.SenderIDNEQ(r.userID), announcement.Or(audiences...))
}
