package apitest

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Patience bounds each wait for something that should happen at once.
const Patience = 15 * time.Second

// Socket is a WebSocket to a server.
type Socket struct {
	Conn *websocket.Conn

	client *Client
	t      *testing.T
	early  []gjson.Result // messages that arrived before a pong
}

// Dial opens a socket and sends nothing.
func (c *Client) Dial(subprotocol string) *Socket {
	c.t.Helper()
	dialer := websocket.Dialer{Subprotocols: strings.Fields(subprotocol)}
	conn, response, err := dialer.DialContext(c.t.Context(), "ws"+strings.TrimPrefix(c.server.Address(), "http")+"/graphql", c.Header)
	require.NoError(c.t, err)
	require.NoError(c.t, response.Body.Close())
	c.t.Cleanup(func() { _ = conn.Close() })
	return &Socket{Conn: conn, client: c, t: c.t}
}

// Connect opens a graphql-transport-ws socket as this client.
func (c *Client) Connect() *Socket {
	c.t.Helper()
	s := c.Dial("graphql-transport-ws")
	s.Init()
	require.Equal(c.t, "connection_ack", s.Read().Get("type").String())
	return s
}

// Subscribe opens a socket, and returns once the subscription is live or refused.
func (c *Client) Subscribe(query string, variables ...V) *Socket {
	c.t.Helper()
	s := c.Connect()
	s.Start("1", query, variables...)
	return s
}

// Init sends connection_init with the client's token.
func (s *Socket) Init() {
	s.t.Helper()
	payload := V{}
	if s.client.Token != "" {
		payload["Authorization"] = "Bearer " + s.client.Token
	}
	s.Write(V{"type": "connection_init", "payload": payload})
}

// Start sends an operation, and returns once the server has set it up.
func (s *Socket) Start(id, query string, variables ...V) {
	s.t.Helper()
	s.Write(V{"type": "subscribe", "id": id, "payload": json.RawMessage(s.client.operation(query, variables))})
	s.Write(V{"type": "ping"})
	for {
		message, err := s.receive()
		require.NoError(s.t, err)
		if message.Get("type").String() == "pong" {
			return
		}
		s.early = append(s.early, message)
	}
}

// Write sends one message.
func (s *Socket) Write(message V) {
	s.t.Helper()
	require.NoError(s.t, s.Conn.WriteJSON(message))
}

// Read returns the next message of the protocol.
func (s *Socket) Read() (message gjson.Result) {
	s.t.Helper()
	if len(s.early) > 0 {
		message, s.early = s.early[0], s.early[1:]
		return message
	}
	message, err := s.receive()
	require.NoError(s.t, err)
	return message
}

// Next returns the next event, or the error that ended an operation.
func (s *Socket) Next() Reply {
	s.t.Helper()
	message := s.Read()
	body := message.Get("payload").Raw
	if message.Get("type").String() == "error" {
		body = `{"errors":` + body + `}`
	}
	return Reply{Body: []byte(body), t: s.t}
}

// CloseCode requires the server to close the socket without sending anything more.
func (s *Socket) CloseCode() int {
	s.t.Helper()
	message, err := s.receive()
	closed, ok := errors.AsType[*websocket.CloseError](err)
	require.True(s.t, ok, "got %s, %v", message, err)
	return closed.Code
}

func (s *Socket) receive() (gjson.Result, error) {
	if err := s.Conn.SetReadDeadline(time.Now().Add(Patience)); err != nil {
		return gjson.Result{}, err
	}
	_, text, err := s.Conn.ReadMessage()
	return gjson.ParseBytes(text), err
}
