package takeout_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

func mutate(c *apitest.Client, call string) apitest.Reply {
	return c.Do(`mutation { ` + call + ` {` + apitest.Errors + `} }`)
}

func closeAccount(c *apitest.Client) apitest.Reply {
	return mutate(c, `accountClose(password: "`+apitest.Password+`")`)
}

func exportLink(t *testing.T, c *apitest.Client) string {
	t.Helper()
	link, err := url.Parse(c.Do(`mutation { accountExport { export { url } } }`).OK().Get("export.url").String())
	require.NoError(t, err)
	return link.RequestURI()
}

func download(shop *apitest.Shop, link string) apitest.Reply {
	return shop.Guest().Send(http.MethodGet, link, "", nil)
}

// life is a customer who has used most of the shop, and has nothing unfinished. All that is theirs alone says "hidden".
type life struct {
	*apitest.Shop
	store           apitest.Store
	food            apitest.Product
	mimi, friend    *apitest.Client
	chat, storeChat apitest.Chat
	booking         apitest.Booking

	orderID, postID, friendsPostID string
}

const mimisPhone = "13912345678"

func newLife(t *testing.T) *life {
	t.Helper()
	relay := apitest.NewRelay(t)
	shop := apitest.New(t, relay.Route, apitest.WithSandbox, apitest.LongSessions)
	l := &life{Shop: shop, store: shop.NewStore(), mimi: relay.PhoneOwner(shop, mimisPhone), friend: shop.Customer()}
	mimi, manager, contact := l.mimi, l.store.Manager, V{"name": "hidden name", "phone": mimisPhone}
	mutate(mimi, `profileUpdate(input: {nickname: "hidden-mimi", bio: "hidden bio"})`).OK()
	mimi.Nickname = "hidden-mimi"
	shop.Admin().Adjust(mimi, "30.00", "gift").OK()

	l.food = l.store.AddProduct("Cat food", "10.00", 9)
	l.store.Deliver("0.00", "0.00")
	l.orderID = mimi.Place(V{"lines": []V{l.food.Line(1)}, "payWith": "WALLET", "addressId": mimi.AddAddress("hidden street"), "note": "hidden note"}).OrderID()
	manager.Ship(l.orderID, "SF1").OK()
	mimi.Receive(l.orderID).OK()
	mutate(mimi, `cartAdd(input: {variantId: "`+l.food.VariantID+`"})`).OK()
	mutate(mimi, `favouriteAdd(itemId: "`+l.food.ID+`")`).OK()
	paid := mimi.Place(V{"lines": []V{l.food.Line(1)}, "contact": contact}).OrderID()
	mimi.Scan(mimi.Pay(paid, "ALIPAY"))

	l.store.HireGroomer()
	l.booking = mimi.Book(l.store.AddService("20.00"), shop.Now().Add(time.Hour), V{"contact": contact, "petProfileId": mimi.AddProfile(V{"name": "hidden dog"})}).Booking()
	shop.Advance(time.Hour)
	manager.ActOn("appointmentCheckIn", l.booking.ID).OK()
	manager.ActOn("appointmentFinish", l.booking.ID).OK()
	mimi.Receive(paid).OK()
	application := mimi.Do(`mutation($id: ID!, $contact: ContactInput!) { adoptionApply(input: {petId: $id, message: "a flat", contact: $contact}) { adoption { id } } }`,
		V{"id": l.store.AddStray("Bean"), "contact": contact}).OK().Get("adoption.id").String()
	mimi.ActOn("adoptionWithdraw", application).OK()

	l.postID = mimi.TryPost(V{"text": "hidden post", "pictureIds": []string{mimi.PostPicture(2)}}).OK().Get("post.id").String()
	l.friend.Comment(l.postID, "", "Nice")
	l.friend.TryReport("POST", l.postID, "reporter's reason").OK()
	l.friendsPostID = l.friend.Publish("My cat")
	thread := l.friend.Comment(l.friendsPostID, "", "First")
	mimi.Comment(l.friendsPostID, thread, "reply of Mimi's")
	mimi.ActOn("postLike", l.friendsPostID).OK()
	l.chat, l.storeChat = mimi.ChatWith(l.friend), mimi.ChatWithStore(l.store)
	l.chat.Say("Hello from Mimi").OK()
	l.chat.As(l.friend).Say("friend's confidence").OK()
	return l
}
