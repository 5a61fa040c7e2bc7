package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 10 * time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

// Call sends one query through net/http, checks the reply, and decodes its data unless into is nil.
func (e Endpoint) Call(ctx context.Context, q Query, into any) (http.Header, error) {
	header, body, err := q.encode()
	if err != nil {
		return nil, err
	}
	return e.post(ctx, q, header, body, into)
}

// Time is Call, and says how long that took apart from encoding the request.
func (e Endpoint) Time(ctx context.Context, q Query) (time.Duration, error) {
	header, body, err := q.encode()
	if err != nil {
		return 0, err
	}
	began := time.Now()
	_, err = e.post(ctx, q, header, body, nil)
	return time.Since(began), err
}

func (e Endpoint) post(ctx context.Context, q Query, header http.Header, body []byte, into any) (http.Header, error) {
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

// encode makes JSON, or a form if the query has a file.
func (q *Query) encode() (http.Header, []byte, error) {
	operation, err := json.Marshal(q)
	if at := bytes.Index(operation, []byte(Fresh)); at >= 0 {
		refresh(operation[at:])
	}
	if err != nil || q.File == nil {
		return http.Header{"Content-Type": {"application/json"}}, operation, err
	}
	var body bytes.Buffer
	body.Grow(len(q.File) + len(operation) + 1000)
	form := multipart.NewWriter(&body)
	if err := errors.Join(form.WriteField("operations", string(operation)), form.WriteField("map", `{"0":["variables.file"]}`)); err != nil {
		return nil, nil, err
	}
	file, err := form.CreateFormFile("0", "upload")
	if err != nil {
		return nil, nil, err
	}
	_, err = file.Write(q.File)
	err = errors.Join(err, form.Close())
	return http.Header{"Content-Type": {form.FormDataContentType()}, "Apollo-Require-Preflight": {"true"}}, body.Bytes(), err
}

// Fetch sends a request that has no body, and copies a reply of status 200.
func Fetch(ctx context.Context, method, url string, into io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", method, request.URL.Path, response.Status)
	}
	_, err = io.Copy(into, response.Body)
	return err
}

// Steps is a client whose operation is several calls.
type Steps func() error

// Do performs the steps.
func (s Steps) Do() error { return s() }

// Close has nothing to close: the calls end with their context.
func (Steps) Close() error { return nil }
