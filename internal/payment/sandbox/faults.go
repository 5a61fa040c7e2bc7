package sandbox

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/pet-home/pethome/ent/payment"
)

// Faults make the gateways misbehave, in this process only.
type Faults struct {
	// Only limits the faults to one gateway.
	Only payment.Method

	// Hang holds calls until the faults change or their context ends.
	Hang bool
	// Down answers 503 without acting.
	Down bool
	// DropReplies acts, and then loses the reply.
	DropReplies bool

	// Silent loses notifications. Their retries arrive once it is lifted.
	Silent bool
	// Repeat sends each notification three times.
	Repeat bool

	// CloseRefunds and AbnormalRefunds choose how the WeChat refunds accepted meanwhile will end.
	CloseRefunds, AbnormalRefunds bool
	// RefuseRefunds refuses new refunds, as when the merchant's account is empty.
	RefuseRefunds bool
	// UnconfirmedRefunds has Alipay refund, but answer fund_change=N.
	UnconfirmedRefunds bool
}

type faultsInForce struct {
	Faults
	replaced chan struct{}
}

// SetFaults replaces the faults, and closes the circuit breakers of the clients from Gateways.
func (s *Sandbox) SetFaults(faults Faults) {
	close(s.faults.Swap(&faultsInForce{faults, make(chan struct{})}).replaced)
	s.alipay.ResetBreaker()
	s.wechat.ResetBreaker()
}

func (s *Sandbox) faultsOf(method payment.Method) faultsInForce {
	if faults := s.faults.Load(); cmp.Or(faults.Only, method) == method {
		return *faults
	}
	return faultsInForce{}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// InProcess hands every request to the handler, whatever host it names, and opens no connection.
func InProcess(handler http.Handler) http.RoundTripper {
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		if err := r.Context().Err(); err != nil {
			return nil, err
		}
		received, recorder := r.Clone(r.Context()), httptest.NewRecorder()
		received.RemoteAddr, received.RequestURI = "127.0.0.1:0", r.URL.RequestURI()
		if received.Body == nil {
			received.Body = http.NoBody
		}
		defer received.Body.Close()
		handler.ServeHTTP(recorder, received)
		if err := r.Context().Err(); err != nil {
			return nil, err
		}
		return recorder.Result(), nil
	})
}

// line is the network between a client and one gateway's API.
func (s *Sandbox) line(method payment.Method, api http.Handler) http.RoundTripper {
	down := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		faults := s.faultsOf(method)
		for ; faults.Hang; faults = s.faultsOf(method) {
			select {
			case <-faults.replaced:
			case <-r.Context().Done():
				return nil, r.Context().Err()
			}
		}
		if faults.Down {
			return InProcess(down).RoundTrip(r)
		}
		response, err := InProcess(api).RoundTrip(r)
		if err == nil && faults.DropReplies {
			return nil, cmp.Or(response.Body.Close(), io.ErrUnexpectedEOF)
		}
		return response, err
	})
}
