package apitest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/worker"
)

// Settings describe a new, empty installation that is removed when the test ends.
func Settings(t *testing.T) app.Settings {
	t.Helper()
	return app.Settings{
		Addr: "127.0.0.1:0", DataDir: t.TempDir(), DatabaseURL: scratchDatabase(t),
		RedisURL: os.Getenv("PETHOME_REDIS_URL"), AMQPURL: os.Getenv("PETHOME_AMQP_URL"),
		TimeZone: "Asia/Shanghai", OrderTTL: 15 * time.Minute, SessionTTL: 30 * time.Minute,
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

// scratchDatabase never touches the database in the URL, only its server.
func scratchDatabase(t *testing.T) string {
	t.Helper()
	address := os.Getenv("PETHOME_DATABASE_URL")
	if address == "" {
		return ""
	}
	config, err := db.MySQLConfig(address)
	require.NoError(t, err)
	config.DBName = ""
	connector, err := mysql.NewConnector(config)
	require.NoError(t, err)
	server := sql.OpenDB(connector)
	server.SetMaxIdleConns(0)
	name := "pethome_test_" + strings.ToLower(rand.Text())
	_, err = server.ExecContext(t.Context(), "CREATE DATABASE "+name)
	require.NoError(t, err)
	t.Cleanup(func() {
		_, err := server.ExecContext(context.Background(), "DROP DATABASE "+name)
		assert.NoError(t, errors.Join(err, server.Close()))
	})
	scratch, err := url.Parse(address)
	require.NoError(t, err)
	scratch.Path = "/" + name
	return scratch.String()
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
