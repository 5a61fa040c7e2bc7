package inbox

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/sony/gobreaker/v2"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/platform/jobs"
)

const (
	relayTimeout = 10 * time.Second
	// After several failures in a row, the relay is left alone for this long.
	relayRest = 15 * time.Second
	maxAnswer = 64 << 10
	minSecret = 24 // bytes, as Standard Webhooks asks
)

// Relay is the operator's service that turns signed webhooks into SMS and push.
type Relay struct {
	url     string
	signer  *standardwebhooks.Webhook
	client  *http.Client
	breaker *gobreaker.CircuitBreaker[int]
}

// NewRelay takes a Standard Webhooks secret: whsec_ and then base64.
func NewRelay(address, secret string) (*Relay, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil || len(key) < minSecret {
		return nil, errors.New("the relay's secret must be whsec_ and then at least 24 bytes in base64")
	}
	signer, err := standardwebhooks.NewWebhookRaw(key)
	if err != nil {
		return nil, err
	}
	return &Relay{
		url: address, signer: signer,
		client: &http.Client{
			Timeout: relayTimeout, Transport: http.DefaultTransport.(*http.Transport).Clone(),
			// A redirect could lead codes to another host.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		breaker: gobreaker.NewCircuitBreaker[int](gobreaker.Settings{Timeout: relayRest}),
	}, nil
}

type event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      eventData `json:"data"`
}

type eventData struct {
	UserID    int64  `json:"userId,string"`
	Phone     string `json:"phone,omitzero"`
	Kind      string `json:"kind"`
	SubjectID int64  `json:"subjectId,omitzero,string"`
	Title     string `json:"title"`
	Body      string `json:"body"`
}

// post reports a relay that is away or overloaded as an outage, and one that says no as a failure.
func (r *Relay) post(ctx context.Context, d *ent.Delivery) error {
	request, err := r.request(ctx, d)
	if err != nil {
		return err
	}
	status, err := r.breaker.Execute(func() (int, error) {
		response, err := r.client.Do(request)
		if failed, ok := errors.AsType[*url.Error](err); ok {
			return 0, failed.Err // without the URL, which may hold a secret
		}
		defer response.Body.Close()
		_, _ = io.CopyN(io.Discard, response.Body, maxAnswer) // so that the connection is used again
		if response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests {
			return 0, errors.New(response.Status)
		}
		return response.StatusCode, nil
	})
	if err != nil {
		return fmt.Errorf("%w: the relay: %w", jobs.ErrOutage, err)
	}
	if status >= http.StatusMultipleChoices {
		return fmt.Errorf("the relay answered %d", status)
	}
	return nil
}

func (r *Relay) request(ctx context.Context, d *ent.Delivery) (*http.Request, error) {
	body, err := json.Marshal(event{
		Type: strings.ToLower(string(d.Channel)) + ".send", Timestamp: d.CreatedAt,
		Data: eventData{d.UserID, d.Phone, d.Kind, d.SubjectID, d.Title, d.Body},
	})
	if err != nil {
		return nil, err
	}
	id, now := fmt.Sprint("msg_", d.ID), time.Now()
	signature, err := r.signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}
