package account_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

func TestSignIn_ThreeWrongPasswordsLockUntilThree(t *testing.T) {
	for name, c := range map[string]struct {
		zone         string
		wait, locked time.Duration
		until        string
	}{
		"at noon":         {"Asia/Shanghai", 0, 15 * time.Hour, "2027-03-11 03:00"},
		"after midnight":  {"Asia/Shanghai", 14 * time.Hour, time.Hour, "2027-03-11 03:00"},
		"at three":        {"Asia/Shanghai", 15 * time.Hour, 24 * time.Hour, "2027-03-12 03:00"},
		"as clocks go on": {"America/New_York", 4 * 24 * time.Hour, 3 * time.Hour, "2027-03-14 03:00"},
		"in the set zone": {"UTC", 0, 23 * time.Hour, "2027-03-11 03:00"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := apitest.New(t, func(o *app.Options) { o.TimeZone = c.zone })
			shop.SignUp("mimi")
			shop.MoveClock(c.wait)
			guest := shop.Guest()

			assert.Contains(t, guest.SignIn("mimi", "wrong").Refused("WRONG_CREDENTIALS", "input.password"), "Tries left: 2")
			assert.Contains(t, guest.With("Accept-Language", "zh").SignIn("MIMI", "wrong").Refused("WRONG_CREDENTIALS"), "剩余 1 次")
			assert.Contains(t, guest.SignIn("mimi", "wrong").Refused("ACCOUNT_LOCKED"), c.until)

			shop.MoveClock(c.locked - time.Second)
			guest.SignIn("mimi", apitest.Password).Refused("ACCOUNT_LOCKED")
			shop.MoveClock(time.Second)
			assert.Contains(t, guest.SignIn("mimi", "wrong").Refused("WRONG_CREDENTIALS"), "Tries left: 2")
			guest.SignIn("mimi", apitest.Password).OK()
		})
	}
}

func TestSignIn_RightPasswordClearsTheCount(t *testing.T) {
	shop := newShop(t)
	for _, device := range []*client{shop.SignUp("mimi"), shop.Guest()} {
		device.SignIn("mimi", "wrong").Refused("WRONG_CREDENTIALS")
		device.SignIn("mimi", "wrong").Refused("WRONG_CREDENTIALS")
		device.SignIn("mimi", apitest.Password).OK()

		assert.Contains(t, device.SignIn("mimi", "wrong").Refused("WRONG_CREDENTIALS"), "Tries left: 2")
	}
}

func TestSignIn_GuessesAtOnceShareThreeTries(t *testing.T) {
	shop := newShop(t)
	servers := []*apitest.Server{shop.Server, shop.Other()}
	for _, device := range []*client{shop.SignUp("mimi"), shop.Guest()} {
		replies := apitest.Race(8, func(i int) apitest.Reply { return device.On(servers[i%2]).SignIn("mimi", "wrong") })

		assert.Equal(t, map[string]int{"WRONG_CREDENTIALS": 2, "ACCOUNT_LOCKED": 6}, apitest.Tally(replies))
		device.SignIn("mimi", apitest.Password).Refused("ACCOUNT_LOCKED")
	}
}

func TestSignIn_StrangerCannotLockTheOwnerOut(t *testing.T) {
	shop := newShop(t)
	mimi := shop.SignUp("mimi")

	lockOut(shop.Guest(), "mimi")

	whoAmI(mimi).OK()
	mimi = mimi.Session(refresh(mimi))
	signOut(mimi).OK()
	assert.Equal(t, mimi.DeviceToken, mimi.Session(withoutToken(mimi).SignIn("mimi", apitest.Password)).DeviceToken)
	shop.Guest().SignIn("mimi", apitest.Password).Refused("ACCOUNT_LOCKED") // the owner's sign-in gave the stranger no new tries
}

func TestSignIn_OnlyTheOwnersDevicesHaveCountsOfTheirOwn(t *testing.T) {
	shop := newShop(t)
	phone := shop.SignUp("mimi")
	laptop := newDevice(shop, phone)

	lockOut(phone, "mimi")
	laptop.SignIn("mimi", apitest.Password).OK()
	lockOut(shop.Guest(), "mimi")

	invented := shop.Guest()
	invented.DeviceToken = "invented"
	for _, device := range []*client{phone, invented, shop.Customer()} {
		device.SignIn("mimi", apitest.Password).Refused("ACCOUNT_LOCKED")
	}
}

func TestUnlock_ClearsEveryCount(t *testing.T) {
	shop := newShop(t)
	mimi := shop.SignUp("mimi")
	lockOut(mimi, "mimi")
	lockOut(shop.Guest(), "mimi")
	assert.True(t, apitest.Start.Add(15*time.Hour).Equal(adminView(shop, mimi).OK().Get("lockedUntil").Time()))

	byID(shop.Admin(), "userUnlock", mimi.ID).OK()

	assert.Nil(t, adminView(shop, mimi).OK().Get("lockedUntil").Value())
	mimi.SignIn("mimi", apitest.Password).OK()
	shop.Guest().SignIn("mimi", apitest.Password).OK()
}
