package account_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

func updateProfile(c *client, input V) apitest.Reply {
	return c.Do(`mutation($input: ProfileUpdateInput!) { profileUpdate(input: $input) {`+apitest.Errors+`} }`, V{"input": input})
}

func TestSignUp_NicknamesAreUniqueIgnoringCaseAndWidth(t *testing.T) {
	shop := newShop(t)
	mimi := shop.SignUp(" Mimi猫 ")
	assert.Equal(t, "Mimi猫", mimi.Nickname)

	for _, same := range []string{"mimi猫", "ＭＩＭＩ猫", "Mi\u200bmi猫"} {
		signUp(shop.Guest(), same, apitest.Password).Refused("ALREADY_EXISTS", "input.nickname")
		assert.Equal(t, mimi.ID, shop.Guest().Session(shop.Guest().SignIn(same, apitest.Password)).ID)
	}
	// A database's own collation would take each of these for one before it.
	for _, different := range []string{"Mímí猫", "🐱", "🐶"} {
		assert.Equal(t, different, shop.SignUp(different).Nickname)
	}
}

func TestSignUp_TakesTheLongestNicknameAndPassword(t *testing.T) {
	shop := newShop(t)
	nickname, password := strings.Repeat("\ufdfa", 32), strings.Repeat("密", 256) // each folds to 18 letters

	signUp(shop.Guest().With("User-Agent", strings.Repeat("猫", 300)), nickname, password).OK()

	shop.Guest().SignIn(nickname, password).OK()
}

func TestSignUp_RacersGetOneAccount(t *testing.T) {
	shop := newShop(t)

	replies := apitest.Race(5, func(int) apitest.Reply { return signUp(shop.Guest(), "mimi", apitest.Password) })

	assert.Equal(t, map[string]int{"": 1, "ALREADY_EXISTS": 4}, apitest.Tally(replies))
}

func TestSignUp_BadInputNamesItsFieldAndMakesNobody(t *testing.T) {
	shop := newShop(t)
	for _, nickname := range []string{"", "  ", "\u200b", "two\nlines", "two\u2028lines", "\u202enimda", "nul\x00", strings.Repeat("猫", 33)} {
		signUp(shop.Guest(), nickname, apitest.Password).Refused("INVALID_INPUT", "input.nickname")
		shop.Guest().SignIn(nickname, apitest.Password).Refused("WRONG_CREDENTIALS", "input.nickname")
	}
	for _, password := range []string{"", "七个字符的密码", strings.Repeat("x", 257)} {
		signUp(shop.Guest(), "mimi", password).Refused("INVALID_INPUT", "input.password")
	}
	assert.Zero(t, shop.DB.User.Query().CountX(t.Context()))
}

func TestSignUp_StoresNoSecretInTheClear(t *testing.T) {
	shop := newShop(t)
	mimi := shop.Customer()

	require.True(t, strings.HasPrefix(shop.DB.User.Query().OnlyX(t.Context()).PasswordHash, "$argon2id$"))
	session, device := shop.DB.Session.Query().OnlyX(t.Context()), shop.DB.Device.Query().OnlyX(t.Context())
	for secret, kept := range map[string][]byte{mimi.Token: session.Token, mimi.RefreshToken: session.RefreshToken, mimi.DeviceToken: device.Token} {
		assert.NotContains(t, secret, string(kept))
	}
}

func TestProfile_RenamingFreesTheOldNickname(t *testing.T) {
	shop := newShop(t)
	mimi := shop.SignUp("mimi")
	whoAmI(mimi).OK()

	updateProfile(mimi, V{"bio": "Two cats.\n两只猫。"}).OK()
	updateProfile(mimi, V{"nickname": "MIMI"}).OK()
	updateProfile(mimi, V{"nickname": "Momo", "bio": nil}).OK()
	updateProfile(mimi, V{}).OK()

	assert.JSONEq(t, `{"id": "`+mimi.ID+`", "nickname": "Momo", "bio": "Two cats.\n两只猫。"}`, whoAmI(mimi).OK().Get("user").Raw)
	shop.Guest().SignIn("momo", apitest.Password).OK()
	assert.NotEqual(t, mimi.ID, shop.SignUp("mimi").ID)
}

func TestProfile_BadInputChangesNothing(t *testing.T) {
	shop := newShop(t)
	mimi := shop.SignUp("mimi")
	shop.SignUp("momo")
	before := whoAmI(mimi).OK().Raw

	updateProfile(mimi, V{"nickname": "ＭＯＭＯ", "bio": "new"}).Refused("ALREADY_EXISTS", "input.nickname")
	updateProfile(mimi, V{"nickname": " ", "bio": "new"}).Refused("INVALID_INPUT", "input.nickname")
	updateProfile(mimi, V{"nickname": "new", "bio": strings.Repeat("x", 501)}).Refused("INVALID_INPUT", "input.bio")

	assert.Equal(t, before, whoAmI(mimi).OK().Raw)
}

func TestUserByNickname_NeedsTheWholeNickname(t *testing.T) {
	mimi := newShop(t).SignUp("Mimi")
	for nickname, id := range map[string]string{"ｍｉｍｉ": mimi.ID, "Mim": "", "Mim%": "", "": ""} {
		found := mimi.Do(`query($nickname: String!) { userByNickname(nickname: $nickname) { id } }`, V{"nickname": nickname}).OK()
		assert.Equal(t, id, found.Get("id").String(), nickname)
	}
}

func TestRefusals_FollowAcceptLanguage(t *testing.T) {
	shop := newShop(t)
	const english, chinese = "Nobody has this nickname.", "该昵称尚未注册。"
	for header, message := range map[string]string{
		"": english, "fr": english, "*": english, ";;;": english, "en-GB,zh;q=0.8": english,
		"zh": chinese, "zh-CN,zh;q=0.9,en;q=0.8": chinese, "zh-TW": chinese, "zh-Hant-HK": chinese, "fr,zh;q=0.5": chinese, "en;q=0.2,zh": chinese,
	} {
		assert.Equal(t, message, shop.Guest().With("Accept-Language", header).SignIn("nobody", "any").Refused("WRONG_CREDENTIALS"), header)
	}
	assert.Equal(t, "请先登录，或刷新令牌。", signOut(shop.Guest().With("Accept-Language", "zh")).Refused("UNAUTHENTICATED"))
	assert.Equal(t, "找不到该会话。", byID(shop.Customer().With("Accept-Language", "zh"), "sessionEnd", "1").Refused("NOT_FOUND"))
}
