package account_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func askRecovery(shop *apitest.Shop, nickname, number string) apitest.Reply {
	return shop.Guest().Do(`mutation($nickname: String!, $phone: String!) { recoveryCodeSend(nickname: $nickname, phone: $phone) {`+apitest.Errors+`} }`,
		V{"nickname": nickname, "phone": number})
}

func recoveryCode(shop *apitest.Shop, relay *apitest.Relay, owner *client) string {
	shop.MoveClock(time.Minute)
	askRecovery(shop, owner.Nickname, phone).OK()
	return relay.Code(shop)
}

func unlockByPhone(shop *apitest.Shop, code string) apitest.Reply {
	return shop.Guest().Do(`mutation($phone: String!, $code: String!) { unlockByPhone(phone: $phone, code: $code) {`+apitest.Errors+`} }`,
		V{"phone": phone, "code": code})
}

func resetByPhone(shop *apitest.Shop, code, password string) apitest.Reply {
	return shop.Guest().Do(`mutation($phone: String!, $code: String!, $password: String!) {
		passwordResetByPhone(phone: $phone, code: $code, newPassword: $password) {`+apitest.SessionFields+`} }`,
		V{"phone": phone, "code": code, "password": password})
}

func TestRecovery_LiftsEveryLock(t *testing.T) {
	shop, relay := newTextingShop(t)
	owner := relay.PhoneOwner(shop, phone)
	devices := []*client{shop.Guest(), withoutToken(owner)}
	for _, device := range devices {
		lockOut(device, owner.Nickname)
	}
	code := recoveryCode(shop, relay, owner)

	owner.VerifyPhone(phone, code).Refused("WRONG_CREDENTIALS", "code")
	unlockByPhone(shop, code).OK()

	for _, device := range devices {
		device.SignIn(owner.Nickname, apitest.Password).OK()
	}
	resetByPhone(shop, code, newPassword).Refused("WRONG_CREDENTIALS", "code")
}

func TestRecovery_ResetsThePasswordAndEndsEverySession(t *testing.T) {
	shop, relay := newTextingShop(t)
	owner := relay.PhoneOwner(shop, phone)
	lockOut(shop.Guest(), owner.Nickname)
	code := recoveryCode(shop, relay, owner)

	resetByPhone(shop, code, "short").Refused("INVALID_INPUT", "newPassword")
	back := shop.Guest().Session(resetByPhone(shop, code, newPassword))

	assert.Equal(t, owner.ID, whoAmI(back).OK().Get("user.id").String())
	requireEnded(t, owner.On(shop.Other()))
	shop.Guest().SignIn(owner.Nickname, apitest.Password).Refused("WRONG_CREDENTIALS")
	shop.Guest().SignIn(owner.Nickname, newPassword).OK()
}

func TestRecovery_DoesNotSayWhoseANumberIs(t *testing.T) {
	shop, relay := newTextingShop(t)
	owner, other := relay.PhoneOwner(shop, phone), shop.Customer()
	code := recoveryCode(shop, relay, owner)
	askTwice := func(nickname, number string) string {
		shop.MoveClock(time.Minute)
		return string(askRecovery(shop, nickname, number).Body) + askRecovery(shop, nickname, number).Refused("RATE_LIMITED")
	}

	strangers := []string{askTwice(other.Nickname, phone), askTwice("nobody", phone), askTwice(owner.Nickname, "13900000000")}
	shop.RunJobs()
	assert.Empty(t, relay.Take())
	unlockByPhone(shop, code).OK() // a stranger's request replaces no code

	shop.MoveClock(24 * time.Hour)
	genuine := askTwice(owner.Nickname, phone)
	assert.Equal(t, []string{genuine, genuine, genuine}, strangers)
}

func TestRecovery_EndsWithTheNumberAndLiftsNoBan(t *testing.T) {
	shop, relay := newTextingShop(t)
	formerOwner := relay.PhoneOwner(shop, phone)
	code := recoveryCode(shop, relay, formerOwner)
	removePhone(formerOwner)
	shop.MoveClock(time.Minute)
	owner := relay.PhoneOwner(shop, phone)
	resetByPhone(shop, code, newPassword).Refused("WRONG_CREDENTIALS", "code")

	code = recoveryCode(shop, relay, owner)
	ban(shop.Admin(), owner.ID, "spam", nil).OK()
	resetByPhone(shop, code, newPassword).Refused("ACCOUNT_BANNED")
}

func TestRace_OneRecoveryCodeSetsOnePassword(t *testing.T) {
	shop, relay := newTextingShop(t)
	owner := relay.PhoneOwner(shop, phone)
	shop.MoveClock(time.Minute)
	asked := apitest.Race(10, func(int) apitest.Reply { return askRecovery(shop, owner.Nickname, phone) })
	assert.Equal(t, map[string]int{"": 1, "RATE_LIMITED": 9}, apitest.Tally(asked))
	code := relay.Code(shop)

	resets := apitest.Race(4, func(int) apitest.Reply { return resetByPhone(shop, code, newPassword) })
	assert.Equal(t, map[string]int{"": 1, "WRONG_CREDENTIALS": 3}, apitest.Tally(resets))
}
