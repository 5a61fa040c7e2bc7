package demo_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/counter"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/demo"
	"github.com/pet-home/pethome/internal/platform/db"
)

const ownPassword = "a password of our own"

func newDemo(t *testing.T, configure ...func(*app.Options)) *apitest.Shop {
	t.Helper()
	t.Parallel()
	return apitest.New(t, append(configure, func(o *app.Options) { o.Demo = true })...)
}

func signIn(shop *apitest.Shop, nickname string) *apitest.Client {
	return shop.Guest().Session(shop.Guest().SignIn(nickname, demo.Password))
}

func TestDemo_EachAccountCanPlayItsPart(t *testing.T) {
	shop := newDemo(t)
	for nickname, standing := range map[string]string{
		"admin": `[true,[]]`, "manager": `[false,["MANAGER"]]`, "staff": `[false,["STAFF"]]`, "customer": `[false,[]]`,
	} {
		assert.Equal(t, standing, signIn(shop, nickname).Do(`{ viewer { isAdmin memberships { role } } }`).OK().Get("[isAdmin,memberships.#.role]").Raw)
	}
	shop.Guest().SignIn("西湖店长", demo.Password).Refused("WRONG_CREDENTIALS", "input.password")

	customer := signIn(shop, "customer")
	found := customer.Do(`{ products(filter: {search: "cat food"}) { nodes { store { id } variants { id } } } pets(filter: {search: "汤圆"}) { nodes { id } } }`)
	shop.MoveClock(time.Minute) // or a hiccup of Redis would replay the sample orders
	orders := signIn(shop, "manager").Subscribe(`subscription($id: ID) { orderUpdated(storeId: $id) { id } }`,
		apitest.V{"id": found.OK().Get("nodes.0.store.id").String()})
	bought := customer.Buy(
		apitest.V{"variantId": found.OK().Get("nodes.0.variants.0.id").String()}, apitest.V{"petId": found.Get("data.pets.nodes.0.id").String()})

	assert.Equal(t, bought.OrderID(), orders.Next().OK().Get("id").String())
}

func TestDemo_HasAYearOfSalesThatLeavesTheSamplesAsTheyWere(t *testing.T) {
	demo.UseWholeYear(t) // so this test cannot run beside the others
	shop := apitest.New(t, func(o *app.Options) { o.Demo = true })

	months := signIn(shop, "admin").Do(`{ revenue(period: MONTH, from: "2026-04-01", to: "2027-02-28") { orders services { orders } } }`).OK()
	orders := func(month string) int64 { return months.Get(month + ".orders").Int() }
	assert.Positive(t, orders("0"))
	assert.Greater(t, orders("9"), orders("0"), "January has grown past April")
	assert.Greater(t, orders("7"), orders("9"), "November is the peak")

	customer := signIn(shop, "customer")
	assert.Equal(t, "49940.20", customer.Balance())
	food := customer.Do(`{ products(filter: {search: "cat food"}) { nodes { cover { width } variants { stock } } } }`).OK().Get("nodes.0")
	assert.Equal(t, `[120,45]`, food.Get("variants.#.stock").Raw)
	assert.Positive(t, food.Get("cover.width").Int())
}

func TestDemo_AddsItsSamplesOnce(t *testing.T) {
	shop := newDemo(t)
	admin := signIn(shop, "admin")
	const everything = `{ categories { id } stores { totalCount } products { totalCount } pets { totalCount } orders { totalCount } auditLog { totalCount } }`
	before := admin.Do(everything)
	require.NotEmpty(t, before.OK().Array())

	shop.Restart(func() {})
	assert.Equal(t, string(before.Body), string(admin.Do(everything).Body))

	// This is how a first start looks that was killed before it could note a stage.
	require.NoError(t, shop.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error {
		_, err := tx.Counter.Delete().Where(counter.NameHasPrefix("demo"), counter.NameNEQ("demo-weeks")).Exec(ctx)
		return err
	}))
	shop.Restart(func() {})
	assert.Equal(t, string(before.Body), string(admin.Do(everything).Body))
}

func TestDemo_OwnPasswordReplacesThePublicOne(t *testing.T) {
	shop := newDemo(t, func(o *app.Options) {
		// An account that is older than the samples must not be taken for one of them.
		require.NoError(t, app.Main(t.Context(), []string{
			"admin", "owner", "--admin-password", apitest.Password, "--demo", "--data-dir", o.DataDir, "--database-url=" + o.DatabaseURL,
		}, nil, t.Output(), t.Output()))
	})
	visitor := signIn(shop, "staff")
	visitor.Do(`mutation { profileUpdate(input: {nickname: "renamed"}) {` + apitest.Errors + `} }`).OK()

	shop.Restart(func() { shop.Options.PublicURL, shop.Options.DemoPassword = "https://demo.example.com", ownPassword })

	for _, nickname := range []string{"admin", "manager", "renamed", "customer"} {
		shop.Guest().SignIn(nickname, demo.Password).Refused("WRONG_CREDENTIALS")
		shop.Guest().SignIn(nickname, ownPassword).OK()
	}
	visitor.Do(`{ viewer { isAdmin } }`).Refused("UNAUTHENTICATED")
	shop.Guest().SignIn("owner", apitest.Password).OK()
}

func TestDemo_RefusesThePublicPasswordOffLoopback(t *testing.T) {
	t.Parallel()
	for _, expose := range []func(*app.Settings){
		func(s *app.Settings) { s.Addr = ":0" },
		func(s *app.Settings) { s.Addr = "0.0.0.0:0" },
		func(s *app.Settings) { s.PublicURL = "https://demo.example.com" },
		func(s *app.Settings) { s.Addr, s.DemoPassword = "[::]:0", demo.Password },
	} {
		settings := apitest.Settings(t)
		settings.Demo = true
		expose(&settings)

		_, err := app.StartServer(t.Context(), app.Options{Settings: settings})

		assert.ErrorContains(t, err, "set PETHOME_DEMO_PASSWORD")
	}
}

func TestDemo_AndARealShopRefuseEachOthersDatabase(t *testing.T) {
	t.Parallel()
	for isDemo, reason := range map[bool]string{true: "holds the demo", false: "holds a real shop"} {
		shop := apitest.New(t, func(o *app.Options) { o.Demo = isDemo })
		otherMode := shop.Options
		otherMode.Demo = !isDemo

		shop.Restart(func() {
			_, err := app.StartServer(t.Context(), otherMode)
			assert.ErrorContains(t, err, reason)
		})

		assert.Equal(t, isDemo, shop.DB.User.Query().ExistX(t.Context()), "only the demo has built-in accounts")
	}
}
