package inbox_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

func markRead(c *client, id string) apitest.Reply { return byID(c, "notificationMarkRead", id) }

func TestMarks_KeepAnOffsetAndTheSetBeyondIt(t *testing.T) {
	shop := newShop(t)
	admin, reader, other := shop.Admin(), shop.Customer(), shop.Customer()
	for _, audience := range []string{"EVERYONE", "STAFF", "EVERYONE", "EVERYONE", "EVERYONE"} {
		announce(admin, "Sale", V{"audience": audience}).OK()
	}
	ids := pluck(listed(reader), "id") // of numbers 1, 3, 4 and 5
	readerID, err := strconv.ParseInt(reader.ID, 10, 64)
	require.NoError(t, err)

	for _, step := range []struct {
		mark, unread int
		read, stored string
	}{
		{1, 3, "[false true false false]", "0 [3]"},
		{1, 3, "[false true false false]", "0 [3]"},
		{3, 2, "[false true false true]", "0 [3 5]"},
		{0, 1, "[true true false true]", "3 [5]"},
		{2, 0, "[true true true true]", "5 []"},
	} {
		markRead(reader, ids[step.mark]).OK()
		box := shop.DB.Inbox.GetX(t.Context(), readerID)
		assert.Equal(t, step.stored, fmt.Sprint(box.AnnouncementsRead, box.ReadBeyond))
		assert.Equal(t, step.read, fmt.Sprint(pluck(listed(reader), "read")))
		assert.Equal(t, step.unread, unread(reader))
	}
	assert.Equal(t, 4, unread(other))
}

func TestMarks_CoverOnlyYourOwnItemsSoFar(t *testing.T) {
	shop := newShop(t)
	admin, reader, manager := shop.Admin(), shop.Customer(), shop.NewStore().Manager
	start := inboxCursor(reader)
	announce(admin, "managers", V{"audience": "MANAGERS"}).OK()
	note(admin, manager, "theirs").OK()
	for _, id := range append(pluck(listed(manager), "id"), reader.ID) {
		markRead(reader, id).Refused("NOT_FOUND", "id")
	}

	note(admin, reader, "one").OK()
	note(admin, reader, "two").OK()
	announce(admin, "three").OK()
	for range 2 {
		markRead(reader, listed(reader)[0].Get("id").String()).OK()
		assert.Equal(t, 2, unread(reader))
	}
	reader.Do(`mutation { notificationsMarkAllRead {` + apitest.Errors + `} }`).OK()
	assert.Zero(t, unread(reader))
	assert.Equal(t, 3, unread(manager))

	announce(admin, "four").OK()
	note(admin, reader, last).OK()
	assert.Equal(t, 2, unread(reader))
	assert.Equal(t, []string{"true", "true", "true", "false"}, pluck(heard(follow(reader, start)), "read"), "a replay shows the marks")
}

func TestRace_MarksAreAllKept(t *testing.T) {
	shop := newShop(t)
	reader := shop.Customer()
	for range 9 {
		announce(shop.Admin(), "Sale").OK()
	}
	ids := pluck(listed(reader), "id")[1:]

	replies := apitest.Race(len(ids), func(i int) apitest.Reply { return markRead(reader, ids[i]) })

	assert.Equal(t, map[string]int{"": 8}, apitest.Tally(replies))
	assert.Equal(t, 1, unread(reader))
}

func TestList_PagesStayPutWhileItemsArrive(t *testing.T) {
	shop := newShop(t)
	admin, reader := shop.Admin(), shop.Customer()
	note(admin, reader, "1").OK()
	announce(admin, "2").OK()
	announce(admin, "3").OK()
	note(admin, reader, "4").OK()
	first := listPage(reader, 2, nil).OK().Get("notifications")

	announce(admin, "5").OK()
	note(admin, reader, "6").OK()
	second := listPage(reader, 2, first.Get("pageInfo.endCursor").String()).OK().Get("notifications")

	assert.Equal(t, `[["4","3"],4,true]`, first.Get("[nodes.#.title,totalCount,pageInfo.hasNextPage]").Raw)
	assert.Equal(t, `[["2","1"],6,false]`, second.Get("[nodes.#.title,totalCount,pageInfo.hasNextPage]").Raw)
	listPage(reader, 101, nil).Refused("INVALID_INPUT", "first")
	listPage(reader, 2, "nonsense").Refused("INVALID_INPUT", "after")
}

func TestUnread_FollowsChangesThatAnotherServerTook(t *testing.T) {
	shop := newShop(t)
	admin, reader := shop.Admin(), shop.Customer()
	elsewhere := reader.On(shop.Other())
	awaitUnread := func(want int) {
		require.Eventually(t, func() bool { return unread(elsewhere) == want }, apitest.Patience, 20*time.Millisecond)
	}
	awaitUnread(0)
	note(admin, reader, "Hello").OK()
	awaitUnread(1)
	announce(admin, "Sale").OK()
	awaitUnread(2)
	byID(reader, "notificationMarkRead", listed(reader)[0].Get("id").String()).OK()
	awaitUnread(1)
}

func TestList_CostsTheSameWhateverThePageSize(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.WithoutRedis)
	reader := shop.Customer()
	for range 3 {
		note(shop.Customer(), reader, "Hello").OK()
		announce(shop.Admin(), "Sale").OK()
	}
	cost := func(size int) int {
		once := func() int {
			announce(shop.Admin(), "Sale").OK() // which drops the kept pages
			return shop.Statements(func() { listPage(reader, size, nil).OK() })
		}
		return min(once(), once(), once())
	}
	assert.Positive(t, cost(1))
	assert.Equal(t, cost(1), cost(20))
	assert.Zero(t, shop.Statements(func() { listPage(reader, 20, nil).OK() }), "a page that is asked for again")
}
