package inbox_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

// resumesExactly requires each item's cursor to yield the items after it.
func resumesExactly(t *testing.T, reader *client, items []gjson.Result) {
	t.Helper()
	for i, item := range items {
		require.Equal(t, titles(items[i+1:]), titles(heard(follow(reader, item.Get("cursor").String()))), "after %s", item.Raw)
	}
}

func TestProperty_AnyCursorResumesWithExactlyTheLaterItems(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			shop, random := newShop(t), rand.New(rand.NewPCG(seed, 0))
			admin, reader, other := shop.Admin(), shop.Customer(), shop.Customer()
			start, live := inboxCursor(reader), follow(reader.On(shop.Other()), nil)
			actions := []func(title string) apitest.Reply{
				func(title string) apitest.Reply { return note(admin, reader, "mine "+title) },
				func(title string) apitest.Reply { return announce(admin, "mine "+title) },
				func(title string) apitest.Reply { return note(admin, other, title) },
				func(title string) apitest.Reply { return announce(admin, title, V{"audience": "STAFF"}) },
				func(title string) apitest.Reply { return announce(admin, title, via("PUSH")) },
			}
			var want []string
			for step := 0; len(want) < 24; {
				action := random.IntN(len(actions))
				for range 1 + random.IntN(3) {
					step++
					if actions[action](fmt.Sprint(step)).OK(); action < 2 {
						want = append(want, fmt.Sprint("mine ", step))
					}
				}
			}
			fromList := listedBy(reader, 1+random.IntN(5))
			actions[random.IntN(2)]("").OK()
			want, fromList = append(want, "mine"), append(fromList, listed(reader)[len(want)])
			note(admin, reader, last).OK()

			for _, items := range [][]gjson.Result{fromList, heard(live), heard(follow(reader, start))} {
				require.Equal(t, want, titles(items))
				resumesExactly(t, reader, items)
			}
		})
	}
}

func TestFollow_ReplaysMoreThanOneBatchOfEachLog(t *testing.T) {
	shop := newShop(t)
	admin, reader := shop.Admin(), shop.Customer()
	start := inboxCursor(reader)
	want := make([]string, 140)
	for i := range want {
		if want[i] = fmt.Sprint(i); i < 66 || i > 135 {
			announce(admin, want[i]).OK()
		} else {
			note(admin, reader, want[i]).OK()
		}
	}
	announce(admin, last).OK()

	assert.Equal(t, want, titles(heard(follow(reader, start))))
}

func TestRace_AReaderWhoKeepsReconnectingGetsEachItemOnce(t *testing.T) {
	shop := newShop(t)
	const senders, each = 4, 12
	admin, reader := shop.Admin(), shop.Customer()
	servers := []*apitest.Server{shop.Server, shop.Other()}
	cursor, sent := inboxCursor(reader), make(chan []apitest.Reply, 1)
	go func() {
		sent <- apitest.Race(senders, func(sender int) (reply apitest.Reply) {
			for i := 0; i < each && (i == 0 || reply.Code() == ""); i++ {
				from, title := admin.On(servers[i/2%2]), fmt.Sprintf("%d-%02d", sender, i)
				if (sender+i)%2 == 0 {
					reply = announce(from, title)
				} else {
					reply = note(from, reader, title)
				}
			}
			return reply
		})
	}()

	var got []string
	for visit := 0; len(got) < senders*each; visit++ {
		socket := follow(reader.On(servers[visit%2]), cursor)
		for range min(1+visit%5, senders*each-len(got)) {
			item := socket.Next().OK()
			got, cursor = append(got, item.Get("title").String()), item.Get("cursor").String()
		}
		require.NoError(t, socket.Conn.Close())
	}

	require.Equal(t, map[string]int{"": senders}, apitest.Tally(<-sent))
	assert.EventuallyWithT(t, func(c *assert.CollectT) { assert.ElementsMatch(c, titles(listed(reader)), got) }, apitest.Patience, 20*time.Millisecond)
	for sender := range byte(senders) {
		own := slices.DeleteFunc(slices.Clone(got), func(title string) bool { return title[0] != '0'+sender })
		assert.IsIncreasing(t, own)
	}
	announce(admin, last).OK()
	assert.Empty(t, heard(follow(reader, cursor)))
}

func TestFollow_KeepsANoteAheadOfAnAnnouncementThatOvertakesItsNews(t *testing.T) {
	shop := newShop(t)
	admin, reader := shop.Admin(), shop.Customer()
	socket := follow(reader, nil)
	note(admin, reader, "note").OK()
	socket.Next().OK()
	first := shop.DB.Notification.Query().OnlyX(t.Context())
	require.NoError(t, shop.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error { // as another server would, whose news is late
		return cmp.Or(tx.Inbox.UpdateOneID(first.UserID).AddLastSeq(1).Exec(ctx), tx.Notification.Create().SetID(tx.NewID()).SetUserID(first.UserID).
			SetSeq(first.Seq+1).SetAfterAnnouncement(first.AfterAnnouncement).SetContent(first.Content).SetCreatedAt(tx.Now()).Exec(ctx))
	}))

	announce(admin, last).OK()

	assert.Equal(t, []string{"note"}, titles(heard(socket)))
}

func TestFollow_IsLiveOnlyWithoutACursorAndRefusesAStrangeOne(t *testing.T) {
	shop := newShop(t)
	admin, reader, other := shop.Admin(), shop.Customer(), shop.Customer()
	announce(admin, "old").OK()
	note(admin, other, "old").OK()
	for _, cursor := range []string{"", "nonsense", inboxCursor(other)} {
		follow(reader, cursor).Next().Refused("INVALID_INPUT", "after")
	}

	socket := follow(reader, nil)
	announce(admin, last).OK()
	assert.Empty(t, heard(socket))
}
