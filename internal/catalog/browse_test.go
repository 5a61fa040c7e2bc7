package catalog_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestSearch_IsALiteralSubstringIgnoringCaseAndWidth(t *testing.T) {
	s := newScene(t)
	for _, name := range []string{"100% tuna", "a_b", "axb", `a\b`, "皇家猫粮", "ＲＯＹＡＬ Mix", "Café", "Cafe", "Kit's 🐱", "Rex 🐶"} {
		s.store.AddProduct(name, "1.00", 1)
		s.store.AddPet(name, "1.00")
	}

	for term, want := range map[string][]string{
		"%": {"100% tuna"}, "_": {"a_b"}, "a_b": {"a_b"}, `\`: {`a\b`}, `a\b`: {`a\b`}, `\%`: nil, "a%b": nil, "％": {"100% tuna"},
		"猫": {"皇家猫粮"}, "家猫": {"皇家猫粮"}, "皇粮": nil,
		"royal m": {"ＲＯＹＡＬ Mix"}, "ＴＵＮ": {"100% tuna"}, "tuna 100": nil,
		"É": {"Café"}, "cafe": {"Cafe"}, "'": {"Kit's 🐱"}, "🐱": {"Kit's 🐱"},
	} {
		s.lists(s.Guest(), "products", V{"search": term}, want...)
		s.lists(s.Guest(), "pets", V{"search": term}, want...)
	}
	browse(s.Guest(), "products", V{"search": "a\x00"}).Refused("INVALID_INPUT", "filter.search")
}

func TestFilter_NarrowsGoodsAndPets(t *testing.T) {
	s := newScene(t)
	rival, guest := s.NewStore(), s.Guest()
	rival.AddProduct("Litter", "20.00", 0)
	rival.Manager.Change(`petCreate(input: {storeId: $id, name: "Rex", species: DOG, sex: MALE, price: "60"})`, rival.ID).OK()

	s.lists(guest, "products", nil, "Litter", "Cat food")
	s.lists(guest, "products", V{"storeId": rival.ID}, "Litter")
	s.lists(guest, "products", V{"inStock": true}, "Cat food")
	s.lists(guest, "products", V{"inStock": false}, "Litter")
	s.lists(guest, "products", V{"minPrice": "20"}, "Litter")
	s.lists(guest, "products", V{"maxPrice": "19.90"}, "Cat food")
	s.lists(guest, "pets", V{"species": "CAT"}, "Tangyuan")
	s.lists(guest, "pets", V{"sex": "MALE", "minPrice": "60", "storeId": rival.ID}, "Rex")
	s.lists(guest, "pets", nil, "Rex", "Tangyuan")

	s.Buyer("300.00").Buy(s.food.Line(10), V{"petId": s.kitten}).OK()
	s.lists(guest, "products", V{"inStock": true})
	s.lists(guest, "pets", nil, "Rex")
	s.lists(guest, "pets", V{"status": "SOLD"}, "Tangyuan")
}

func pageOf(c *apitest.Client, list string, arguments V) apitest.Reply {
	return c.Do(`query($sort: ProductSort, $first: Int, $after: String, $page: Int) {
		`+list+`(sort: $sort, first: $first, after: $after, page: $page) {
			totalCount nodes { name } edges { cursor node { name } } pageInfo { hasNextPage hasPreviousPage endCursor } } }`, arguments)
}

func names(page gjson.Result) []string { return apitest.Strings(page.Get("nodes.#.name")) }

func TestPaging_CursorsAndNumbersAgreeInEverySortWithTies(t *testing.T) {
	s := newScene(t)
	s.manager.Change(`productDelete(id: $id)`, s.food.ID).OK()
	s.manager.Change(`petDelete(id: $id)`, s.kitten).OK()
	for i, price := range []string{"9", "10", "9", "100", "9", "10", "9", "2"} {
		s.store.AddProduct(string(rune('a'+i)), price, 1)
		s.store.AddPet(string(rune('a'+i)), price)
	}

	for sort, want := range map[string][]string{
		"NEWEST":     {"h", "g", "f", "e", "d", "c", "b", "a"},
		"PRICE_ASC":  {"h", "a", "c", "e", "g", "b", "f", "d"},
		"PRICE_DESC": {"d", "f", "b", "g", "e", "c", "a", "h"},
	} {
		for _, list := range []string{"products", "pets"} {
			for _, size := range []int{2, 3} {
				var after any
				pages := slices.Collect(slices.Chunk(want, size))
				for i, chunk := range pages {
					page := pageOf(s.Guest(), list, V{"sort": sort, "first": size, "after": after}).OK()
					require.Equal(t, chunk, names(page), "%s %s", list, sort)
					assert.JSONEq(t, page.Raw, pageOf(s.Guest(), list, V{"sort": sort, "first": size, "page": i + 1}).OK().Raw)
					assert.Equal(t, chunk, apitest.Strings(page.Get("edges.#.node.name")))
					assert.EqualValues(t, 8, page.Get("totalCount").Int())
					assert.Equal(t, i > 0, page.Get("pageInfo.hasPreviousPage").Bool())
					assert.Equal(t, i < len(pages)-1, page.Get("pageInfo.hasNextPage").Bool())
					after = page.Get("pageInfo.endCursor").String()
				}
				assert.Empty(t, names(pageOf(s.Guest(), list, V{"sort": sort, "after": after}).OK()))
			}
		}
	}
}

func TestPaging_ACursorOutlivesItsRow(t *testing.T) {
	s := newScene(t)
	last := s.store.AddProduct("Toy", "1.00", 1)
	after := pageOf(s.Guest(), "products", V{"first": 1}).OK().Get("edges.0.cursor").String()

	s.manager.Change(`productDelete(id: $id)`, last.ID).OK()
	s.store.AddProduct("Newer", "1.00", 1)

	assert.Equal(t, []string{"Cat food"}, names(pageOf(s.Guest(), "products", V{"after": after}).OK()))
}

func TestPaging_BadArgumentsAreNamed(t *testing.T) {
	s := newScene(t)
	cursor := pageOf(s.Guest(), "products", V{"sort": "PRICE_ASC"}).OK().Get("pageInfo.endCursor").String()

	for field, cases := range map[string][]V{
		"first": {{"first": -1}, {"first": 101}},
		"page":  {{"page": 0}, {"page": 1<<31 - 1}, {"sort": "PRICE_ASC", "after": cursor, "page": 1}},
		"after": {{"after": "nonsense"}, {"after": cursor}, {"sort": "PRICE_DESC", "after": cursor}},
	} {
		for _, arguments := range cases {
			pageOf(s.Guest(), "products", arguments).Refused("INVALID_INPUT", field)
		}
	}
}
