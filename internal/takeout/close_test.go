package takeout_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/migrate"
	"github.com/pet-home/pethome/ent/picture"
	"github.com/pet-home/pethome/internal/apitest"
)

// tablesWith names the tables that hold a text anywhere.
func tablesWith(t *testing.T, shop *apitest.Shop, text string) (names []string) {
	t.Helper()
	for _, table := range migrate.Tables {
		matches := []string{"FALSE"}
		for _, column := range table.Columns {
			matches = append(matches, fmt.Sprintf("CAST(`%s` AS CHAR) LIKE '%%%s%%'", column.Name, text))
		}
		rows, err := shop.DB.QueryContext(t.Context(), fmt.Sprintf("SELECT id FROM `%s` WHERE %s", table.Name, strings.Join(matches, " OR ")))
		require.NoError(t, err)
		if rows.Next() {
			names = append(names, table.Name)
		}
		require.NoError(t, rows.Err())
		require.NoError(t, rows.Close())
	}
	return names
}

func TestClose_ErasesThePersonAndLeavesTheBooksWhole(t *testing.T) {
	t.Parallel()
	l := newLife(t)
	socket, manager := l.mimi.Connect(), l.store.Manager
	// Each of these is read before too, so that a cache would show.
	seen := func() string {
		return string(manager.Do(`query($order: ID!, $booking: ID!, $store: ID!, $post: ID!) {
			order(id: $order) { total note address { detail } buyer { nickname bio } }
			appointment(id: $booking) { petProfile { name } order { contact { name } } }
			adoptions(storeId: $store, status: WITHDRAWN) { nodes { message contact { name } } }
			byName: orders(filter: {nickname: "mimi"}) { totalCount }
			posts { nodes { text likeCount commentCount } }
			found: posts(search: "hidden") { totalCount }
			comments(postId: $post) { nodes { text replyCount } } }`,
			V{"order": l.orderID, "booking": l.booking.ID, "store": l.store.ID, "post": l.friendsPostID}).Body)
	}
	require.Contains(t, seen(), "hidden street")
	require.Subset(t, tablesWith(t, l.Shop, "hidden"), []string{"users", "orders", "appointments", "adoptions", "reviews"})
	require.Contains(t, tablesWith(t, l.Shop, "payerAddress"), "payments")
	mutate(l.mimi, `accountClose(password: "wrong")`).Refused("WRONG_CREDENTIALS", "password")

	closeAccount(l.mimi).OK()

	assert.JSONEq(t, `{"data": {
		"order": {"total": "10.00", "note": null, "address": null, "buyer": {"nickname": "Closed account 已注销", "bio": ""}},
		"appointment": {"petProfile": null, "order": {"contact": null}},
		"adoptions": {"nodes": [{"message": "", "contact": {"name": ""}}]},
		"byName": {"totalCount": 0}, "posts": {"nodes": [{"text": "My cat", "likeCount": 0, "commentCount": 1}]}, "found": {"totalCount": 0},
		"comments": {"nodes": [{"text": "First", "replyCount": 0}]}}}`, seen())
	assert.Empty(t, tablesWith(t, l.Shop, "hidden"))
	assert.NotContains(t, tablesWith(t, l.Shop, "payerAddress"), "payments")
	assert.Equal(t, []string{"phone_codes"}, tablesWith(t, l.Shop, mimisPhone))
	for _, table := range []string{"inboxes", "sessions", "devices", "addresses", "cart_items", "favourites", "pet_profiles", "likes", "phone_codes", "deliveries"} {
		assert.NotContains(t, tablesWith(t, l.Shop, l.mimi.ID), table)
	}
	assert.Zero(t, l.DB.Picture.Query().Where(picture.Used(true)).CountX(t.Context()))
	assert.Equal(t, 4403, socket.CloseCode())
	l.mimi.Do(`{ viewer { balance } }`).Refused("UNAUTHENTICATED")
	assert.Len(t, l.chat.As(l.friend).Ask(`messages { nodes { text } }`).OK().Get("messages.nodes").Array(), 2)
	assert.NotEqual(t, l.mimi.ID, l.SignUp("hidden-mimi").ID)
	closeAccount(l.friend).OK()
}

func TestClose_NobodyCanDealWithAClosedAccount(t *testing.T) {
	t.Parallel()
	l := newLife(t)
	admin, manager, id := l.Admin(), l.store.Manager, `"`+l.mimi.ID+`"`
	closeAccount(l.mimi).OK()

	for _, nickname := range []string{l.mimi.Nickname, "Closed account 已注销", ""} {
		l.Guest().SignIn(nickname, apitest.Password).Refused("WRONG_CREDENTIALS", "input.nickname")
	}
	for name, reply := range map[string]apitest.Reply{
		"reset":   mutate(admin, `userResetCodeIssue(id: `+id+`)`),
		"hire":    mutate(manager, `staffAdd(storeId: "`+l.store.ID+`", userId: `+id+`)`),
		"appoint": mutate(admin, `storeCreate(input: {name: "Another", managerId: `+id+`})`),
		"note":    mutate(admin, `notificationSend(userId: `+id+`, input: {title: "Hello", body: "Hello"})`),
		"start":   admin.StartChat(V{"userId": l.mimi.ID}),
		"write":   l.chat.As(l.friend).Say("Hello?"),
		"answer":  l.storeChat.As(manager).Say("Hello?"),
		"sell":    mutate(manager, `counterSaleRecord(input: {storeId: "`+l.store.ID+`", customerId: `+id+`, lines: [{variantId: "`+l.food.VariantID+`"}]})`),
		"dispute": mutate(manager, `orderDisputeOpen(orderId: "`+l.orderID+`", reason: "late")`),
		"give":    admin.Adjust(l.mimi, "1.00", "again"),
		"refund":  manager.Refund(l.orderID, "1.00"),
	} {
		_, message, _ := reply.Problem()
		assert.Equal(t, "This person has closed their account.", message, name)
	}
	paidByGateway := manager.Do(`{ orders { nodes { id payments { method } } } }`).OK().Get(`nodes.#(payments.0.method=="ALIPAY").id`).String()
	manager.Refund(paidByGateway, "10.00").OK()
	l.Advance(time.Minute)
	assert.Equal(t, "DONE", manager.Order(paidByGateway, `refunds { status }`).Get("refunds.0.status").String())
}

func TestClose_IsRefusedNamingAllThatIsUnfinishedAndErasesNothing(t *testing.T) {
	t.Parallel()
	l := newLife(t)
	mimi := l.mimi
	l.Admin().Adjust(mimi, "25.50", "more").OK()
	returned := mimi.Hold(l.food.Line(1)).OrderID()
	mimi.Scan(mimi.Pay(returned, "ALIPAY"))
	l.Advance(time.Minute)
	named := []string{
		"a balance of ¥5.50",
		"open orders (" + mimi.Hold(l.food.Line(1)).OrderID(),
		"open bookings (" + mimi.Book(l.store.AddService("20.00"), apitest.Start.Add(24*time.Hour)).Booking().ID + ")",
		"open requests for a refund (" + mimi.AskRefund(l.orderID, V{"amount": "1.00"}).RequestID() + ")",
		"open applications to adopt (" + mimi.ApplyFor(l.store.AddStray("Pea")).OK().Get("adoption.id").String() + ")",
		"pending payments (" + mimi.TopUp("1.00", "WECHAT").OK().Get("payment.id").String() + ")",
		"pending refunds (" + mimi.Act(`orderCancel(id: $id)`, returned, "refunds { id }").OK().Get("order.refunds.0.id").String() + ")",
		"open disputes (", "a role in stores (" + l.store.ID + ")",
	}
	mutate(mimi, `orderDisputeOpen(orderId: "`+l.orderID+`", reason: "torn")`).OK()
	mutate(l.store.Manager, `staffAdd(storeId: "`+l.store.ID+`", userId: "`+mimi.ID+`")`).OK()
	before := tablesWith(t, l.Shop, "hidden")

	message := closeAccount(mimi).Refused("INVALID_STATE")

	for _, thing := range named {
		assert.Contains(t, message, thing)
	}
	assert.Contains(t, closeAccount(mimi.With("Accept-Language", "zh")).Refused("INVALID_STATE"), "余额 ¥5.50")
	assert.Contains(t, closeAccount(l.Admin()).Refused("INVALID_STATE"), "the admin role")
	assert.Equal(t, before, tablesWith(t, l.Shop, "hidden"))
}

func TestClose_SparesThePicturesThatAFormerManagerGaveTheStore(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	store := shop.NewStore()
	leaver, shown := store.Manager, store.Manager.PostPicture(2)
	mutate(leaver, `productUpdate(id: "`+store.AddProduct("Hay", "1.00", 1).ID+`", input: {pictureIds: ["`+shown+`"]})`).OK()
	leaver.TryPost(V{"text": "Both", "pictureIds": []string{shown, leaver.PostPicture(3)}}).OK()
	mutate(shop.Admin(), `managerAppoint(storeId: "`+store.ID+`", userId: "`+shop.Customer().ID+`")`).OK()
	mutate(shop.Admin(), `staffRemove(storeId: "`+store.ID+`", userId: "`+leaver.ID+`")`).OK()

	closeAccount(leaver).OK()

	assert.Equal(t, shown, fmt.Sprint(shop.DB.Picture.Query().Where(picture.Used(true)).OnlyIDX(t.Context())))
}

func TestClose_RacingWithAnOrderAGiftOrAPostLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	food, admin := shop.NewStore().AddProduct("Hay", "1.00", 1000), shop.Admin()
	for round := range 6 {
		mimi := shop.Customer()
		closed := make(chan bool, 1)
		go func() { closed <- closeAccount(mimi).Code() == "" }()
		// Posting goes on throughout the password's hashing, so some are on their way at the commit.
		for range round * 2 {
			apitest.Race(3, func(int) apitest.Reply { return mimi.TryPost(V{"text": "hidden"}) })
		}
		raced := apitest.Race(2, func(i int) apitest.Reply {
			if i == 0 {
				return mimi.Hold(food.Line(1))
			}
			return admin.Adjust(mimi, "1.00", shop.Name("key"))
		})
		order, gift := raced[0], raced[1]
		if <-closed {
			assert.NotEmpty(t, order.Code())
			assert.NotEmpty(t, gift.Code())
			assert.Zero(t, admin.Do(`query($id: ID) { posts(authorId: $id) { totalCount } }`, V{"id": mimi.ID}).OK().Get("totalCount").Int())
		} else {
			assert.True(t, order.Code() == "" || gift.Code() == "")
		}
	}
}
