package cluster_test

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

func TestRollingRestart_DropsNoRequest(t *testing.T) {
	apitest.NeedsServices(t)
	shop := apitest.New(t, func(o *app.Options) { o.AMQPURL, o.Clock = "", time.Now })
	food, buyer := shop.NewStore().AddProduct("Cat food", "1.00", 50_000), shop.Buyer("50000.00")
	buy := V{"query": `mutation($line: OrderLineInput!) { orderPlace(input: {lines: [$line], payWith: WALLET}) {` + apitest.Errors + `} }`,
		"variables": V{"line": food.Line(1)}}
	settings := shop.Options.Settings
	settings.DrainDelay = 5 * time.Second

	// Like a load balancer, each caller uses a server for as long as it is ready. Nothing is tried twice.
	var callers sync.WaitGroup
	var bought atomic.Int64
	use := func(server *process) {
		for range 2 {
			callers.Go(func() {
				for ; ; time.Sleep(20 * time.Millisecond) {
					if probe, err := call(t.Context(), http.MethodGet, server.ready+"/readyz", "", nil); !assert.NoError(t, err) || probe.Status != http.StatusOK {
						return
					}
					if reply, err := post(t.Context(), server.ready, buyer.Token, buy); assert.NoError(t, err) && assert.Empty(t, reply.Code(), "%s", reply.Body) {
						bought.Add(1)
					}
				}
			})
		}
		goal := bought.Load() + 20
		await(t, func() bool { return bought.Load() >= goal })
	}
	t.Cleanup(callers.Wait)

	old := startServer(t, settings, noErrors)
	use(old)
	replacement := startServer(t, settings, noErrors)
	use(replacement)
	old.stop()
	replacement.stop()
	callers.Wait()

	assert.EqualValues(t, bought.Load(), shop.DB.Order.Query().CountX(t.Context()))
}
