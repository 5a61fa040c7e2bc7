package chat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestHistory_PagesBothWays(t *testing.T) {
	_, _, hers, his := pair(newShop(t))
	for i := range 25 {
		hers.Say(fmt.Sprint(i + 1)).OK()
	}

	for arguments, want := range map[string]string{ // count, start, end, has previous, has next
		`first: null`:                       `[20,"1","20",false,true]`,
		`first: 3, after: "3"`:              `[3,"4","6",true,true]`,
		`first: 9, after: "22"`:             `[3,"23","25",true,false]`,
		`after: "25"`:                       `[0,null,null,true,false]`,
		`last: 3`:                           `[3,"23","25",true,false]`,
		`last: 3, before: "23"`:             `[3,"20","22",true,true]`,
		`last: 9, before: "3"`:              `[2,"1","2",false,true]`,
		`before: "25"`:                      `[20,"5","24",true,true]`,
		`before: "1"`:                       `[0,null,null,false,true]`,
		`first: 2, after: "4", before: "9"`: `[2,"5","6",true,true]`,
		`last: 9, after: "4", before: "9"`:  `[4,"5","8",true,true]`,
	} {
		page := his.Ask(`messages(` + arguments + `) { totalCount nodes { text } edges { cursor }
			pageInfo { startCursor endCursor hasPreviousPage hasNextPage } }`).OK().Get("messages")
		assert.Equal(t, want, page.Get(`[nodes.#,pageInfo.startCursor,pageInfo.endCursor,pageInfo.hasPreviousPage,pageInfo.hasNextPage]`).Raw, arguments)
		assert.Equal(t, page.Get("edges.#.cursor").Raw, page.Get("nodes.#.text").Raw, arguments)
		assert.EqualValues(t, 25, page.Get("totalCount").Int())
	}
	for arguments, field := range map[string]string{
		`first: 101`: "first", `last: -1`: "last", `first: 1, last: 1`: "last", `after: "x"`: "after", `before: "-1"`: "before",
	} {
		his.Ask(`messages(`+arguments+`) { totalCount }`).Refused("INVALID_INPUT", field)
	}
}

func TestList_IsByLatestMessageWithUnreadCounts(t *testing.T) {
	shop := newShop(t)
	mimi, _, hers, his := pair(shop)
	home := shop.NewStore()
	withStore, anothers := mimi.ChatWithStore(home), shop.Customer().ChatWithStore(home)
	shop.Customer().ChatWith(mimi)
	shop.Customer().ChatWithStore(home)
	const fields = ` { totalCount pageInfo { endCursor } nodes { unreadCount lastMessage { text } messages(last: 2) { nodes { text } } } }`
	const summary = `[totalCount,nodes.#.lastMessage.text,nodes.#.unreadCount,nodes.#.messages.nodes.#.text]`
	own := func(c *apitest.Client) string {
		return c.Do(`{ viewer { conversations` + fields + `} }`).OK().Get("conversations").Get(summary).Raw
	}

	his.Say("a").OK()
	his.Say("b").OK()
	withStore.Say("c").OK()
	assert.Equal(t, `[2,["c","b"],[0,2],[["c"],["a","b"]]]`, own(mimi))
	hers.Say("d").OK()
	assert.Equal(t, `[2,["d","c"],[0,0],[["b","d"],["c"]]]`, own(mimi), "sending marks it read")

	anothers.Say("e").OK()
	desk := `query($id: ID!, $after: String) { storeConversations(storeId: $id, first: 1, after: $after)` + fields + `}`
	first := home.Manager.Do(desk, V{"id": home.ID}).OK()
	second := home.Manager.Do(desk, V{"id": home.ID, "after": first.Get("pageInfo.endCursor").String()}).OK()
	assert.Equal(t, `[2,["e"],[1],[["e"]]]`, first.Get(summary).Raw)
	assert.Equal(t, `[2,["c"],[1],[["c"]]]`, second.Get(summary).Raw)
	assert.Equal(t, `[0,[],[],[]]`, own(home.Manager))
}

func TestMarkRead_IsSharedByStaffAndNeverMovesBack(t *testing.T) {
	shop := newShop(t)
	home := shop.NewStore()
	chat := shop.Customer().ChatWithStore(home)
	manager, staff := chat.As(home.Manager), chat.As(home.Hire().On(shop.Other()))
	for range 3 {
		chat.Say("Hello?").OK()
	}

	assert.JSONEq(t, `{"unreadCount":1,"customerRead":3,"peerRead":2}`, manager.MarkRead(2).OK().Get("conversation").Raw)
	assert.JSONEq(t, `{"unreadCount":1,"customerRead":3,"peerRead":2}`, staff.MarkRead(1).OK().Get("conversation").Raw)
	staff.MarkRead(4).Refused("INVALID_INPUT", "seq")
	staff.MarkRead(-1).Refused("INVALID_INPUT", "seq")
	staff.MarkRead(nil).OK()
	assert.JSONEq(t, `{"unreadCount":0,"peerRead":3}`, manager.Ask(`unreadCount peerRead`).OK().Raw)
}

func TestPages_CostAFixedNumberOfStatements(t *testing.T) {
	t.Parallel()
	// Without Redis a restart leaves nothing cached.
	shop := apitest.New(t, apitest.WithoutRedis)
	const size, most = 18, 17
	mimi, home := shop.Buyer("100.00"), shop.NewStore()
	long := mimi.ChatWithStore(home)
	for i := range size {
		store := shop.NewStore()
		kind, item := "PET", store.AddPet("Snowy", "1.00")
		switch i % 3 {
		case 1:
			kind, item = "PRODUCT", store.AddProduct("Tuna", "1.00", 1).ID
		case 2:
			kind, item = "ORDER", mimi.Buy(store.AddProduct("Tuna", "1.00", 1).Line(1)).OrderID()
		}
		sendCard(mimi, long, kind, item, nil).OK()
		sendCard(mimi, mimi.ChatWithStore(store), kind, item, nil).OK()
		mimi.ChatWith(store.Manager).As(store.Manager).Say("Hello").OK()
		store.Manager.ChatWithStore(home).Say("Hello").OK()
	}
	const message = ` { sender { nickname } card { product { name } pet { name } order { status } } } `
	const conversation = ` { totalCount nodes { side unreadCount customer { nickname } peer { nickname } store { name } lastMessage` + message + `} } `

	for query, caller := range map[string]*apitest.Client{
		`viewer { conversations(first: 40)` + conversation + `}`:                                       mimi,
		`viewer { conversations(first: 40) { nodes { messages(first: 2) { nodes` + message + `} } } }`: mimi,
		`conversation(id: "` + long.ID + `") { messages(last: 40) { nodes` + message + `} }`:           mimi,
		`storeConversations(storeId: "` + home.ID + `")` + conversation:                                home.Manager,
	} {
		shop.Restart(func() {})
		caller.Balance() // the session's own reads are not the page's
		var page string
		count := shop.Statements(func() { page = caller.Do(`{` + query + `}`).OK().Raw })

		assert.GreaterOrEqual(t, strings.Count(page, `"sender"`), size, query)
		assert.Positive(t, count, query)
		assert.LessOrEqual(t, count, most, query)
	}
}
