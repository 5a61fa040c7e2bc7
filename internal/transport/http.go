package transport

import (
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
	"github.com/pet-home/pethome/internal/platform/reads"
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
		errs := h.explain(apperr.WithLanguage(r.Context(), language), err)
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
	w.WriteHeader(status)
	_, _ = w.Write(answer.body) // a client that has gone needs no answer
}

var (
	plainType      = []string{mediaJSON + "; charset=utf-8"}
	strictType     = []string{mediaResponse + "; charset=utf-8"}
	privateCaching = []string{"private, no-store"}
	sharedCaching  = []string{"no-cache"}
)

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
	case invalid || apperr.Of(err) != nil:
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

func (h *Handler) answer(w http.ResponseWriter, r *http.Request, language apperr.Language) (*response, error) {
	req, err := readRequest(w, r)
	if err != nil {
		return nil, err
	}
	caller, signedOut := h.authenticate(r.Context(), r.Header.Get("Authorization"))
	if signedOut != nil && apperr.Of(signedOut) == nil {
		return nil, signedOut
	}
	key := responseKey{request: sha256.Sum256(req.text), method: r.Method, language: language}
	if signedOut == nil && req.text != nil {
		if kept := h.responses.get(key, caller); kept != nil {
			return kept, nil
		}
	}

	params, err := req.parse()
	if err != nil {
		return nil, err
	}
	op, err := h.prepare(r.Context(), params, r.Header)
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

	ctx, log := reads.Start(callerContext(r.Context(), caller, language))
	next, ctx := h.dispatch(ctx, op)
	result := next(ctx)
	if result == nil {
		return nil, ctx.Err()
	}
	answer := newResponse(result, log)
	if answer.private = answer.private || !isQuery; isQuery && req.text != nil && answer.keepable {
		h.responses.keep(key, caller, answer)
	}
	return answer, nil
}

func callerContext(ctx context.Context, caller *authz.Caller, language apperr.Language) context.Context {
	return authz.With(apperr.WithLanguage(ctx, language), caller)
}
