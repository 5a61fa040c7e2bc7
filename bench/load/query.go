package load

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync/atomic"
)

// Fresh is a value that is replaced by another string each time the request is sent.
const Fresh = "################"

// Endpoint is a GraphQL API over plain HTTP.
type Endpoint struct{ Address, Path string }

// Query is a GraphQL operation and what its reply must hold.
type Query struct {
	Document  string         `json:"query"`
	Variables map[string]any `json:"variables,omitempty"`
	// Nonce is a member that servers ignore. Set to Fresh, it defeats a cache of whole responses.
	Nonce string `json:"nonce,omitempty"`
	Token string `json:"-"`
	// Want says how often each fragment occurs in the reply's data.
	Want map[string]int `json:"-"`
	// Refusal, if set, is the error code that the reply must have instead.
	Refusal string `json:"-"`
	// File is uploaded as $file, by Call alone.
	File []byte `json:"-"`
	// Confirmed, if set, counts the replies that passed.
	Confirmed *atomic.Int64 `json:"-"`
}

// Check returns the reply's data, if it is JSON without errors and holds what the query wants.
func (q *Query) Check(body []byte) (json.RawMessage, error) {
	if q.Refusal != "" {
		if !bytes.Contains(body, []byte(`"code":"`+q.Refusal+`"`)) {
			return nil, fmt.Errorf("not refused with %s: %.400s", q.Refusal, body)
		}
		return nil, nil
	}
	var reply struct{ Data, Errors json.RawMessage }
	if err := json.Unmarshal(body, &reply); err != nil || reply.Errors != nil || reply.Data == nil {
		return nil, fmt.Errorf("not a successful reply: %.400s", body)
	}
	for fragment, want := range q.Want {
		if got := bytes.Count(reply.Data, []byte(fragment)); got != want {
			return nil, fmt.Errorf("%s occurs %d times, not %d, in: %.400s", fragment, got, want, body)
		}
	}
	return reply.Data, nil
}

func (q *Query) decode(body []byte, into any) error {
	data, err := q.Check(body)
	if err == nil && q.Confirmed != nil {
		q.Confirmed.Add(1)
	}
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// Request is a query made ready to send many times, from any connection.
type Request struct {
	query Query
	wire  []byte
	// fresh is where Fresh stands in wire, or -1.
	fresh int
	// passed is a reply that passed the check, so that an equal one costs only a comparison.
	passed atomic.Pointer[[]byte]
}

// Build does all the encoding ahead of the timed run.
func (e Endpoint) Build(q Query) *Request {
	body, err := json.Marshal(q)
	if err != nil {
		panic(err) // The workloads' variables are all plain values.
	}
	wire := fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n", e.Path, e.Address)
	if q.Token != "" {
		wire = fmt.Appendf(wire, "Authorization: Bearer %s\r\n", q.Token)
	}
	wire = fmt.Appendf(wire, "Content-Length: %d\r\n\r\n%s", len(body), body)
	q.Variables = nil // Thousands of these maps would keep the collector busy during the run.
	return &Request{query: q, wire: wire, fresh: bytes.Index(wire, []byte(Fresh))}
}

func (r *Request) check(body []byte) error {
	if passed := r.passed.Load(); passed == nil || !bytes.Equal(*passed, body) {
		if _, err := r.query.Check(body); err != nil {
			return err
		}
		r.passed.Store(new(bytes.Clone(body)))
	}
	if r.query.Confirmed != nil {
		r.query.Confirmed.Add(1)
	}
	return nil
}
