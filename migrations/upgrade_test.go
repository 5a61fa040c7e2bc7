package migrations_test

import (
	"database/sql"
	"os"
	"strings"
	"testing"
	"time"

	"entgo.io/ent/dialect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/migrations"
)

// The files in testdata hold what the first release stored on this day, and never change.
var firstDay = time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)

// firstShop makes a database as the first release left it, and returns what runs statements there.
func firstShop(t *testing.T, s app.Settings) (execute func(statements ...string)) {
	t.Helper()
	database, driver, source := dialect.SQLite, "sqlite", db.SQLiteFile(s.DataDir)+"?_pragma=synchronous(OFF)"
	if s.DatabaseURL != "" {
		config, err := db.MySQLConfig(s.DatabaseURL)
		require.NoError(t, err)
		database, driver, source = dialect.MySQL, "mysql", config.FormatDSN()
	}
	conn, err := sql.Open(driver, source)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, conn.Close()) })
	execute = func(statements ...string) {
		for _, statement := range statements {
			_, err := conn.ExecContext(t.Context(), statement)
			require.NoError(t, err, statement)
		}
	}
	all, err := migrations.For(database)
	require.NoError(t, err)
	rows, err := os.ReadFile("testdata/first_" + driver + ".sql")
	require.NoError(t, err)
	execute(all[0].Statements...)
	execute("CREATE TABLE migrations (version varchar(100) PRIMARY KEY, finished boolean NOT NULL)")
	execute(strings.Split(strings.TrimSpace(string(rows)), "\n")...)
	return execute
}

func TestUpgrade_TheFirstReleasesDatabaseComesThroughWhole(t *testing.T) {
	t.Parallel()
	requireWhole(t, apitest.New(t, func(o *app.Options) { firstShop(t, o.Settings) }))
}

func TestUpgrade_RecoversFromAnInterruptionInAndAfterEachMigration(t *testing.T) {
	t.Parallel()
	requireWhole(t, apitest.New(t, func(o *app.Options) {
		execute := firstShop(t, o.Settings)
		failsOn := func(reason, obstacle, removal string) {
			execute(obstacle)
			_, err := db.Open(t.Context(), db.Options{URL: o.DatabaseURL, DataDir: o.DataDir, Clock: time.Now})
			require.ErrorContains(t, err, reason)
			execute(removal)
		}
		// Every statement has run, those that change rows too, when the log refuses to say so.
		unlogged := "CREATE TRIGGER obstacle BEFORE UPDATE ON migrations WHEN NEW.version LIKE 'NUMBER%' BEGIN SELECT RAISE(ABORT, 'cut'); END"
		if o.DatabaseURL != "" {
			unlogged = "CREATE TRIGGER obstacle BEFORE UPDATE ON migrations FOR EACH ROW IF NEW.version LIKE 'NUMBER%' THEN SIGNAL SQLSTATE '45000'; END IF"
		}
		for _, step := range []struct{ number, table string }{{"0002", "refunds"}, {"0003", "payouts"}, {"0004", ""}} {
			if step.table != "" {
				failsOn("migration "+step.number, "CREATE TABLE "+step.table+" (obstacle int)", "DROP TABLE "+step.table)
			}
			failsOn("migration "+step.number, strings.Replace(unlogged, "NUMBER", step.number, 1), "DROP TRIGGER obstacle")
		}
	}))
}

func TestUpgrade_ABackupOfTheFirstSchemaIsMigratedAsItIsRestored(t *testing.T) {
	t.Parallel()
	requireWhole(t, apitest.New(t, func(o *app.Options) {
		command := []string{"restore", "testdata/first.tar.gz", "--data-dir=" + o.DataDir, "--database-url=" + o.DatabaseURL}
		require.NoError(t, app.Main(t.Context(), command, nil, t.Output(), t.Output()))
	}))
}

func TestUpgrade_RefundingAnOldOrderPutsNothingBackOnSale(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, func(o *app.Options) { firstShop(t, o.Settings) })
	shop.RunJobs()
	manager := shop.Guest().Session(shop.Guest().SignIn("manager", apitest.Password))
	orders := manager.Do(`{ orders { nodes { id note } } }`).OK()
	pet, goods := orders.Get(`nodes.#(note=="pet").id`).String(), orders.Get(`nodes.#(note=="goods").id`).String()
	onSale := func(stock string) {
		t.Helper()
		assert.Equal(t, `["Lucky"]`, shop.Guest().Do(`{ pets { nodes { name } } }`).OK().Get("nodes.#.name").Raw)
		assert.Equal(t, stock, manager.Do(`{ products { nodes { variants { stock } } } }`).OK().Get("nodes.0.variants.0.stock").Raw)
	}

	manager.Refund(pet, "800.00").OK()
	manager.ActOn("orderCancel", goods).OK()
	onSale("8")
	for _, id := range []string{pet, goods} {
		manager.Act(`orderRestock(id: $id)`, id, "status").OK()
	}
	onSale("10")
}

// requireWhole reads the shop through the API, and carries on trading in it. The harness then checks its books.
func requireWhole(t *testing.T, shop *apitest.Shop) {
	t.Helper()
	require.Empty(t, shop.Findings())
	signIn := func(nickname string) *apitest.Client {
		return shop.Guest().Session(shop.Guest().SignIn(nickname, apitest.Password))
	}
	admin, manager, mimi := signIn("root"), signIn("manager"), signIn("咪咪")
	sees := func(c *apitest.Client, query, want string) {
		t.Helper()
		assert.JSONEq(t, want, c.Do(query).OK().Raw, query)
	}
	shop.RunJobs() // the unpaid order's, long overdue

	sees(mimi, `{ viewer { balance } }`, `{"balance": "149.00"}`)
	sees(manager, `{ viewer { memberships { store { name delivers pickupDays } } } }`,
		`{"memberships": [{"store": {"name": "萌宠之家", "delivers": false, "pickupDays": 7}}]}`)
	sees(mimi, `{ products { nodes { name category { name } pictures { width } variants { sku price stock } } } }`,
		`{"nodes": [{"name": "猫粮 Cat food", "category": {"name": "Food"}, "pictures": [{"width": 2}], "variants": [{"sku": "FOOD", "price": "25.50", "stock": 8}]}]}`)
	sees(mimi, `{ viewer { orders { nodes { note status total fulfilment canCancel canRequestRefund lines { name quantity } payments { method status } } } } }`, `{"orders": {"nodes": [
		{"note": "unpaid", "status": "EXPIRED", "total": "25.50", "fulfilment": "PICKUP", "canCancel": false, "canRequestRefund": false, "lines": [{"name": "猫粮 Cat food", "quantity": 1}], "payments": []},
		{"note": "cancelled", "status": "CANCELLED", "total": "25.50", "fulfilment": "PICKUP", "canCancel": false, "canRequestRefund": false, "lines": [{"name": "猫粮 Cat food", "quantity": 1}], "payments": []},
		{"note": "pet", "status": "PAID", "total": "800.00", "fulfilment": "PICKUP", "canCancel": false, "canRequestRefund": true, "lines": [{"name": "汤圆", "quantity": 1}], "payments": [{"method": "WALLET", "status": "PAID"}]},
		{"note": "goods", "status": "PAID", "total": "51.00", "fulfilment": "PICKUP", "canCancel": false, "canRequestRefund": true, "lines": [{"name": "猫粮 Cat food", "quantity": 2}], "payments": [{"method": "WALLET", "status": "PAID"}]},
		{"note": "expired", "status": "EXPIRED", "total": "76.50", "fulfilment": "PICKUP", "canCancel": false, "canRequestRefund": false, "lines": [{"name": "猫粮 Cat food", "quantity": 3}], "payments": []}]}}`)
	sees(manager, `{ orders(filter: {itemName: "汤"}) { nodes { buyer { nickname } lines { pet { status vaccinations { name } } } } } }`,
		`{"nodes": [{"buyer": {"nickname": "咪咪"}, "lines": [{"pet": {"status": "SOLD", "vaccinations": [{"name": "FVRCP"}]}}]}]}`)
	sees(mimi, `{ pets { nodes { name status } } }`, `{"nodes": [{"name": "Lucky", "status": "AVAILABLE"}]}`)
	sees(mimi, `{ viewer { conversations { nodes { disputed messages { nodes { text card { kind } } } } } } }`, `{"conversations": {"nodes": [{"disputed": true, "messages": {"nodes": [
		{"text": "打过疫苗了吗？", "card": null}, {"text": "Yes, FVRCP.", "card": null}, {"text": "", "card": {"kind": "ORDER"}}]}}]}}`)
	sees(admin, `{ disputes { nodes { status reason order { note } } } }`, `{"nodes": [{"status": "OPEN", "reason": "The bag was torn", "order": {"note": "goods"}}]}`)
	sees(mimi, `{ posts { nodes { text likeCount commentCount author { nickname } } } }`,
		`{"nodes": [{"text": "新猫到家 🐈", "likeCount": 1, "commentCount": 1, "author": {"nickname": "咪咪"}}]}`)
	assert.Contains(t, apitest.Strings(mimi.Do(`{ viewer { notifications { nodes { title body } } } }`).OK().Get("notifications.nodes.#.title")), "开业")
	day := firstDay.Format(time.DateOnly)
	sees(admin, `{ revenue(period: DAY, from: "`+day+`", to: "`+day+`") { orders gross net goods { gross } pets { gross } } }`,
		`[{"orders": 2, "gross": "851.00", "net": "851.00", "goods": {"gross": "51.00"}, "pets": {"gross": "800.00"}}]`)

	storeID := manager.Do(`{ viewer { memberships { store { id } } } }`).OK().Get("memberships.0.store.id").String()
	manager.Upload(`mutation($id: ID!, $file: Upload!) { productImport(storeId: $id, file: $file, stocktake: true) { `+apitest.Errors+`} }`,
		[]byte("SKU,Name,Price,Stock\nFOOD,猫粮 Cat food,25.50,7\n"), apitest.V{"id": storeID}).OK()
	sees(mimi, `{ products { nodes { variants { stock } } } }`, `{"nodes": [{"variants": [{"stock": 7}]}]}`)
	pet := mimi.Do(`{ viewer { orders { nodes { id note } } } }`).OK().Get(`orders.nodes.#(note=="pet").id`).String()
	assert.Equal(t, "COMPLETED", manager.Act(`orderHandOver(id: $id, code: "")`, pet, "status").OK().Get("order.status").String())

	paid := mimi.Do(`{ viewer { orders { nodes { id note } } } }`).OK().Get(`orders.nodes.#(note=="goods").id`).String()
	mimi.ActOn("orderCancel", paid).Refused("INVALID_STATE")
	mimi.AskRefund(paid, apitest.V{"amount": "10.00"}).OK()
	manager.Refund(paid, "5.00").OK()
	assert.Equal(t, "154.00", mimi.Balance())
	variant := mimi.Do(`{ products { nodes { variants { id } } } }`).OK().Get("nodes.0.variants.0.id").String()
	mimi.Buy(apitest.Product{VariantID: variant}.Line(1)).OK()
}
