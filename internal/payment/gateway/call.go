package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sony/gobreaker/v2"
)

const (
	callTimeout = 8 * time.Second
	// After several failures in a row, a gateway is left alone for this long.
	rest        = 15 * time.Second
	maxInFlight = 32
	maxBody     = 256 << 10
)

// ErrThrottled is a gateway's "not yet". It is often about one trade, so it stops no other call.
var ErrThrottled = errors.New("the gateway asks for fewer calls")

// Reply is a gateway's whole answer, not yet verified.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Caller makes one gateway's HTTP calls, so that a gateway in trouble holds little and briefly.
type Caller struct {
	client   *http.Client
	inFlight chan struct{}
	breaker  atomic.Pointer[gobreaker.CircuitBreaker[struct{}]]
}

// NewCaller uses the default transport when given nil.
func NewCaller(transport http.RoundTripper) *Caller {
	c := &Caller{
		// A redirect could lead a signed request to another host.
		client:   &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		inFlight: make(chan struct{}, maxInFlight),
	}
	c.Reset()
	return c
}

// Reset closes the circuit breaker, which otherwise rests in real time.
func (c *Caller) Reset() {
	c.breaker.Store(gobreaker.NewCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:      rest,
		IsSuccessful: func(err error) bool { return err == nil || IsRefusal(err) },
		IsExcluded:   func(err error) bool { return errors.Is(err, context.Canceled) || errors.Is(err, ErrThrottled) },
	}))
}

// Do sends the request and has read judge the reply. Any error but a refusal counts against the gateway.
func (c *Caller) Do(request *http.Request, read func(Reply) error) error {
	ctx, cancel := context.WithTimeout(request.Context(), callTimeout)
	defer cancel()
	_, err := c.breaker.Load().Execute(func() (struct{}, error) {
		reply, err := c.send(request.WithContext(ctx))
		if err == nil {
			err = read(reply)
		}
		return struct{}{}, err
	})
	return err
}

func (c *Caller) send(request *http.Request) (Reply, error) {
	select {
	case c.inFlight <- struct{}{}:
		defer func() { <-c.inFlight }()
	case <-request.Context().Done():
		return Reply{}, request.Context().Err()
	}
	response, err := c.client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return Reply{}, failed.Err // without the URL, which holds a signature
	}
	defer response.Body.Close()
	body, err := ReadBody(response.Body)
	return Reply{response.StatusCode, response.Header, body}, err
}

// ReadBody reads a reply or a notification, unless it is far longer than any real one.
func ReadBody(body io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(body, maxBody+1))
	if len(content) > maxBody {
		return nil, fmt.Errorf("the message is longer than %d bytes", maxBody)
	}
	return content, err
}

// IsRefusal reports whether err is a refusal with one of the codes, or with any when none is given.
func IsRefusal(err error, codes ...string) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && (len(codes) == 0 || slices.Contains(codes, refusal.Code))
}
