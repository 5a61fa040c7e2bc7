// Package transport carries GraphQL over HTTP and WebSocket: it authenticates, applies the limits,
// keeps whole responses and gives every error a code.
package transport

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/gorilla/websocket"
	"github.com/maypok86/otter/v2"
	"github.com/rs/cors"

	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/limit"
	"github.com/pet-home/pethome/internal/platform/origin"
)

// Sessions lets callers in.
type Sessions interface {
	Authenticate(ctx context.Context, token string) (*authz.Caller, error)
	Resume(ctx context.Context, opener *authz.Caller) (*authz.Caller, error)
	Watch(ctx context.Context, caller *authz.Caller, notify func(*authz.Caller))
}

// Handler serves one schema.
type Handler struct {
	http.Handler
	// Proxies, which must be set before serving, are believed about where a request came from.
	Proxies origin.Proxies

	schema    graphql.ExecutableSchema
	executor  *executor.Executor
	sessions  Sessions
	limits    *limit.Limiter
	capacity  capacity
	log       *slog.Logger
	documents *documents
	responses *responses
	events    cache.Bounded[eventKey, *response]
	upgrader  websocket.Upgrader
	sockets   *sockets
}

// New makes a handler that browsers may call from the server's own pages and from these origins,
// of which there must be at least one.
func New(schema graphql.ExecutableSchema, sessions Sessions, limits *limit.Limiter, origins []string, log *slog.Logger) *Handler {
	h := &Handler{
		schema: schema, executor: executor.New(schema), sessions: sessions, log: log, limits: limits, capacity: newCapacity(),
		documents: newDocuments(schema.Schema()), responses: newResponses(), sockets: newSockets(),
		events: otter.Must(&otter.Options[eventKey, *response]{MaximumSize: keptEvents}),
	}
	h.executor.SetErrorPresenter(h.present)
	h.executor.SetRecoverFunc(recovered)

	allowed := cors.New(cors.Options{AllowedOrigins: origins, AllowedHeaders: []string{"*"}, ExposedHeaders: []string{"Retry-After", "ETag", requestIDHeader}, MaxAge: 7200})
	h.upgrader = websocket.Upgrader{
		Subprotocols:   []string{modern.name, legacy.name},
		ReadBufferSize: 1024, WriteBufferSize: 1024,
		CheckOrigin: func(r *http.Request) bool {
			page, err := url.Parse(r.Header.Get("Origin"))
			return err == nil && (page.String() == "" || strings.EqualFold(page.Host, r.Host) || allowed.OriginAllowed(r))
		},
	}
	h.Handler = allowed.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if websocket.IsWebSocketUpgrade(r) {
			h.serveSocket(w, r)
		} else {
			h.serveRequest(w, r)
		}
	}))
	return h
}

// authenticate returns no caller, and no error, for empty credentials.
func (h *Handler) authenticate(ctx context.Context, credentials string) (*authz.Caller, error) {
	if credentials == "" {
		return nil, nil
	}
	scheme, token, _ := strings.Cut(credentials, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil, authz.ErrSignedOut
	}
	return h.sessions.Authenticate(ctx, strings.TrimSpace(token))
}
