package cluster_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
)

// These clients expect to be cut off, which those of apitest take for a failure.

var httpClient = &http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}

// address is that of a server, and is empty while it is down.
type address struct{ url atomic.Value }

func (a *address) set(url string) { a.url.Store(url) }

// pick waits a moment, and then chooses a running server as a load balancer would. It is empty once ctx ends.
func (s *storm) pick(ctx context.Context, random *rand.Rand) string {
	for ctx.Err() == nil {
		time.Sleep(time.Duration(random.Int64N(int64(s.pause))))
		if url, _ := s.servers[random.IntN(len(s.servers))].url.Load().(string); url != "" {
			return url
		}
	}
	return ""
}

// sender sends "name 0", "name 1" and so on, each as its own key, and the next only when the last is answered.
type sender struct {
	name     string
	caller   *apitest.Client
	mutation string
	rest     time.Duration // between two
	answered atomic.Int64
}

func (w *sender) label(n int64) string { return fmt.Sprint(w.name, " ", n) }

func (s *storm) send(ctx context.Context, w *sender, random *rand.Rand) {
	for ; !s.calm.Load(); time.Sleep(w.rest) {
		reply := s.insist(ctx, random, w.caller, V{"query": w.mutation, "variables": V{"label": w.label(w.answered.Load())}})
		if ctx.Err() != nil {
			return
		}
		assert.Empty(s.t, reply.Code(), "%s", reply.Body)
		w.answered.Add(1)
	}
}

// insist repeats an operation, on either server, until it has an answer or ctx ends.
func (s *storm) insist(ctx context.Context, random *rand.Rand, caller *apitest.Client, operation V) apitest.Reply {
	for server := s.pick(ctx, random); server != ""; server = s.pick(ctx, random) {
		// Now and then an answer counts as lost on its way, so that what did arrive is repeated too.
		if reply, err := post(ctx, server, caller.Token, operation); err == nil && !s.passing(reply.Code()) && random.IntN(8) > 0 {
			return reply
		}
	}
	return apitest.Reply{}
}

// passing reports an error that an outage explains, and that tells a client to try again.
func (s *storm) passing(code string) bool {
	return s.outages && (code == "INTERNAL" || code == "GATEWAY_UNAVAILABLE")
}

func post(ctx context.Context, server, token string, operation V) (apitest.Reply, error) {
	body, err := json.Marshal(operation)
	if err != nil {
		return apitest.Reply{}, err
	}
	return call(ctx, http.MethodPost, server+"/graphql", token, body)
}

func call(ctx context.Context, method, url, token string, body []byte) (reply apitest.Reply, err error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	response, err := httpClient.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	reply.Status = response.StatusCode
	reply.Body, err = io.ReadAll(response.Body)
	return reply, err
}

// reader follows a subscription whose events have a label and a cursor, and resumes from the last cursor.
type reader struct {
	caller       *apitest.Client
	subscription string
	// A restless reader also hangs up by itself. The others would show a wake-up that was lost.
	restless bool
	cursor   any

	mu     sync.Mutex
	labels []string
}

func (r *reader) count() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return int64(len(r.labels))
}

func (s *storm) read(ctx context.Context, r *reader, random *rand.Rand) {
	dialer := websocket.Dialer{Subprotocols: []string{"graphql-transport-ws"}, HandshakeTimeout: patience}
	for url := s.pick(ctx, random); url != ""; url = s.pick(ctx, random) {
		if conn, response, err := dialer.DialContext(ctx, "ws"+strings.TrimPrefix(url, "http")+"/graphql", nil); err == nil {
			_ = response.Body.Close()
			s.listen(ctx, conn, r, random)
		}
	}
}

// listen ignores failures to write, which the next read reports too.
func (s *storm) listen(ctx context.Context, conn *websocket.Conn, r *reader, random *rand.Rand) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	_ = conn.WriteJSON(V{"type": "connection_init", "payload": V{"Authorization": "Bearer " + r.caller.Token}})
	for wanted := 1 + random.IntN(40); wanted > 0 || !r.restless; {
		_, text, err := conn.ReadMessage()
		if err != nil {
			return
		}
		message := gjson.ParseBytes(text)
		if message.Get("type").String() == "connection_ack" {
			_ = conn.WriteJSON(V{"type": "subscribe", "id": "1", "payload": V{"query": r.subscription, "variables": V{"after": r.cursor}}})
			continue
		}
		event := message.Get("payload.data.event")
		if s.passing(message.Get("payload.0.extensions.code").String()) || s.passing(message.Get("payload.errors.0.extensions.code").String()) ||
			!assert.True(s.t, event.IsObject(), "%s", text) {
			return
		}
		r.cursor = event.Get("cursor").Value()
		r.mu.Lock()
		r.labels = append(r.labels, event.Get("label").String())
		r.mu.Unlock()
		wanted--
	}
}
