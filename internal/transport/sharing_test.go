package transport_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

// eventually allows several tries, since a busy machine can stall the bus, which rightly empties the cache.
func eventually(t *testing.T, holds func() bool, about ...any) {
	t.Helper()
	require.Eventually(t, holds, apitest.Patience, 10*time.Millisecond, about...)
}

func TestETag_AnswersNotModifiedOnAnyServerUntilAChange(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	store := shop.NewStore()
	food, names := store.AddProduct("Cat food", "10.00", 5), url.Values{"query": {`{ products { nodes { name } } }`}}
	tag := get(shop.Guest(), names).Header.Get("ETag")
	require.NotEmpty(t, tag)

	for _, held := range []string{tag, "W/" + tag, `"other", ` + tag} {
		same := get(shop.Other().Guest().With("If-None-Match", held), names)
		assert.Equal(t, []any{http.StatusNotModified, tag, ""}, []any{same.Status, same.Header.Get("ETag"), string(same.Body)})
	}
	assert.Equal(t, http.StatusOK, shop.Guest().With("If-None-Match", tag).Do(names.Get("query")).Status, "a POST is always answered")

	store.Manager.Change(`productUpdate(id: $id, input: {name: "Kibble"})`, food.ID).OK()
	changed := get(shop.Guest().With("If-None-Match", tag), names)
	assert.Equal(t, "Kibble", changed.OK().Get("nodes.0.name").String())
	assert.NotEqual(t, tag, changed.Header.Get("ETag"))
}

func TestResponses_AreSharedWithSignedInCallersWhoseTokenIsGood(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	customer, stores := shop.Customer(), url.Values{"query": {`{ stores { totalCount } }`}}
	public := get(shop.Guest(), stores)
	own := get(customer, stores)
	assert.Equal(t, []string{string(public.Body), "no-cache"}, []string{string(own.Body), own.Header.Get("Cache-Control")})

	customer.Do(`mutation { signOut {` + apitest.Errors + `} }`).OK()
	get(customer, stores).Refused("UNAUTHENTICATED")
	get(customer.With("If-None-Match", public.Header.Get("ETag")), stores).Refused("UNAUTHENTICATED")
}

// An alias makes each response new, so only the entries under it can spare the database.
func TestCache_AnswersEveryKindOfPageWithoutTheDatabase(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	store, fan := shop.NewStore(), shop.Buyer("50.00")
	food, kitten, story := store.AddProduct("Cat food", "10.00", 5), store.AddPet("Tangyuan", "50.00"), fan.Publish("A cat")
	fan.Comment(story, "", "Mine")
	fan.Buy(food.Line(1)).OK()
	fan.Change(`favouriteAdd(itemId: $id)`, food.ID).OK()
	fan.Change(`favouriteAdd(itemId: $id)`, kitten).OK()

	for _, field := range []string{
		`products(filter: {search: "cat"}) { totalCount nodes { isFavourite store { name } variants { stock } } }`,
		`products(sort: PRICE_ASC) { totalCount nodes { name } }`,
		`pets(filter: {search: "tang"}) { totalCount nodes { name } }`,
		`stores { totalCount nodes { name } }`,
		`posts { totalCount nodes { text author { nickname } } }`,
		`comments(postId: "` + story + `") { totalCount nodes { text } }`,
		`viewer { favourites { totalCount nodes { name product { name } pet { name } } } }`,
		`viewer { orders { totalCount nodes { status lines { name } } } }`,
	} {
		eventually(t, func() bool {
			query := `{ ` + strings.ReplaceAll(shop.Name("alias"), "-", "") + `: ` + field + ` }`
			return shop.Statements(func() { assert.Empty(t, fan.Do(query).Code()) }) == 0
		}, field)
	}
}

func TestCache_SaleReloadsOnlyTheStockUntilItRunsOut(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	food, buyer := shop.NewStore().AddProduct("Cat food", "10.00", 1000), shop.Buyer("10000.00")
	list := func() string {
		return shop.Guest().Do(`{ products(filter: {inStock: true}) { nodes { name } } }`).Get("data.products.nodes.#.name").Raw
	}
	eventually(t, func() bool {
		list()
		buyer.Buy(food.Line(1))
		return shop.Statements(func() { list() }) == 0 && shop.Statements(func() { shop.Guest().Stock(food) }) == 1
	})
	buyer.Buy(food.Line(shop.Guest().Stock(food))).OK()
	assert.JSONEq(t, `[]`, list())
}
