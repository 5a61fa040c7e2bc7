package apitest

import (
	"os"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/appointment"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/worker"
)

// Settings describe a new, empty installation that is removed when the test ends.
func Settings(t *testing.T) app.Settings {
	t.Helper()
	var fees appointment.Tiers
	require.NoError(t, fees.UnmarshalText([]byte("192h=5,48h=10,24h=20")))
	return app.Settings{
		Addr: "127.0.0.1:0", DataDir: t.TempDir(), DatabaseURL: scratchDatabase(t),
		RedisURL: os.Getenv("PETHOME_REDIS_URL"), AMQPURL: os.Getenv("PETHOME_AMQP_URL"),
		TimeZone: "Asia/Shanghai", OrderTTL: 15 * time.Minute, SessionTTL: 30 * time.Minute,
		DeliveryWait: 240 * time.Hour, RefundAnswerWait: 72 * time.Hour, CancellationFees: fees, BookingGrace: 30 * time.Minute,
		RateLimitFactor: 1e6, // the clock stands still, so no budget would ever fill again
	}
}

// LongSessions keeps clients signed in, for a test that moves the clock far.
func LongSessions(options *app.Options) { options.SessionTTL = 10 * 365 * 24 * time.Hour }

// NeedsServices skips a test that cannot run on the embedded set-up.
func NeedsServices(t *testing.T) {
	t.Helper()
	for _, name := range []string{"PETHOME_DATABASE_URL", "PETHOME_REDIS_URL", "PETHOME_AMQP_URL"} {
		if os.Getenv(name) == "" {
			t.Skip(name, "is not set")
		}
	}
}

func scratchDatabase(t *testing.T) string {
	t.Helper()
	address := os.Getenv("PETHOME_DATABASE_URL")
	if address == "" {
		return ""
	}
	scratch, drop, err := db.CreateScratch(t.Context(), address)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, drop()) })
	return scratch
}

// deleteQueues cleans up after a test that used the broker. Redis keys expire by themselves.
func deleteQueues(t *testing.T, installation string) {
	t.Helper()
	conn, err := amqp.Dial(os.Getenv("PETHOME_AMQP_URL"))
	require.NoError(t, err)
	defer conn.Close()
	channel, err := conn.Channel()
	require.NoError(t, err)
	for _, name := range worker.QueueNames(installation) {
		_, err := channel.QueueDelete(name, false, false, false)
		assert.NoError(t, err)
	}
}
