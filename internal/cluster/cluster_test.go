package cluster_test

import (
	"testing"
	"time"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

func TestStorm_NothingIsLostOrRepeatedAcrossARestart(t *testing.T) {
	shop := apitest.New(t)
	s := newStorm(t, shop)
	s.servers[0].set(shop.Address())
	if shop.Other() != shop.Server {
		s.servers[1].set(shop.Other().Address())
	}

	s.run(func() {
		s.servers[0].set("")
		shop.Restart(func() {})
		s.servers[0].set(shop.Address())
	})

	s.checkTotals()
}

func TestStorm_NothingIsLostOrRepeatedWhenServersAreKilledAndRedisRestarts(t *testing.T) {
	apitest.NeedsServices(t)
	redis := newRedis(t)
	shop := apitest.New(t, func(o *app.Options) { o.RedisURL, o.AMQPURL, o.Clock = redis.url(), "", time.Now })
	s := newStorm(t, shop)

	// The test's own server only makes the accounts beforehand, and counts afterwards.
	shop.Restart(func() {
		var running [2]*process
		serve := func(i int) {
			running[i] = startServer(t, shop.Options.Settings, noErrors)
			s.servers[i].set(running[i].ready)
		}
		kill := func(i int) {
			s.servers[i].set("")
			running[i].kill()
		}
		serve(0)
		serve(1)
		s.run(
			func() { kill(0) },
			func() { serve(0) },
			redis.kill,
			redis.start,
			func() { redis.kill(); kill(1) },
			func() { redis.start(); serve(1) },
			func() { kill(0) },
		)
		kill(1)
	})

	s.checkTotals()
}
