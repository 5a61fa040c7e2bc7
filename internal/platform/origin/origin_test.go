package origin_test

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/platform/origin"
)

func TestProxies_AreBelievedOnlyAboutTheHopBeforeThem(t *testing.T) {
	proxies := origin.Proxies{netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range []struct {
		peer      string
		forwarded []string
		want      string
	}{
		{"192.0.2.1:5", []string{"192.0.2.9"}, "192.0.2.1"},
		{"10.0.0.1:5", nil, "10.0.0.1"},
		{"10.0.0.1:5", []string{"192.0.2.9, 192.0.2.1, 10.0.0.2"}, "192.0.2.1"},
		{"10.0.0.1:5", []string{"192.0.2.9", "192.0.2.1:443"}, "192.0.2.1"},
		{"10.0.0.1:5", []string{"192.0.2.9, unknown"}, "10.0.0.1"},
		{"[::ffff:10.0.0.1]:5", []string{"[2001:db8::1%eth0]:443"}, "2001:db8::1"},
	} {
		request := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		assert.Equal(t, c.want, proxies.Of(request).String(), c)
	}
}
