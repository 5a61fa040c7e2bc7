package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/gorilla/websocket"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/metrics"
	"github.com/pet-home/pethome/internal/platform/origin"
)

const (
	initTimeout    = 3 * time.Second
	writeTimeout   = 10 * time.Second
	closeTimeout   = time.Second
	messageTimeout = 30 * time.Second
	pingInterval   = 25 * time.Second
	idleTimeout    = 3 * pingInterval
)

// Close codes of graphql-transport-ws, which the legacy protocol gets too.
const (
	closeBadMessage  = 4400
	closeTooEarly    = 4401
	closeSignedOut   = 4403
	closeSubprotocol = 4406
	closeInitTimeout = 4408
	closeDuplicateID = 4409
	closeSecondInit  = 4429
)

// protocol names the messages in which the two subprotocols differ.
type protocol struct{ name, subscribe, next, stop, keepAlive string }

var (
	modern = protocol{name: "graphql-transport-ws", subscribe: "subscribe", next: "next", stop: "complete"}
	legacy = protocol{name: "graphql-ws", subscribe: "start", next: "data", stop: "stop", keepAlive: "ka"}
)

type message struct {
	Type    string          `json:"type"`
	ID      string          `json:"id"`
	Payload json.RawMessage `json:"payload"`
}

// socket has one goroutine that reads, and one for each running operation.
type socket struct {
	*Handler
	protocol
	conn    *websocket.Conn
	headers http.Header
	ctx     context.Context // ends when the socket starts to close
	cancel  context.CancelFunc
	closing sync.Once
	writing sync.Mutex

	// The reader sets these once, at connection_init.
	ready    bool
	language apperr.Language
	opener   *authz.Caller

	mu         sync.Mutex
	operations map[string]*running
	latest     *authz.Caller // the roles that the watcher last reported
}

func (h *Handler) serveSocket(w http.ResponseWriter, r *http.Request) {
	address := h.Proxies.Of(r)
	release, err := h.limits.OpenSocket(address)
	if err != nil {
		sayWhen(w, err)
		http.Error(w, apperr.Of(err).In(apperr.Negotiate(r.Header.Get("Accept-Language"))), http.StatusTooManyRequests)
		return
	}
	conn, err := h.upgrader.Upgrade(w, r, nil)
	if err != nil {
		release()
		return // the upgrader has replied
	}
	s := &socket{Handler: h, protocol: modern, conn: conn, headers: r.Header, operations: map[string]*running{}}
	s.ctx, s.cancel = context.WithCancel(origin.With(context.Background(), address))
	if conn.Subprotocol() == legacy.name {
		s.protocol = legacy
	}
	admitted := h.sockets.add(s)
	if !admitted {
		s.close(websocket.CloseGoingAway, "The server is stopping")
	} else if conn.Subprotocol() == "" {
		s.close(closeSubprotocol, "Subprotocol not acceptable")
	}
	// Returning frees the HTTP server's buffers, and a stack that has grown.
	go func() {
		metrics.Sockets.Inc()
		s.read()
		metrics.Sockets.Dec()
		release()
		if admitted {
			h.sockets.remove(s)
		}
	}()
}

func (s *socket) read() {
	defer s.conn.Close()
	defer s.cancel()
	s.conn.SetReadLimit(maxBody)
	heard := func(string) error { return s.conn.SetReadDeadline(time.Now().Add(idleTimeout)) }
	s.conn.SetPongHandler(heard)
	impatience := time.AfterFunc(initTimeout, func() { s.close(closeInitTimeout, "Connection initialisation timeout") })
	defer impatience.Stop()
	for heard("") == nil {
		text, err := s.receive()
		if apperr.Of(err) != nil {
			s.close(websocket.CloseTryAgainLater, "Try again later")
			continue
		} else if err != nil {
			return
		}
		var m message
		if json.Unmarshal(text, &m) != nil {
			s.close(closeBadMessage, "Invalid message")
		} else if m.Type == "connection_init" {
			impatience.Stop()
		}
		if s.ctx.Err() == nil {
			s.handle(m)
		}
	}
}

// receive holds a large message to the limits of a large body. It must come promptly, since it takes room meanwhile.
func (s *socket) receive() ([]byte, error) {
	_, message, err := s.conn.NextReader()
	if err != nil {
		return nil, err
	}
	start, err := io.ReadAll(io.LimitReader(message, smallBody))
	if err != nil || len(start) < smallBody {
		return start, err
	}
	defer time.AfterFunc(messageTimeout, func() { s.close(websocket.CloseTryAgainLater, "Too slow") }).Stop()
	m := &meter{ReadCloser: io.NopCloser(io.MultiReader(bytes.NewReader(start), message)), ctx: s.ctx, h: s.Handler,
		client: clientOf(s.opener, origin.Address(s.ctx)), unpaid: maxBody / bytesPerCost}
	defer m.leave()
	return io.ReadAll(m)
}

func (s *socket) handle(m message) {
	switch m.Type {
	case "connection_init":
		s.initialise(m.Payload)
	case s.subscribe:
		s.start(m)
	case s.stop:
		s.finish(m.ID, nil)
	case "ping":
		s.send("pong", "", m.Payload)
	case "pong":
	case "connection_terminate":
		s.close(websocket.CloseNormalClosure, "")
	default:
		s.close(closeBadMessage, "Invalid message")
	}
}

func (s *socket) initialise(payload json.RawMessage) {
	if s.ready {
		s.close(closeSecondInit, "Too many initialisation requests")
		return
	}
	// These keys match in any letter case, and default to the handshake's headers.
	given := struct {
		Authorization  string
		AcceptLanguage string `json:"Accept-Language"`
	}{s.headers.Get("Authorization"), s.headers.Get("Accept-Language")}
	if len(payload) > 0 && json.Unmarshal(payload, &given) != nil {
		s.close(closeBadMessage, "Invalid message")
		return
	}
	opener, err := s.letIn(s.ctx, origin.Address(s.ctx), given.Authorization)
	if err != nil {
		s.refuse(err)
		return
	}
	s.ready, s.opener, s.language = true, opener, apperr.Negotiate(given.AcceptLanguage)
	if opener != nil {
		release, err := s.limits.ClaimSocket(opener.UserID)
		if err != nil {
			s.close(websocket.CloseTryAgainLater, "Too many sockets")
			return
		}
		context.AfterFunc(s.ctx, release)
		s.sessions.Watch(s.ctx, opener, s.accessChanged)
	}
	s.send("connection_ack", "", nil)
	s.ping()
}

// refuse closes a socket whose caller was turned away, or that met a fault.
func (s *socket) refuse(err error) {
	refusal := apperr.Of(err)
	if refusal != nil && refusal.Code != apperr.RateLimited {
		s.close(closeSignedOut, "Forbidden")
		return
	}
	if refusal == nil && s.ctx.Err() == nil && !errors.Is(err, db.ErrDown) { // which is logged once
		s.log.ErrorContext(s.ctx, "socket failed", "error", err)
	}
	s.close(websocket.CloseTryAgainLater, "Try again later")
}

// ping keeps proxies from dropping a quiet socket, and finds peers that have vanished.
func (s *socket) ping() {
	if s.keepAlive != "" {
		s.send(s.keepAlive, "", nil)
	}
	time.AfterFunc(pingInterval, func() {
		if s.ctx.Err() == nil && s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeTimeout)) == nil {
			s.ping()
		}
	})
}

func (s *socket) send(kind, id string, payload []byte) {
	text := bytes.NewBuffer(make([]byte, 0, 64+len(id)+len(payload)))
	text.WriteString(`{"type":"` + kind + `"`)
	if id != "" {
		text.WriteString(`,"id":`)
		graphql.MarshalString(id).MarshalGQL(text)
	}
	if len(payload) > 0 {
		text.WriteString(`,"payload":`)
		text.Write(payload)
	}
	text.WriteByte('}')
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	if s.conn.SetWriteDeadline(time.Now().Add(writeTimeout)) != nil || s.conn.WriteMessage(websocket.TextMessage, text.Bytes()) != nil {
		s.close(websocket.CloseTryAgainLater, "Too slow")
	}
}

// close never blocks. The peer gets a moment to answer, so that it reads the code and not a reset.
func (s *socket) close(code int, reason string) {
	s.closing.Do(func() {
		s.cancel()
		go func() {
			_ = s.conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), time.Now().Add(closeTimeout))
			time.AfterFunc(closeTimeout, func() { _ = s.conn.Close() })
		}()
	})
}
