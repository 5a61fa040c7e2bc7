package inbox_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
)

func customersOf(store apitest.Store) V { return V{"audience": "STORE_CUSTOMERS", "storeId": store.ID} }

func otherAdmin(t *testing.T, shop *apitest.Shop) *client {
	t.Helper()
	admin, err := shop.Accounts.CreateAdmin(authz.AsOperator(t.Context()), shop.Name("admin"), apitest.Password)
	require.NoError(t, err)
	return shop.Guest().Session(shop.Guest().SignIn(admin.Nickname, apitest.Password))
}

// witness follows a person's inbox from now on. Its check compares every way of reading that inbox.
func witness(t *testing.T, shop *apitest.Shop, person *client) (check func(from *client, want ...string)) {
	t.Helper()
	start, live := inboxCursor(person), follow(person.On(shop.Other()), nil)
	return func(from *client, want ...string) {
		t.Helper()
		want = append([]string{}, want...)
		assert.Equal(t, want, titles(listed(person)), "listed for %s", person.Nickname)
		assert.EqualValues(t, len(want), listPage(person, 0, nil).OK().Get("notifications.totalCount").Int(), "total for %s", person.Nickname)
		assert.Equal(t, len(want), unread(person), "unread for %s", person.Nickname)
		note(from, person, last).OK()
		assert.Equal(t, want, titles(heard(follow(person, start))), "replayed for %s", person.Nickname)
		assert.Equal(t, want, titles(heard(live)), "live for %s", person.Nickname)
	}
}

func TestAnnouncement_ReachesItsAudienceAndNobodyElse(t *testing.T) {
	shop := newShop(t)
	admin, colleague, store, elsewhere := shop.Admin(), otherAdmin(t, shop), shop.NewStore(), shop.NewStore()
	food, toy := store.AddProduct("Cat food", "1.00", 9), elsewhere.AddProduct("Ball", "1.00", 9)
	buyer, regular, holder := shop.Buyer("9.00"), shop.Buyer("9.00"), shop.Customer()
	buyer.Buy(food.Line(1)).OK()
	regular.Buy(toy.Line(1)).OK()
	regular.Buy(food.Line(1)).OK()
	regular.Buy(food.Line(1)).OK()
	holder.Hold(food.Line(1)).OK()
	want := map[*client][]string{
		admin:         {},
		colleague:     {"default", "EVERYONE", "ADMINS"},
		store.Manager: {"default", "EVERYONE", "STAFF", "MANAGERS"},
		store.Hire():  {"default", "EVERYONE", "STAFF"},
		buyer:         {"default", "EVERYONE", "store"},
		regular:       {"default", "EVERYONE", "store", "elsewhere"},
		holder:        {"default", "EVERYONE"},
	}
	checks := map[*client]func(*client, ...string){}
	for person := range want {
		checks[person] = witness(t, shop, person)
	}

	announce(admin, "default").OK()
	for _, audience := range []string{"EVERYONE", "STAFF", "MANAGERS", "ADMINS"} {
		announce(admin, audience, V{"audience": audience}).OK()
	}
	announce(admin, "store", customersOf(store)).OK()
	announce(admin, "elsewhere", customersOf(elsewhere)).OK()
	announce(admin, "not in the app", via("PUSH")).OK()

	assert.Equal(t, 8, shop.DB.Announcement.Query().CountX(t.Context()))
	assert.Zero(t, shop.DB.Notification.Query().CountX(t.Context()))
	assert.JSONEq(t, `["ANNOUNCEMENT","`+admin.ID+`","`+store.ID+`",["IN_APP"]]`, listed(buyer)[2].Get("[kind,sender.id,subjectId,channels]").Raw)
	for person, check := range checks {
		from := admin
		if person == admin {
			from = colleague
		}
		check(from, want[person]...)
	}
}

func TestAnnouncement_SkipsThoseWhoJoinLater(t *testing.T) {
	shop := newShop(t)
	admin, store := shop.Admin(), shop.NewStore()
	food := store.AddProduct("Cat food", "1.00", 9)
	hired, promoted, buyer, latePayer := shop.Customer(), store.Hire(), shop.Buyer("9.00"), shop.Buyer("9.00")
	held := latePayer.Hold(food.Line(1)).OrderID()
	checkHired, checkPromoted, checkBuyer, checkLatePayer := witness(t, shop, hired), witness(t, shop, promoted), witness(t, shop, buyer), witness(t, shop, latePayer)
	announceToEach := func(when string) {
		announce(admin, "staff "+when, V{"audience": "STAFF"}).OK()
		announce(admin, "managers "+when, V{"audience": "MANAGERS"}).OK()
		announce(admin, "customers "+when, customersOf(store)).OK()
	}

	announceToEach("before")
	shop.MoveClock(time.Second)
	changeRole(admin, "staffAdd", store, hired)
	changeRole(admin, "managerAppoint", store, promoted)
	buyer.Buy(food.Line(1)).OK()
	latePayer.Do(`mutation($id: ID!) { orderPay(id: $id, method: WALLET) {`+apitest.Errors+`} }`, V{"id": held}).OK()
	announceToEach("after")
	shop.MoveClock(time.Second)
	buyer.Buy(food.Line(1)).OK()

	checkHired(admin, "staff after")
	checkPromoted(admin, "staff before", "staff after", "managers after")
	checkBuyer(admin, "customers after")
	checkLatePayer(admin, "customers after")

	announce(admin, "everyone").OK()
	assert.Empty(t, listed(shop.Customer()))
	changeRole(admin, "staffRemove", store, hired)
	assert.Equal(t, []string{last, "everyone"}, titles(listed(hired)), "what was for staff goes with the role")
}

// countWork counts what transactions ask of the tables that grow with the number of people.
func countWork(t *testing.T, shop *apitest.Shop) *atomic.Int64 {
	t.Helper()
	var count atomic.Int64
	require.NoError(t, shop.DB.Tx(t.Context(), func(_ context.Context, tx *db.Tx) error {
		for _, table := range []interface {
			Use(...ent.Hook)
			Intercept(...ent.Interceptor)
		}{tx.User, tx.Role, tx.Order, tx.Inbox, tx.Notification, tx.Announcement, tx.Delivery, tx.Job} {
			table.Use(func(next ent.Mutator) ent.Mutator { count.Add(1); return next })
			table.Intercept(ent.InterceptFunc(func(next ent.Querier) ent.Querier { count.Add(1); return next }))
		}
		return nil
	}))
	return &count
}

func TestAnnouncement_CostsTheSameForFewPeopleAndMany(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.NewRelay(t).Route, apitest.WithoutRedis)
	work, admin, reader := countWork(t, shop), shop.Admin(), shop.Customer()
	// The least of three leaves out a session that had to be loaded again.
	cost := func(call func()) int {
		once := func() int {
			work.Store(0)
			return shop.Statements(call) + int(work.Load())
		}
		return min(once(), once(), once())
	}
	send := func() { announce(admin, "Sale", via("IN_APP", "SMS", "PUSH")).OK() }
	count := func() { // after a change, so that it is not answered from the cache
		send()
		unread(reader)
	}

	sendToFew, countAmongFew := cost(send), cost(count)
	addCrowd(t, shop, 1200)

	assert.Positive(t, sendToFew)
	assert.Equal(t, sendToFew, cost(send))
	assert.Equal(t, countAmongFew, cost(count))
	assert.Equal(t, 12, unread(reader))
}

func TestAnnouncement_ReachesABuyerWhosePaymentCommitsJustAfterIt(t *testing.T) {
	shop := newShop(t)
	store, buyer := shop.NewStore(), shop.Buyer("9.00")
	held := buyer.Hold(store.AddProduct("Cat food", "1.00", 9).Line(1)).OrderID()
	announce(shop.Admin(), "Sale", customersOf(store)).OK()
	before := unread(buyer)

	buyer.Pay(held, "WALLET").OK() // at the same instant

	assert.Equal(t, before+1, unread(buyer))
}

func TestAnnouncement_RefusesBadInputAndRepeats(t *testing.T) {
	shop := newShop(t)
	admin, store := shop.Admin(), shop.NewStore()
	for field, input := range map[string]V{
		"input.title": {"title": " "}, "input.body": {"body": strings.Repeat("猫", 100_000)}, "input.channels": via(),
		"input.storeId": {"audience": "STORE_CUSTOMERS"},
	} {
		announce(admin, "Sale", input).Refused("INVALID_INPUT", field)
	}
	announce(admin, "Sale", V{"storeId": store.ID}).Refused("INVALID_INPUT", "input.storeId")
	announce(admin, "Sale", customersOf(apitest.Store{ID: admin.ID})).Refused("NOT_FOUND", "input.storeId")
	announce(store.Manager, "Sale", customersOf(store)).Refused("FORBIDDEN")

	key := V{"idempotencyKey": "k"}
	assert.Equal(t, map[string]int{"": 6}, apitest.Tally(apitest.Race(6, func(int) apitest.Reply { return announce(admin, "Sale", key) })))
	announce(admin, "Sale", key, V{"audience": "STAFF"}).Refused("KEY_REUSED")
	assert.Equal(t, []string{"Sale"}, titles(listed(store.Manager)))
}
