package transport

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/limit"
	"github.com/pet-home/pethome/internal/platform/logs"
	"github.com/pet-home/pethome/internal/platform/metrics"
	"github.com/pet-home/pethome/internal/platform/origin"
)

const (
	mediaJSON     = "application/json"
	mediaResponse = "application/graphql-response+json"
)

func (h *Handler) serveRequest(w http.ResponseWriter, r *http.Request) {
	language := apperr.Negotiate(r.Header.Get("Accept-Language"))
	strict := strings.Contains(r.Header.Get("Accept"), mediaResponse)
	status := http.StatusOK
	answer, err := h.answer(w, r, language)
	if err != nil {
		status = statusOf(err, strict)
		errs := h.explain(apperr.WithLanguage(identify(w, r), language), err)
		count("", errs)
		sayWhen(w, err)
		answer = &response{body: encode(&graphql.Response{Errors: errs}), private: true}
	}

	header := w.Header()
	header["Content-Type"], header["Content-Length"] = plainType, []string{strconv.Itoa(len(answer.body))}
	if strict {
		header["Content-Type"] = strictType
	}
	if answer.private {
		header["Cache-Control"] = privateCaching
	} else if r.Method == http.MethodGet {
		header["Cache-Control"] = sharedCaching
		header.Add("Vary", "Accept, Accept-Language, Authorization")
	}
	if r.Method == http.MethodGet && err == nil {
		tag := answer.tag()
		if header.Set("ETag", tag); strings.Contains(r.Header.Get("If-None-Match"), tag) {
			w.WriteHeader(http.StatusNotModified)
			return
		}
	}
	w.WriteHeader(status)
	writeBody(w, r, answer.body)
}

var (
	plainType      = []string{mediaJSON + "; charset=utf-8"}
	strictType     = []string{mediaResponse + "; charset=utf-8"}
	privateCaching = []string{"private, no-store"}
	sharedCaching  = []string{"no-cache"}
)

func sayWhen(w http.ResponseWriter, err error) {
	if refusal := apperr.Of(err); refusal != nil && refusal.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(refusal.RetryAfter.Seconds())))
	}
}

// statusOf follows GraphQL over HTTP: a well-formed request that never ran gets 200 as
// application/json, and an error status under the newer media type.
func statusOf(err error, strict bool) int {
	if rejected, ok := errors.AsType[rejection](err); ok {
		return rejected.status
	}
	_, invalid := errors.AsType[invalidDocument](err)
	switch {
	case !strict:
		return http.StatusOK
	case apperr.Is(err, apperr.Unauthenticated):
		return http.StatusUnauthorized
	case errors.Is(err, limit.ErrBusy):
		return http.StatusServiceUnavailable
	case apperr.Is(err, apperr.RateLimited):
		return http.StatusTooManyRequests
	case invalid || apperr.Of(err) != nil:
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

func (h *Handler) answer(w http.ResponseWriter, r *http.Request, language apperr.Language) (*response, error) {
	caller, signedOut := h.letIn(r.Context(), h.Proxies.Of(r), r.Header.Get("Authorization"))
	if signedOut != nil && !apperr.Is(signedOut, apperr.Unauthenticated) {
		return nil, signedOut
	}
	client := clientOf(caller, h.Proxies.Of(r))
	leave, err := h.admitBody(r, client)
	if err != nil {
		return nil, err
	}
	defer leave()
	req, err := readRequest(w, r)
	if err != nil {
		return nil, err
	}
	key := responseKey{request: sha256.Sum256(req.text), method: r.Method, language: language}
	if signedOut == nil && req.text != nil {
		if kept := h.responses.get(key, caller); kept != nil {
			kept.reuses.Inc()
			return kept, h.limits.Spend(r.Context(), client, kept.cost)
		}
	}
	if req.plainlyReads() {
		if err := h.capacity.screenRead(); err != nil {
			return nil, err
		}
	}
	ctx := callerContext(origin.With(identify(w, r), client.Address), caller, language)
	params, err := req.parse()
	if err != nil {
		return nil, cmp.Or(h.limits.Spend(ctx, client, mutationCost), err)
	}
	op, err := h.admit(ctx, client, params, r.Header)
	if err != nil {
		return nil, err
	}
	isQuery := op.Operation.Operation == ast.Query
	switch {
	case op.Operation.Operation == ast.Subscription:
		return nil, apperr.New(apperr.InvalidInput, "A subscription needs a WebSocket.", "订阅须使用 WebSocket。")
	case !isQuery && r.Method == http.MethodGet:
		w.Header().Set("Allow", "POST")
		return nil, reject(http.StatusMethodNotAllowed, "A mutation needs POST.", "变更须使用 POST。")
	case isQuery && signedOut != nil:
		// A mutation goes on without a caller, so that a stale header never blocks signing in.
		return nil, signedOut
	}
	answer, err := h.perform(ctx, op)
	if err != nil {
		return nil, err
	}
	if answer.private = answer.private || !isQuery; isQuery && req.text != nil && answer.keepable {
		answer.cost, answer.reuses = op.cost, metrics.Operations.WithLabelValues(op.field, "kept")
		h.responses.keep(key, caller, answer)
	}
	return answer, nil
}

const requestIDHeader = "X-Request-Id"

// identify gives a request its id, once it is clear that it may log something.
func identify(w http.ResponseWriter, r *http.Request) context.Context {
	if w.Header()[requestIDHeader] == nil {
		w.Header()[requestIDHeader] = []string{logs.NewRequestID(r.Header.Get(requestIDHeader))}
	}
	return logs.WithRequestID(r.Context(), w.Header()[requestIDHeader][0])
}

// Identified gives the requests of another handler their ids.
func Identified(inner http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { inner.ServeHTTP(w, r.WithContext(identify(w, r))) })
}

func callerContext(ctx context.Context, caller *authz.Caller, language apperr.Language) context.Context {
	return authz.With(apperr.WithLanguage(ctx, language), caller)
}
