package app_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

// embed sets variables for an embedded installation in a new working folder, and then these others.
func embed(t *testing.T, variables map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("PETHOME_ADDR", "127.0.0.1:0")
	for _, service := range []string{"DATABASE", "REDIS", "AMQP"} {
		t.Setenv("PETHOME_"+service+"_URL", "")
	}
	for name, value := range variables {
		t.Setenv("PETHOME_"+name, value)
	}
}

// serve runs the default command until the test ends, and returns the first lines that it prints.
func serve(t *testing.T, lines int) (printed []string) {
	t.Helper()
	output, stdout := io.Pipe()
	ended := make(chan error)
	go func() {
		err := app.Main(t.Context(), nil, nil, stdout, t.Output())
		stdout.CloseWithError(err)
		ended <- err
	}()
	t.Cleanup(func() { assert.NoError(t, <-ended) })
	for scanner := bufio.NewScanner(output); len(printed) < lines && scanner.Scan(); {
		printed = append(printed, strings.Join(strings.Fields(scanner.Text()), " "))
	}
	require.Len(t, printed, lines)
	return printed
}

func post(t *testing.T, endpoint, token, query string) (gjson.Result, http.Header) {
	t.Helper()
	body, err := json.Marshal(apitest.V{"query": query})
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, endpoint, strings.NewReader(string(body)))
	require.NoError(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + token}, "Origin": {"https://b.example.com"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	require.NoError(t, err)
	return gjson.GetBytes(body, "data.@values.0"), response.Header
}

func TestServe_FollowsItsVariables(t *testing.T) {
	embed(t, map[string]string{
		"DEMO": "true", "DEMO_PASSWORD": apitest.Password, "DATA_DIR": "odd dir?#%", "ORDER_TTL": "2h", "SESSION_TTL": "3h",
		"ALLOWED_ORIGINS": "https://a.example.com, https://b.example.com/",
	})

	printed := serve(t, 6)

	assert.Equal(t, []string{"Accounts admin, manager, staff, customer", "Password the one in PETHOME_DEMO_PASSWORD"}, printed[4:])
	assert.FileExists(t, filepath.Join("odd dir?#%", "pethome.db"))
	endpoint := strings.TrimPrefix(printed[3], "GraphQL ")
	signedIn, header := post(t, endpoint, "", `mutation { signIn(input: {nickname: "customer", password: "`+apitest.Password+`"}) { session { token expiresAt } } }`)
	assert.Equal(t, "https://b.example.com", header.Get("Access-Control-Allow-Origin"))
	token := signedIn.Get("session.token").String()
	viewer, _ := post(t, endpoint, token, `{ viewer { sessions { createdAt } } }`)
	assert.Equal(t, 3*time.Hour, signedIn.Get("session.expiresAt").Time().Sub(viewer.Get("sessions.0.createdAt").Time()))
	pets, _ := post(t, endpoint, token, `{ pets(filter: {forAdoption: false}) { nodes { id } } }`)
	placed, _ := post(t, endpoint, token, `mutation { orderPlace(input: {lines: [{petId: `+pets.Get("nodes.0.id").Raw+`}]}) { order { createdAt expiresAt } } }`)
	assert.Equal(t, 2*time.Hour, placed.Get("order.expiresAt").Time().Sub(placed.Get("order.createdAt").Time()))
}

func TestServe_LinksToItsPublicURL(t *testing.T) {
	embed(t, map[string]string{"PUBLIC_URL": "https://shop.example.com/"})

	assert.Subset(t, serve(t, 4), []string{"Shop https://shop.example.com/", "Playground https://shop.example.com/playground"})
}

func TestSettings_DemoHasItsOwnFolder(t *testing.T) {
	embed(t, map[string]string{"ADMIN_PASSWORD": apitest.Password})
	for folder, args := range map[string][]string{"pethome_data": {"admin", "root"}, "pethome_demo_data": {"admin", "root", "--demo"}} {
		assert.NoDirExists(t, folder)
		require.NoError(t, app.Main(t.Context(), args, nil, io.Discard, t.Output()))
		assert.DirExists(t, folder)
	}
}

func TestSettings_BadOneIsExplainedWithoutItsPassword(t *testing.T) {
	const secret = "hunter2"
	for _, c := range []struct{ name, value, reason string }{
		{"ADDR", "", "PETHOME_ADDR"},
		{"ADDR", "8080", "PETHOME_ADDR"},
		{"PUBLIC_URL", "shop.example.com", "PETHOME_PUBLIC_URL"},
		{"ALLOWED_ORIGINS", "https://app.example.com/page", "PETHOME_ALLOWED_ORIGINS"},
		{"DATA_DIR", "a-file", "a-file"},
		{"DEMO", "maybe", "PETHOME_DEMO"},
		{"TIME_ZONE", "Beijing", "PETHOME_TIME_ZONE"},
		{"ORDER_TTL", "999ms", "PETHOME_ORDER_TTL"},
		{"ORDER_TTL", "soon", "PETHOME_ORDER_TTL"},
		{"SESSION_TTL", "-1h", "PETHOME_SESSION_TTL"},
		{"DATABASE_URL", "root:" + secret + "@tcp(db.invalid)/shop", "mysql://user:pass@host"},
		{"DATABASE_URL", "mysql://root:" + secret + "%@db.invalid/shop", "percent-encoded"},
		{"DATABASE_URL", "mysql://root:" + secret + "@db.invalid", "database's name"},
		{"REDIS_URL", "redis://:" + secret + "%@redis.invalid", "Redis URL"},
		{"AMQP_URL", "amqp://guest:" + secret + "%@broker.invalid", "AMQP URL"},
	} {
		t.Run(c.name, func(t *testing.T) {
			variables := map[string]string{c.name: c.value}
			if c.name == "AMQP_URL" { // which is read only with Redis
				apitest.NeedsServices(t)
				variables["REDIS_URL"] = os.Getenv("PETHOME_REDIS_URL")
			}
			embed(t, variables)
			require.NoError(t, os.WriteFile("a-file", nil, 0o600))
			ctx, cancel := context.WithTimeout(t.Context(), apitest.Patience) // stops a server that wrongly starts
			defer cancel()
			var printed strings.Builder

			err := app.Main(ctx, nil, nil, &printed, &printed)

			require.ErrorContains(t, err, c.reason)
			assert.NotContains(t, err.Error()+printed.String(), secret)
		})
	}
}
