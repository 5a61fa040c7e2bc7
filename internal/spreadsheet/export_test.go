package spreadsheet_test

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

func link(c *apitest.Client, call, storeID string) string {
	return c.Do(`mutation($id: ID!) { `+call+` { export { url } `+apitest.Errors+`} }`, V{"id": storeID}).OK().Get("export.url").String()
}

func fetch(t *testing.T, shop *apitest.Shop, link string, status int) string {
	t.Helper()
	address, err := url.Parse(link)
	require.NoError(t, err)
	reply := shop.Guest().Send(http.MethodGet, address.RequestURI(), "", nil)
	require.Equal(t, status, reply.Status, "%s", reply.Body)
	return string(reply.Body)
}

func TestExport_GoodsImportAgainUnchanged(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	st := shop.NewStore()
	shop.Admin().Do(`mutation { categoryCreate(input: {name: "Food"}) {` + apitest.Errors + `} }`).OK()
	imported(st, head+"007,=Kibble,19.90,5,2 kg,\"- dry;+1\n\"\"good\"\"\",food,,a\n1.10,=Kibble,1000,0,,,,,a\n12345678901234567890,=Kibble,3,1,2 kg,,,no,b\n-1,''@x,4,1")
	for format, language := range map[string]string{"CSV": "zh-CN", "XLSX": "en"} {
		file := fetch(t, shop, link(st.Manager.With("Accept-Language", language), `productExport(filter: {storeId: $id, listing: ANY}, format: `+format+`)`, st.ID), http.StatusOK)
		assert.Equal(t, "[0,4,4]", imported(st, file), format)
		twin := shop.NewStore()
		assert.Equal(t, "[4,0,0]", imported(twin, file), format)
		assert.Equal(t, goods(st), goods(twin), format)
	}
	template := shop.Guest().With("Accept-Language", "zh").Do(`{ importTemplateUrl(format: CSV) }`).OK().String()
	assert.Equal(t, "\uFEFF编码,名称,价格,库存,规格,描述,分类,上架,商品组\r\n", fetch(t, shop, template, http.StatusOK))
}

func TestExport_HoldsOnlyWhatItsAskerMayStillRead(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	st, other, buyer := shop.NewStore(), shop.NewStore(), shop.Buyer("100.00")
	id := buyer.Place(V{"lines": []V{st.AddProduct("Ball", "2.50", 9).Line(2)}, "payWith": "WALLET", "note": "=1+1"}).OrderID()
	buyer.Buy(other.AddProduct("Bone", "1.00", 9).Line(1)).OK()
	staff := st.Hire()
	orders := staff.Do(`mutation { orderExport(format: CSV) { export { url } } }`).OK().Get("export.url").String()
	at := shop.Now().In(time.FixedZone("", 8*3600))
	rows := strings.Split(fetch(t, shop, orders, http.StatusOK), "\r\n")
	require.Len(t, rows, 3)
	assert.Regexp(t, "^"+id+",.*,"+at.Format(time.DateTime)+",PAID,"+buyer.Nickname+`,Ball × 2,5.00,0.00,WALLET,PICKUP,.*,'=1\+1$`, rows[1])
	assert.JSONEq(t, `[{"status":"DONE","done":1,"total":1}]`, staff.Do(`{ viewer { transfers { nodes { status done total } } } }`).OK().Get("transfers.nodes").Raw)
	fetch(t, shop, orders+"x", http.StatusNotFound)
	st.Manager.Change(`staffRemove(storeId: $id, userId: "`+staff.ID+`")`, st.ID).OK()
	fetch(t, shop, orders, http.StatusForbidden)

	shop.RunJobs()
	day := at.Format(time.DateOnly)
	call := `revenueExport(storeId: $id, period: DAY, from: "` + day + `", to: "` + day + `", format: CSV)`
	other.Manager.Change(call, st.ID).Refused("FORBIDDEN")
	assert.Contains(t, fetch(t, shop, link(st.Manager, call, st.ID), http.StatusOK), day+",1,5.00,0.00,5.00,1,5.00,")
	unopened := link(st.Manager, call, st.ID)
	shop.Advance(10 * time.Minute)
	fetch(t, shop, unopened, http.StatusGone)
	shop.Advance(31 * 24 * time.Hour)
	assert.Equal(t, "FAILED", shop.DB.Transfer.Query().OnlyX(t.Context()).Status.String())
}

func TestExport_KeepsBothTheContactAndTheRecipientOfAGift(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	st, buyer := shop.NewStore(), shop.Buyer("100.00")
	st.Deliver("0.00", "0.00")
	buyer.Place(V{
		"lines": []V{st.AddProduct("Ball", "2.50", 9).Line(1)}, "payWith": "WALLET",
		"addressId": buyer.AddAddress("52 Furong Street"), "contact": V{"name": "Giver", "phone": "13900139000"},
	}).OK()

	orders := st.Manager.Do(`mutation { orderExport(format: CSV) { export { url } } }`).OK().Get("export.url").String()

	assert.Regexp(t, `,Giver,[^,]*13900139000,"[^"]*52 Furong Street, \S+ \S+",`, fetch(t, shop, orders, http.StatusOK))
}
