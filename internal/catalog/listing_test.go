package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestListing_OnlyItsStoreSeesWhatIsDelisted(t *testing.T) {
	s := newScene(t)
	staff, rival := s.store.Hire(), s.NewStore().Manager

	for _, item := range []struct{ kind, id, name string }{{"product", s.food.ID, "Cat food"}, {"pet", s.kitten, "Tangyuan"}} {
		list, delisted := item.kind+"s", V{"storeId": s.store.ID, "listing": "DELISTED"}
		update := func(c *apitest.Client, input string) apitest.Reply {
			return c.Change(item.kind+`Update(id: $id, input: {`+input+`})`, item.id)
		}
		nameFor := func(c *apitest.Client) string { return read(c, item.kind, item.id, "name").Get("name").String() }
		s.lists(s.Guest(), list, nil, item.name)
		assert.Equal(t, item.name, nameFor(s.Guest()))

		update(rival, `listed: false`).Refused("FORBIDDEN")
		update(staff, `listed: false, name: "Mine"`).Refused("FORBIDDEN")
		update(staff, `listed: false, pictureIds: []`).Refused("FORBIDDEN")
		update(staff, `listed: false`).OK()
		assert.Equal(t, []string{item.name, "", ""}, []string{nameFor(staff), nameFor(s.Guest()), nameFor(rival)})
		s.lists(s.Guest(), list, nil)
		s.lists(staff, list, delisted, item.name)
		browse(rival, list, delisted).Refused("FORBIDDEN")
		browse(staff, list, V{"listing": "ANY"}).Refused("FORBIDDEN")
		update(rival, `listed: true`).Refused("NOT_FOUND", "id")

		update(s.manager, `listed: true, name: "Renamed"`).OK()
		s.lists(s.Guest(), list, V{"search": "renamed"}, "Renamed")
		s.lists(s.Guest(), list, V{"search": item.name})

		s.manager.Change(item.kind+`Delete(id: $id)`, item.id).OK()
		assert.Empty(t, nameFor(s.manager))
		s.lists(staff, list, delisted)
		update(s.manager, `listed: true`).Refused("NOT_FOUND", "id")
	}
}

func TestListing_ClosingAStoreDelistsEverythingForGood(t *testing.T) {
	s := newScene(t)
	buyer := s.Customer()
	order := buyer.Hold(s.food.Line(1)).OrderID()

	assert.Contains(t, s.Admin().Change(`storeClose(id: $id)`, s.store.ID).Refused("INVALID_STATE", "id"), order)
	s.lists(buyer, "products", nil, "Cat food")
	s.lists(buyer, "pets", nil, "Tangyuan")

	buyer.Change(`orderCancel(id: $id)`, order).OK()
	s.Admin().Change(`storeClose(id: $id)`, s.store.ID).OK()
	s.lists(buyer, "products", nil)
	s.lists(buyer, "pets", nil)
	buyer.Hold(s.food.Line(1)).Refused("NOT_FOUND")
	buyer.Hold(V{"petId": s.kitten}).Refused("NOT_FOUND")
	s.manager.Change(`productUpdate(id: $id, input: {listed: true})`, s.food.ID).Refused("INVALID_STATE")
	s.manager.Change(`petUpdate(id: $id, input: {listed: true})`, s.kitten).Refused("INVALID_STATE")
	s.manager.Change(`petCreate(input: {storeId: $id, name: "Rex", species: DOG, price: "1"})`, s.store.ID).Refused("INVALID_STATE", "input.storeId")
	assert.Equal(t, "CANCELLED", read(buyer, "order", order, "status").Get("status").String())
}
