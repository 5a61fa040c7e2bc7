package transport_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestErrors_BadInputIsRefusedAndNeverAFault(t *testing.T) {
	t.Parallel()
	admin := apitest.New(t).Admin()
	const (
		pets  = `query($filter: PetFilter, $sort: ProductSort, $first: Int) { pets(filter: $filter, sort: $sort, first: $first) { totalCount } }`
		hours = `mutation($input: StoreUpdateInput!) { storeUpdate(id: 1, input: $input) { __typename } }`
	)
	for _, c := range []struct {
		query     string
		variables V
		field     string
	}{
		{pets, V{"sort": "newest"}, "sort"},
		{pets, V{"sort": 3}, "sort"},
		{pets, V{"filter": V{"species": "cat"}}, "filter.species"},
		{pets, V{"filter": V{"minPrice": "1.234"}}, "filter.minPrice"},
		{pets, V{"filter": V{"minPrice": V{}}}, "filter.minPrice"},
		{pets, V{"filter": V{"colour": "red"}}, "filter.colour"},
		{pets, V{"filter": "cats"}, "filter"},
		{pets, V{"first": "many"}, "first"},
		{pets, V{"first": 1.5}, "first"},
		{pets, V{"first": 1e30}, "first"},
		{hours, V{}, "input"},
		{hours, V{"input": V{"openingHours": []V{{"weekday": "monday", "from": "09:00", "to": "18:00"}}}}, "input.openingHours.0.weekday"},
		{hours, V{"input": V{"openingHours": V{"weekday": "monday", "from": "09:00", "to": "18:00"}}}, ""},
		{hours, V{"input": V{"openingHours": []any{nil}}}, "input.openingHours.0"},
		{`{ orders(filter: {from: "2027-02-30"}) { totalCount } }`, nil, "filter.from"},
		{`mutation { userBan(id: 1, reason: "spam", until: "soon") { __typename } }`, nil, "until"},
		{`mutation { pictureUpload(file: "cat.png") { __typename } }`, nil, "file"},
		{`{ pets(filter: {minPrice: 99999999999999999999}) { totalCount } }`, nil, ""},
		{`{ pets(filter: {minPrice: 1e999}) { totalCount } }`, nil, ""},
		{`{ pet(id: 99999999999999999999) { id } }`, nil, ""},
		{`query($hide: Boolean = true) { __typename @skip(if: $hide) }`, V{"hide": nil}, "hide"},
		{`query($name: String = "Query") { __type(name: $name) { name } }`, V{"name": nil}, "name"},
		{`{ ... @defer { __typename } }`, nil, ""},
		{`{ __typename } fragment Unused on Query { ...Unused }`, nil, ""},
		{`subscription { orderUpdated @skip(if: true) { id } }`, nil, ""},
		{`subscription { a: orderUpdated { id } b: orderUpdated { id } }`, nil, ""},
	} {
		for _, reply := range []apitest.Reply{admin.Do(c.query, c.variables), admin.Subscribe(c.query, c.variables).Next()} {
			code, _, field := reply.Problem()
			assert.Equal(t, "INVALID_INPUT", code, "%s %v: %s", c.query, c.variables, reply.Body)
			if c.field != "" {
				assert.Equal(t, c.field, field, "%s %v: %s", c.query, c.variables, reply.Body)
			}
		}
	}
}

func TestErrors_DefaultFillsARequiredArgument(t *testing.T) {
	t.Parallel()
	reply := apitest.New(t).Guest().Do(`query($name: String = "Pet") { __type(name: $name) { name } }`)
	assert.Equal(t, "Pet", reply.OK().Get("name").String())
}

func TestErrors_FaultShowsNoDetail(t *testing.T) {
	t.Parallel()
	var hook auditHook
	shop := apitest.New(t, hook.install)
	shop.ExpectFaults()
	admin := shop.Admin()
	hook.set(func() { panic("a secret") })

	for _, reply := range []apitest.Reply{admin.Do(auditLog), admin.Subscribe(auditLog).Next()} {
		reply.Refused("INTERNAL")
		assert.NotRegexp(t, `secret|\.go`, string(reply.Body))
	}
}
