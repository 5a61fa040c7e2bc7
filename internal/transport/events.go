package transport

import (
	"context"
	"reflect"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

const keptEvents = 1024

// eventKey is all that the text of an event depends on, unless writing it consulted the caller.
type eventKey struct {
	event     any
	operation *ast.OperationDefinition
	language  apperr.Language
}

// tap stands between a subscription's resolver and gqlgen. An event that many sockets get under the
// same document is then executed once, and the others are sent the same bytes.
type tap struct {
	operation *ast.OperationDefinition
	shareable bool
	// Events come from the resolver's channel, and reach gqlgen through a channel of ours.
	source, sink reflect.Value
}

func newTap(op *graphql.OperationContext) *tap {
	t := &tap{operation: op.Operation, shareable: !usesVariables(op.Operation.SelectionSet, true)}
	op.ResolverMiddleware = func(ctx context.Context, next graphql.Resolver) (any, error) {
		result, err := next(ctx)
		if source := reflect.ValueOf(result); err == nil && source.Kind() == reflect.Chan {
			t.source, t.sink = source, reflect.MakeChan(reflect.ChanOf(reflect.BothDir, source.Type().Elem()), 1)
			return t.sink.Convert(source.Type()).Interface(), nil
		}
		return result, err
	}
	return t
}

// usesVariables passes over the root field's arguments, which choose events and do not shape them.
func usesVariables(set ast.SelectionSet, root bool) bool {
	var isVariable func(*ast.Value) bool
	isVariable = func(v *ast.Value) bool {
		return v.Kind == ast.Variable || slices.ContainsFunc(v.Children, func(child *ast.ChildValue) bool { return isVariable(child.Value) })
	}
	return slices.ContainsFunc(set, func(selection ast.Selection) bool {
		switch s := selection.(type) {
		case *ast.Field:
			inArguments := !root && slices.ContainsFunc(s.Arguments, func(a *ast.Argument) bool { return isVariable(a.Value) })
			return inArguments || len(s.Directives) > 0 || usesVariables(s.SelectionSet, false)
		case *ast.InlineFragment:
			return len(s.Directives) > 0 || usesVariables(s.SelectionSet, root)
		case *ast.FragmentSpread:
			return len(s.Directives) > 0 || usesVariables(s.Definition.SelectionSet, root)
		}
		return true
	})
}

// relayEvents runs a subscription that was set up, until it is stopped.
func (s *socket) relayEvents(ctx context.Context, id string, op *running, t *tap, next graphql.ResponseHandler) {
	waitFor := []reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: t.source}, {Dir: reflect.SelectRecv, Chan: reflect.ValueOf(ctx.Done())}}
	for {
		_, event, open := reflect.Select(waitFor)
		if !open || ctx.Err() != nil {
			t.sink.Close()
			s.relay(ctx, id, op, next)
			return
		}
		key := eventKey{event.Interface(), t.operation, s.language}
		text, ok := s.events.GetIfPresent(key)
		if !ok || !text.current() {
			t.sink.Send(event)
			if text = s.execute(ctx, id, op, next); text == nil {
				return
			}
			if t.shareable && text.keepable && !text.private {
				s.events.Set(key, text)
			}
		}
		s.send(s.next, id, text.body)
	}
}
