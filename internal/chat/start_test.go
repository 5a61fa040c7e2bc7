package chat_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestStart_RefusesWhatIsNotOneOtherPersonOrOpenStore(t *testing.T) {
	shop := newShop(t)
	mimi, home, closed := shop.Customer(), shop.NewStore(), shop.NewStore()
	act(shop.Admin(), "storeClose", closed.ID)
	mimi.ChatWithStore(home)

	mimi.StartChat(V{}).Refused("INVALID_INPUT", "userId")
	mimi.StartChat(V{"userId": home.Manager.ID, "storeId": home.ID}).Refused("INVALID_INPUT", "userId")
	mimi.StartChat(V{"userId": mimi.ID}).Refused("INVALID_INPUT", "userId")
	mimi.StartChat(V{"userId": home.ID}).Refused("NOT_FOUND", "userId")
	mimi.StartChat(V{"storeId": home.Manager.ID}).Refused("NOT_FOUND", "storeId")
	mimi.StartChat(V{"storeId": closed.ID}).Refused("INVALID_STATE", "storeId")
	home.Manager.StartChat(V{"storeId": home.ID}).Refused("INVALID_INPUT", "storeId")
	shop.Guest().StartChat(V{"storeId": home.ID}).Refused("UNAUTHENTICATED")
}

func TestStart_RacingFromBothEndsMakesOneConversation(t *testing.T) {
	shop := newShop(t)
	people := []*apitest.Client{shop.Customer(), shop.Customer().On(shop.Other())}

	replies := apitest.Race(8, func(i int) apitest.Reply { return people[i%2].StartChat(V{"userId": people[1-i%2].ID}) })

	for _, reply := range replies {
		assert.Equal(t, replies[0].OK().Raw, reply.OK().Raw)
	}
}

func TestAccess_AnyOfTheStoresStaffCanAnswer(t *testing.T) {
	shop := newShop(t)
	mimi, home := shop.Customer(), shop.NewStore()
	chat := mimi.ChatWithStore(home)
	chat.Say("Is the kitten still there?").OK()

	for _, staff := range []*apitest.Client{home.Manager, home.Hire().On(shop.Other())} {
		answer := chat.As(staff).Say("Yes").OK().Get("message")
		assert.Equal(t, "PEER", answer.Get("side").String())
		assert.Equal(t, staff.ID, answer.Get("sender.id").String())
	}
	assert.JSONEq(t, `{"side":"CUSTOMER","customer":{"id":"`+mimi.ID+`"},"peer":null,"store":{"id":"`+home.ID+`"},"lastSeq":3}`,
		chat.Ask(`side customer { id } peer { id } store { id } lastSeq`).OK().Raw)
}

func TestAccess_OutsidersCannotTellThatAConversationExists(t *testing.T) {
	shop := newShop(t)
	mimi, home := shop.Customer(), shop.NewStore()
	former, food := home.Hire(), home.AddProduct("Cat food", "1.00", 1)
	dismiss(home, former)
	outsiders := []*apitest.Client{shop.Customer(), shop.NewStore().Manager, former, shop.Admin()}
	refused := func(chat apitest.Chat, c *apitest.Client) {
		chat = chat.As(c)
		assert.True(t, chat.Hidden())
		chat.Say("Hello").Refused("NOT_FOUND", "conversationId")
		sendCard(c, chat, "PRODUCT", food.ID, nil).Refused("NOT_FOUND", "conversationId")
		sendPicture(c, chat, picture(t, 8), nil).Refused("NOT_FOUND", "conversationId")
		chat.MarkRead(nil).Refused("NOT_FOUND", "id")
		chat.Follow(0).Next().Refused("NOT_FOUND")
	}

	withStore, withStaff := mimi.ChatWithStore(home), mimi.ChatWith(home.Hire())
	for _, c := range outsiders {
		refused(withStore, c)
		refused(withStaff, c)
		c.Do(`query($id: ID!) { storeConversations(storeId: $id) { totalCount } }`, V{"id": home.ID}).Refused("FORBIDDEN")
		followList(c, home.ID).Next().Refused("FORBIDDEN")
	}
	refused(withStaff, home.Manager)
	refused(mimi.InChat("1"), mimi)
}

func TestApproach_StaffCannotReachABuyerFirst(t *testing.T) {
	shop := newShop(t)
	buyer, home := shop.Customer(), shop.NewStore()
	staff, food := home.Hire(), home.AddProduct("Cat food", "1.00", 1)
	early, hiredLater := staff.ChatWith(buyer), shop.Customer()
	early.Say("Before any order", V{"key": "first"}).OK()
	beforeHiring := hiredLater.ChatWith(buyer)
	buyAt(home, buyer)
	home.Manager.Do(`mutation($store: ID!, $user: ID!) { staffAdd(storeId: $store, userId: $user) {`+apitest.Errors+`} }`,
		V{"store": home.ID, "user": hiredLater.ID}).OK()

	home.Manager.StartChat(V{"userId": buyer.ID}).Refused("FORBIDDEN")
	note(staff, buyer, nil).Refused("FORBIDDEN")
	beforeHiring.Say("Psst").Refused("FORBIDDEN")
	staff.ChatWith(buyer).Say("Psst").Refused("FORBIDDEN")
	sendCard(staff, early, "PRODUCT", food.ID, nil).Refused("FORBIDDEN")
	sendPicture(staff, early, picture(t, 8), nil).Refused("FORBIDDEN")
	assert.EqualValues(t, 1, early.Say("Before any order", V{"key": "first"}).OK().Get("message.seq").Int(), "a repeat")

	early.As(buyer.On(shop.Other())).Say("Who is this?").OK()
	early.Say("The store").OK()
	buyer.ChatWith(home.Manager).As(home.Manager).Say("How can I help?").OK()
}

func TestApproach_LeavesColleaguesAndOtherStoresBuyersAlone(t *testing.T) {
	shop := newShop(t)
	home, elsewhere := shop.NewStore(), shop.Customer()
	colleague := home.Hire()
	buyAt(shop.NewStore(), elsewhere)

	for _, person := range []*apitest.Client{colleague, elsewhere} {
		home.Manager.ChatWith(person).Say("Hello").OK()
		note(home.Manager, person, nil).OK()
	}
}

func TestApproach_HiringABuyerIsNoWayToWriteToThem(t *testing.T) {
	home := newShop(t).NewStore()
	hired := home.Hire()
	buyAt(home, hired)

	note(home.Manager, hired, nil).Refused("FORBIDDEN")
	home.Manager.Do(`mutation($id: ID!) { conversationStart(userId: $id) {`+apitest.Errors+`} }`, apitest.V{"id": hired.ID}).Refused("FORBIDDEN")
	hired.ChatWith(home.Manager).As(home.Manager).Say("Welcome").OK()
}

func TestBlock_StopsPrivateMessagesBothWaysUntilLifted(t *testing.T) {
	shop := newShop(t)
	mimi, bobo, hers, his := pair(shop)
	home := shop.NewStore()
	his.Say("Hello").OK()
	note(bobo, mimi, "first").OK()
	act(mimi.On(shop.Other()), "userBlock", bobo.ID)
	act(mimi, "userBlock", home.Manager.ID)

	his.Say("Hello?").Refused("INVALID_STATE", "conversationId")
	hers.Say("Go away").Refused("INVALID_STATE", "conversationId")
	note(bobo, mimi, "second").Refused("INVALID_STATE", "userId")
	note(bobo, mimi, "first").OK()
	home.Manager.StartChat(V{"userId": mimi.ID}).Refused("INVALID_STATE", "userId")
	assert.Equal(t, "Hello", hers.Ask(`lastMessage { text }`).OK().Get("lastMessage.text").String())
	mimi.ChatWithStore(home).As(home.Manager).Say("The store still answers").OK()

	act(mimi, "userUnblock", bobo.ID)
	his.Say("Hello again").OK()
}

func TestClosedStore_CanBeReadButNotWrittenTo(t *testing.T) {
	shop := newShop(t)
	mimi, home := shop.Customer(), shop.NewStore()
	mimi.ChatWithStore(home).Say("Hello").OK()
	act(shop.Admin(), "storeClose", home.ID)

	chat := mimi.ChatWithStore(home)
	chat.Say("Anyone?").Refused("INVALID_STATE", "conversationId")
	assert.Equal(t, "Hello", chat.Ask(`lastMessage { text }`).OK().Get("lastMessage.text").String())
}
