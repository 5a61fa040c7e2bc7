package inbox_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/db"
)

type (
	V      = apitest.V
	client = apitest.Client
)

const (
	itemFields = ` id cursor kind sender { id } subjectId title body channels read `
	// last is the title of the item up to which a test reads a socket.
	last = "the end"
)

func newShop(t *testing.T) *apitest.Shop {
	t.Helper()
	t.Parallel()
	return apitest.New(t)
}

func written(title string, more []V) V {
	input := V{"title": title, "body": "text"}
	for _, fields := range more {
		maps.Copy(input, fields)
	}
	return input
}

func via(channels ...string) V { return V{"channels": append([]string{}, channels...)} }

func announce(admin *client, title string, more ...V) apitest.Reply {
	return admin.Do(`mutation($input: AnnouncementInput!) { announcementSend(input: $input) {`+apitest.Errors+`} }`, V{"input": written(title, more)})
}

func note(from, to *client, title string, more ...V) apitest.Reply {
	return from.Do(`mutation($to: ID!, $input: NoteInput!) { notificationSend(userId: $to, input: $input) {`+apitest.Errors+`} }`,
		V{"to": to.ID, "input": written(title, more)})
}

// byID sends a mutation whose only argument is an id.
func byID(c *client, mutation, id string) apitest.Reply {
	return c.Do(`mutation($id: ID!) { `+mutation+`(id: $id) {`+apitest.Errors+`} }`, V{"id": id})
}

func changeRole(admin *client, mutation string, store apitest.Store, person *client) {
	admin.Do(`mutation($store: ID!, $user: ID!) { `+mutation+`(storeId: $store, userId: $user) {`+apitest.Errors+`} }`,
		V{"store": store.ID, "user": person.ID}).OK()
}

func prefer(c *client, preferences V) {
	c.Do(`mutation($input: NotificationPreferencesInput!) { notificationPreferencesUpdate(input: $input) {`+apitest.Errors+`} }`,
		V{"input": preferences}).OK()
}

func listPage(c *client, first int, after any) apitest.Reply {
	return c.Do(`query($first: Int, $after: String) { viewer { notifications(first: $first, after: $after) {
		nodes {`+itemFields+`} totalCount pageInfo { hasNextPage endCursor } } } }`, V{"first": first, "after": after})
}

// listedBy reads the whole inbox in pages of this size, and returns it oldest first.
func listedBy(c *client, size int) (items []gjson.Result) {
	for after, more := any(nil), true; more; {
		page := listPage(c, size, after).OK().Get("notifications")
		items = append(items, page.Get("nodes").Array()...)
		after, more = page.Get("pageInfo.endCursor").String(), page.Get("pageInfo.hasNextPage").Bool()
	}
	slices.Reverse(items)
	return items
}

func listed(c *client) []gjson.Result { return listedBy(c, 100) }

func pluck(items []gjson.Result, path string) []string {
	return db.Map(items, func(item gjson.Result) string { return item.Get(path).String() })
}

func titles(items []gjson.Result) []string { return pluck(items, "title") }

func unread(c *client) int {
	return int(c.Do(`{ viewer { unreadNotifications } }`).OK().Get("unreadNotifications").Int())
}

func inboxCursor(c *client) string {
	return c.Do(`{ viewer { inboxCursor } }`).OK().Get("inboxCursor").String()
}

func follow(c *client, after any) *apitest.Socket {
	return c.Subscribe(`subscription($after: String) { notificationAdded(after: $after) {`+itemFields+`} }`, V{"after": after})
}

// heard returns the events before the one titled last, and closes the socket.
func heard(socket *apitest.Socket) (items []gjson.Result) {
	defer socket.Conn.Close()
	for item := socket.Next().OK(); item.Get("title").String() != last; item = socket.Next().OK() {
		items = append(items, item)
	}
	return items
}

// addCrowd writes accounts straight to the database, since hashing so many passwords would take minutes.
func addCrowd(t *testing.T, shop *apitest.Shop, size int) (ids []string) {
	t.Helper()
	require.NoError(t, shop.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error {
		people, err := db.Insert(ctx, tx.User.CreateBulk, db.Map(make([]int, size), func(int) *ent.UserCreate {
			name := shop.Name("crowd")
			return tx.User.Create().SetID(tx.NewID()).SetNickname(name).SetFoldedNickname(name).SetPasswordHash("none").SetCreatedAt(tx.Now())
		}))
		for i := 0; i < len(people) && err == nil; i++ {
			ids, err = append(ids, fmt.Sprint(people[i].ID)), inbox.Create(ctx, tx, people[i].ID)
		}
		return err
	}))
	return ids
}
