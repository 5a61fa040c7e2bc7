package transport_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

type V = apitest.V

const (
	mediaJSON     = "application/json"
	mediaResponse = "application/graphql-response+json"
	modern        = "graphql-transport-ws"
	legacy        = "graphql-ws"

	orderUpdated = `subscription { orderUpdated { id } }`
	// No cache holds the audit log, so this always reads the database.
	auditLog = `{ auditLog { nodes { id } } }`
)

// auditHook lets a test hold or break the reading of the audit log.
type auditHook struct{ atomic.Pointer[func()] }

func (h *auditHook) set(call func()) { h.Store(&call) }

func (h *auditHook) install(options *app.Options) {
	options.OnRead = func(_ context.Context, statement string) {
		if call := h.Load(); call != nil && strings.Contains(statement, "audit_entries") {
			(*call)()
		}
	}
}

func get(c *apitest.Client, values url.Values) apitest.Reply {
	return c.Send(http.MethodGet, "/graphql?"+values.Encode(), "", nil)
}

func post(c *apitest.Client, body string) apitest.Reply {
	return c.Send(http.MethodPost, "/graphql", mediaJSON, []byte(body))
}

// aliased repeats a field under different names.
func aliased(count int, field string) string {
	var fields strings.Builder
	for i := range count {
		fmt.Fprintf(&fields, " a%d: %s ", i, field)
	}
	return fields.String()
}
