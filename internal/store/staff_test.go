package store_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

// changeRole sends staffAdd, staffRemove or managerAppoint.
func changeRole(c *apitest.Client, mutation string, store apitest.Store, person *apitest.Client) apitest.Reply {
	return c.Do(`mutation($store: ID!, $user: ID!) { `+mutation+`(storeId: $store, userId: $user) {`+apitest.Errors+`} }`, V{"store": store.ID, "user": person.ID})
}

func roster(c *apitest.Client, store apitest.Store) apitest.Reply {
	return c.Do(`query($id: ID!) { staff(storeId: $id) { nodes { role user { id } store { id } } } }`, V{"id": store.ID})
}

func permissions(c *apitest.Client, store apitest.Store) []string {
	return apitest.Strings(c.Do(`query($id: ID!) { store(id: $id) { permissions } }`, V{"id": store.ID}).OK().Get("permissions"))
}

func TestRoles_HoldOnlyInTheirOwnStore(t *testing.T) {
	shop := newShop(t)
	own, helped, other := shop.NewStore(), shop.NewStore(), shop.NewStore()
	person := own.Manager
	assert.Equal(t, []string{"ACCOUNT_USE"}, permissions(person, helped))

	changeRole(helped.Manager, "staffAdd", helped, person).OK()

	records := person.Do(`{ viewer { memberships { role store { id } } } }`).OK().Get("memberships")
	assert.Equal(t, []string{"MANAGER", "STAFF"}, apitest.Strings(records.Get("#.role")))
	assert.Equal(t, []string{own.ID, helped.ID}, apitest.Strings(records.Get("#.store.id")))
	assert.Contains(t, permissions(person, own), "STAFF_MANAGE")
	assert.Equal(t, []string{"ACCOUNT_USE", "CATALOG_LIST", "STOCK_MOVE", "ORDER_READ", "ORDER_FULFIL", "CALENDAR_RUN", "CHAT_ANSWER"}, permissions(person, helped))
	assert.Equal(t, []string{"ACCOUNT_USE"}, permissions(person, other))
	assert.Empty(t, permissions(shop.Guest(), own))
	roster(person, helped).Refused("FORBIDDEN")
}

func TestRoles_NewOneWorksAtOnceOnEveryServer(t *testing.T) {
	shop := newShop(t)
	store := shop.NewStore()
	staff := store.Hire().On(shop.Other())
	roster(staff, store).Refused("FORBIDDEN")

	changeRole(shop.Admin(), "managerAppoint", store, staff).OK()

	nodes := roster(staff, store).OK().Get("nodes")
	assert.Equal(t, []string{store.Manager.ID, staff.ID}, apitest.Strings(nodes.Get("#.user.id")))
	assert.Equal(t, []string{"MANAGER", "MANAGER"}, apitest.Strings(nodes.Get("#.role")))
}

func TestRoles_LostOneEndsOnlyTheSubscriptionThatNeededIt(t *testing.T) {
	shop := newShop(t)
	store := shop.NewStore()
	food, staff := store.AddProduct("Cat food", "10.00", 5), store.Hire()
	socket := staff.On(shop.Other()).Subscribe(`subscription($id: ID) { orderUpdated(storeId: $id) { id } }`, V{"id": store.ID})
	socket.Start("own", `subscription { orderUpdated { id } }`)
	assert.Equal(t, shop.Customer().Hold(food.Line(1)).OrderID(), socket.Next().OK().Get("id").String())

	changeRole(store.Manager, "staffRemove", store, staff).OK()

	staff.Do(`{ orders { totalCount } }`).Refused("FORBIDDEN")
	socket.Next().Refused("FORBIDDEN")
	shop.Customer().Hold(food.Line(1)).OK()
	assert.Equal(t, staff.Hold(food.Line(1)).OrderID(), socket.Next().OK().Get("id").String())
}

func TestStaff_RefusalsLeaveTheRosterAlone(t *testing.T) {
	shop := newShop(t)
	admin, store := shop.Admin(), shop.NewStore()
	staff, unknown := store.Hire(), &apitest.Client{ID: "1"}
	before := roster(admin, store).OK().Raw

	changeRole(store.Manager, "staffAdd", store, staff).Refused("ALREADY_EXISTS", "userId")
	changeRole(store.Manager, "staffAdd", store, store.Manager).Refused("ALREADY_EXISTS", "userId")
	changeRole(admin, "managerAppoint", store, store.Manager).Refused("ALREADY_EXISTS", "userId")
	changeRole(store.Manager, "staffAdd", store, unknown).Refused("NOT_FOUND", "userId")
	changeRole(store.Manager, "staffRemove", store, admin).Refused("NOT_FOUND", "userId")
	changeRole(store.Manager, "staffRemove", store, store.Manager).Refused("FORBIDDEN")
	changeRole(admin, "staffRemove", store, store.Manager).Refused("INVALID_STATE", "userId")
	// An admin's role is kept under an empty store id, which must not pass for a store.
	for _, nowhere := range []apitest.Store{{ID: "1"}, {ID: ""}} {
		changeRole(admin, "staffAdd", nowhere, staff).Refused("NOT_FOUND", "storeId")
		changeRole(admin, "staffRemove", nowhere, admin).Refused("NOT_FOUND", "storeId")
		assert.Empty(t, roster(admin, nowhere).OK().Get("nodes").Array())
	}

	assert.Equal(t, before, roster(admin, store).OK().Raw)
}

func TestStaff_RacingRemovalsLeaveOneManager(t *testing.T) {
	shop := newShop(t)
	store := shop.NewStore()
	managers := []*apitest.Client{store.Manager, shop.Customer(), shop.Customer()}
	for _, person := range managers[1:] {
		changeRole(shop.Admin(), "managerAppoint", store, person).OK()
	}

	replies := apitest.Race(3, func(i int) apitest.Reply { return changeRole(shop.Admin(), "staffRemove", store, managers[i]) })

	assert.Equal(t, map[string]int{"": 2, "INVALID_STATE": 1}, apitest.Tally(replies))
}
