package chat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

func followList(c *apitest.Client, storeID any) *apitest.Socket {
	return c.Subscribe(`subscription($id: ID) { conversationUpdated(storeId: $id) { id unreadCount peerRead lastMessage { text } } }`, V{"id": storeID})
}

// reaches reads a list's events, which may coalesce or repeat, until one shows this state. All must be of this chat.
func reaches(t *testing.T, list *apitest.Socket, chat apitest.Chat, want string) {
	t.Helper()
	for state := ""; state != want; {
		event := list.Next().OK()
		require.Equal(t, chat.ID, event.Get("id").String())
		state = event.Get("[lastMessage.text,unreadCount,peerRead]").Raw
	}
}

func expectSeqs(t *testing.T, socket *apitest.Socket, from, to int) {
	t.Helper()
	for seq := from; seq <= to; seq++ {
		require.EqualValues(t, seq, socket.Next().OK().Get("seq").Int())
	}
}

func TestFollow_ReplaysFromItsCursorThenStaysLive(t *testing.T) {
	shop := newShop(t)
	_, bobo, hers, his := pair(shop)
	his = his.As(bobo.On(shop.Other()))
	const old = 150 // more than is read at once
	apitest.Race(old, func(i int) apitest.Reply { return hers.Say(fmt.Sprint(i)) })
	readers := map[*apitest.Socket]int{his.Follow(0): 1, his.Follow(100): 101, his.Follow(old): old + 1, his.Follow(nil): old + 1}

	hers.Say("live").OK()
	his.Say("live").OK()

	for socket, from := range readers {
		expectSeqs(t, socket, from, old+2)
	}
	his.Follow(old+3).Next().Refused("INVALID_INPUT", "afterSeq")
	his.Follow(-1).Next().Refused("INVALID_INPUT", "afterSeq")
}

func TestFollow_ListsShowTheirOwnConversationsAsTheyAreNow(t *testing.T) {
	shop := newShop(t)
	mimi, home := shop.Customer(), shop.NewStore()
	staff := home.Hire()
	own, desk, private := followList(mimi.On(shop.Other()), nil), followList(staff.On(shop.Other()), home.ID), followList(staff, nil)
	shop.Customer().ChatWith(mimi).MarkRead(nil).OK() // empty, so in no list
	shop.Customer().ChatWithStore(shop.NewStore()).Say("Elsewhere").OK()
	chat := mimi.ChatWithStore(home)

	chat.Say("Hello").OK()
	reaches(t, own, chat, `["Hello",0,0]`)
	reaches(t, desk, chat, `["Hello",1,0]`)

	chat.As(home.Manager).MarkRead(nil).OK()
	reaches(t, own, chat, `["Hello",0,1]`)
	reaches(t, desk, chat, `["Hello",0,1]`)

	aside := home.Manager.ChatWith(staff)
	aside.Say("Lunch?").OK()
	reaches(t, private, aside, `["Lunch?",1,0]`)
}

func TestFollow_EndsForStaffWhoAreDismissed(t *testing.T) {
	shop := newShop(t)
	home := shop.NewStore()
	staff, chat := home.Hire().On(shop.Other()), shop.Customer().ChatWithStore(home)
	messages, desk := chat.As(staff).Follow(0), followList(staff, home.ID)

	dismiss(home, staff)

	messages.Next().Refused("FORBIDDEN")
	desk.Next().Refused("FORBIDDEN")
}

func TestFollow_GoesOnWhenEitherServerLosesRedis(t *testing.T) {
	proxy := apitest.NewRedisProxy(t)
	shop := newShop(t)
	mimi, bobo, hers, _ := pair(shop)
	cutOff := shop.StartServer(proxy.AsRedis)
	near, far := hers.As(bobo).Follow(nil), hers.As(bobo.On(cutOff)).Follow(nil)
	nearList, farList := followList(bobo, nil), followList(bobo.On(cutOff), nil)
	proxy.Cut()

	for i, sender := range []*apitest.Client{mimi, mimi.On(cutOff)} {
		hers.As(sender).Say("Hello").OK()
		expectSeqs(t, near, i+1, i+1)
		expectSeqs(t, far, i+1, i+1)
		reaches(t, nearList, hers, fmt.Sprintf(`["Hello",%d,0]`, i+1))
		reaches(t, farList, hers, fmt.Sprintf(`["Hello",%d,0]`, i+1))
	}
}

func TestFollow_SocketThatIsNotReadHoldsNobodyUp(t *testing.T) {
	_, bobo, hers, his := pair(newShop(t))
	// In all this is several times what the kernel buffers for a socket.
	const count, copies = 100, 16
	fields := "seq"
	for i := range copies {
		fields += fmt.Sprintf(" copy%d: text", i)
	}
	bobo.Subscribe(`subscription($id: ID!) { messageAdded(conversationId: $id) {`+fields+`} }`, V{"id": his.ID})
	reading := his.Follow(nil)

	for seq := 1; seq <= count; seq++ {
		hers.Say(strings.Repeat("猫", 5000)).OK()
		expectSeqs(t, reading, seq, seq)
	}
	expectSeqs(t, his.Follow(0), 1, count)
}
