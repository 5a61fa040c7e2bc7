package account_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestAccounts_FindsPeopleByNicknameIDOrBan(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions)
	admin, mei, lan := shop.Admin(), shop.SignUp("Mei_小美"), shop.SignUp("小兰")
	finds := func(filter apitest.V, want ...string) {
		t.Helper()
		found := admin.Do(`query($filter: AccountFilter) { accounts(filter: $filter) { totalCount nodes { user { id } } } }`, apitest.V{"filter": filter}).OK()
		assert.Equal(t, append([]string{}, want...), apitest.Strings(found.Get("nodes.#.user.id")), "%v", filter)
		require.Equal(t, strconv.Itoa(len(want)), found.Get("totalCount").String())
	}
	finds(nil, lan.ID, mei.ID, admin.ID)
	finds(apitest.V{"search": "小"}, lan.ID, mei.ID)
	finds(apitest.V{"search": "ＭＥＩ"}, mei.ID)
	finds(apitest.V{"search": "_"}, mei.ID)
	finds(apitest.V{"search": lan.ID}, lan.ID)
	finds(apitest.V{"search": "13800138000"})

	admin.Change(`userBan(id: $id, reason: "spam", until: "`+shop.Now().Add(time.Hour).Format(time.RFC3339)+`")`, mei.ID).OK()
	finds(apitest.V{"banned": true}, mei.ID)
	finds(apitest.V{"banned": false, "search": "小"}, lan.ID)
	shop.MoveClock(time.Hour)
	finds(apitest.V{"banned": true})
	finds(apitest.V{"banned": false, "search": "小"}, lan.ID, mei.ID)
}
