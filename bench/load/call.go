package load

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 5 * time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// Call sends one query outside a timed run, checks the reply, and decodes its data unless into is nil.
func (e Endpoint) Call(ctx context.Context, q Query, into any) (http.Header, error) {
	body, err := json.Marshal(q)
	if err != nil {
		return nil, err
	}
	if at := bytes.Index(body, []byte(Fresh)); at >= 0 {
		refresh(body[at:])
	}
	return e.Post(ctx, q, http.Header{"Content-Type": {"application/json"}}, body, into)
}

// Post is Call with a body that the caller has encoded, such as an upload.
func (e Endpoint) Post(ctx context.Context, q Query, header http.Header, body []byte, into any) (http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+e.Address+e.Path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	if q.Token != "" {
		header.Set("Authorization", "Bearer "+q.Token)
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	return response.Header, q.decode(reply, into)
}
