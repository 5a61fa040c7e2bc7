package cluster_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

var (
	faultCount = flag.Int("faults", 13, "how many faults the fault run causes; 13 is one of each kind")
	seed       = flag.Uint64("seed", 20270310, "chooses the order of the faults, and what the clients do")
)

// cluster is two servers and two workers, which reach each service through a proxy.
type cluster struct {
	*market
	settings                app.Settings
	random                  *rand.Rand
	serving, working        [2]*process
	redis                   *redisServer
	database, cache, broker *apitest.Proxy
}

// fault is caused, lasts for a while, and is mended.
type fault struct {
	name              string
	cause, last, mend func()
}

// faults lists each kind once. Those that hit one process of two hit number i.
func (c *cluster) faults(i int) []fault {
	serve, work := func() { c.serve(i) }, func() { c.work(i) }
	// Without the database or any server, nothing can get through. Otherwise it must.
	moment := func() { time.Sleep(time.Duration(c.random.IntN(1000)) * time.Millisecond) }
	return []fault{
		{"kill a server", func() { c.end(i, (*process).kill) }, c.trade, serve},
		{"stop a server", func() { c.end(i, (*process).stop) }, c.trade, serve},
		{"kill both servers", func() { c.end(0, (*process).kill); c.end(1, (*process).kill) }, moment, func() { c.serve(0); c.serve(1) }},
		{"kill a worker", c.working[i].kill, c.trade, work},
		{"stop a worker", c.working[i].stop, c.trade, work},
		{"cut the database", c.database.Cut, moment, c.database.Restore},
		{"cut the database at an order's commit", func() { c.database.CutAtCommit(placing) }, func() { await(c.t, c.database.IsCut) }, c.database.Restore},
		{"silence the database", c.database.Silence, func() { awaitReadiness(c.t, c.serving[i].ready, false); moment(); moment() }, c.database.Restore},
		{"cut RabbitMQ", c.broker.Cut, c.trade, c.broker.Restore},
		{"silence RabbitMQ", c.broker.Silence, c.trade, c.broker.Restore},
		{"restart Redis", c.redis.kill, c.trade, c.redis.start},
		{"wipe Redis", c.redis.wipe, moment, func() {}},
		{"silence Redis", c.cache.Silence, c.trade, c.cache.Restore},
	}
}

func (c *cluster) serve(i int) {
	c.serving[i] = startServer(c.t, c.settings, noPanics)
	c.servers[i].set(c.serving[i].ready)
}

// end forgets the server's address afterwards, as a load balancer would.
func (c *cluster) end(i int, how func(*process)) {
	how(c.serving[i])
	c.servers[i].set("")
}

func (c *cluster) work(i int) {
	c.working[i] = startProgram(c.t, "worker", `worker is (running)`, c.settings, noPanics)
}

// trade waits until the crowd has finished an errand a head.
func (c *cluster) trade() { c.await("errands", c.errands.Load, c.errands.Load()+crowd) }

// disturb deals the faults from shuffled decks, so that every kind comes equally often.
func (c *cluster) disturb() {
	ctx, stop := context.WithCancel(c.t.Context())
	var shopping sync.WaitGroup
	defer shopping.Wait()
	defer stop()
	for place := range crowd {
		shopping.Go(func() { c.shop(ctx, place) })
	}
	began := time.Now()
	var deck []int
	for n := range *faultCount {
		// The time-out of go test would skip the audit, and leave the processes running.
		if deadline, ok := c.t.Deadline(); ok && time.Until(deadline) < settling+patience {
			c.t.Errorf("there was time for only %d of %d faults; raise -timeout", n, *faultCount)
			break
		}
		faults := c.faults(c.random.IntN(2))
		if len(deck) == 0 {
			deck = c.random.Perm(len(faults))
		}
		next := faults[deck[0]]
		deck = deck[1:]
		c.trade()
		c.turn.Store(int64(n)) // the race falls just before the fault, or within it
		time.Sleep(time.Duration(c.random.IntN(200)) * time.Millisecond)
		c.t.Logf("fault %d at %.0fs: %s", n+1, time.Since(began).Seconds(), next.name)
		next.cause()
		next.last()
		next.mend()
	}
	c.trade()
	c.calm.Store(true)
	giveUp := time.AfterFunc(patience, stop)
	shopping.Wait()
	require.True(c.t, giveUp.Stop(), "a shopper got no answer")
}

func TestFaults_NothingAcknowledgedIsLostOrDoubled(t *testing.T) {
	apitest.NeedsServices(t)
	c := &cluster{redis: newRedis(t), random: rand.New(rand.NewPCG(*seed, *seed))}
	shop := apitest.New(t, func(o *app.Options) {
		o.Demo, o.RedisURL, o.Clock = true, c.redis.url(), time.Now
		startServer(t, o.Settings, noPanics).stop() // adds the samples, which would be slow under the race detector
	})
	shop.StartWorker(runsJobs).Close() // so that the shop deletes the queues afterwards
	shop.ExpectFaults()                // its own check needs a running server, and would cut the clean-up of a failed run short
	s := newStorm(t, shop)
	s.outages, s.pause, s.perRound = true, 100*time.Millisecond, 1
	for _, w := range s.senders() {
		w.rest = time.Second
	}
	c.market = newMarket(s, shop, *faultCount)
	c.settings = shop.Options.Settings
	c.database, c.cache, c.broker = apitest.NewProxy(t, c.settings.DatabaseURL), apitest.NewProxy(t, c.settings.RedisURL), apitest.NewProxy(t, c.settings.AMQPURL)
	c.settings.DatabaseURL, c.settings.RedisURL, c.settings.AMQPURL = c.database.URL, c.cache.URL, c.broker.URL
	c.settings.OrderTTL = 5 * time.Second

	// The test's own server only sets the shop up beforehand, and reads the records afterwards.
	shop.Restart(func() {
		for i := range 2 {
			c.serve(i)
			c.work(i)
		}
		s.run(c.disturb)
	})

	c.awaitJobs(shop)
	for i := range 2 {
		c.serving[i].stop()
		c.working[i].stop()
	}
	c.audit(shop)
	s.checkTotals()
	said, err := command(t, "check", c.settings).CombinedOutput()
	assert.NoError(t, err, "%s", said)
}
