package transport_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestHTTP_StatusFollowsTheMediaType(t *testing.T) {
	t.Parallel()
	guest := apitest.New(t).Guest()
	const invalid = "INVALID_INPUT"
	for _, c := range []struct {
		name, method, contentType, body, code string
		plain, strict                         int
	}{
		{"a query", "POST", mediaJSON + "; charset=utf-8", `{"query":"{ __typename }"}`, "", 200, 200},
		{"a refused field", "POST", mediaJSON, `{"query":"{ order(id: 1) { id } }"}`, "UNAUTHENTICATED", 200, 200},
		{"bad syntax", "POST", mediaJSON, `{"query":"{"}`, invalid, 200, 400},
		{"an unknown field", "POST", mediaJSON, `{"query":"{ unicorns }"}`, invalid, 200, 400},
		{"an unknown operation", "POST", mediaJSON, `{"query":"{ __typename }","operationName":"B"}`, invalid, 200, 400},
		{"a subscription", "POST", mediaJSON, `{"query":"` + orderUpdated + `"}`, invalid, 200, 400},
		{"broken JSON", "POST", mediaJSON, `{"query"`, invalid, 400, 400},
		{"trailing text", "POST", mediaJSON, `{"query":"{ __typename }"}}`, invalid, 400, 400},
		{"no query", "POST", mediaJSON, `{}`, invalid, 400, 400},
		{"a batch", "POST", mediaJSON, `[{"query":"{ __typename }"}]`, invalid, 400, 400},
		{"plain text", "POST", "text/plain", `{"query":"{ __typename }"}`, invalid, 415, 415},
		{"another method", "PUT", mediaJSON, `{"query":"{ __typename }"}`, invalid, 405, 405},
	} {
		for accept, status := range map[string]int{mediaJSON: c.plain, mediaResponse: c.strict} {
			reply := guest.With("Accept", accept).Send(c.method, "/graphql", c.contentType, []byte(c.body))
			assert.Equal(t, []any{status, c.code, accept + "; charset=utf-8"},
				[]any{reply.Status, reply.Code(), reply.Header.Get("Content-Type")}, c.name)
		}
	}
}

func TestHTTP_RepliesOfEverySizeArriveWhole(t *testing.T) {
	t.Parallel()
	guest := apitest.New(t).Guest()
	for _, size := range []int{1, 3700, 3900, 4096, 8192, 65_000, 66_000, 1} {
		name := strings.Repeat("a", size)
		for range 2 { // the second is a kept one
			assert.JSONEq(t, `{"data":{"`+name+`":"Query"}}`, string(post(guest, `{"query":"{ `+name+`: __typename }"}`).Body), size)
		}
	}
}

func TestHTTP_GetRunsOnlyQueries(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	customer := shop.Customer()

	found := get(customer, url.Values{
		"query":         {`query A { __typename } query B($name: String!) { userByNickname(nickname: $name) { id } }`},
		"operationName": {"B"}, "variables": {`{"name":"` + customer.Nickname + `"}`},
	})
	refused := get(customer, url.Values{"query": {`mutation { signOut {` + apitest.Errors + `} }`}})

	assert.Equal(t, customer.ID, found.OK().Get("id").String())
	assert.Equal(t, http.StatusMethodNotAllowed, refused.Status)
	assert.Equal(t, "POST", refused.Header.Get("Allow"))
	assert.Equal(t, "0.00", customer.Balance(), "still signed in")
}

func TestHTTP_StaleTokenStopsQueriesButNotSigningIn(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	stale := shop.Guest().With("Authorization", "Bearer stale").With("Accept", mediaResponse)
	shop.Guest().Do(`{ __typename }`).OK()

	reply := stale.Do(`{ __typename }`)

	reply.Refused("UNAUTHENTICATED")
	assert.Equal(t, http.StatusUnauthorized, reply.Status)
	stale.SignIn(shop.Customer().Nickname, apitest.Password).OK()
}

func TestHTTP_PersistedQueryRunsByItsHash(t *testing.T) {
	t.Parallel()
	guest := apitest.New(t).Guest()
	const query = `{ __typename }`
	hash := fmt.Sprintf(`{"persistedQuery":{"version":1,"sha256Hash":"%x"}}`, sha256.Sum256([]byte(query)))
	byHash := url.Values{"extensions": {hash}}

	post(guest, `{"query":"{ other: __typename }","extensions":`+hash+`}`).Refused("INVALID_INPUT")
	post(guest, `{"extensions":{"persistedQuery":7}}`).Refused("INVALID_INPUT")
	assert.Equal(t, "PersistedQueryNotFound", get(guest, byHash).Refused("PERSISTED_QUERY_NOT_FOUND"))
	post(guest, `{"query":"`+query+`","extensions":`+hash+`}`).OK()

	assert.JSONEq(t, `{"data":{"__typename":"Query"}}`, string(get(guest, byHash).Body))
}

func TestHTTP_AFieldSelectedManyWaysIsWrittenOnce(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	shop.NewStore().AddProduct(`Cat "food"`, "10.00", 5)

	reply := shop.Guest().Do(`{ products { nodes { name ... on Product { name title: name } ...Card } nodes { ... { name } } } ...All }
		fragment Card on Product { title: name price __typename } fragment All on Query { products { nodes { price __typename } } }`)

	assert.Equal(t, `{"data":{"products":{"nodes":[{"name":"Cat \"food\"","title":"Cat \"food\"","price":"10.00","__typename":"Product"}]}}}`, string(reply.Body))
}
