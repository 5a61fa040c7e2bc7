package account_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestSocket_ClosesOnEveryServerWhenItsSessionEnds(t *testing.T) {
	shop := newShop(t)
	for name, end := range map[string]func(*client){
		"sign-out":        func(c *client) { signOut(c).OK() },
		"ban":             func(c *client) { ban(shop.Admin(), c.ID, "spam", nil).OK() },
		"password change": func(c *client) { changePassword(newDevice(shop, c), apitest.Password, newPassword).OK() },
		"password reset":  func(c *client) { resetPassword(shop, c, issueCode(shop, c), newPassword).OK() },
	} {
		here := shop.Customer()
		there := here.On(shop.Other())
		sockets := []*apitest.Socket{here.Subscribe(ownOrders), there.Subscribe(ownOrders), there.Connect()}

		end(here)

		whoAmI(here).Refused("UNAUTHENTICATED")
		for _, socket := range sockets {
			assert.Equal(t, signedOut, socket.CloseCode(), name)
		}
		requireEnded(t, there)
	}
}

func TestSocket_ClosesWhenItsTokenLapses(t *testing.T) {
	shop := newShop(t)
	mimi := shop.Customer().On(shop.Other())
	socket := mimi.Subscribe(ownOrders)

	shop.MoveClock(30 * time.Minute)

	assert.Equal(t, signedOut, socket.CloseCode())
	late := mimi.Dial("graphql-transport-ws")
	late.Init()
	assert.Equal(t, signedOut, late.CloseCode())
}

func TestSocket_OutlivesRefreshesAndOtherSessions(t *testing.T) {
	shop := newShop(t)
	food, mimi := shop.NewStore().AddProduct("Cat food", "10.00", 5), shop.Customer()
	socket := mimi.On(shop.Other()).Subscribe(ownOrders)

	for range 3 {
		shop.MoveClock(20 * time.Minute)
		mimi = mimi.Session(refresh(mimi))
	}
	// Once this socket has closed, the server has looked at the person's sessions again.
	laptop := newDevice(shop, mimi)
	witness := laptop.On(shop.Other()).Connect()
	signOut(laptop).OK()
	assert.Equal(t, signedOut, witness.CloseCode())

	assert.Equal(t, mimi.Hold(food.Line(1)).OrderID(), socket.Next().OK().Get("id").String())
	socket.Start("2", `{ viewer { user { id } } }`)
	assert.Equal(t, mimi.ID, socket.Next().OK().Get("user.id").String())
}
