package account_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

const (
	phone     = "+8613800000000"
	wrongCode = "no code"
)

func newTextingShop(t *testing.T) (*apitest.Shop, *apitest.Relay) {
	t.Helper()
	t.Parallel()
	relay := apitest.NewRelay(t)
	return apitest.New(t, relay.Route, apitest.LongSessions), relay
}

func phoneOf(c *client) string { return c.Do(`{ viewer { phone } }`).OK().Get("phone").String() }

func removePhone(c *client) { c.Do(`mutation { phoneRemove {` + apitest.Errors + `} }`).OK() }

func TestPhone_IsVerifiedByACodeThatWorksOnce(t *testing.T) {
	shop, relay := newTextingShop(t)
	person, other := shop.Customer(), shop.Customer()
	person.Do(`mutation { phoneCodeSend(phone: "13800000000", password: "wrong") {`+apitest.Errors+`} }`).Refused("WRONG_CREDENTIALS", "password")
	person.AskPhoneCode("138 0000-0000").OK()
	code := relay.Code(shop)
	assert.Regexp(t, `^\d{6}$`, code)
	assert.Empty(t, phoneOf(person))

	other.VerifyPhone(phone, code).Refused("WRONG_CREDENTIALS", "code")
	person.VerifyPhone("13900000000", code).Refused("WRONG_CREDENTIALS", "code")
	unlockByPhone(shop, code).Refused("WRONG_CREDENTIALS", "code")
	person.VerifyPhone("１３８００００００００", code).OK()
	assert.Equal(t, phone, phoneOf(person))

	removePhone(person)
	person.VerifyPhone(phone, code).Refused("WRONG_CREDENTIALS", "code")
	assert.Empty(t, phoneOf(person))
}

func TestPhone_HasOneSpellingAndOneOwner(t *testing.T) {
	shop, relay := newTextingShop(t)
	owner, other := relay.PhoneOwner(shop, phone), shop.Customer()
	for _, bad := range []string{"", "12345", "8613800000000", "+86013800000000", "+861380000000", "+0123456789", "1380000000a"} {
		other.AskPhoneCode(bad).Refused("INVALID_INPUT", "phone")
	}
	claim := func() apitest.Reply {
		shop.MoveClock(time.Minute)
		other.AskPhoneCode("(+86) 138 0000 0000").OK()
		return other.VerifyPhone(phone, relay.Code(shop))
	}
	claim().Refused("ALREADY_EXISTS", "phone")
	removePhone(owner)
	claim().OK()
	assert.Equal(t, "+447700900123", phoneOf(relay.PhoneOwner(shop, "+44 7700 900123")))
}

func TestCode_LastsThreeGuessesOrFiveMinutesOrUntilTheNext(t *testing.T) {
	shop, relay := newTextingShop(t)
	person := shop.Customer()
	guessWrongly := func(times int) {
		for range times {
			person.VerifyPhone(phone, wrongCode).Refused("WRONG_CREDENTIALS", "code")
		}
	}
	for name, c := range map[string]struct {
		meanwhile func()
		want      string
	}{
		"two guesses":   {func() { guessWrongly(2) }, ""},
		"three guesses": {func() { guessWrongly(3) }, "WRONG_CREDENTIALS"},
		"just in time":  {func() { shop.MoveClock(5*time.Minute - time.Millisecond) }, ""},
		"too late":      {func() { shop.MoveClock(5 * time.Minute) }, "WRONG_CREDENTIALS"},
		"replaced":      {func() { shop.MoveClock(time.Minute); person.AskPhoneCode(phone).OK(); relay.Code(shop) }, "WRONG_CREDENTIALS"},
	} {
		shop.MoveClock(24 * time.Hour)
		person.AskPhoneCode(phone).OK()
		code := relay.Code(shop)
		c.meanwhile()
		assert.Equal(t, c.want, person.VerifyPhone(phone, code).Code(), name)
	}
}

func TestCode_IsSentOnceAMinuteAndFiveTimesADay(t *testing.T) {
	t.Parallel()
	for name, ask := range map[string]func(shop *apitest.Shop, person *client, n int) apitest.Reply{
		"to one number": func(shop *apitest.Shop, person *client, n int) apitest.Reply {
			if n%2 == 0 {
				return askRecovery(shop, "nobody", "13800000000")
			}
			return person.AskPhoneCode(phone)
		},
		"for one account": func(_ *apitest.Shop, person *client, n int) apitest.Reply {
			return person.AskPhoneCode(fmt.Sprint(13800000000 + n))
		},
	} {
		t.Run(name, func(t *testing.T) {
			shop, _ := newTextingShop(t)
			person := shop.Customer()
			for n := range 5 {
				ask(shop, person, n).OK()
				shop.MoveClock(time.Minute - time.Millisecond)
				ask(shop, person, n+1).Refused("RATE_LIMITED")
				shop.MoveClock(time.Millisecond)
			}
			shop.MoveClock(24*time.Hour - 5*time.Minute - 2*time.Second)
			assert.Contains(t, ask(shop, person, 5).Refused("RATE_LIMITED"), " 2 ")
			shop.MoveClock(2 * time.Second)
			ask(shop, person, 5).OK()
		})
	}
}

func TestCode_OldOnesDoNotPileUp(t *testing.T) {
	shop, _ := newTextingShop(t)
	for n := range 4 {
		askRecovery(shop, "nobody", fmt.Sprint(13900000000+n)).OK()
	}
	shop.MoveClock(24 * time.Hour)
	askRecovery(shop, "nobody", phone).OK()
	assert.Equal(t, 1, shop.DB.PhoneCode.Query().CountX(t.Context()))
}

func TestRace_RequestsSendOneCode(t *testing.T) {
	shop, relay := newTextingShop(t)
	people := []*client{shop.Customer(), shop.Customer().On(shop.Other())}

	replies := apitest.Race(6, func(i int) apitest.Reply { return people[i%2].AskPhoneCode(phone) })

	assert.Equal(t, map[string]int{"": 1, "RATE_LIMITED": 5}, apitest.Tally(replies))
	assert.NotEmpty(t, relay.Code(shop))
}

func TestRace_EveryGuessCountsAndACodeIsSpentOnce(t *testing.T) {
	shop, relay := newTextingShop(t)
	person := shop.Customer()
	devices := []*client{person, person.On(shop.Other())}
	guess := func(times int, code string) map[string]int {
		return apitest.Tally(apitest.Race(times, func(i int) apitest.Reply { return devices[i%2].VerifyPhone(phone, code) }))
	}
	for _, wrong := range []int{3, 20} {
		person.AskPhoneCode(phone).OK()
		code := relay.Code(shop)
		assert.Equal(t, map[string]int{"WRONG_CREDENTIALS": wrong}, guess(wrong, wrongCode))
		person.VerifyPhone(phone, code).Refused("WRONG_CREDENTIALS")
		shop.MoveClock(time.Minute)
	}

	person.AskPhoneCode(phone).OK()
	assert.Equal(t, map[string]int{"": 1, "WRONG_CREDENTIALS": 9}, guess(10, relay.Code(shop)))
}
