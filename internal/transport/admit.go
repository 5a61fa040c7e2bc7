package transport

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/limit"
	"github.com/pet-home/pethome/internal/platform/metrics"
	"github.com/pet-home/pethome/internal/platform/reads"
)

const slowOperation = 2 * time.Second

func clientOf(caller *authz.Caller, address netip.Addr) limit.Client {
	if caller == nil {
		return limit.Client{Address: address}
	}
	return limit.Client{UserID: caller.UserID, Address: address}
}

// letIn authenticates. An address that keeps sending bad tokens, each of which reads the database, has to
// queue for that. It is not refused, since honest people may share it.
func (h *Handler) letIn(ctx context.Context, address netip.Addr, credentials string) (*authz.Caller, error) {
	if credentials != "" && h.limits.Doubts(address) {
		if err := h.capacity.doubted.Enter(ctx, 1); err != nil {
			return nil, err
		}
		defer h.capacity.doubted.Leave(1)
	}
	caller, err := h.authenticate(ctx, credentials)
	if apperr.Is(err, apperr.Unauthenticated) {
		h.limits.NoteBadToken(ctx, address)
	}
	return caller, err
}

// operation is one that has been checked and paid for.
type operation struct {
	*graphql.OperationContext
	cost int
	// field is its first root field, which is what metrics know it by.
	field string
}

// admit prepares an operation and charges its cost. One that is not valid costs as much as a mutation.
func (h *Handler) admit(ctx context.Context, client limit.Client, params *graphql.RawParams, headers http.Header) (*operation, error) {
	text := h.textOf(ctx, params)
	if _, known := h.documents.parsed.GetIfPresent(text); !known {
		if err := h.limits.Spend(ctx, client, len(text)/bytesPerCost); err != nil {
			return nil, err
		}
	}
	op, err := h.prepare(ctx, params, headers)
	if err != nil {
		return nil, cmp.Or(h.limits.Spend(ctx, client, mutationCost), err)
	}
	return op, h.limits.Spend(ctx, client, op.cost)
}

// textOf finds a persisted query too, which must not be parsed again and again for the price of its hash.
func (h *Handler) textOf(ctx context.Context, params *graphql.RawParams) string {
	text := params.Query
	if text == "" {
		extension, _ := params.Extensions["persistedQuery"].(map[string]any)
		for _, value := range extension { // gqlgen takes the hash's name in any letter case
			hash, _ := value.(string)
			if persisted, _ := h.documents.persisted.Get(ctx, hash); len(persisted) > len(text) {
				text = persisted
			}
		}
	}
	return text
}

func firstField(set ast.SelectionSet) string {
	switch s := set[0].(type) {
	case *ast.InlineFragment:
		return firstField(s.SelectionSet)
	case *ast.FragmentSpread:
		return firstField(s.Definition.SelectionSet)
	}
	return set[0].(*ast.Field).Name
}

// perform runs a query or a mutation once there is a place for it.
func (h *Handler) perform(ctx context.Context, op *operation) (*response, error) {
	places, err := h.capacity.enter(ctx, op.Operation.Operation)
	if err != nil {
		return nil, err
	}
	defer places.Leave(1)
	began := time.Now()
	ctx, log := reads.Start(ctx)
	next, ctx := h.dispatch(ctx, op.OperationContext)
	result := next(ctx)
	if result == nil {
		return nil, ctx.Err()
	}
	took := time.Since(began)
	if metrics.Durations.WithLabelValues(string(op.Operation.Operation)).Observe(took.Seconds()); took > slowOperation {
		h.log.InfoContext(ctx, "slow operation", "field", op.field, "seconds", took.Seconds())
	}
	if ctx.Err() == nil {
		count(op.field, result.Errors)
	} else { // whose errors are no fault of the server's
		metrics.Operations.WithLabelValues(op.field, "gone").Inc()
	}
	return newResponse(result, log), nil
}

func count(field string, errs gqlerror.List) {
	outcome := "ok"
	if len(errs) > 0 {
		outcome = fmt.Sprint(errs[0].Extensions["code"])
	}
	metrics.Operations.WithLabelValues(field, outcome).Inc()
}
