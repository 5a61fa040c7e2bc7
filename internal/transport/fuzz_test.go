package transport_test

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

// fuzzedServer is one for all the inputs, which come from a guest.
func fuzzedServer(f *testing.F) (address string) {
	f.Helper()
	server, err := app.StartServer(f.Context(), app.Options{Log: slog.New(slog.DiscardHandler), Clock: time.Now, ManualJobs: true, Settings: app.Settings{
		Addr: "127.0.0.1:0", DataDir: f.TempDir(), TimeZone: "UTC", RateLimitFactor: 1e6,
		OrderTTL: time.Hour, SessionTTL: time.Hour, DeliveryWait: time.Hour, RefundAnswerWait: time.Hour, BookingGrace: time.Hour,
	}})
	require.NoError(f, err)
	f.Cleanup(func() { assert.NoError(f, server.Close()) })
	return server.Address()
}

func requireNoFault(t *testing.T, reply []byte) {
	t.Helper()
	require.True(t, json.Valid(reply), "%s", reply)
	require.NotContains(t, string(reply), `"code":"INTERNAL"`)
}

func FuzzRequests_GetJSONAndNoFault(f *testing.F) {
	const operation = `{"query":"query($d: Date!, $n: Int) { slots(serviceId: 1, date: $d) { price } products(first: $n) { nodes { ...on Product { id } } } }","variables":{"d":"2027-03-10","n":5}}`
	f.Add(false, []byte(operation))
	f.Add(false, []byte(`{"extensions":{"persistedQuery":{"version":1,"sha256Hash":[]}}}`))
	f.Add(true, []byte("--edge\r\nContent-Disposition: form-data; name=operations\r\n\r\n"+operation+
		"\r\n--edge\r\nContent-Disposition: form-data; name=map\r\n\r\n{\"0\":[\"variables.file\"]}"+
		"\r\n--edge\r\nContent-Disposition: form-data; name=0; filename=a\r\n\r\nx\r\n--edge--\r\n"))
	address := fuzzedServer(f)
	f.Fuzz(func(t *testing.T, upload bool, body []byte) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address+"/graphql", bytes.NewReader(body))
		require.NoError(t, err)
		request.Header.Set("Content-Type", map[bool]string{false: mediaJSON, true: form}[upload])
		request.Header.Set("GraphQL-Require-Preflight", "1")
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		reply, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		requireNoFault(t, reply)
	})
}

func FuzzSocketMessages_AreAnsweredOrCloseWithACode(f *testing.F) {
	f.Add(false, `{"type":"connection_init"}`+"\n"+`{"type":"subscribe","id":"\"","payload":{"query":"{ __typename }"}}`+"\n"+`{"type":"complete","id":"1"}`)
	f.Add(true, `{"type":"connection_init","payload":{"authorization":""}}`+"\n"+`{"type":"start","id":"1","payload":{"query":"subscription { flashSaleUpdated(id: 1) { id } }"}}`)
	f.Add(false, `{"type":"ping","payload":[1]}`+"\n"+`{"type":"connection_init","payload":7}`)
	address := "ws" + strings.TrimPrefix(fuzzedServer(f), "http") + "/graphql"
	f.Fuzz(func(t *testing.T, old bool, lines string) {
		dialer := websocket.Dialer{Subprotocols: []string{map[bool]string{false: modern, true: legacy}[old]}}
		conn, response, err := dialer.DialContext(t.Context(), address, nil)
		require.NoError(t, err)
		defer response.Body.Close()
		defer conn.Close()
		require.NoError(t, conn.SetReadDeadline(time.Now().Add(apitest.Patience)))
		for line := range strings.SplitSeq(lines+"\n"+`{"type":"ping","payload":"the end"}`, "\n") {
			_ = conn.WriteMessage(websocket.TextMessage, []byte(line)) // a socket that has closed says why below
		}
		for reply := []byte(nil); string(reply) != `{"type":"pong","payload":"the end"}`; requireNoFault(t, reply) {
			if _, reply, err = conn.ReadMessage(); err != nil {
				require.True(t, websocket.IsCloseError(err, 1000, 1009, 4400, 4401, 4403, 4409, 4429), "%v", err)
				return
			}
		}
	})
}
