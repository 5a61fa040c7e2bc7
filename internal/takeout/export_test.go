package takeout_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

func TestExport_HoldsAllThatIsTheCallersAndNothingOfOthers(t *testing.T) {
	t.Parallel()
	l := newLife(t)
	l.friend.AddAddress("friend's street")

	file := download(l.Shop, exportLink(t, l.mimi))

	require.True(t, json.Valid(file.Body), "%s", file.Body)
	assert.Equal(t, "private, no-store", file.Header.Get("Cache-Control"))
	for path, want := range map[string]string{
		"profile.0.id": l.mimi.ID, "profile.0.nickname": "hidden-mimi", "profile.0.phone": "+86" + mimisPhone, "sessions.#": "1", "devices.#": "1",
		"addresses.0.detail": "hidden street", "cart.0.name": "Cat food", "favourites.0.itemId": l.food.ID, "petProfiles.0.name": "hidden dog",
		"orders.#": "3", "orders.0.id": l.orderID, "orders.0.total": "10.00", "orders.0.address.detail": "hidden street", "orderLines.0.name": "Cat food",
		"payments.#.method": `["WALLET","ALIPAY","WALLET"]`, "wallet.#.change": `["30.00","-10.00","-20.00"]`, "bookings.0.status": "DONE",
		"adoptions.0.contact.name": "hidden name", "posts.0.text": "hidden post", "pictures.#": "1", "comments.#.text": `["reply of Mimi's"]`,
		"likes.0.postId": l.friendsPostID, "conversations.#": "2", "messages.#.text": `["Hello from Mimi"]`, `notifications.#(kind=="COMMENT").body`: "Nice",
	} {
		assert.Equal(t, want, file.Get(path).String(), path)
	}
	assert.NotRegexp(t, "friend's|reporter's|argon2|"+l.mimi.Token, string(file.Body))
	l.mimi.AskRefund(l.orderID, apitest.V{"amount": "1.00", "reason": "hidden reason"}).OK()
	managers := download(l.Shop, exportLink(t, l.store.Manager))
	assert.Equal(t, "MANAGER", managers.Get("roles.0.role").String())
	assert.NotRegexp(t, "hidden|a flat|"+mimisPhone, string(managers.Body))
}

func TestExport_ListsEachOfManyRecordsOnce(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	mimi := shop.Customer()
	userID, _ := strconv.ParseInt(mimi.ID, 10, 64)
	var rows []*ent.FeedbackCreate
	var texts []string
	require.NoError(t, shop.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error {
		for i := range 401 {
			texts = append(texts, strconv.Itoa(i))
			rows = append(rows, tx.Feedback.Create().SetID(tx.NewID()).SetAuthorID(userID).SetText(texts[i]).SetCreatedAt(tx.Now()))
		}
		return tx.Feedback.CreateBulk(rows...).Exec(ctx)
	}))

	assert.Equal(t, texts, apitest.Strings(download(shop, exportLink(t, mimi)).Get("feedback.#.text")))
}

func TestExport_LinkCannotBeAlteredAndDiesWithTimeOrItsSession(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	mimi, other := shop.Customer(), shop.Customer()
	link := exportLink(t, mimi)

	assert.Equal(t, http.StatusNotFound, download(shop, strings.Replace(link, mimi.ID, other.ID, 1)).Status)
	assert.Equal(t, http.StatusNotFound, download(shop, strings.Split(link, "?")[0]).Status)
	shop.MoveClock(10*time.Minute - time.Second)
	assert.Equal(t, http.StatusOK, shop.Other().Guest().Send(http.MethodGet, link, "", nil).Status)
	shop.MoveClock(time.Second)
	assert.Equal(t, http.StatusGone, download(shop, link).Status)

	link = exportLink(t, mimi)
	mimi.Session(mimi.SignIn(mimi.Nickname, apitest.Password))
	mutate(mimi, "signOut").OK()
	assert.Equal(t, http.StatusForbidden, download(shop, link).Status)
}
