package account_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestBan_ForATimeEndsByItself(t *testing.T) {
	shop := newShop(t)
	mimi := shop.SignUp("mimi")

	ban(shop.Admin(), mimi.ID, "spam", apitest.Start.Add(10*time.Minute)).OK()

	shop.MoveClock(10*time.Minute - time.Second)
	assert.Equal(t, "This account is banned until 2027-03-10 12:10 (UTC+08:00): spam",
		shop.Guest().SignIn("mimi", apitest.Password).Refused("ACCOUNT_BANNED"))
	shop.Guest().SignIn("mimi", "wrong").Refused("WRONG_CREDENTIALS") // a stranger does not learn the reason
	shop.MoveClock(time.Second)
	shop.Guest().SignIn("mimi", apitest.Password).OK()
	assert.Nil(t, adminView(shop, mimi).OK().Get("ban").Value())
	requireEnded(t, mimi)
}

func TestBan_ForGoodLastsUntilLifted(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions)
	mimi := shop.SignUp("mimi")
	ban(shop.Admin(), mimi.ID, "spam", apitest.Start.Add(time.Hour)).OK()

	ban(shop.Admin(), mimi.ID, "fraud", nil).OK()

	shop.MoveClock(400 * day)
	assert.JSONEq(t, `{"reason": "fraud", "until": null}`, adminView(shop, mimi).OK().Get("ban").Raw)
	withoutToken(mimi).SignIn("mimi", apitest.Password).Refused("ACCOUNT_BANNED")
	resetPassword(shop, mimi, issueCode(shop, mimi), newPassword).Refused("ACCOUNT_BANNED")

	byID(shop.Admin(), "userUnban", mimi.ID).OK()
	shop.Guest().SignIn("mimi", apitest.Password).OK()
}

func TestAdmin_BadInputChangesNothing(t *testing.T) {
	shop := newShop(t)
	admin, mimi := shop.Admin(), shop.Customer()

	ban(admin, admin.ID, "spam", nil).Refused("INVALID_INPUT", "id")
	ban(admin, mimi.ID, " ", nil).Refused("INVALID_INPUT", "reason")
	for _, until := range []any{apitest.Start, "tomorrow", "9999-12-31T23:59:59-08:00"} {
		ban(admin, mimi.ID, "spam", until).Refused("INVALID_INPUT", "until")
	}
	ban(admin, "1", "spam", nil).Refused("NOT_FOUND", "id")
	for _, mutation := range []string{"userUnlock", "userUnban", "userResetCodeIssue"} {
		byID(admin, mutation, "1").Refused("NOT_FOUND", "id")
	}

	whoAmI(mimi).OK()
	assert.Equal(t, []string{"adminCreate"}, apitest.Strings(admin.Do(`{ auditLog { nodes { action } } }`).OK().Get("nodes.#.action")))
}

func TestAdmin_EveryChangeIsAuditedWithoutItsSecret(t *testing.T) {
	shop := newShop(t)
	admin, mimi := shop.Admin(), shop.Customer()
	byID(admin, "userUnlock", mimi.ID).OK()
	code := issueCode(shop, mimi)
	ban(admin, mimi.ID, "spam", nil).OK()
	byID(admin, "userUnban", mimi.ID).OK()

	log := admin.Do(`query($filter: AuditFilter) { auditLog(filter: $filter) { nodes { action detail store { id } } } }`,
		V{"filter": V{"subjectId": mimi.ID, "actorId": admin.ID}}).OK().Get("nodes")

	assert.Equal(t, []string{"userUnban", "userBan", "userResetCodeIssue", "userUnlock"}, apitest.Strings(log.Get("#.action")))
	assert.JSONEq(t, `{"reason": "spam", "until": null}`, log.Get("1.detail").String())
	assert.NotContains(t, log.Raw, code)
}
