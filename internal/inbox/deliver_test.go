package inbox_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/db"
)

const phone = "+8613800000000"

func newRelayedShop(t *testing.T) (*apitest.Shop, *apitest.Relay) {
	t.Helper()
	t.Parallel()
	relay := apitest.NewRelay(t)
	return apitest.New(t, relay.Route, apitest.LongSessions), relay
}

// relayed runs the jobs that are due, and returns one field of each webhook.
func relayed(shop *apitest.Shop, relay *apitest.Relay, path string) []string {
	shop.RunJobs()
	return db.Map(relay.Take(), func(w apitest.Webhook) string { return w.Get(path).String() })
}

func assertNothingWaits(t *testing.T, shop *apitest.Shop) {
	t.Helper()
	assert.Zero(t, shop.DB.Job.Query().CountX(t.Context()), "jobs")
	assert.Zero(t, shop.DB.Delivery.Query().CountX(t.Context()), "deliveries")
}

func TestDelivery_IsAWebhookInThePersonsLanguage(t *testing.T) {
	shop, relay := newRelayedShop(t)
	admin, person := shop.Admin(), relay.PhoneOwner(shop, phone)
	webhook := func(kind, number, title, body string) string {
		return `{"type":"` + kind + `","timestamp":"2027-03-10T04:00:00Z","data":{"userId":"` + person.ID + `",` + number +
			`"kind":"ACCOUNT","subjectId":"` + person.ID + `","title":"` + title + `","body":"` + body + `"}}`
	}
	prefer(person, V{"language": "EN"})
	ban(admin, person)
	assert.ElementsMatch(t, []string{
		webhook("sms.send", `"phone":"`+phone+`",`, "Your account was banned", "This account is banned: spam"),
		webhook("push.send", "", "Your account was banned", "This account is banned: spam"),
	}, relayed(shop, relay, "@this"))

	ban(admin.With("Accept-Language", "en"), shop.Customer())
	assert.Equal(t, []string{"你的账号已被封禁"}, relayed(shop, relay, "data.title"), "Chinese unless set, and no SMS without a number")
	assertNothingWaits(t, shop)
}

func TestDelivery_FollowsTheChannelsAndThePreferences(t *testing.T) {
	shop, relay := newRelayedShop(t)
	admin, person := shop.Admin(), relay.PhoneOwner(shop, phone)
	for _, c := range []struct {
		sms, push bool
		channels  V
		want      []string
	}{
		{true, true, via("IN_APP"), nil},
		{true, true, via("SMS"), []string{"sms.send"}},
		{true, true, via("PUSH"), []string{"push.send"}},
		{true, true, via("SMS", "PUSH"), []string{"sms.send", "push.send"}},
		{true, false, via("SMS", "PUSH"), []string{"sms.send"}},
		{false, true, via("SMS", "PUSH"), []string{"push.send"}},
		{false, false, via("IN_APP", "SMS", "PUSH"), nil},
	} {
		prefer(person, V{"sms": c.sms})
		prefer(person, V{"push": c.push})
		note(admin, person, "Hello", c.channels).OK()
		assert.ElementsMatch(t, c.want, relayed(shop, relay, "type"), "note: %v", c)
		announce(admin, "Sale", c.channels).OK()
		assert.ElementsMatch(t, c.want, relayed(shop, relay, "type"), "announcement: %v", c)
	}
	assert.JSONEq(t, `{"sms":false,"push":false,"language":"ZH"}`,
		person.Do(`{ viewer { notificationPreferences { sms push language } } }`).OK().Get("notificationPreferences").Raw)

	shop.MoveClock(time.Minute)
	person.AskPhoneCode("13900000000").OK()
	assert.Equal(t, []string{"+8613900000000"}, relayed(shop, relay, "data.phone"), "a code is sent regardless")
}

func TestDelivery_StopsForSomeoneWhoOptsOutWhileItWaits(t *testing.T) {
	shop, relay := newRelayedShop(t)
	optedOut, gaveUpNumber := relay.PhoneOwner(shop, phone), relay.PhoneOwner(shop, "13900000000")
	note(shop.Admin(), optedOut, "Hello", via("SMS", "PUSH")).OK()
	note(shop.Admin(), gaveUpNumber, "Hello", via("SMS")).OK()

	prefer(optedOut, V{"sms": false, "push": false})
	gaveUpNumber.Do(`mutation { phoneRemove {` + apitest.Errors + `} }`).OK()

	assert.Empty(t, relayed(shop, relay, "@this"))
	assertNothingWaits(t, shop)
}

func TestAnnouncement_GoesOutInRoundsToEachPersonOnce(t *testing.T) {
	shop, relay := newRelayedShop(t)
	admin, store, optedOut := shop.Admin(), shop.NewStore(), shop.Customer()
	prefer(optedOut, V{"push": false})
	everyone := append(addCrowd(t, shop, 1100), store.Manager.ID)
	staff := store.Hire() // in the last round
	drain := func() (got []string) {
		for round := 0; shop.DB.Job.Query().ExistX(t.Context()); round++ {
			require.Less(t, round, 20)
			shop.MoveClock(time.Second)
			got = append(got, relayed(shop, relay, "data.userId")...)
		}
		return got
	}

	announce(admin, "Meeting", V{"audience": "STAFF"}, via("PUSH")).OK()
	assert.ElementsMatch(t, []string{store.Manager.ID, staff.ID}, drain())

	announce(admin, "Sale", via("PUSH")).OK()
	shop.Customer() // too late for it
	assert.ElementsMatch(t, append(everyone, staff.ID), drain())
	assertNothingWaits(t, shop)
}

func TestAnnouncement_WaitsForTheRelayToCatchUp(t *testing.T) {
	shop, _ := newRelayedShop(t)
	addCrowd(t, shop, 600)
	announce(shop.Admin(), "Sale", via("PUSH")).OK()
	runRounds := func() {
		require.NoError(t, shop.Jobs.RunOverdue(t.Context(), 0, job.Not(shop.Jobs.Outside())))
	}

	runRounds()
	assert.Equal(t, 500, shop.DB.Delivery.Query().CountX(t.Context()), "one round")

	shop.MoveClock(24 * time.Hour)
	shop.RunJobs()
	shop.Advance(time.Second)
	assertNothingWaits(t, shop)
}

func TestDemoOutbox_ShowsWhatWouldHaveBeenSent(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, func(o *app.Options) { o.Demo = true })
	admin, person := shop.Admin(), shop.Customer()
	const newest = `{ demoOutbox(first: 1) { nodes { user { id } channel phone title body } } }`

	person.AskPhoneCode(phone).OK()
	sms := admin.Do(newest).OK().Get("nodes.0")
	assert.Equal(t, []string{person.ID, "SMS", phone}, apitest.Strings(sms.Get("[user.id,channel,phone]")))
	assert.Contains(t, sms.Get("body").String(), sms.Get("title").String())
	person.VerifyPhone(phone, sms.Get("title").String()).OK()

	shop.RunJobs()
	note(admin, person, "Hello", via("PUSH")).OK()
	shop.RunJobs()
	assert.Equal(t, []string{person.ID, "PUSH", "", "Hello"}, apitest.Strings(admin.Do(newest).OK().Get("nodes.0.[user.id,channel,phone,title]")))
	person.Do(newest).Refused("FORBIDDEN")
}

func TestDemoOutbox_IsEmptyInARealShop(t *testing.T) {
	shop, _ := newRelayedShop(t)
	shop.Customer().AskPhoneCode(phone).OK()
	assert.JSONEq(t, `{"totalCount":0,"nodes":[]}`, shop.Admin().Do(`{ demoOutbox { totalCount nodes { title } } }`).OK().Raw)
}

func TestDelivery_WithoutARelayNothingIsKept(t *testing.T) {
	shop := newShop(t)
	person := shop.Customer()
	note(shop.Admin(), person, "Hello", via("IN_APP", "PUSH")).OK()
	announce(shop.Admin(), "Sale", via("IN_APP", "PUSH")).OK()
	person.AskPhoneCode(phone).Refused("INVALID_STATE")

	assert.Equal(t, 2, unread(person))
	assertNothingWaits(t, shop)
}
