package order_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExpiry_ReleasesAtTheDeadlineExactlyOnce(t *testing.T) {
	s := newScene(t)
	kitten := s.store.AddPet("Tangyuan", "50.00")
	id := s.buyer.Hold(s.food.Line(4), V{"petId": kitten}).OrderID()
	job, err := s.DB.Job.Query().All(t.Context())
	require.NoError(t, err)

	s.Advance(deadline - time.Millisecond)
	assert.Equal(t, "UNPAID", status(s.buyer, id))
	assert.Equal(t, 6, s.buyer.Stock(s.food))

	s.Advance(time.Millisecond)
	assert.Equal(t, "EXPIRED", status(s.buyer, id))
	assert.Equal(t, "AVAILABLE", petStatus(s.buyer, kitten))

	s.buyer.Buy(V{"petId": kitten}).OK()
	require.NoError(t, s.Jobs.Run(t.Context(), append(job, job...)), "delivered again")
	assert.Equal(t, 10, s.buyer.Stock(s.food))
	assert.Equal(t, "SOLD", petStatus(s.buyer, kitten))
}

func TestExpiry_TheDeadlineHoldsWhenTheJobIsLate(t *testing.T) {
	s := newScene(t)
	id := s.buyer.Hold(s.food.Line(1)).OrderID()
	assert.True(t, read(s.buyer, id, "canPay").Get("canPay").Bool())

	s.MoveClock(deadline)

	assert.False(t, read(s.buyer, id, "canPay").Get("canPay").Bool())
	assert.Contains(t, pay(s.buyer, id).Refused("INVALID_STATE"), "expired")
	assert.Equal(t, "100.00", s.buyer.Balance())
}

func TestExpiry_HappensAfterEveryProcessWasDown(t *testing.T) {
	s := newScene(t)
	id := s.buyer.Hold(s.food.Line(4)).OrderID()

	s.Restart(func() { s.MoveClock(time.Hour) })
	s.RunJobs()

	assert.Equal(t, "EXPIRED", status(s.buyer, id))
	assert.Equal(t, 10, s.buyer.Stock(s.food))
}

func TestExpiry_IsNotStoppedByABanOrADeletion(t *testing.T) {
	s := newScene(t)
	id := s.buyer.Hold(s.food.Line(4)).OrderID()
	s.Admin().Change(`userBan(id: $id, reason: "spam")`, s.buyer.ID).OK()
	s.store.Manager.Change(`productDelete(id: $id)`, s.food.ID).OK()

	s.Advance(deadline)

	assert.Equal(t, "EXPIRED", status(s.store.Manager, id))
	assert.Equal(t, 10, s.stock(s.food))
}
