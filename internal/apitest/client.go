package apitest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// V holds variables, or an input object.
type V = map[string]any

// Client is one person, or a guest, calling one server.
type Client struct {
	ID, Nickname                     string
	Token, RefreshToken, DeviceToken string
	// Header is added to each request.
	Header http.Header

	server *Server
	t      *testing.T
}

// Guest is a client that has not signed in.
func (server *Server) Guest() *Client { return &Client{server: server, t: server.shop.t} }

// On is the same person and session, calling another server.
func (c *Client) On(server *Server) *Client {
	moved := *c
	moved.server = server
	return &moved
}

// With is the same client, sending one more header.
func (c *Client) With(name, value string) *Client {
	changed := *c
	changed.Header = http.Header{}
	maps.Copy(changed.Header, c.Header)
	changed.Header.Set(name, value)
	return &changed
}

// Do posts an operation. It is safe to call from several goroutines.
func (c *Client) Do(query string, variables ...V) Reply {
	c.t.Helper()
	return c.Send(http.MethodPost, "/graphql", "application/json", c.operation(query, variables))
}

// Change sends one mutation that takes the variable $id, and selects only its errors.
func (c *Client) Change(call, id string) Reply {
	c.t.Helper()
	return c.Do(`mutation($id: ID!) { `+call+` {`+Errors+`} }`, V{"id": id})
}

// Upload posts an operation whose variable $file is the given content.
func (c *Client) Upload(query string, content []byte, variables ...V) Reply {
	c.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	assert.NoError(c.t, form.WriteField("operations", string(c.operation(query, append(variables, V{"file": nil})))))
	assert.NoError(c.t, form.WriteField("map", `{"0": ["variables.file"]}`))
	file, err := form.CreateFormFile("0", "upload")
	require.NoError(c.t, err)
	_, err = file.Write(content)
	require.NoError(c.t, errors.Join(err, form.Close()))
	return c.With("Apollo-Require-Preflight", "true").Send(http.MethodPost, "/graphql", form.FormDataContentType(), body.Bytes())
}

func (c *Client) operation(query string, variables []V) []byte {
	merged := V{}
	for _, some := range variables {
		maps.Copy(merged, some)
	}
	encoded, err := json.Marshal(V{"query": query, "variables": merged})
	assert.NoError(c.t, err)
	return encoded
}

// Send makes any HTTP request to the client's server.
func (c *Client) Send(method, path, contentType string, body []byte) Reply {
	c.t.Helper()
	reply := Reply{t: c.t}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.server.Address()+path, bytes.NewReader(body))
	if !assert.NoError(c.t, err) {
		return reply
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	maps.Copy(request.Header, c.Header)
	response, err := c.server.shop.http.Do(request)
	if !assert.NoError(c.t, err) {
		return reply
	}
	defer response.Body.Close()
	reply.Status, reply.Header = response.StatusCode, response.Header
	reply.Body, err = io.ReadAll(response.Body)
	assert.NoError(c.t, err)
	return reply
}

// Reply is a response, or one event of a subscription.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte

	t *testing.T
}

// Get finds a value by its gjson path from the top, such as "data.product.name".
func (r Reply) Get(path string) gjson.Result { return gjson.GetBytes(r.Body, path) }

// Problem is the first top-level error or, failing that, the first user error of the first root field.
func (r Reply) Problem() (code, message, field string) {
	problem := r.Get("data.@values.0.userErrors.0")
	details := problem
	if top := r.Get("errors.0"); top.Exists() {
		problem, details = top, top.Get("extensions")
	}
	return details.Get("code").String(), problem.Get("message").String(), strings.Join(Strings(details.Get("field")), ".")
}

// Code is empty for a success.
func (r Reply) Code() string {
	code, _, _ := r.Problem()
	if code == "" && !r.Get("data").IsObject() {
		return "NO_DATA"
	}
	return code
}

// OK requires a success, and returns the value of the first root field.
func (r Reply) OK() gjson.Result {
	r.t.Helper()
	require.Empty(r.t, r.Code(), "%s", r.Body)
	return r.Get("data.@values.0")
}

// Refused requires this code and, when given, this dotted field path. It returns the message.
func (r Reply) Refused(code string, field ...string) string {
	r.t.Helper()
	gotCode, message, gotField := r.Problem()
	require.Equal(r.t, code, gotCode, "%s", r.Body)
	for _, path := range field {
		require.Equal(r.t, path, gotField, "%s", r.Body)
	}
	return message
}

// Strings turns a JSON array, such as the one at "nodes.#.name", into a slice.
func Strings(array gjson.Result) []string {
	all := []string{}
	for _, item := range array.Array() {
		all = append(all, item.String())
	}
	return all
}
