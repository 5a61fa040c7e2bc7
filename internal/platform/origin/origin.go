// Package origin tells which network address a request came from.
package origin

import (
	"context"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the networks whose X-Forwarded-For is believed.
type Proxies []netip.Prefix

// Of is the client's address: the last one on the request's way that is not one of the proxies.
func (p Proxies) Of(r *http.Request) netip.Addr {
	address := parse(r.RemoteAddr)
	if !p.include(address) {
		return address
	}
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		earlier := parse(strings.TrimSpace(hop))
		if !earlier.IsValid() {
			break
		}
		if address = earlier; !p.include(address) {
			break
		}
	}
	return address
}

func (p Proxies) include(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(address) })
}

// Some proxies forward the port too.
func parse(text string) netip.Addr {
	withPort, err := netip.ParseAddrPort(text)
	address := withPort.Addr()
	if err != nil {
		address, _ = netip.ParseAddr(text)
	}
	return address.Unmap().WithZone("")
}

type addressKey struct{}

// With notes the address behind everything under ctx.
func With(ctx context.Context, address netip.Addr) context.Context {
	return context.WithValue(ctx, addressKey{}, address)
}

// Address is the client's. It is not valid for work that no request began.
func Address(ctx context.Context) netip.Addr {
	address, _ := ctx.Value(addressKey{}).(netip.Addr)
	return address
}
