package account_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func issueCode(shop *apitest.Shop, person *client) string {
	return shop.Admin().Do(`mutation($id: ID!) { userResetCodeIssue(id: $id) { resetCode { code } `+apitest.Errors+`} }`,
		V{"id": person.ID}).OK().Get("resetCode.code").String()
}

func resetPassword(shop *apitest.Shop, person *client, code, password string) apitest.Reply {
	return shop.Guest().Do(`mutation($input: PasswordResetInput!) { passwordReset(input: $input) {`+apitest.SessionFields+`} }`,
		V{"input": V{"nickname": person.Nickname, "code": code, "newPassword": password}})
}

func TestPasswordChange_EndsOnlyTheOtherSessions(t *testing.T) {
	shop := newShop(t)
	phone := shop.SignUp("mimi")
	laptop, code := newDevice(shop, phone), issueCode(shop, phone)

	changePassword(phone, apitest.Password, newPassword).OK()

	whoAmI(phone).OK()
	requireEnded(t, laptop)
	resetPassword(shop, phone, code, newPassword).Refused("WRONG_CREDENTIALS")
	shop.Guest().SignIn("mimi", apitest.Password).Refused("WRONG_CREDENTIALS")
	shop.Guest().SignIn("mimi", newPassword).OK()

	lockOut(shop.Guest(), "mimi")
	withoutToken(laptop).SignIn("mimi", newPassword).Refused("ACCOUNT_LOCKED") // it is a stranger's device now
	phone.SignIn("mimi", newPassword).OK()
}

func TestPasswordChange_IsNoWayToGuess(t *testing.T) {
	shop := newShop(t)
	phone := shop.Customer()
	laptop := newDevice(shop, phone)

	changePassword(phone, apitest.Password, "short").Refused("INVALID_INPUT", "input.newPassword")
	for _, code := range []string{"WRONG_CREDENTIALS", "WRONG_CREDENTIALS", "ACCOUNT_LOCKED"} {
		changePassword(phone, "wrong", newPassword).Refused(code, "input.currentPassword")
	}
	changePassword(phone, apitest.Password, newPassword).Refused("ACCOUNT_LOCKED")

	laptop.SignIn(phone.Nickname, apitest.Password).OK()
}

func TestPasswordReset_LiftsTheLockAndSignsIn(t *testing.T) {
	shop := newShop(t)
	mimi := shop.SignUp("mimi")
	lockOut(shop.Guest(), "mimi")
	code := issueCode(shop, mimi)
	resetPassword(shop, mimi, code, "short").Refused("INVALID_INPUT", "input.newPassword")

	back := mimi.Session(resetPassword(shop, mimi, " "+strings.ToLower(code), newPassword))

	whoAmI(back).OK()
	requireEnded(t, mimi)
	shop.Guest().SignIn("mimi", newPassword).OK()
}

func TestPasswordReset_CodeWorksOnce(t *testing.T) {
	shop := newShop(t)
	mimi := shop.Customer()
	code := issueCode(shop, mimi)

	replies := apitest.Race(4, func(int) apitest.Reply { return resetPassword(shop, mimi, code, newPassword) })

	assert.Equal(t, map[string]int{"": 1, "WRONG_CREDENTIALS": 3}, apitest.Tally(replies))
}

func TestPasswordReset_RefusesEveryOtherCode(t *testing.T) {
	shop := newShop(t)
	mimi, momo := shop.Customer(), shop.Customer()
	replaced, code := issueCode(shop, mimi), issueCode(shop, mimi)
	refused := func(person *client, code string) {
		resetPassword(shop, person, code, newPassword).Refused("WRONG_CREDENTIALS", "input.code")
	}

	refused(mimi, replaced)
	refused(momo, code)
	refused(momo, "")
	refused(shop.Guest(), code)
	shop.MoveClock(day)
	refused(mimi, code)

	shop.Guest().SignIn(mimi.Nickname, apitest.Password).OK()
}
