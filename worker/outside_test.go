package worker_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/stream"
	"github.com/pet-home/pethome/worker"
)

func noBroker(o *app.Options) { o.AMQPURL = "" }

func TestDelivery_WorkerSendsItAndRetriesThroughTheBroker(t *testing.T) {
	t.Parallel()
	apitest.NeedsServices(t)
	relay := apitest.NewRelay(t)
	shop := apitest.New(t, realTime, brokerOnly, relay.Route)
	shop.StartWorker()
	person := shop.Customer()
	relay.Answer(apitest.HangUp)

	shop.Admin().Do(`mutation { announcementSend(input: {title: "Sale", body: "Today", channels: [PUSH]}) {` + apitest.Errors + `} }`).OK()
	first := relay.Await()[0]
	relay.Answer(http.StatusOK)

	assert.Equal(t, person.ID, first.Get("data.userId").String())
	assert.Eventually(t, func() bool { return !shop.DB.Job.Query().ExistX(context.Background()) }, time.Minute, 50*time.Millisecond)
	assert.Equal(t, first, relay.Await()[0])
}

func TestDelivery_WithoutRedisWaitsForNoWorker(t *testing.T) {
	t.Parallel()
	relay := apitest.NewRelay(t)
	shop := apitest.New(t, realTime, runsJobs, apitest.WithoutRedis, relay.Route)

	shop.Customer().AskPhoneCode("13800000000").OK()

	assert.Contains(t, relay.Await()[0].Raw, "13800000000")
}

func TestExpiry_IsNotHeldUpByAHangingRelay(t *testing.T) {
	t.Parallel()
	relay := apitest.NewRelay(t)
	relay.Answer(apitest.Hang)
	shop := apitest.New(t, realTime, runsJobs, noBroker, relay.Route)
	shop.Customer().AskPhoneCode("13800000000").OK()
	relay.Await()

	abandon(t, shop)
	relay.Release()
}

// startHangingWorker runs a worker that hears of jobs only by its sweep, and has a kind of outside call that never returns.
func startHangingWorker(t *testing.T, shop *apitest.Shop) (kind jobs.Kind, called stream.Signal) {
	t.Helper()
	ctx := t.Context()
	called = stream.NewSignal()
	kind = shop.Jobs.RegisterOutside("hang", func(context.Context, int64) error {
		called.Raise()
		<-ctx.Done()
		return nil
	})
	broker, err := worker.NewBroker(shop.Options.AMQPURL, shop.DB.Home.Name, shop.Jobs, shop.Log)
	require.NoError(t, err)
	shop.Jobs.OnScheduled = nil
	shop.StartServer(brokerOnly) // so that the shop deletes the queues afterwards
	var loops sync.WaitGroup
	loops.Go(func() { broker.Publish(ctx) })
	loops.Go(func() { broker.Consume(ctx) })
	loops.Go(func() { broker.Sweep(ctx, shop.DB) })
	t.Cleanup(loops.Wait)
	return kind, called
}

func TestExpiry_IsNotHeldUpByABacklogOfOutsideCalls(t *testing.T) {
	t.Parallel()
	apitest.NeedsServices(t)
	shop := apitest.New(t, realTime)
	hang, called := startHangingWorker(t, shop)

	// These are more rows than a sweep reads, and more messages than a worker holds.
	require.NoError(t, shop.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error {
		return hang.Add(ctx, tx, slices.Repeat([]jobs.Due{{SubjectID: 1, At: tx.Now().Add(-time.Minute)}}, 600)...)
	}))
	require.Eventually(t, func() bool { return len(called) > 0 }, time.Minute, 50*time.Millisecond)
	conn, err := amqp.Dial(shop.Options.AMQPURL)
	require.NoError(t, err)
	defer conn.Close()
	channel, err := conn.Channel()
	require.NoError(t, err)
	ready := worker.QueueNames(shop.DB.Home.Name)[0]
	for _, id := range shop.DB.Job.Query().Order(job.ByRunAt()).Limit(40).IDsX(t.Context()) {
		require.NoError(t, channel.PublishWithContext(t.Context(), "", ready, false, false, amqp.Publishing{Body: fmt.Appendf(nil, "[%d]", id)}))
	}

	abandon(t, shop)
}
