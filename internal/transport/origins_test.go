package transport_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

func TestOrigins_OneListGovernsHTTPAndSockets(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, func(o *app.Options) { o.AllowedOrigins = []string{"https://app.example.com"} })
	for origin, allowed := range map[string]bool{
		shop.Address():                         true,
		"https://app.example.com":              true,
		"http://app.example.com":               false,
		"https://app.example.com.example.test": false,
		"null":                                 false,
	} {
		page := shop.Guest().With("Origin", origin)
		preflight := page.With("Access-Control-Request-Method", "POST").With("Access-Control-Request-Headers", "authorization,content-type")
		for _, reply := range []apitest.Reply{page.Do(`{ __typename }`), preflight.Send(http.MethodOptions, "/graphql", "", nil)} {
			assert.Equal(t, allowed, reply.Header.Get("Access-Control-Allow-Origin") == origin, origin)
		}
		if allowed {
			page.Connect()
			continue
		}
		handshake := page.With("Connection", "Upgrade").With("Upgrade", "websocket").
			With("Sec-WebSocket-Version", "13").With("Sec-WebSocket-Key", "dGhlIHNhbXBsZSBub25jZQ==")
		assert.Equal(t, http.StatusForbidden, get(handshake, nil).Status, origin)
	}
}
