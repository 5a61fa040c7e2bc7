package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

// scene is a store with ten bags of food at ¥19.90 and a kitten at ¥50.
type scene struct {
	*apitest.Shop
	t       *testing.T
	store   apitest.Store
	manager *apitest.Client
	food    apitest.Product
	kitten  string
}

func newScene(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	shop := apitest.New(t)
	store := shop.NewStore()
	return scene{shop, t, store, store.Manager, store.AddProduct("Cat food", "19.90", 10), store.AddPet("Tangyuan", "50.00")}
}

// create runs a mutation, and returns the id of the record in the payload's field.
func create(c *apitest.Client, call, id, field string) string {
	return c.Do(`mutation($id: ID!) { `+call+` { `+field+` { id } `+apitest.Errors+`} }`, V{"id": id}).OK().Get(field + ".id").String()
}

// read asks for a product or a pet.
func read(c *apitest.Client, kind, id, fields string) gjson.Result {
	return c.Do(`query($id: ID!) { `+kind+`(id: $id) { `+fields+` } }`, V{"id": id}).OK()
}

func browse(c *apitest.Client, list string, filter V) apitest.Reply {
	filterType := map[string]string{"products": "ProductFilter", "pets": "PetFilter"}[list]
	return c.Do(`query($filter: `+filterType+`) { `+list+`(filter: $filter) { totalCount nodes { name } } }`, V{"filter": filter})
}

// lists checks the names in a list of products or pets, newest first.
func (s scene) lists(c *apitest.Client, list string, filter V, want ...string) {
	s.t.Helper()
	found := browse(c, list, filter).OK()
	assert.Equal(s.t, append([]string{}, want...), apitest.Strings(found.Get("nodes.#.name")), "%s %v", list, filter)
	assert.EqualValues(s.t, len(want), found.Get("totalCount").Int(), "%s %v", list, filter)
}
