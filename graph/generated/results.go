// Package generated executes schema.graphql. This file alone is written by hand; see graph/generate.
package generated

import (
	"context"
	"io"

	"github.com/99designs/gqlgen/graphql"
)

// marshalInOrder stands in for graphql.MarshalSliceConcurrently.
// A panic in an item is recovered by the field that holds the list.
func marshalInOrder(ctx context.Context, length int, _ int64, _ bool, marshal func(context.Context, int) graphql.Marshaler) graphql.Array {
	items, indexes, contexts := make(graphql.Array, length), make([]int, length), make([]graphql.FieldContext, length)
	for i := range items {
		indexes[i], contexts[i].Index = i, &indexes[i]
		items[i] = marshal(graphql.WithFieldContext(ctx, &contexts[i]), i)
	}
	return items
}

// object stands in for graphql.FieldSet, which builds a map of the names and copies each field as it writes.
type object struct {
	fields   []graphql.CollectedField
	Values   []graphql.Marshaler
	Invalids int
}

func newObject(fields []graphql.CollectedField) *object {
	return &object{fields: fields, Values: make([]graphql.Marshaler, len(fields))}
}

// Dispatch has nothing to wait for.
func (*object) Dispatch(context.Context) {}

// MarshalGQL escapes nothing, since an alias is a GraphQL name.
func (o *object) MarshalGQL(w io.Writer) {
	write := func(text string) { _, _ = io.WriteString(w, text) }
	write("{")
	for i, value := range o.Values {
		if i > 0 {
			write(",")
		}
		write(`"`)
		write(o.fields[i].Alias)
		write(`":`)
		value.MarshalGQL(w)
	}
	write("}")
}
