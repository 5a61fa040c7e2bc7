package transport_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestResponses_AreDroppedByAChange(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	store := shop.NewStore()
	food := store.AddProduct("Cat food", "10.00", 5)
	list := func() string {
		return shop.Guest().Do(`{ products { nodes { name variants { stock } } } }`).Get("data.products.nodes.#.[name,variants.0.stock]").Raw
	}
	assert.JSONEq(t, `[["Cat food",5]]`, list())
	assert.Eventually(t, func() bool { return shop.Statements(func() { list() }) == 0 }, apitest.Patience, 10*time.Millisecond)

	shop.Customer().Hold(food.Line(2)).OK()
	assert.JSONEq(t, `[["Cat food",3]]`, list())
	store.AddProduct("Litter", "8.00", 1)
	assert.JSONEq(t, `[["Litter",1],["Cat food",3]]`, list())
}

func TestResponses_ThatConsultedTheCallerArePrivate(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	first, second := shop.Customer(), shop.Customer()
	for _, caller := range []*apitest.Client{shop.Guest(), first, second, first, shop.Guest()} {
		own := get(caller, url.Values{"query": {`{ viewer { user { id } } }`}})
		assert.Equal(t, caller.ID, own.OK().Get("user.id").String())
		assert.Equal(t, "private, no-store", own.Header.Get("Cache-Control"))

		public := get(caller, url.Values{"query": {`{ categories { name } }`}})
		assert.Equal(t, "no-cache", public.Header.Get("Cache-Control"))
	}
}
