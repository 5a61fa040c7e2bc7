package search_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

type V = apitest.V

// Texts are made of these characters, and plain spells out by hand what each means to a search.
var (
	alphabet = []rune(`猫猫粮狗aAＡａbBe é1１%％_\🐱🐶`)
	plain    = strings.NewReplacer("A", "a", "Ａ", "a", "ａ", "a", "B", "b", "１", "1", "％", "%")
)

func meaning(text string) string { return strings.Join(strings.Fields(plain.Replace(text)), " ") }

// record is what the test believes of a product, a pet or a post.
type record struct {
	id, text string
	owner    int
	price    int
	listed   bool
}

type model struct {
	kind    string
	random  *rand.Rand
	stores  []apitest.Store
	servers []*apitest.Server
	records []*record // newest first
}

func (m *model) text(most int) (text string) {
	for strings.TrimSpace(text) == "" {
		text = ""
		for range 1 + m.random.IntN(most) {
			text += string(alphabet[m.random.IntN(len(alphabet))])
		}
	}
	return text
}

func (m *model) add() {
	r := &record{text: m.text(8), owner: m.random.IntN(2), price: 1 + m.random.IntN(4), listed: true}
	switch store, price := m.stores[r.owner], fmt.Sprint(r.price, ".00"); m.kind {
	case "product":
		r.id = store.AddProduct(r.text, price, 1).ID
	case "pet":
		r.id = store.AddPet(r.text, price)
	default:
		r.id = store.Manager.Publish(r.text)
	}
	m.records = slices.Insert(m.records, 0, r)
}

// change edits or deletes a record, on either server.
func (m *model) change() {
	at, server := m.random.IntN(len(m.records)), m.servers[m.random.IntN(2)]
	r := m.records[at]
	owner := m.stores[r.owner].Manager.On(server)
	if m.kind == "post" || m.random.IntN(4) == 0 {
		owner.ActOn(m.kind+"Delete", r.id).OK()
		m.records = slices.Delete(m.records, at, at+1)
		return
	}
	r.text, r.listed = m.text(8), m.random.IntN(3) > 0
	owner.Do(`mutation($id: ID!, $name: String, $listed: Boolean) { `+m.kind+`Update(id: $id, input: {name: $name, listed: $listed}) {`+apitest.Errors+`} }`,
		V{"id": r.id, "name": r.text, "listed": r.listed}).OK()
}

// question is a search, with the ids that a scan finds for it.
type question struct {
	arguments string
	want      []string
}

func (m *model) question(term string) question {
	filter, sort := fmt.Sprintf("search: %q", term), ""
	found := db.Filter(m.records, func(r *record) bool { return r.listed && strings.Contains(meaning(r.text), meaning(term)) })
	if owner := m.random.IntN(5); owner < 2 {
		found = db.Filter(found, func(r *record) bool { return r.owner == owner })
		if m.kind == "post" {
			filter += ", authorId: " + m.stores[owner].Manager.ID
		} else {
			filter += ", storeId: " + m.stores[owner].ID
		}
	}
	if m.kind != "post" {
		switch m.random.IntN(4) {
		case 0:
			filter, found = filter+`, minPrice: "2.00"`, db.Filter(found, func(r *record) bool { return r.price >= 2 })
		case 1:
			sort = ", sort: PRICE_DESC"
			slices.SortStableFunc(found, func(a, b *record) int { return cmp.Compare(b.price, a.price) })
		}
		filter = "filter: {" + filter + "}"
	}
	return question{filter + sort, db.Map(found, func(r *record) string { return r.id })}
}

// check reads every page, by cursor and by number.
func (m *model) check(t assert.TestingT, server *apitest.Server, q question) {
	const size = 3
	query := `query($after: String, $page: Int) { list: ` + m.kind + `s(` + q.arguments + `, first: 3, after: $after, page: $page) {
		totalCount pageInfo { endCursor hasNextPage } nodes { id } } }`
	var cursor any
	for from := 0; from == 0 || from < len(q.want); from += size {
		want := append([]string{}, q.want[from:min(from+size, len(q.want))]...)
		for _, paging := range []V{{"after": cursor}, {"page": from/size + 1}} {
			reply := server.Guest().Do(query, paging)
			list := reply.Get("data.list")
			assert.Equal(t, []any{"", want, len(q.want), from+size < len(q.want)},
				[]any{reply.Code(), apitest.Strings(list.Get("nodes.#.id")), int(list.Get("totalCount").Int()), list.Get("pageInfo.hasNextPage").Bool()},
				"%s %v", q.arguments, paging)
			cursor = list.Get("pageInfo.endCursor").String()
		}
	}
}

func TestSearch_FindsWhatAScanFindsOnEveryServer(t *testing.T) {
	t.Parallel()
	for seed, kind := range []string{"product", "pet", "post"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			shop := apitest.New(t)
			m := &model{
				kind: kind, random: rand.New(rand.NewPCG(uint64(seed), 0)),
				stores: []apitest.Store{shop.NewStore(), shop.NewStore()}, servers: []*apitest.Server{shop.Server, shop.Other()},
			}
			for range 15 {
				m.add()
			}
			for range 40 {
				standing := m.text(1)
				for _, server := range m.servers {
					m.check(new(assert.CollectT), server, m.question(standing)) // only to have it cached
				}
				m.add()
				m.change()
				known := []rune(m.records[m.random.IntN(len(m.records))].text)
				for _, term := range []string{standing, m.text(2), string(known[m.random.IntN(len(known)):])} {
					q := m.question(term)
					for _, server := range m.servers {
						require.EventuallyWithT(t, func(c *assert.CollectT) { m.check(c, server, q) }, apitest.Patience, 10*time.Millisecond)
					}
				}
			}
		})
	}
}

func TestSearch_MissesNoChangeWhileAServerHasLostRedis(t *testing.T) {
	t.Parallel()
	proxy, shop := apitest.NewRedisProxy(t), apitest.New(t)
	far, store := shop.StartServer(proxy.AsRedis), shop.NewStore()
	food := store.AddProduct("Cat food", "1.00", 1)
	allFind := func(want ...string) {
		t.Helper()
		for _, server := range []*apitest.Server{shop.Server, far} {
			require.EventuallyWithT(t, func(c *assert.CollectT) {
				assert.Equal(c, want, apitest.Strings(server.Guest().Do(`{ products(filter: {search: "cat"}) { nodes { name } } }`).Get("data.products.nodes.#.name")))
			}, apitest.Patience, 10*time.Millisecond)
		}
	}
	allFind("Cat food")
	proxy.Cut()
	store.AddProduct("Cat litter", "1.00", 1)
	allFind("Cat litter", "Cat food")
	store.Manager.On(far).Change(`productUpdate(id: $id, input: {name: "Dog food"})`, food.ID).OK()
	allFind("Cat litter")
	store.AddProduct("Catnip", "1.00", 1)
	proxy.Restore()
	allFind("Catnip", "Cat litter")
}

func TestSearch_DropsTheGoodsOfAStoreThatCloses(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	store := shop.NewStore()
	store.AddProduct("Cat food", "1.00", 1)
	found := func() int64 {
		return shop.Guest().Do(`{ products(filter: {search: "cat"}) { totalCount } }`).OK().Get("totalCount").Int()
	}
	assert.EqualValues(t, 1, found())
	shop.Admin().Change(`storeClose(id: $id)`, store.ID).OK()
	assert.Zero(t, found())
}
