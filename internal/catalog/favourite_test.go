package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
)

const mark = `favouriteAdd(itemId: $id)`

func favourites(c *apitest.Client, arguments V) gjson.Result {
	return c.Do(`query($kind: FavouriteKind, $first: Int, $after: String) { viewer { favourites(kind: $kind, first: $first, after: $after) {
		pageInfo { endCursor } nodes { name product { name } pet { name } } } } }`, arguments).OK().Get("favourites")
}

func TestFavourites_AreOwnPagedAndMarkedOnce(t *testing.T) {
	s := newScene(t)
	fan := s.Customer()
	marked := func(c *apitest.Client) bool {
		return read(c, "product", s.food.ID, "isFavourite").Get("isFavourite").Bool()
	}
	assert.False(t, marked(fan))

	replies := apitest.Race(6, func(int) apitest.Reply { return fan.Change(mark, s.food.ID) })
	assert.Equal(t, map[string]int{"": 6}, apitest.Tally(replies))
	fan.Change(mark, s.kitten).OK()
	fan.Change(mark, s.store.ID).Refused("NOT_FOUND", "itemId")

	first := favourites(fan, V{"first": 1})
	assert.Equal(t, []string{"Tangyuan"}, names(first))
	assert.Equal(t, []string{"Cat food"}, names(favourites(fan, V{"after": first.Get("pageInfo.endCursor").String()})))
	assert.Equal(t, []string{"Tangyuan"}, names(favourites(fan, V{"kind": "PET"})))
	assert.Empty(t, names(favourites(s.manager, nil)))
	assert.Equal(t, []bool{true, false, false}, []bool{marked(fan), marked(s.manager), marked(s.Guest())})

	fan.Change(`favouriteRemove(itemId: $id)`, s.food.ID).OK()
	assert.False(t, marked(fan))
}

func TestFavourites_SurviveARenameADelistingAndADeletion(t *testing.T) {
	s := newScene(t)
	fan := s.Customer()
	fan.Change(mark, s.food.ID).OK()
	fan.Change(mark, s.kitten).OK()

	s.manager.Change(`productUpdate(id: $id, input: {name: "Kibble"})`, s.food.ID).OK()
	s.manager.Change(`petUpdate(id: $id, input: {name: "Secret", listed: false})`, s.kitten).OK()
	assert.JSONEq(t, `[{"name": "Tangyuan", "product": null, "pet": null}, {"name": "Kibble", "product": {"name": "Kibble"}, "pet": null}]`,
		favourites(fan, nil).Get("nodes").Raw)
	s.Customer().Change(mark, s.kitten).Refused("NOT_FOUND")

	s.manager.Change(`productDelete(id: $id)`, s.food.ID).OK()
	fan.Change(`favouriteRemove(itemId: $id)`, s.kitten).OK()
	assert.JSONEq(t, `[{"name": "Cat food", "product": null, "pet": null}]`, favourites(fan, nil).Get("nodes").Raw)
}
