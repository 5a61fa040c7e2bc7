package transport_test

import (
	"fmt"
	"maps"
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

// Each $name is replaced by an id from the world, or by another value.
var (
	mixedReads = []string{
		`products { totalCount nodes { id name price inStock category { name } store { name } variants { price stock } } }`,
		`products(filter: {search: "猫", inStock: true}, sort: PRICE_ASC) { totalCount nodes { name isFavourite } }`,
		`products(filter: {storeId: $store, listing: ANY}) { nodes { name listed } } pets(filter: {storeId: $store, listing: ANY}) { nodes { name } }`,
		`product(id: $product) { name listed } pet(id: $pet) { name status available }`,
		`pets { totalCount nodes { name price status } } found: pets(filter: {search: "猫"}) { nodes { name } }`,
		`stores { totalCount nodes { name permissions } }`,
		`posts { totalCount nodes { text likeCount commentCount author { bio } } } found: posts(search: "猫") { nodes { id } }`,
		`post(id: $post) { isLiked canDelete } comments(postId: $post) { totalCount nodes { text replyCount canDelete } }`,
		`viewer { favourites { totalCount nodes { name product { price } pet { status } } } memberships { role } }`,
		`viewer { cart { units subtotal groups { items { name availability unitPrice } } } }`,
		`viewer { orders { totalCount nodes { status refunded canPay canCancel lines { product { name } } } } }`,
		`viewer { orders(filter: {status: UNPAID}) { totalCount nodes { id } } }`,
		`viewer { unreadNotifications inboxCursor notifications(first: 3) { totalCount nodes { cursor title read sender { bio } } } }`,
		`order(id: $order) { status canPay canCancel canRefund }`,
		`services(storeId: $store) { totalCount nodes { name price staff { id } } }`,
		`flashSales { totalCount nodes { status remaining product { name } } }`,
		`flashSale(id: $flashSale) { status hasBought } flashSales(storeId: $store, over: true) { nodes { id } }`,
	}
	// A write is listed under the field of its payload that holds a new record, if any.
	mixedWrites = map[string][]string{
		"product":   {`productCreate(input: {storeId: $store, name: $text, variants: [{sku: $unique, price: $price, stock: 2}]})`},
		"pet":       {`petCreate(input: {storeId: $store, name: $text, species: CAT, price: $price})`},
		"post":      {`postCreate(input: {text: $text})`},
		"comment":   {`commentCreate(input: {postId: $post, text: $text})`, `commentCreate(input: {postId: $post, replyToId: $comment, text: $text})`},
		"service":   {`serviceCreate(input: {storeId: $store, name: $text, price: $price, minutes: 30})`},
		"flashSale": {`flashSaleCreate(input: {variantId: $variant, price: "1.00", quantity: 1, startsAt: $soon, endsAt: $later})`},
		"order": {
			`orderPlace(input: {lines: [{variantId: $variant}]})`, `orderPlace(input: {lines: [{variantId: $variant}], payWith: WALLET})`,
			`orderPlace(input: {lines: [{petId: $pet}]})`, `flashSaleBuy(id: $flashSale)`,
		},
		"": {
			`productUpdate(id: $product, input: {name: $text})`, `productUpdate(id: $product, input: {listed: $flag})`, `productDelete(id: $product)`,
			`variantUpdate(id: $variant, input: {price: $price})`, `stockReceive(input: {variantId: $variant, quantity: 1, reason: "more"})`,
			`petUpdate(id: $pet, input: {name: $text, price: $price})`, `petUpdate(id: $pet, input: {listed: $flag})`, `petDelete(id: $pet)`,
			`storeUpdate(id: $store, input: {name: $unique})`, `profileUpdate(input: {bio: $unique})`,
			`staffAdd(storeId: $store, userId: $user)`, `staffRemove(storeId: $store, userId: $user)`,
			`announcementSend(input: {title: $text, body: "Hi", audience: STAFF})`, `notificationsMarkAllRead`,
			`announcementSend(input: {title: $text, body: "Hi", audience: STORE_CUSTOMERS, storeId: $store})`,
			`postLike(id: $post)`, `postUnlike(id: $post)`, `postDelete(id: $post)`, `commentDelete(id: $comment)`,
			`favouriteAdd(itemId: $product)`, `favouriteAdd(itemId: $pet)`, `favouriteRemove(itemId: $product)`,
			`cartAdd(input: {variantId: $variant})`, `cartAdd(input: {petId: $pet})`, `cartClear`,
			`orderPay(id: $order, method: WALLET)`, `orderCancel(id: $order)`, `orderRefund(id: $order, amount: "0.50", reason: "late", idempotencyKey: $unique)`,
			`serviceUpdate(id: $service, input: {price: $price, listed: $flag})`, `serviceDelete(id: $service)`, `flashSaleEnd(id: $flashSale)`,
		},
	}
)

// world is a shop with a person in each role, and the ids of what they have made.
type world struct {
	*apitest.Shop
	random *rand.Rand
	people []*apitest.Client
	ids    map[string][]string
}

func newWorld(t *testing.T, seed uint64) *world {
	t.Helper()
	shop := apitest.New(t, apitest.LongSessions)
	store, customer := shop.NewStore(), shop.Buyer("500.00")
	staff, food, story := store.Hire(), store.AddProduct("猫粮", "10.00", 9), customer.Publish("猫")
	return &world{
		Shop: shop, random: rand.New(rand.NewPCG(seed, 0)),
		people: []*apitest.Client{shop.Guest(), customer, staff, store.Manager, shop.Admin(), shop.NewStore().Manager},
		ids: map[string][]string{
			"store": {store.ID}, "user": {staff.ID, customer.ID}, "product": {food.ID}, "variant": {food.VariantID}, "pet": {store.AddPet("猫", "5.00")},
			"post": {story}, "comment": {customer.Comment(story, "", "好")}, "order": {customer.Hold(food.Line(1)).OrderID()},
			"flashSale": {store.StartSale(food, 2)}, "service": {"1"},
		},
	}
}

func (w *world) fill(template string) string {
	quoted := func(value any) string { return fmt.Sprintf(`"%v"`, value) }
	pairs := []string{
		"$text", quoted([]string{"猫粮", "小猫", "Dog"}[w.random.IntN(3)]), "$unique", quoted(w.Name("n")), "$flag", fmt.Sprint(w.random.IntN(3) > 0),
		"$price", quoted(fmt.Sprint(2+w.random.IntN(9), ".00")),
		"$soon", quoted(w.Now().Add(time.Minute).Format(time.RFC3339)), "$later", quoted(w.Now().Add(40 * time.Minute).Format(time.RFC3339)),
	}
	for _, kind := range slices.Sorted(maps.Keys(w.ids)) {
		latest := w.ids[kind][max(len(w.ids[kind])-2, 0):]
		pairs = append(pairs, "$"+kind, quoted(latest[w.random.IntN(len(latest))]))
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

// write offers the mutation to each person in turn, until one is allowed it.
func (w *world) write(t *testing.T, kind, template string) {
	t.Helper()
	selection := apitest.Errors
	if kind == "product" {
		selection += "product { variants { id } }"
	}
	if kind != "" {
		selection += kind + " { id }"
	}
	call := w.fill(template)
	for _, i := range w.random.Perm(len(w.people)) {
		reply := w.people[i].Do(`mutation { ` + call + ` {` + selection + `} }`)
		require.NotEqual(t, "INVALID_INPUT", reply.Get("errors.0.extensions.code").String(), "%s: %s", call, reply.Body)
		if reply.Code() != "" {
			continue
		}
		if made := reply.OK().Get(kind); kind != "" {
			w.ids[kind] = append(w.ids[kind], made.Get("id").String())
			w.ids["variant"] = append(w.ids["variant"], apitest.Strings(made.Get("variants.#.id"))...)
		}
		return
	}
}

func (w *world) ask(queries []string) map[string]string {
	answers := map[string]string{}
	for _, person := range w.people {
		for _, query := range queries {
			answers[person.Nickname+": "+query] = string(person.Do(`{` + query + `}`).Body)
		}
	}
	return answers
}

// A server that has just started has an empty cache and no index, so its answers are the uncached ones.
// People then ask in the opposite order, which shows up a response that was wrongly shared.
func TestCache_EveryAnswerEqualsTheUncachedOne(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1)
	type step struct{ kind, template string }
	var steps []step
	for _, kind := range slices.Sorted(maps.Keys(mixedWrites)) {
		for _, template := range mixedWrites[kind] {
			steps = append(steps, step{kind, template})
			if kind != "" {
				steps = append(steps, step{kind, template})
			}
		}
	}
	w.random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })

	for some := range slices.Chunk(steps, 2) {
		queries := db.Map(mixedReads, w.fill)
		w.ask(queries)
		for _, s := range some {
			w.write(t, s.kind, s.template)
		}
		if w.MoveClock(time.Duration(w.random.IntN(9)) * time.Minute); w.random.IntN(2) == 0 {
			w.Advance(0)
		}
		cached := w.ask(queries)
		w.Restart(func() {})
		slices.Reverse(w.people)
		uncached := w.ask(queries)
		for question, answer := range uncached {
			assert.Equal(t, answer, cached[question], "%s after %v", question, some)
			require.NotContains(t, answer, "INVALID_INPUT", question)
		}
		require.False(t, t.Failed())
	}
}
