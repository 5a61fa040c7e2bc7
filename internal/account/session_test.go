package account_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

const day = 24 * time.Hour

func TestToken_LastsThirtyMinutesFromItsLastUse(t *testing.T) {
	shop := newShop(t)
	reply := signUp(shop.Guest(), "mimi", apitest.Password)
	assert.True(t, apitest.Start.Add(30*time.Minute).Equal(reply.OK().Get("session.expiresAt").Time()))
	mimi := shop.Guest().Session(reply)

	for _, server := range []*apitest.Server{shop.Server, shop.Other(), shop.Server} {
		shop.MoveClock(30*time.Minute - time.Second)
		whoAmI(mimi.On(server)).OK()
	}
	shop.MoveClock(30 * time.Minute)

	whoAmI(mimi).Refused("UNAUTHENTICATED")
	whoAmI(mimi.On(shop.Other())).Refused("UNAUTHENTICATED")
}

func TestToken_LastUseSurvivesARestart(t *testing.T) {
	shop := newShop(t)
	mimi := shop.Customer()
	shop.MoveClock(10 * time.Minute)
	whoAmI(mimi).OK()

	shop.Restart(func() { shop.MoveClock(29 * time.Minute) })

	whoAmI(mimi).OK()
}

func TestToken_NothingElsePassesForOne(t *testing.T) {
	mimi := newShop(t).Customer()
	own := mimi.Token
	for _, token := range []string{"nonsense", own[:len(own)-8] + "AAAAAAAA", mimi.RefreshToken, mimi.RefreshToken[:len(own)], mimi.DeviceToken} {
		whoAmI(mimi.With("Authorization", "Bearer "+token)).Refused("UNAUTHENTICATED")
	}
	for _, token := range []string{"", "nonsense", own, own + "." + mimi.DeviceToken} {
		mimi.RefreshToken = token
		refresh(mimi).Refused("WRONG_CREDENTIALS", "refreshToken")
	}
}

func TestRefresh_RotatesBothTokens(t *testing.T) {
	shop := newShop(t)
	first := shop.Customer()
	whoAmI(first.On(shop.Other())).OK()

	second := first.Session(refresh(first))

	assert.NotEqual(t, first.Token, second.Token)
	assert.NotEqual(t, first.RefreshToken, second.RefreshToken)
	assert.Equal(t, first.DeviceToken, second.DeviceToken)
	whoAmI(second.On(shop.Other())).OK()
	whoAmI(first).OK() // a request that was already on its way
	shop.MoveClock(time.Minute)
	whoAmI(first).Refused("UNAUTHENTICATED")

	third := second.Session(refresh(second))
	refresh(first).Refused("WRONG_CREDENTIALS")
	whoAmI(third).OK()
}

func TestRefresh_SurvivesALostReply(t *testing.T) {
	shop := newShop(t)
	mimi := shop.Customer()
	lost := mimi.Session(refresh(mimi))
	shop.MoveClock(day)

	again := mimi.Session(refresh(mimi.On(shop.Other())))

	assert.Equal(t, lost, again)
	whoAmI(again).OK()
}

func TestRefresh_TabsAtOnceGetTheSamePair(t *testing.T) {
	shop := newShop(t)
	mimi := shop.Customer()
	servers := []*apitest.Server{shop.Server, shop.Other()}

	replies := apitest.Race(6, func(i int) apitest.Reply { return refresh(mimi.On(servers[i%2])) })

	for _, reply := range replies {
		assert.Equal(t, mimi.Session(replies[0]), mimi.Session(reply))
	}
	whoAmI(mimi.Session(replies[0])).OK()
}

func TestRefresh_IsGoodForThirtyDays(t *testing.T) {
	shop := newShop(t)
	mimi := shop.Customer()
	for range 2 {
		shop.MoveClock(30*day - time.Second)
		lapsed := mimi
		mimi = mimi.Session(refresh(mimi))
		whoAmI(mimi).OK()
		whoAmI(lapsed).Refused("UNAUTHENTICATED")
	}
	shop.MoveClock(30 * day)

	requireEnded(t, mimi)
}

func TestSessions_AreListedByLastUseAndEndedOneByOne(t *testing.T) {
	shop := newShop(t)
	phone := shop.Guest().Session(signUp(shop.Guest().With("User-Agent", "phone"), "mimi", apitest.Password))
	laptop := shop.Guest().Session(shop.Guest().With("User-Agent", "laptop").SignIn("mimi", apitest.Password))
	shop.MoveClock(time.Minute)
	const list = `{ viewer { sessions { id client current } } }`

	sessions := phone.Do(list).OK().Get("sessions")
	assert.Equal(t, []string{"phone", "laptop"}, apitest.Strings(sessions.Get("#.client")))
	assert.Equal(t, []string{"true", "false"}, apitest.Strings(sessions.Get("#.current")))

	byID(shop.Customer(), "sessionEnd", sessions.Get("1.id").String()).Refused("NOT_FOUND", "id")
	whoAmI(laptop).OK()
	byID(phone, "sessionEnd", sessions.Get("1.id").String()).OK()
	requireEnded(t, laptop)
	assert.Len(t, phone.Do(list).OK().Get("sessions").Array(), 1)
}

func TestSessions_LeastRecentMakesWayForTheHundredAndFirst(t *testing.T) {
	shop := newShop(t)
	oldest := shop.Customer()
	next := newDevice(shop, oldest)

	for range 99 {
		newDevice(shop, oldest)
	}

	requireEnded(t, oldest)
	assert.Len(t, next.Do(`{ viewer { sessions { id } } }`).OK().Get("sessions").Array(), 100)
}
