package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

// decodeJSON keeps numbers exact, since an id or an amount may be sent as one.
func decodeJSON(text []byte, into any) error {
	if len(text) > maxBody { // as a field of an upload can be
		return &http.MaxBytesError{Limit: maxBody}
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the JSON value")
	}
	return nil
}

// prepare finds the operation, checks its variables and holds it to the limits.
func (h *Handler) prepare(ctx context.Context, params *graphql.RawParams, headers http.Header) (*operation, error) {
	op := &graphql.OperationContext{
		Headers:                headers,
		RecoverFunc:            recovered,
		ResolverMiddleware:     func(ctx context.Context, next graphql.Resolver) (any, error) { return next(ctx) },
		RootResolverMiddleware: func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler { return next(ctx) },
	}
	persisted := extension.AutomaticPersistedQuery{Cache: h.documents.persisted}
	if problem := persisted.MutateOperationParameters(graphql.WithOperationContext(ctx, op), params); problem != nil {
		return nil, invalid(problem)
	}
	var err error
	if op.Doc, err = h.documents.get(params.Query); err != nil {
		return nil, err
	}
	if op.Operation = op.Doc.Operations.ForName(params.OperationName); op.Operation == nil {
		return nil, apperr.Invalid("operationName", "Name one of the document's operations.", "请指明要执行文档中的哪个操作。")
	}
	if op.Variables, err = h.variables(op.Operation, params.Variables); err != nil {
		return nil, err
	}
	price := cost(op.Operation.SelectionSet, op.Variables, 0)
	if price > maxCost {
		return nil, errTooDear
	}
	// The validator counts neither aliases nor @skip.
	if root := op.Operation; root.Operation == ast.Subscription && len(graphql.CollectFields(op, root.SelectionSet, []string{"Subscription"})) != 1 {
		return nil, apperr.New(apperr.InvalidInput, "A subscription selects exactly one field.", "订阅须且只能选择一个字段。")
	}
	return &operation{op, price, firstField(op.Operation.SelectionSet)}, nil
}

// dispatch starts an operation. gqlgen recovers only inside fields, and on a socket any other panic
// would end the process.
func (h *Handler) dispatch(ctx context.Context, op *graphql.OperationContext) (next graphql.ResponseHandler, inner context.Context) {
	fault := func(cause any) *graphql.Response {
		return &graphql.Response{Errors: h.explain(ctx, recovered(ctx, cause))}
	}
	defer func() {
		if cause := recover(); cause != nil {
			next, inner = graphql.OneShot(fault(cause)), ctx
		}
	}()
	unguarded, inner := h.executor.DispatchOperation(ctx, op)
	return func(ctx context.Context) (result *graphql.Response) {
		defer func() {
			if cause := recover(); cause != nil {
				result = fault(cause)
			}
		}()
		return unguarded(ctx)
	}, inner
}

func (h *Handler) variables(operation *ast.OperationDefinition, given map[string]any) (values map[string]any, err error) {
	defer refusePanic(&err, "variables")
	if values, err = validator.VariableValues(h.schema.Schema(), operation, given); err != nil {
		return nil, invalid(err)
	}
	for _, variable := range operation.VariableDefinitions {
		if err := h.checkEnums(variable.Type.Name(), values[variable.Variable]); err != nil {
			return nil, apperr.At(err, variable.Variable)
		}
	}
	return values, nil
}

// checkEnums closes a gap in the validator, which lets a value through in any letter case.
func (h *Handler) checkEnums(typeName string, value any) error {
	definition := h.schema.Schema().Types[typeName]
	if definition.Kind == ast.Scalar || value == nil {
		return nil
	}
	if fields, ok := value.(map[string]any); ok {
		for _, field := range definition.Fields {
			if err := h.checkEnums(field.Type.Name(), fields[field.Name]); err != nil {
				return apperr.At(err, field.Name)
			}
		}
		return nil
	}
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice {
		for i := range list.Len() {
			if err := h.checkEnums(typeName, list.Index(i).Interface()); err != nil {
				return apperr.At(err, i)
			}
		}
		return nil
	}
	if definition.EnumValues.ForName(fmt.Sprint(value)) == nil {
		return apperr.New(apperr.InvalidInput, "%v is not a %s.", "%v 不是有效的 %s。", value, typeName)
	}
	return nil
}

// refusePanic is deferred around library calls that panic on input of an unexpected shape.
func refusePanic(err *error, field string) {
	if recover() != nil {
		*err = apperr.Invalid(field, "This does not have the shape that the operation needs.", "其结构与操作所需的不符。")
	}
}

// encode spares a result without errors a second pass through the JSON encoder.
func encode(response *graphql.Response) []byte {
	if len(response.Errors) == 0 {
		return slices.Concat([]byte(`{"data":`), response.Data, []byte(`}`))
	}
	encoded, _ := json.Marshal(struct { // errors and raw JSON always encode
		Errors any             `json:"errors"`
		Data   json.RawMessage `json:"data,omitempty"`
	}{response.Errors, response.Data})
	return encoded
}
