package transport_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestLimits_EachRefusalNamesItsLimit(t *testing.T) {
	t.Parallel()
	guest := apitest.New(t).Guest()
	bomb := `{ ...F0 } fragment F40 on Query { __typename }`
	for i := range 40 {
		bomb += fmt.Sprintf(` fragment F%d on Query { ...F%d ...F%[2]d }`, i, i+1)
	}
	const pages = `products(first: $size) { nodes { variants { id sku name price stock } } }`
	for name, c := range map[string]struct{ query, limit string }{
		"body":            {`{ __typename }` + strings.Repeat(" ", 1<<20), "bytes"},
		"tokens":          {`{ product(id: [` + strings.Repeat("1 ", 15_000) + `]) { id } }`, "tokens"},
		"depth":           {`{ __type(name: "Query") {` + strings.Repeat("ofType {", 19) + "name" + strings.Repeat("}", 21), "nesting"},
		"fields":          {`{` + aliased(1001, "__typename") + `}`, "fields"},
		"fragment bomb":   {bomb, "fields"},
		"fragment cycle":  {`{ ...A } fragment A on Query { ...B } fragment B on Query { ...A }`, "fields"},
		"pages":           {`query($size: Int = 100) {` + aliased(20, pages) + `}`, "cost"},
		"pages backwards": {`{ viewer { conversations(first: 100) { nodes { messages(last: 100) { nodes { id seq text side createdAt } } } } } }`, "cost"},
		"mutations":       {`mutation {` + aliased(51, `signOut { __typename }`) + `}`, "cost"},
		"introspection":   {`{` + aliased(6, `__schema { description }`) + `}`, "cost"},
	} {
		reply := guest.Do(c.query)
		code, message, _ := reply.Problem()
		assert.Equal(t, "TOO_LARGE", code, name)
		assert.Contains(t, message, c.limit, name)
		assert.Equal(t, name == "body", reply.Status == http.StatusRequestEntityTooLarge, name)
	}
}

func TestLimits_LetHonestQueriesThrough(t *testing.T) {
	t.Parallel()
	customer := apitest.New(t).Customer()
	const product = ` fragment P on Product { id name description price inStock isFavourite store { id name } category { id name }
		cover { url thumbnailUrl } pictures { id url thumbnailUrl width height } variants { id sku name price stock } }`
	for _, query := range []string{
		introspection.Query,
		`{ products(first: 100) { totalCount pageInfo { endCursor } edges { cursor node { ...P } } } }` + product,
		`{ viewer { orders(first: 100) { nodes { id status total createdAt canPay store { name } payments { method amount }
			lines { name unitPrice quantity total product { ...P } pet { name cover { url } } } } } } }` + product,
	} {
		assert.True(t, customer.Do(query).OK().IsObject())
	}
}

func TestLimits_SocketHoldsAHundredOperations(t *testing.T) {
	t.Parallel()
	socket := apitest.New(t).Customer().Connect()
	for i := range 101 {
		socket.Start(fmt.Sprint(i), orderUpdated)
	}

	refusal := socket.Read()
	assert.Equal(t, "100", refusal.Get("id").String())
	assert.Equal(t, "TOO_LARGE", refusal.Get("payload.0.extensions.code").String())

	socket.Write(V{"type": "complete", "id": "0"})
	socket.Start("next", `{ __typename }`)
	assert.Equal(t, "Query", socket.Next().OK().String())
}
