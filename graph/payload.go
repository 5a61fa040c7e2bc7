package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/transport"
)

// payload puts a refusal that the caller can act on in userErrors, and lets any other error rise.
func payload[T any](result *T, err error) (*model.Payload[T], error) {
	if refusal := apperr.Of(err); refusal != nil && refusal.Code.Actionable() {
		return &model.Payload[T]{UserErrors: []*apperr.Error{refusal}}, nil
	} else if err != nil {
		return nil, err
	}
	return &model.Payload[T]{Result: result}, nil
}

// begun is payload for something that stands even though its gateway did not answer.
func begun[T any](result *T, err error) (*model.Payload[T], error) {
	p, fault := payload(result, err)
	if apperr.Is(err, apperr.GatewayUnavailable) {
		p.Result = result
	}
	return p, fault
}

func done(err error) (*model.DonePayload, error) { return payload[struct{}](nil, err) }

type userErrorFields root

func (r root) UserError() generated.UserErrorResolver { return userErrorFields(r) }

func (userErrorFields) Field(ctx context.Context, refusal *apperr.Error) ([]string, error) {
	rootField := graphql.GetFieldContext(ctx)
	for rootField.Object != "Mutation" && rootField.Object != "Query" {
		rootField = rootField.Parent
	}
	return transport.FieldPath(rootField, refusal), nil
}

func paging(first *int, after *string, number *int) page.Request {
	return page.Request{First: first, After: after, Page: number}
}

// orEmpty stands in for a filter that was left out.
func orEmpty[T any](filter *T) (value T) {
	if filter != nil {
		value = *filter
	}
	return value
}

// expect lets the records that a page's nodes refer to be loaded together.
func expect[T any](ctx context.Context, p *page.Page[T], records interface {
	Expect(context.Context, ...int64)
}, id func(T) int64) {
	if p != nil {
		records.Expect(ctx, db.Map(p.Nodes, id)...)
	}
}

// orNull sends a zero value as null.
func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
