package store_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

func newShop(t *testing.T) *apitest.Shop {
	t.Helper()
	t.Parallel()
	return apitest.New(t)
}

func create(c *apitest.Client, input V) apitest.Reply {
	return c.Do(`mutation($input: StoreCreateInput!) { storeCreate(input: $input) { store { id } `+apitest.Errors+`} }`, V{"input": input})
}

func update(c *apitest.Client, id string, input V) apitest.Reply {
	return c.Do(`mutation($id: ID!, $input: StoreUpdateInput!) { storeUpdate(id: $id, input: $input) {`+apitest.Errors+`} }`, V{"id": id, "input": input})
}

func closeStore(c *apitest.Client, id string) apitest.Reply {
	return c.Do(`mutation($id: ID!) { storeClose(id: $id) {`+apitest.Errors+`} }`, V{"id": id})
}

func details(shop *apitest.Shop, id string) string {
	return shop.Guest().Do(`query($id: ID!) { store(id: $id) {
		name address phone timeZone openingHours { weekday from to } maxUnitsPerOrder closed } }`, V{"id": id}).OK().Raw
}

func listed(shop *apitest.Shop, filter V) []string {
	return apitest.Strings(shop.Guest().Do(`query($filter: StoreFilter) { stores(filter: $filter) { nodes { id } } }`, V{"filter": filter}).OK().Get("nodes.#.id"))
}

// mondays makes opening hours from pairs of times.
func mondays(times ...string) []V {
	hours := []V{}
	for i := 0; i < len(times); i += 2 {
		hours = append(hours, V{"weekday": "MONDAY", "from": times[i], "to": times[i+1]})
	}
	return hours
}

func TestStore_AnEditKeepsWhatItLeavesOut(t *testing.T) {
	shop := newShop(t)
	manager := shop.Customer()
	id := create(shop.Admin(), V{
		"name": " 小爪屋 ", "managerId": manager.ID, "address": "芙蓉街 52 号", "phone": "０２８-5555 0152", "openingHours": mondays("09:00", "12:00", "12:00", "24:00"),
	}).OK().Get("store.id").String()

	update(manager, id, V{"maxUnitsPerOrder": 3, "address": nil}).OK()
	update(manager, id, V{}).OK()
	assert.JSONEq(t, `{"name": "小爪屋", "address": "芙蓉街 52 号", "phone": "028-5555 0152", "timeZone": "Asia/Shanghai", "maxUnitsPerOrder": 3, "closed": false,
		"openingHours": [{"weekday": "MONDAY", "from": "09:00", "to": "12:00"}, {"weekday": "MONDAY", "from": "12:00", "to": "24:00"}]}`, details(shop, id))

	update(manager, id, V{"name": "Paws", "address": "", "phone": "", "timeZone": "Europe/London", "maxUnitsPerOrder": 0, "openingHours": mondays()}).OK()
	assert.JSONEq(t, `{"name": "Paws", "address": "", "phone": "", "timeZone": "Europe/London", "maxUnitsPerOrder": 0, "closed": false, "openingHours": []}`, details(shop, id))
}

func TestStore_BadInputNamesItsFieldAndChangesNothing(t *testing.T) {
	shop := newShop(t)
	store := shop.NewStore()
	before := details(shop, store.ID)

	for _, c := range []struct {
		field string
		bad   V
	}{
		{"name", V{"name": " "}},
		{"name", V{"name": strings.Repeat("店", 101)}},
		{"address", V{"address": "two\nlines"}},
		{"phone", V{"phone": "call me"}},
		{"timeZone", V{"timeZone": ""}},
		{"timeZone", V{"timeZone": "Local"}},
		{"timeZone", V{"timeZone": "Mars/Olympus"}},
		{"openingHours.0.from", V{"openingHours": mondays("9:00", "12:00")}},
		{"openingHours.0.to", V{"openingHours": mondays("09:00", "24:01")}},
		{"openingHours.0.to", V{"openingHours": mondays("22:00", "02:00")}},
		{"openingHours.1.from", V{"openingHours": mondays("09:00", "12:00", "11:59", "14:00")}},
	} {
		input := V{"name": "Changed"}
		maps.Copy(input, c.bad)
		update(store.Manager, store.ID, input).Refused("INVALID_INPUT", "input."+c.field)
		input["managerId"] = store.Manager.ID
		create(shop.Admin(), input).Refused("INVALID_INPUT", "input."+c.field)
	}
	update(store.Manager, store.ID, V{"maxUnitsPerOrder": -1}).Refused("INVALID_INPUT", "input.maxUnitsPerOrder")
	update(shop.Admin(), "1", V{}).Refused("NOT_FOUND", "id")
	create(shop.Admin(), V{"name": "Paws", "managerId": "1"}).Refused("NOT_FOUND", "input.managerId")

	assert.Equal(t, before, details(shop, store.ID))
	assert.Equal(t, []string{store.ID}, listed(shop, nil))
}

func TestStores_ListFollowsOpeningRenamingAndClosing(t *testing.T) {
	shop := newShop(t)
	assert.Empty(t, listed(shop, nil))
	first, second := shop.NewStore(), shop.NewStore()
	assert.Equal(t, []string{first.ID, second.ID}, listed(shop, nil))
	assert.Empty(t, listed(shop, V{"search": "ＰＡＷ"}))

	update(second.Manager, second.ID, V{"name": "100% Paws 小爪屋"}).OK()
	for _, search := range []string{"ＰＡＷ", "爪", "%"} {
		assert.Equal(t, []string{second.ID}, listed(shop, V{"search": search}), search)
	}

	closeStore(shop.Admin(), first.ID).OK()
	assert.Equal(t, []string{second.ID}, listed(shop, nil))
	assert.Equal(t, []string{first.ID}, listed(shop, V{"closed": true}))
}

func TestClose_WaitsForOpenOrdersAndThenEndsTrade(t *testing.T) {
	shop := newShop(t)
	admin, store, buyer := shop.Admin(), shop.NewStore(), shop.Customer()
	food, kitten := store.AddProduct("Cat food", "10.00", 5), store.AddPet("Tangyuan", "100.00")
	order := buyer.Hold(food.Line(1)).OrderID()
	const shelves = `{ products { totalCount } pets { totalCount } }`

	assert.Contains(t, closeStore(admin, store.ID).Refused("INVALID_STATE", "id"), order)
	assert.JSONEq(t, `{"products": {"totalCount": 1}, "pets": {"totalCount": 1}}`, buyer.Do(shelves).Get("data").Raw)

	shop.Advance(shop.Options.OrderTTL)
	closeStore(admin, store.ID).OK()

	assert.JSONEq(t, `{"products": {"totalCount": 0}, "pets": {"totalCount": 0}}`, buyer.Do(shelves).Get("data").Raw)
	buyer.Hold(V{"petId": kitten}).Refused("NOT_FOUND")
	closeStore(admin, store.ID).Refused("INVALID_STATE", "id")
	update(store.Manager, store.ID, V{"name": "Open again"}).Refused("INVALID_STATE", "id")
	changeRole(store.Manager, "staffAdd", store, buyer).Refused("INVALID_STATE", "storeId")
	changeRole(admin, "staffRemove", store, store.Manager).OK() // only an open store keeps a manager
}

func TestAudit_RecordsWhoChangedAStoreButNoRefusal(t *testing.T) {
	shop := newShop(t)
	admin, store := shop.Admin(), shop.NewStore()
	shop.NewStore()
	staff := store.Hire()
	update(store.Manager, store.ID, V{"name": "Paws"}).OK()
	changeRole(store.Manager, "staffAdd", store, staff).Refused("ALREADY_EXISTS")
	changeRole(admin, "managerAppoint", store, staff).OK()
	changeRole(admin, "staffRemove", store, staff).OK()
	closeStore(admin, store.ID).OK()

	log := admin.Do(`query($id: ID!) { auditLog(filter: {storeId: $id}) { nodes { action actor { id } subjectId detail } } }`, V{"id": store.ID}).OK().Get("nodes")

	assert.Equal(t, []string{"storeClose", "staffRemove", "managerAppoint", "storeUpdate", "staffAdd", "storeCreate"}, apitest.Strings(log.Get("#.action")))
	assert.Equal(t, []string{admin.ID, admin.ID, admin.ID, store.Manager.ID, store.Manager.ID, admin.ID}, apitest.Strings(log.Get("#.actor.id")))
	assert.Equal(t, []string{store.ID, staff.ID, staff.ID, store.ID, staff.ID, store.ID}, apitest.Strings(log.Get("#.subjectId")))
	assert.JSONEq(t, `{"name": "Paws"}`, log.Get("3.detail").String())
}
