package inbox_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

// told is a notification's kind, sender and subject, as news lists them.
func told(kind string, sender *client, subjectID string) string {
	if sender == nil {
		return kind + " from  about " + subjectID
	}
	return kind + " from " + sender.ID + " about " + subjectID
}

func news(c *client) (all []string) {
	for _, item := range listed(c) {
		all = append(all, told(item.Get("kind").String(), &client{ID: item.Get("sender.id").String()}, item.Get("subjectId").String()))
	}
	return all
}

func post(author *client) string {
	return author.Do(`mutation { postCreate(input: {text: "My cat"}) { post { id } ` + apitest.Errors + `} }`).OK().Get("post.id").String()
}

func comment(author *client, postID string, replyTo any) string {
	return author.Do(`mutation($input: CommentCreateInput!) { commentCreate(input: $input) { comment { id } `+apitest.Errors+`} }`,
		V{"input": V{"postId": postID, "replyToId": replyTo, "text": "Lovely"}}).OK().Get("comment.id").String()
}

func ban(admin, person *client) {
	admin.Do(`mutation($id: ID!) { userBan(id: $id, reason: "spam") {`+apitest.Errors+`} }`, V{"id": person.ID}).OK()
}

func TestOrders_TellTheBuyerWhatOthersDid(t *testing.T) {
	shop := newShop(t)
	store, buyer := shop.NewStore(), shop.Buyer("9.00")
	line := store.AddProduct("Cat food", "1.00", 9).Line(1)
	buyer.Buy(line).OK()
	buyer.Do(`mutation($id: ID!) { orderPay(id: $id, method: WALLET) {`+apitest.Errors+`} }`, V{"id": buyer.Hold(line).OrderID()}).OK()
	byID(buyer, "orderCancel", buyer.Hold(line).OrderID()).OK()
	cancelled, expired := buyer.Hold(line).OrderID(), buyer.Hold(line).OrderID()
	byID(store.Manager, "orderCancel", cancelled).OK()
	shop.Advance(15 * time.Minute)

	assert.Equal(t, []string{told("ORDER", store.Manager, cancelled), told("ORDER", nil, expired)}, news(buyer))
	assert.Empty(t, news(store.Manager))
	assert.Equal(t, []string{"Your order was cancelled", "Your order has expired"}, titles(listed(buyer.With("Accept-Language", "en"))))
	assert.Equal(t, []string{"你的订单已取消", "你的订单已超时关闭"}, titles(listed(buyer.With("Accept-Language", "zh-CN"))))
	start := listed(buyer)[0].Get("cursor").String()
	assert.Equal(t, "你的订单已超时关闭", follow(buyer.With("Accept-Language", "zh-CN"), start).Next().OK().Get("title").String())
}

func TestComments_TellTheAuthorAndThePersonAnsweredOnce(t *testing.T) {
	shop := newShop(t)
	author, first, second := shop.Customer(), shop.Customer(), shop.Customer()
	id := post(author)
	own, theirs := comment(author, id, nil), comment(first, id, nil)
	comment(second, id, theirs)
	comment(second, id, own)
	comment(author, id, theirs)
	comment(first, id, theirs)

	by := func(person *client) string { return told("COMMENT", person, id) }
	assert.Equal(t, []string{by(first), by(second), by(second), by(first)}, news(author))
	assert.Equal(t, []string{by(second), by(author)}, news(first))
	assert.Empty(t, news(second))
}

func TestDisputes_TellBothSidesButNotWhoeverActed(t *testing.T) {
	shop := newShop(t)
	admin, store, buyer := shop.Admin(), shop.NewStore(), shop.Buyer("9.00")
	opener, bystander := store.Hire(), store.Hire()
	order := buyer.Buy(store.AddProduct("Cat food", "1.00", 9).Line(1)).OrderID()
	id := opener.Do(`mutation($id: ID!) { orderDisputeOpen(orderId: $id, reason: "Never collected") { dispute { id } `+apitest.Errors+`} }`,
		V{"id": order}).OK().Get("dispute.id").String()
	admin.Do(`mutation($id: ID!) { disputeRule(id: $id, ruling: "Keep it a week") {`+apitest.Errors+`} }`, V{"id": id}).OK()

	opened, ruled := told("DISPUTE", opener, id), told("DISPUTE", admin, id)
	for person, want := range map[*client][]string{buyer: {opened, ruled}, store.Manager: {opened, ruled}, opener: {ruled}, bystander: nil, admin: nil} {
		assert.Equal(t, want, news(person), person.Nickname)
	}
}

func TestBans_TellThePersonOfTheirStartAndEnd(t *testing.T) {
	shop := newShop(t)
	admin, person := shop.Admin(), shop.Customer()
	byID(admin, "userUnban", person.ID).OK()
	ban(admin, person)
	byID(admin, "userUnban", person.ID).OK()

	person = shop.Guest().Session(shop.Guest().SignIn(person.Nickname, apitest.Password))
	assert.Equal(t, []string{told("ACCOUNT", admin, person.ID), told("ACCOUNT", admin, person.ID)}, news(person))
	assert.Contains(t, listed(person)[0].Get("body").String(), "spam")
	assert.Empty(t, news(admin))
}

func TestNotes_GoToOnePersonOnce(t *testing.T) {
	shop := newShop(t)
	admin, store, friend, reader := shop.Admin(), shop.NewStore(), shop.Customer(), shop.Customer()
	reader.Hold(store.AddProduct("Cat food", "1.00", 9).Line(1)).OK()
	key := V{"idempotencyKey": "k"}

	assert.Equal(t, map[string]int{"": 4}, apitest.Tally(apitest.Race(4, func(int) apitest.Reply { return note(friend, reader, "Hello", key) })))
	note(friend, reader, "Other", key).Refused("KEY_REUSED")
	note(friend, friend, "Hello").Refused("INVALID_INPUT", "userId")
	note(friend, &client{ID: store.ID}, "Hello").Refused("NOT_FOUND", "userId")
	note(friend, reader, "").Refused("INVALID_INPUT", "input.title")
	note(friend, reader, "Hello", via("IN_APP", "SMS")).Refused("FORBIDDEN")
	note(store.Manager, reader, "Buy more").Refused("FORBIDDEN")
	note(admin, reader, "Hello", via("PUSH", "IN_APP", "PUSH")).OK()
	note(admin, reader, "Not in the app", via("PUSH")).OK()

	assert.Equal(t, []string{told("NOTE", friend, ""), told("OFFICIAL", admin, "")}, news(reader))
	assert.Equal(t, []string{`["IN_APP"]`, `["IN_APP","PUSH"]`}, pluck(listed(reader), "channels"))
	assert.Empty(t, news(friend))
}

func TestBlocks_StopNotesAndCommentsButNotAdmins(t *testing.T) {
	shop := newShop(t)
	admin, reader, pest, bystander := shop.Admin(), shop.Customer(), shop.Customer(), shop.Customer()
	blocked := func() []string {
		return apitest.Strings(reader.Do(`{ viewer { blocks { nodes { user { id } } } } }`).OK().Get("blocks.nodes.#.user.id"))
	}
	id := post(reader)
	byID(reader, "userBlock", reader.ID).Refused("INVALID_INPUT", "id")
	byID(reader, "userBlock", id).Refused("NOT_FOUND", "id")
	assert.Equal(t, map[string]int{"": 4}, apitest.Tally(apitest.Race(4, func(int) apitest.Reply { return byID(reader, "userBlock", pest.ID) })))
	byID(reader, "userBlock", admin.ID).OK()
	assert.Equal(t, []string{admin.ID, pest.ID}, blocked())

	note(pest, reader, "Hello").Refused("INVALID_STATE")
	note(reader, pest, "Hello").Refused("INVALID_STATE")
	comment(pest, id, comment(bystander, id, nil))
	note(admin, reader, "Hello").OK()
	announce(admin, "Sale").OK()
	byID(reader, "userUnblock", pest.ID).OK()
	note(pest, reader, "Sorry").OK()

	assert.Equal(t, []string{admin.ID}, blocked())
	assert.Equal(t, []string{told("COMMENT", bystander, id), told("OFFICIAL", admin, ""), told("ANNOUNCEMENT", admin, ""), told("NOTE", pest, "")}, news(reader))
	assert.Equal(t, told("COMMENT", pest, id), news(bystander)[0])
}
