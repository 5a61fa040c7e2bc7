package transport_test

import (
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestSocket_SpeaksBothSubprotocols(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	food := shop.NewStore().AddProduct("Cat food", "10.00", 9)
	for _, p := range []struct {
		name, start, next, stop, errorCode string
		greeting                           []string
	}{
		{modern, "subscribe", "next", "complete", "payload.0.extensions.code", []string{"connection_ack"}},
		{legacy, "start", "data", "stop", "payload.extensions.code", []string{"connection_ack", "ka"}},
	} {
		buyer := shop.Customer()
		socket := buyer.Dial(p.name)
		start := func(id, query string) { socket.Write(V{"type": p.start, "id": id, "payload": V{"query": query}}) }
		expect := func(kind, id, path, value string) {
			t.Helper()
			m := socket.Read()
			require.Equal(t, []string{kind, id, value}, []string{m.Get("type").String(), m.Get("id").String(), m.Get(path).String()}, m.Raw)
		}
		socket.Init()
		for _, kind := range p.greeting {
			expect(kind, "", "payload", "")
		}

		start("live", orderUpdated)
		start("bad", `{ unicorns }`)
		expect("error", "bad", p.errorCode, "INVALID_INPUT")
		placed := buyer.Hold(food.Line(1)).OrderID()
		expect(p.next, "live", "payload.data.orderUpdated.id", placed)

		socket.Write(V{"type": p.stop, "id": "unknown"})
		socket.Write(V{"type": p.stop, "id": "live"})
		start("live", `{ viewer { user { id } } }`)
		expect(p.next, "live", "payload.data.viewer.user.id", buyer.ID)
		expect("complete", "live", "payload", "")
	}
}

func TestSocket_CloseCodeSaysWhy(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	const subscribe = `{"type":"subscribe","id":"1","payload":{"query":"` + orderUpdated + `"}}`
	customer := shop.Customer()
	dialled := func() *apitest.Socket { return customer.Dial(modern) }
	for name, c := range map[string]struct {
		open func() *apitest.Socket
		send []string
		code int
	}{
		"not JSON":       {customer.Connect, []string{`hello`}, 4400},
		"unknown type":   {customer.Connect, []string{`{"type":"start"}`}, 4400},
		"no id":          {customer.Connect, []string{`{"type":"subscribe","payload":{"query":"{ __typename }"}}`}, 4400},
		"no query":       {customer.Connect, []string{`{"type":"subscribe","id":"1"}`}, 4400},
		"before init":    {dialled, []string{subscribe}, 4401},
		"bad token":      {dialled, []string{`{"type":"connection_init","payload":{"authorization":"Bearer stale"}}`}, 4403},
		"no subprotocol": {func() *apitest.Socket { return customer.Dial("chat") }, nil, 4406},
		"silence":        {dialled, nil, 4408},
		"same id":        {customer.Connect, []string{subscribe, subscribe}, 4409},
		"second init":    {customer.Connect, []string{`{"type":"connection_init"}`}, 4429},
		"goodbye":        {customer.Connect, []string{`{"type":"connection_terminate"}`}, 1000},
	} {
		socket := c.open()
		for _, text := range c.send {
			require.NoError(t, socket.Conn.WriteMessage(websocket.TextMessage, []byte(text)))
		}
		assert.Equal(t, c.code, socket.CloseCode(), name)
	}

	socket := customer.Connect()
	_, err := socket.Conn.NetConn().Write([]byte{0x81, 0xff, 0, 0, 0, 0, 0, 0x20, 0, 0, 0, 0, 0, 0}) // announces 2 MiB
	require.NoError(t, err)
	assert.Equal(t, websocket.CloseMessageTooBig, socket.CloseCode())
}

func TestSocket_StalledReaderIsCutOffAndHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	food, buyer := shop.NewStore().AddProduct("Cat food", "1.00", 99), shop.Buyer("99.00")
	// The long alias makes a few events enough to fill the connection's buffers.
	stalled := buyer.Subscribe(`subscription { orderUpdated { ` + strings.Repeat("a", 900_000) + `: id } }`)
	attentive := buyer.Subscribe(orderUpdated)

	for range 20 {
		placed := buyer.Buy(food.Line(1)).OrderID()
		assert.Equal(t, placed, attentive.Next().OK().Get("id").String())
	}

	assert.Eventually(t, func() bool { return stalled.Conn.WriteJSON(V{"type": "pong"}) != nil }, time.Minute, 100*time.Millisecond)
}
