package spreadsheet_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/transfer"
	"github.com/pet-home/pethome/ent/variant"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

type V = apitest.V

const head = "SKU,Name,Price,Stock,Variant,Description,Category,Listed,Group\n"

func upload(c *apitest.Client, st apitest.Store, file string, options ...V) apitest.Reply {
	return c.Upload(`mutation($store: ID!, $file: Upload!, $dryRun: Boolean, $stocktake: Boolean, $key: String) {
		productImport(storeId: $store, file: $file, dryRun: $dryRun, stocktake: $stocktake, idempotencyKey: $key) {
		created updated unchanged `+apitest.Errors+`} }`, []byte(file), append(options, V{"store": st.ID})...)
}

// imported gives the counts: created, updated and unchanged.
func imported(st apitest.Store, file string, options ...V) string {
	return upload(st.Manager, st, file, options...).OK().Get("[created,updated,unchanged]").Raw
}

func goods(st apitest.Store) string {
	return st.Manager.Do(`query($id: ID!) { products(filter: {storeId: $id, listing: ANY}) {
		nodes { name description listed category { name } variants { sku name price stock } } } }`, V{"id": st.ID}).OK().Get("nodes").Raw
}

func bySKU(t *testing.T, shop *apitest.Shop, sku string) apitest.Product {
	v := shop.DB.Variant.Query().Where(variant.Sku(sku)).OnlyX(t.Context())
	return apitest.Product{ID: fmt.Sprint(v.ProductID), VariantID: fmt.Sprint(v.ID)}
}

func manyRows(count int) string {
	var file strings.Builder
	file.WriteString(head)
	for i := range count {
		fmt.Fprintf(&file, "s%d,猫粮 %d,19.90,5,,%s\n", i, i, strings.Repeat("好吃的猫粮", 10))
	}
	return file.String()
}

func TestImport_AgainNeverBringsBackWhatWasSold(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	st := shop.NewStore()
	file := head + "007,Kibble,19.90,5,2 kg\n008,Kibble,30,0,5 kg\n"
	upload(st.Hire(), st, file).Refused("FORBIDDEN")
	assert.Equal(t, "[2,0,0]", imported(st, file, V{"dryRun": true, "key": "k"}))
	assert.Equal(t, "[]", goods(st))
	assert.Equal(t, "[2,0,0]", imported(st, file, V{"key": "k"}))
	kibble := bySKU(t, shop, "007")
	assert.Equal(t, kibble.ID, bySKU(t, shop, "008").ID)
	shop.Buyer("100.00").Buy(kibble.Line(2)).OK()

	assert.Equal(t, "[2,0,0]", imported(st, file, V{"key": "k"}))
	upload(st.Manager, st, file+"\n", V{"key": "k"}).Refused("KEY_REUSED")
	assert.Equal(t, "[0,2,1]", imported(st, strings.Replace(file, "30", "9.50", 1)))
	assert.Equal(t, 3, st.Manager.Stock(kibble))
	assert.Contains(t, goods(st), `"price":"9.50"`)
	assert.Contains(t, upload(st.Manager, st, head+"7,Kibble,1,1").Refused("INVALID_INPUT", "file.2.sku"), "leading zeros")
}

func TestImport_PutsANewSizeWithTheProductOfItsName(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	st := shop.NewStore()
	imported(st, head+"a,Kibble,1,1,1 kg")
	kibble := bySKU(t, shop, "a").ID

	imported(st, head+"a,Kibble,1,1,1 kg,,,,P"+kibble+"\nb,Kibble,2,1,2 kg")
	imported(st, head+"c,Kibble,3,1,3 kg\nd,Kibble,4,1,4 kg,,,,apart")

	assert.Equal(t, []string{kibble, kibble}, []string{bySKU(t, shop, "b").ID, bySKU(t, shop, "c").ID})
	assert.NotEqual(t, kibble, bySKU(t, shop, "d").ID)
	assert.Contains(t, upload(st.Manager, st, head+"e,Kibble,5,1,5 kg").Refused("INVALID_INPUT", "file.2.group"), "Several products")
	imported(st, head+"d,Kibble,4,1\ne,Kibble,5,1,5 kg")
	assert.Equal(t, bySKU(t, shop, "d").ID, bySKU(t, shop, "e").ID)
	assert.Len(t, upload(st.Manager, st, head+"a,,1,1\nf,Ball,1,1\ng,Rope,1,1").Get("data.productImport.userErrors").Array(), 1, "a blank name is nobody's")
}

func TestImport_TakesTextThatLooksTheSameAsTheSame(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	fresh, stocked := shop.NewStore(), shop.NewStore()
	const clean, pasted = "Pâté 1", "Pa\u0302te\u0301\u00a01"
	row := func(text string) string { return head + fmt.Sprintf("%s,%[1]s,5,1,%[1]s,%[1]s\n", text) }

	imported(fresh, row(pasted))
	assert.Equal(t, 4, strings.Count(goods(fresh), clean))
	assert.Equal(t, "[0,1,1]", imported(fresh, row(clean)))

	stocked.Manager.Do(`mutation($store: ID!, $text: String!) { productCreate(input: {storeId: $store, name: $text, description: $text,
		variants: [{sku: $text, name: $text, price: "5", stock: 1}]}) {`+apitest.Errors+`} }`, V{"store": stocked.ID, "text": pasted}).OK()
	for _, text := range []string{clean, pasted} {
		assert.Equal(t, "[0,1,1]", imported(stocked, row(text)))
	}
}

func TestImport_NamesEveryBadCellAndTakesNothing(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	st := shop.NewStore()
	shop.Admin().Do(`mutation { sensitiveWordsAdd(words: ["ivory"]) {` + apitest.Errors + `} }`).OK()
	reply := upload(st.Manager, st, head+"a,Good,1,1\nb,,0,-1\n\na,Ivory comb,1,\nc,C,1,1,,ivory,Nowhere,maybe,g\nd,D,1,1,,,,,g")
	var cells []string
	for _, field := range reply.Get("data.productImport.userErrors.#.field").Array() {
		cells = append(cells, strings.Join(apitest.Strings(field)[1:], " "))
	}
	assert.Equal(t, []string{"3 name", "3 price", "3 stock", "5 sku", "5 name", "5 stock", "6 description", "6 category", "6 listed", "7 name"}, cells)
	assert.Equal(t, "[]", goods(st))
}

func TestStocktake_SubtractsWhatIsStillOnTheShelfForOthers(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	st, buyer := shop.NewStore(), shop.Buyer("100.00")
	st.Deliver("0.00", "0.00")
	imported(st, head+"a,Ball,2,50")
	ball := bySKU(t, shop, "a")
	buyer.Hold(ball.Line(1)).OK()
	buyer.Buy(ball.Line(2)).OK()
	st.Manager.Ship(buyer.BuyDelivered(ball.Line(8)).OrderID(), "SF1").OK()
	buyer.Grab(st.StartSale(ball, 4), V{"payWith": "WALLET"}).OK()

	stocktake := V{"stocktake": true}
	assert.Contains(t, upload(st.Manager, st, head+"a,Ball,2,6", stocktake).Refused("INVALID_INPUT", "file.2.stock"), "hold 7")
	assert.Equal(t, "[0,1,0]", imported(st, head+"a,Ball,2,20", stocktake))
	assert.Equal(t, 13, buyer.Stock(ball))
	assert.Equal(t, "[0,1,1]", imported(st, head+"a,Ball,2,20", stocktake))
	imported(st, head+"a,Ball,2,7", stocktake)
	assert.Zero(t, buyer.Stock(ball))
}

func TestStocktake_HoldsNothingForAUnitThatWasRefundedAndWrittenOff(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	st, buyer := shop.NewStore(), shop.Buyer("100.00")
	imported(st, head+"a,Ball,2,50")
	ball := bySKU(t, shop, "a")
	order := buyer.Buy(ball.Line(3)).OrderID()
	line := buyer.Order(order, `lines { id }`).Get("lines.0.id").String()
	st.Manager.Change(`orderRefund(id: $id, amount: "2.00", lines: [{lineId: "`+line+`", quantity: 1}], restock: false, reason: "Broken", idempotencyKey: "k")`, order).OK()

	imported(st, head+"a,Ball,2,10", V{"stocktake": true})

	assert.Equal(t, 8, buyer.Stock(ball))
}

func TestStocktake_CountsWhatWasOrderedUnderTheSKUOfADeletedProduct(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	st, buyer := shop.NewStore(), shop.Buyer("100.00")
	imported(st, head+"a,Ball,2,10")
	old := bySKU(t, shop, "a")
	buyer.Buy(old.Line(3)).OK()
	st.Manager.Change(`productDelete(id: $id)`, old.ID).OK()

	for range 2 { // as a new SKU, and as a known one
		imported(st, head+"a,Ball,2,10", V{"stocktake": true})
		assert.Equal(t, 7, buyer.Stock(bySKU(t, shop, "a")))
	}
}

func TestImport_CutShortIsFinishedByItsJob(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	shop.ExpectFaults()
	st, ctx := shop.NewStore(), t.Context()
	imported(st, head+"s599,Old,1,1")
	var chunks atomic.Int32
	require.NoError(t, shop.DB.Tx(ctx, func(_ context.Context, tx *db.Tx) error {
		tx.TransferChunk.Use(func(next ent.Mutator) ent.Mutator {
			return ent.MutateFunc(func(ctx context.Context, m ent.Mutation) (ent.Value, error) {
				if m.Op().Is(ent.OpDeleteOne) && chunks.Add(1) == 2 {
					return nil, errors.New("the power went")
				}
				return next.Mutate(ctx, m)
			})
		})
		return nil
	}))
	upload(st.Manager, st, manyRows(600)).Refused("INTERNAL")
	assert.Equal(t, 251, shop.DB.Variant.Query().CountX(ctx))
	upload(st.Manager, st, head+"x,X,1,1").Refused("INVALID_STATE", "storeId")
	st.Manager.Change(`productDelete(id: $id)`, bySKU(t, shop, "s599").ID).OK()

	shop.Advance(time.Minute)
	assert.Equal(t, 600, shop.DB.Variant.Query().Where(variant.Deleted(false), variant.Stock(5)).CountX(ctx))
	assert.Zero(t, shop.DB.TransferChunk.Query().CountX(ctx))
	assert.Equal(t, 1, shop.DB.Transfer.Query().Where(transfer.StatusEQ(transfer.StatusDone), transfer.Done(600)).CountX(ctx))
	assert.Empty(t, shop.Findings())
}
