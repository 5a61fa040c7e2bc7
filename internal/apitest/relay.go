package apitest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/app"
)

const relaySecret = "whsec_YSBzZWNyZXQgZm9yIHRlc3RzIGFuZCBub3RoaW5nIGVsc2U="

// Answers of a relay that are not a status.
const (
	HangUp = -1 // it drops the connection
	Hang   = -2 // it keeps the caller waiting until Release
)

// Relay stands in for the operator's SMS and push relay. A request that is not properly signed fails the test.
type Relay struct {
	// Release ends every Hang, now and later, with a success.
	Release func()

	t      *testing.T
	url    string
	answer atomic.Int64

	mu  sync.Mutex
	got []Webhook
}

// Webhook is one request to the relay.
type Webhook struct {
	gjson.Result
	ID string
}

// NewRelay listens on loopback until the test ends.
func NewRelay(t *testing.T) *Relay {
	t.Helper()
	verifier, err := standardwebhooks.NewWebhook(relaySecret)
	require.NoError(t, err)
	released := make(chan struct{})
	r := &Relay{t: t, Release: sync.OnceFunc(func() { close(released) })}
	r.Answer(http.StatusNoContent)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		assert.NoError(t, err)
		assert.NoError(t, verifier.Verify(body, request.Header))
		assert.Equal(t, "POST /send application/json", request.Method+" "+request.URL.Path+" "+request.Header.Get("Content-Type"))
		answer := int(r.answer.Load())
		r.mu.Lock()
		r.got = append(r.got, Webhook{gjson.ParseBytes(body), request.Header.Get(standardwebhooks.HeaderWebhookID)})
		r.mu.Unlock()
		switch answer {
		case HangUp:
			panic(http.ErrAbortHandler)
		case Hang:
			select {
			case <-released:
			case <-t.Context().Done():
			}
		default:
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(answer)
		}
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + "/send"
	return r
}

// Route is an option for New that sends the shop's SMS and push to this relay.
func (r *Relay) Route(options *app.Options) {
	options.RelayURL, options.RelaySecret = r.url, relaySecret
}

// Answer sets how later requests are answered: with a status, HangUp or Hang.
func (r *Relay) Answer(status int) { r.answer.Store(int64(status)) }

// Take returns the requests that have come since the last call.
func (r *Relay) Take() (got []Webhook) {
	r.mu.Lock()
	defer r.mu.Unlock()
	got, r.got = r.got, nil
	return got
}

// Await is Take, once there is something to take.
func (r *Relay) Await() (got []Webhook) {
	r.t.Helper()
	require.Eventually(r.t, func() bool { got = r.Take(); return len(got) > 0 }, time.Minute, 20*time.Millisecond)
	return got
}

// Code runs the shop's jobs, and returns the one code that they send.
func (r *Relay) Code(shop *Shop) string {
	r.t.Helper()
	shop.RunJobs()
	got := r.Take()
	require.Len(r.t, got, 1)
	require.Equal(r.t, "CODE", got[0].Get("data.kind").String())
	return got[0].Get("data.title").String()
}

// AskPhoneCode sends phoneCodeSend with the fixtures' password.
func (c *Client) AskPhoneCode(phone string) Reply {
	c.t.Helper()
	return c.Do(`mutation($phone: String!, $password: String!) { phoneCodeSend(phone: $phone, password: $password) {`+Errors+`} }`,
		V{"phone": phone, "password": Password})
}

// VerifyPhone sends phoneVerify.
func (c *Client) VerifyPhone(phone, code string) Reply {
	c.t.Helper()
	return c.Do(`mutation($phone: String!, $code: String!) { phoneVerify(phone: $phone, code: $code) {`+Errors+`} }`, V{"phone": phone, "code": code})
}

// PhoneOwner makes a new person who has verified this number.
func (r *Relay) PhoneOwner(shop *Shop, phone string) *Client {
	r.t.Helper()
	person := shop.Customer()
	person.AskPhoneCode(phone).OK()
	person.VerifyPhone(phone, r.Code(shop)).OK()
	return person
}
