package origin_test

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/origin"
)

func FuzzForwarded_ClientCannotChooseItsAddress(f *testing.F) {
	for _, seed := range []string{"192.0.2.9", "10.0.0.2, [::1%a]:1", ",,", "unknown", "::ffff:10.0.0.3"} {
		f.Add(seed)
	}
	proxies := origin.Proxies{netip.MustParsePrefix("10.0.0.0/8")}
	f.Fuzz(func(t *testing.T, claimed string) {
		of := func(peer string, forwarded ...string) netip.Addr {
			return proxies.Of(&http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": forwarded}})
		}
		client := netip.MustParseAddr("192.0.2.1")
		require.Equal(t, client, of("192.0.2.1:5", claimed))
		require.Equal(t, client, of("10.0.0.1:5", claimed+", 192.0.2.1"))
		require.Equal(t, client, of("10.0.0.1:5", claimed, "192.0.2.1, 10.0.0.2"))
		passedOn := of("10.0.0.1:5", claimed)
		require.True(t, passedOn.IsValid() && !passedOn.Is4In6() && passedOn.Zone() == "")
	})
}
