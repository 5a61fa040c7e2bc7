package inbox_test

import (
	"encoding/base64"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/inbox"
)

// longestWait is more than any back-off.
const longestWait = 10 * time.Minute

func parked(shop *apitest.Shop) []gjson.Result {
	return shop.Admin().Do(`{ parkedJobs { nodes { id lastError } } }`).OK().Get("nodes").Array()
}

func TestRelay_ARetryKeepsItsIDAndBody(t *testing.T) {
	shop, relay := newRelayedShop(t)
	person := shop.Customer()
	note(shop.Admin(), person, "Hello", via("PUSH")).OK()
	var tries []apitest.Webhook
	for _, answer := range []int{http.StatusServiceUnavailable, apitest.HangUp, http.StatusTooManyRequests, http.StatusOK, http.StatusOK} {
		relay.Answer(answer)
		shop.Advance(longestWait)
		tries = append(tries, relay.Take()...)
	}
	require.Len(t, tries, 4)
	for _, retry := range tries[1:] {
		assert.Equal(t, tries[0], retry)
	}

	note(shop.Admin(), person, "Hello", via("PUSH")).OK()
	shop.RunJobs()
	assert.NotEqual(t, tries[0].ID, relay.Await()[0].ID)
	assertNothingWaits(t, shop)
}

func TestRelay_AnOutageParksNothing(t *testing.T) {
	shop, relay := newRelayedShop(t)
	relay.Answer(http.StatusBadGateway)
	note(shop.Admin(), shop.Customer(), "Hello", via("PUSH")).OK()
	for range 30 {
		shop.Advance(longestWait)
	}
	assert.Empty(t, parked(shop))
	assert.NotEmpty(t, relay.Take())

	relay.Answer(http.StatusOK)
	shop.Restart(func() {}) // the relay's rest is in real time, and ends with the process
	shop.MoveClock(5 * time.Minute)
	assert.Equal(t, []string{"Hello"}, relayed(shop, relay, "data.title"))
	assertNothingWaits(t, shop)
}

func TestRelay_ARefusalIsParkedUntilRetried(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusUnauthorized, http.StatusTemporaryRedirect} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			shop, relay := newRelayedShop(t)
			shop.ExpectFaults()
			relay.Answer(status)
			note(shop.Admin(), shop.Customer(), "Hello", via("PUSH")).OK()
			for range 13 {
				shop.Advance(longestWait)
			}
			tries, jobs := relay.Take(), parked(shop)
			require.Len(t, tries, 11)
			require.Equal(t, []string{"the relay answered " + strconv.Itoa(status)}, pluck(jobs, "lastError"))

			relay.Answer(http.StatusOK)
			byID(shop.Admin(), "jobRetry", jobs[0].Get("id").String()).OK()
			shop.RunJobs()
			assert.Equal(t, tries[:1], relay.Take())
			assertNothingWaits(t, shop)
		})
	}
}

func TestRelay_GetsNothingThatHasExpired(t *testing.T) {
	shop, relay := newRelayedShop(t)
	person := shop.Customer()
	for _, c := range []struct {
		lifetime time.Duration
		send     func() apitest.Reply
	}{
		{5 * time.Minute, func() apitest.Reply { return person.AskPhoneCode(phone) }},
		{24 * time.Hour, func() apitest.Reply { return note(shop.Admin(), person, "Hello", via("PUSH")) }},
	} {
		c.send().OK()
		shop.Advance(c.lifetime - time.Millisecond)
		assert.Len(t, relay.Take(), 1)
		c.send().OK()
		shop.Advance(c.lifetime)
		assert.Empty(t, relay.Take())
		assertNothingWaits(t, shop)
	}
}

func TestRelay_NeedsASecretOfTwentyFourBytes(t *testing.T) {
	t.Parallel()
	secret := func(size int) string { return "whsec_" + base64.StdEncoding.EncodeToString(make([]byte, size)) }
	for secret, accepted := range map[string]bool{"": false, "whsec_a long secret that is not in base64": false, secret(23): false, secret(24): true} {
		_, err := inbox.NewRelay("http://relay.invalid", secret)
		assert.Equal(t, accepted, err == nil, secret)
	}
}
