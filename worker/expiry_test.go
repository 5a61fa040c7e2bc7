package worker_test

import (
	"os"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

func realTime(o *app.Options)   { o.Clock, o.OrderTTL = time.Now, 2*time.Second }
func runsJobs(o *app.Options)   { o.ManualJobs = false }
func brokerOnly(o *app.Options) { o.ManualJobs, o.BrokerOnly = false, true }

// abandon places an order on the first server and leaves it unpaid, until a subscriber on the other
// server has seen it expire.
func abandon(t *testing.T, shop *apitest.Shop) {
	t.Helper()
	store := shop.NewStore()
	food, manager := store.AddProduct("Cat food", "10.00", 5), store.Manager.On(shop.Other())
	socket := manager.Subscribe(`subscription($store: ID) { orderUpdated(storeId: $store) { id status } }`, apitest.V{"store": store.ID})
	placed := shop.Customer().Hold(food.Line(2)).OK().Get("order")

	// An order reads as expired from its deadline on, so only its row shows that the job ran.
	require.Eventually(t, func() bool {
		expired, _ := shop.DB.Order.Query().Where(order.StatusEQ(order.StatusExpired)).Exist(t.Context())
		return expired
	}, time.Minute, 50*time.Millisecond)
	assert.False(t, shop.DB.Order.Query().OnlyX(t.Context()).UpdatedAt.Before(placed.Get("expiresAt").Time()), "not early")
	for status := ""; status != "EXPIRED"; {
		event := socket.Next().OK()
		require.Equal(t, placed.Get("id").String(), event.Get("id").String())
		status = event.Get("status").String()
	}
	assert.Eventually(t, func() bool { return manager.Stock(food) == 5 }, apitest.Patience, 50*time.Millisecond)
}

func TestExpiry_ServerRunsItWithoutABroker(t *testing.T) {
	t.Parallel()
	abandon(t, apitest.New(t, realTime, runsJobs, noBroker))
}

func TestExpiry_WorkerGetsItThroughADelayQueue(t *testing.T) {
	t.Parallel()
	apitest.NeedsServices(t)
	shop := apitest.New(t, realTime, brokerOnly)
	shop.StartWorker()
	abandon(t, shop)
}

func TestExpiry_SweepRepublishesALostMessage(t *testing.T) {
	t.Parallel()
	apitest.NeedsServices(t)
	shop := apitest.New(t, realTime) // its servers publish nothing
	shop.StartWorker(runsJobs)
	abandon(t, shop)
}

func TestExpiry_ServerStepsInForAMissingWorker(t *testing.T) {
	t.Parallel()
	apitest.NeedsServices(t)
	abandon(t, apitest.New(t, realTime, runsJobs))
}

func TestLadder_JobWaitsOnTheLongestRungThatDoesNotOvershoot(t *testing.T) {
	t.Parallel()
	apitest.NeedsServices(t)
	shop := apitest.New(t, brokerOnly, func(o *app.Options) { o.OrderTTL = 50 * time.Minute })
	conn, err := amqp.Dial(os.Getenv("PETHOME_AMQP_URL"))
	require.NoError(t, err)
	defer conn.Close()

	shop.Customer().Hold(shop.NewStore().AddProduct("Cat food", "10.00", 5).Line(1)).OK()

	assert.Eventually(t, func() bool {
		channel, err := conn.Channel() // asking for a queue that is not there yet closes one
		if err != nil {
			return false
		}
		defer channel.Close()
		rung, err := channel.QueueDeclarePassive("pethome."+shop.DB.Home.Name+".wait.15m0s", true, false, false, false, nil)
		return err == nil && rung.Messages == 1
	}, time.Minute, 100*time.Millisecond)
}
