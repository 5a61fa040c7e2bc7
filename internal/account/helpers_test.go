package account_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

type (
	V      = apitest.V
	client = apitest.Client
)

const (
	newPassword = "battery staple"
	ownOrders   = `subscription { orderUpdated { id } }`
	signedOut   = 4403
)

func newShop(t *testing.T) *apitest.Shop {
	t.Helper()
	t.Parallel()
	return apitest.New(t)
}

// newDevice signs the person in from a device that the shop has not seen.
func newDevice(shop *apitest.Shop, person *client) *client {
	return shop.Guest().Session(shop.Guest().SignIn(person.Nickname, apitest.Password))
}

// withoutToken is the same device, sending no token.
func withoutToken(c *client) *client {
	device := *c
	device.Token = ""
	return &device
}

func whoAmI(c *client) apitest.Reply { return c.Do(`{ viewer { user { id nickname bio } } }`) }

// requireEnded waits, since a server other than the one that ended the session has a second to hear of it.
func requireEnded(t *testing.T, c *client) {
	t.Helper()
	assert.Eventually(t, func() bool { return whoAmI(c).Code() == "UNAUTHENTICATED" }, apitest.Patience, apitest.Patience/1000)
	refresh(c).Refused("WRONG_CREDENTIALS", "refreshToken")
}

func signUp(c *client, nickname, password string) apitest.Reply {
	return c.Do(`mutation($input: SignUpInput!) { signUp(input: $input) {`+apitest.SessionFields+`} }`,
		V{"input": V{"nickname": nickname, "password": password}})
}

func refresh(c *client) apitest.Reply {
	return withoutToken(c).Do(`mutation($token: String!) { sessionRefresh(refreshToken: $token) {`+apitest.SessionFields+`} }`, V{"token": c.RefreshToken})
}

func signOut(c *client) apitest.Reply { return c.Do(`mutation { signOut {` + apitest.Errors + `} }`) }

func changePassword(c *client, current, next string) apitest.Reply {
	return c.Do(`mutation($input: PasswordChangeInput!) { passwordChange(input: $input) {`+apitest.Errors+`} }`,
		V{"input": V{"currentPassword": current, "newPassword": next}})
}

// byID sends a mutation whose only argument is an id.
func byID(c *client, mutation, id string) apitest.Reply {
	return c.Do(`mutation($id: ID!) { `+mutation+`(id: $id) {`+apitest.Errors+`} }`, V{"id": id})
}

func ban(admin *client, id, reason string, until any) apitest.Reply {
	return admin.Do(`mutation($id: ID!, $reason: String!, $until: DateTime) { userBan(id: $id, reason: $reason, until: $until) {`+apitest.Errors+`} }`,
		V{"id": id, "reason": reason, "until": until})
}

func adminView(shop *apitest.Shop, person *client) apitest.Reply {
	return shop.Admin().Do(`query($id: ID!) { account(userId: $id) { lockedUntil ban { reason until } } }`, V{"id": person.ID})
}

// lockOut spends the three tries that this device has.
func lockOut(device *client, nickname string) {
	device.SignIn(nickname, "wrong").Refused("WRONG_CREDENTIALS")
	device.SignIn(nickname, "wrong").Refused("WRONG_CREDENTIALS")
	device.SignIn(nickname, "wrong").Refused("ACCOUNT_LOCKED")
}
