package transport_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

// dear costs 40,000, so a person's budget pays for 7 and an address's guests' for 37.
var dear = `{` + aliased(4, `__schema { description }`) + `}`

func limitedBy(factor float64) func(*app.Options) {
	return func(o *app.Options) { o.RateLimitFactor = factor }
}

func behindProxy(o *app.Options) {
	o.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
}

func from(c *apitest.Client, address string) *apitest.Client {
	return c.With("X-Forwarded-For", address)
}

// untilLimited returns how many calls got through.
func untilLimited(t *testing.T, call func() apitest.Reply) int {
	t.Helper()
	for passed := range 1000 {
		if call().Code() == "RATE_LIMITED" {
			return passed
		}
	}
	require.FailNow(t, "never limited")
	return 0
}

func exhaust(t *testing.T, c *apitest.Client) int {
	t.Helper()
	return untilLimited(t, func() apitest.Reply { return c.Do(dear) })
}

func retryAfter(reply apitest.Reply) time.Duration {
	return time.Duration(reply.Get("errors.0.extensions.retryAfter").Int()) * time.Second
}

func TestRates_BudgetIsSpentByCostAndSaysWhenToRetry(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, limitedBy(1))
	greedy, neighbour := shop.Customer(), shop.Customer()

	assert.Equal(t, 7, exhaust(t, greedy))

	refused := greedy.With("Accept", mediaResponse).With("Accept-Language", "zh").Do(dear)
	assert.Contains(t, refused.Refused("RATE_LIMITED"), "请在 2 秒后重试")
	assert.Equal(t, http.StatusTooManyRequests, refused.Status)
	assert.Equal(t, "2", refused.Header.Get("Retry-After"))
	greedy.Do(`{ __typename }`).OK()
	neighbour.Do(dear).OK()
	shop.MoveClock(retryAfter(refused))
	greedy.Do(dear).OK()
}

func TestRates_KeptResponsesCost(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, limitedBy(1))
	customer := shop.Customer()
	page := `{` + aliased(10, `stores(first: 100) { nodes { id name } }`) + `}` // 3,000
	shop.Guest().Do(page).OK()

	assert.Equal(t, 100, untilLimited(t, func() apitest.Reply { return customer.Do(page) }))
}

func TestRates_SocketOperationsShareTheBudget(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, limitedBy(1))
	customer := shop.Customer()
	socket := customer.Connect()
	exhaust(t, customer)

	socket.Start("1", dear)
	refused := socket.Next()

	refused.Refused("RATE_LIMITED")
	shop.MoveClock(retryAfter(refused))
	socket.Start("1", dear)
	socket.Next().OK()
	customer.Do(dear).Refused("RATE_LIMITED")
}

func TestRates_PersistedQueryCostsItsTextEachTimeItIsParsed(t *testing.T) {
	t.Parallel()
	customer := apitest.New(t, limitedBy(1)).Customer()
	text := `{ nonsense }` + strings.Repeat(" ", 480_000) // 30,000 to send, and as much to parse
	hash := fmt.Sprintf(`"extensions": {"persistedQuery": {"version": 1, "SHA256HASH": "%x"}}`, sha256.Sum256([]byte(text)))
	post(customer, `{"query": "`+text+`", `+hash+`}`).Refused("INVALID_INPUT")

	assert.Equal(t, 7, untilLimited(t, func() apitest.Reply { return post(customer, `{`+hash+`}`) }))
}

func TestRates_GuestsCannotStarveThoseSignedInAtTheirAddress(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, limitedBy(0.1), behindProxy)
	customer, forger := from(shop.Customer(), "192.0.2.1"), from(shop.Guest(), "192.0.2.1").With("Authorization", "Bearer "+strings.Repeat("A", 64))

	assert.Equal(t, 3, exhaust(t, from(shop.Guest(), "192.0.2.1")))
	for range 70 {
		require.NotEmpty(t, forger.Do(`{ __typename }`).Code())
	}

	require.True(t, shop.Limits.Doubts(netip.MustParseAddr("192.0.2.1")))
	customer.Do(dear).OK()
	from(shop.Guest(), "192.0.2.2").Do(dear).OK()
	from(shop.Guest(), "192.0.2.2, 192.0.2.1").Do(dear).Refused("RATE_LIMITED")
}

func TestRates_ForwardedAddressIsIgnoredWithoutAProxy(t *testing.T) {
	t.Parallel()
	guest := apitest.New(t, limitedBy(0.1)).Guest()

	exhaust(t, from(guest, "192.0.2.1"))

	from(guest, "192.0.2.2").Do(dear).Refused("RATE_LIMITED")
}

func TestRates_AccountsAtOneAddressShareALargerBudget(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, limitedBy(0.002), behindProxy) // an address holds 30,000
	signUp := func(address string) *apitest.Client {
		guest := from(shop.Guest(), address)
		return guest.Session(guest.Do(`mutation($input: SignUpInput!) { signUp(input: $input) {`+apitest.SessionFields+`} }`,
			V{"input": V{"nickname": shop.Name("customer"), "password": apitest.Password}}))
	}
	first, second := signUp("192.0.2.1"), signUp("192.0.2.2")

	first.Do(dear).OK()

	from(second, "192.0.2.1").Do(`{ __typename }`).Refused("RATE_LIMITED")
	second.Do(`{ __typename }`).OK()
}

func TestRates_ThreeHundredPeopleBehindOneAddressAllGetIn(t *testing.T) {
	t.Parallel()
	guest := apitest.New(t, limitedBy(1)).Guest()
	for range 300 { // each browses and has a try at signing up and in, all in the same instant
		guest.Do(`{ products { nodes { id name price inStock store { name } } } }`).OK()
		guest.Do(`mutation { signUp(input: {nickname: "", password: ""}) {` + apitest.Errors + `} }`).Refused("INVALID_INPUT")
		for range 2 {
			guest.SignIn("nobody", "wrong").Refused("WRONG_CREDENTIALS")
		}
	}
}

func TestRates_HoldAcrossServers(t *testing.T) {
	apitest.NeedsServices(t)
	t.Parallel()
	shop := apitest.New(t, limitedBy(1))
	other := shop.Other()

	eventually(t, func() bool { // a pause of the machine can lose one settlement
		customer := shop.Customer()
		exhaust(t, customer)
		return untilLimited(t, func() apitest.Reply {
			shop.Limits.Settle(t.Context())
			other.Limits.Settle(t.Context())
			return customer.On(other).Do(dear)
		}) < 7
	}, "the second server gives a budget of its own")
}

const guess = `signIn(input: {nickname: "nobody", password: "wrong"}) { __typename }`

// refusals makes this many calls as aliases, and returns how many were refused and the last reply.
func refusals(c *apitest.Client, count int, call string) (refused int, last apitest.Reply) {
	for ; count > 0; count -= 31 {
		last = c.Do(`mutation {` + aliased(min(count, 31), call) + `}`)
		refused += len(last.Get(`errors.#(extensions.code=="RATE_LIMITED")#`).Array())
	}
	return refused, last
}

func TestWindows_CountEachAliasAndOpenAgain(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, limitedBy(0.1), behindProxy, apitest.LongSessions)
	customer := shop.Customer()
	for _, window := range []struct {
		caller *apitest.Client
		turns  int
		wait   time.Duration
		call   string
	}{
		{shop.Guest(), 60, 5 * time.Second, guess},
		{shop.Guest(), 60, time.Minute, `signUp(input: {nickname: "", password: ""}) { __typename }`},
		{shop.Guest(), 6, 10 * time.Minute, `recoveryCodeSend(nickname: "nobody", phone: "") { __typename }`},
		{customer, 6, 100 * time.Second, `postCreate(input: {text: "Hello"}) { __typename }`},
		{customer, 20, 3 * time.Second, `messageSend(conversationId: "1", text: "Hello") { __typename }`},
		{customer, 30, time.Minute, `accountExport { __typename }`},
	} {
		shop.MoveClock(time.Hour)
		refused, last := refusals(window.caller, window.turns+1, window.call)
		require.Equal(t, 1, refused, "%s: %s", window.call, last.Body)
		assert.InDelta(t, window.wait, retryAfter(last), float64(time.Second), window.call)

		shop.MoveClock(max(retryAfter(last), 15*time.Second))
		window.caller.Do(`mutation {` + window.call + `}`).OK()
	}
}

func TestWindows_SignInIsExactAcrossServersAndGuardedWithoutRedis(t *testing.T) {
	t.Parallel()
	redis := apitest.NewRedisProxy(t)
	shop := apitest.New(t, limitedBy(0.1), behindProxy, redis.AsRedis)
	address := netip.MustParseAddr("198.51.100.0")
	eventually(t, func() bool { // a pause of the machine leaves each server its own count for a moment
		address = address.Next()
		refusals(from(shop.Guest(), address.String()), 59, guess)
		refused, _ := refusals(from(shop.Other().Guest(), address.String()), 3, guess)
		return refused == 2
	}, "the servers count apart")

	redis.Cut()
	refused, _ := refusals(from(shop.Guest(), "192.0.2.1"), 61, guess)
	assert.Equal(t, 1, refused)
	assert.Equal(t, 3, exhaust(t, from(shop.Guest(), "192.0.2.2")))
}
