package transport

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
)

var errFault = apperr.New(apperr.Internal, "Something went wrong on our side. Please try again.", "服务器出错了，请稍后再试。")

// present shows a refusal with its code and field. A fault is logged, and shown without detail.
func (h *Handler) present(ctx context.Context, err error) *gqlerror.Error {
	field := graphql.GetFieldContext(ctx)
	shown := &gqlerror.Error{Path: graphql.GetPath(ctx)}
	refusal := apperr.Of(err)
	// gqlgen reports an argument that it cannot read at a path that goes on below the field's own.
	if located, ok := errors.AsType[*gqlerror.Error](err); ok && field != nil && len(located.Path) > len(field.Path()) {
		if refusal == nil {
			refusal = untranslated(located.Message)
		}
		refusal = refusal.At(steps(located.Path[len(field.Path()):])...)
	}
	if refusal == nil {
		if refusal = errFault; ctx.Err() == nil && !errors.Is(err, db.ErrDown) { // which is logged once
			h.log.ErrorContext(ctx, "operation failed", "path", shown.Path.String(), "error", err)
		}
	}
	shown.Message, shown.Extensions = refusal.Message(ctx), map[string]any{"code": refusal.Code}
	if refusal.RetryAfter > 0 {
		shown.Extensions["retryAfter"] = int(refusal.RetryAfter.Seconds())
	}
	if path := FieldPath(field, refusal); path != nil {
		shown.Extensions["field"] = path
	}
	return shown
}

// FieldPath is the path from a field's arguments to the input that a refusal names. Services name
// it from inside the argument, so `input` or `filter` goes in front.
func FieldPath(field *graphql.FieldContext, refusal *apperr.Error) []string {
	if len(refusal.Field) == 0 {
		return nil
	}
	if field != nil && field.Field.Field != nil && field.Field.Definition.Arguments.ForName(refusal.Field[0]) == nil {
		for _, wrapper := range []string{"input", "filter"} {
			if field.Field.Definition.Arguments.ForName(wrapper) != nil {
				return slices.Concat([]string{wrapper}, refusal.Field)
			}
		}
	}
	return refusal.Field
}

func steps(path ast.Path) []any {
	all := make([]any, len(path))
	for i, step := range path {
		all[i] = step
	}
	return all
}

// untranslated passes on a GraphQL library's message, which is meant for programmers.
func untranslated(message string) *apperr.Error {
	return &apperr.Error{Code: apperr.InvalidInput, Phrase: apperr.Verbatim(message)}
}

func recovered(_ context.Context, cause any) error {
	return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
}

// explain turns whatever stopped an operation before it ran into the errors of a response.
func (h *Handler) explain(ctx context.Context, err error) gqlerror.List {
	invalid, ok := errors.AsType[invalidDocument](err)
	if !ok {
		return gqlerror.List{h.present(ctx, err)}
	}
	for _, problem := range invalid {
		if problem.Extensions == nil {
			problem.Extensions = map[string]any{"code": apperr.InvalidInput}
		}
		if len(problem.Path) > 1 { // "variable", its name, and the way to the value
			problem.Extensions["field"] = untranslated("").At(steps(problem.Path[1:])...).Field
			problem.Message, problem.Path = problem.Path.String()+": "+problem.Message, nil
		}
	}
	return gqlerror.List(invalid)
}

// invalidDocument lists what the parser or the validator found.
type invalidDocument gqlerror.List

func (d invalidDocument) Error() string { return gqlerror.List(d).Error() }

func invalid(err error) error { return invalidDocument{gqlerror.WrapIfUnwrapped(err)} }
