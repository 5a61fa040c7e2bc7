package app

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/pet-home/pethome/internal/appointment"
	"github.com/pet-home/pethome/internal/demo"
	"github.com/pet-home/pethome/internal/platform/clock"
)

// Settings are each a flag and a PETHOME_ variable.
type Settings struct {
	Addr           string   `default:"127.0.0.1:8080" help:"Address to listen on."`
	DebugAddr      string   `placeholder:"ADDR" help:"A private address for /metrics and /debug/pprof/. None is opened unless this is set."`
	PublicURL      string   `placeholder:"URL" help:"Base of links to this server. Made from the address unless set."`
	AllowedOrigins []string `placeholder:"ORIGIN" help:"Other sites whose pages may call the API, over HTTP or WebSocket."`

	DrainDelay time.Duration `default:"0s" help:"How long a server that is told to stop goes on serving, with /readyz at 503, so that a load balancer can turn away from it."`

	TrustedProxies []netip.Prefix `placeholder:"CIDR" help:"Networks of the reverse proxies whose X-Forwarded-For is believed, such as 127.0.0.1/32."`

	DataDir     string `placeholder:"DIR" help:"Folder for the SQLite file and uploads: pethome_data, or pethome_demo_data in the demo."`
	DatabaseURL string `placeholder:"URL" help:"mysql://user:pass@host:3306/name. SQLite is used unless this is set."`
	RedisURL    string `placeholder:"URL" help:"redis://host:6379. Needed to run more than one process."`
	RedisLayout string `default:"single" enum:"single,cluster,ring" help:"single, cluster or ring. Name further servers in the URL: redis://a:6379?addr=b:6379&addr=c:6379."`
	AMQPURL     string `name:"amqp-url" placeholder:"URL" help:"amqp://user:pass@host:5672/. Jobs then run in 'pethome worker'."`

	S3Settings

	RelayURL    string `placeholder:"URL" help:"Where to post SMS and push, as Standard Webhooks. None is sent unless this is set."`
	RelaySecret string `placeholder:"SECRET" help:"The secret that signs those webhooks: whsec_ and then base64."`

	GatewaySettings

	RateLimitFactor float64 `default:"1" help:"Multiplies every rate and connection limit."`

	Demo         bool   `help:"Run on sample stores and accounts."`
	DemoPassword string `placeholder:"PASSWORD" help:"Password of the demo's accounts. Needed when the demo can be reached from other machines."`

	TimeZone         string            `default:"Asia/Shanghai" help:"The platform's time zone."`
	OrderTTL         time.Duration     `default:"15m" help:"How long an order waits to be paid."`
	DeliveryWait     time.Duration     `default:"240h" help:"How long after shipping an order completes by itself."`
	RefundAnswerWait time.Duration     `default:"72h" help:"How long a store has to answer a request for a refund before it is granted."`
	CancellationFees appointment.Tiers `default:"192h=5,48h=10,24h=20" help:"The percentage that cancelling a booking costs with less than each time left, or none."`
	BookingGrace     time.Duration     `default:"30m" help:"How long after its start a booking can be checked in before it lapses."`
	SessionTTL       time.Duration     `default:"30m" help:"How long a token lasts from its last use."`
}

// complete checks the settings, and fills in those whose default depends on others.
func (s *Settings) complete() error {
	var problems []error
	need := func(ok bool, format string, args ...any) {
		if !ok {
			problems = append(problems, fmt.Errorf(format, args...))
		}
	}
	// An empty address would open a random port to every network.
	need(s.Addr != "", "PETHOME_ADDR is empty; unset it, or give an address such as 127.0.0.1:8080")
	need(s.OrderTTL >= time.Second, "PETHOME_ORDER_TTL must be at least 1s")
	need(s.SessionTTL >= time.Second, "PETHOME_SESSION_TTL must be at least 1s")
	need(s.BookingGrace >= time.Second, "PETHOME_BOOKING_GRACE must be at least 1s")
	need(s.RateLimitFactor > 0 && s.RateLimitFactor <= 1e12, "PETHOME_RATE_LIMIT_FACTOR must be above 0, and at most 1e12")
	need(s.DeliveryWait >= time.Second, "PETHOME_DELIVERY_WAIT must be at least 1s")
	need(s.RefundAnswerWait >= time.Second, "PETHOME_REFUND_ANSWER_WAIT must be at least 1s")
	need(s.PublicURL != "" || !s.any(), "a payment gateway needs PETHOME_PUBLIC_URL, where it sends its notifications")
	_, known := clock.Zone(s.TimeZone)
	need(known, "PETHOME_TIME_ZONE must name a time zone such as Asia/Shanghai, not %q", s.TimeZone)
	s.PublicURL = strings.TrimRight(s.PublicURL, "/")
	need(s.PublicURL == "" || originOf(s.PublicURL) != "", "PETHOME_PUBLIC_URL must look like https://shop.example.com, not %q", s.PublicURL)
	need(s.RelayURL == "" || originOf(s.RelayURL) != "", "PETHOME_RELAY_URL must look like https://relay.example.com/send")
	for i, origin := range s.AllowedOrigins {
		origin = strings.TrimRight(strings.TrimSpace(origin), "/")
		need(origin == "*" || origin != "" && origin == originOf(origin), "PETHOME_ALLOWED_ORIGINS must list origins such as https://app.example.com, not %q", origin)
		s.AllowedOrigins[i] = origin
	}
	if s.RedisURL == "" {
		s.AMQPURL = "" // no worker can run, so the server keeps its jobs
	}
	if s.DataDir == "" {
		if s.DataDir = "pethome_data"; s.Demo {
			s.DataDir = "pethome_demo_data"
		}
	}
	if s.DemoPassword == "" {
		s.DemoPassword = demo.Password
	}
	return errors.Join(problems...)
}

// originOf is empty for anything but an HTTP URL.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// listen opens the address, and makes the public URL from it unless one is set.
func (s *Settings) listen() (*net.TCPListener, error) {
	listener, err := net.Listen("tcp", s.Addr)
	if err != nil {
		return nil, fmt.Errorf("%w; set PETHOME_ADDR to use another address", err)
	}
	if bound := listener.Addr().(*net.TCPAddr); s.PublicURL == "" {
		if s.PublicURL = "http://" + bound.String(); bound.IP.IsUnspecified() {
			s.PublicURL = fmt.Sprint("http://localhost:", bound.Port)
		}
	}
	return listener.(*net.TCPListener), nil
}

// local reports that only this machine can reach the server. Behind a proxy, the public URL says otherwise.
func (s *Settings) local() bool {
	loopback := func(address string) bool {
		parsed, err := url.Parse(address)
		if err != nil {
			return false
		}
		ip, _ := netip.ParseAddr(parsed.Hostname())
		return ip.IsLoopback() || parsed.Hostname() == "localhost"
	}
	return loopback("http://"+s.Addr) && (s.PublicURL == "" || loopback(s.PublicURL))
}
