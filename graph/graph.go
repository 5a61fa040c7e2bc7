// Package graph holds the resolvers, a file for each area of schema.graphql. A resolver converts its
// input, calls one service and wraps the result; rules and ownership checks live in the services.
package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/chat"
	"github.com/pet-home/pethome/internal/community"
	"github.com/pet-home/pethome/internal/dispute"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/moderation"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/wallet"
	"github.com/pet-home/pethome/internal/wordfilter"
)

// Services are what the resolvers call.
type Services struct {
	*platform.Platform
	Media      *media.Service
	Accounts   *account.Service
	Wallets    *wallet.Service
	Stores     *store.Service
	Catalog    *catalog.Service
	Orders     *order.Service
	Inboxes    *inbox.Service
	Words      *wordfilter.Service
	Chats      *chat.Service
	Disputes   *dispute.Service
	Community  *community.Service
	Moderation *moderation.Service
}

// Every resolver type is the same handle on the services, with the methods of one schema type.
type (
	root         struct{ s *Services }
	query        root
	mutation     root
	subscription root
	viewer       root
)

func (r root) Query() generated.QueryResolver               { return query(r) }
func (r root) Mutation() generated.MutationResolver         { return mutation(r) }
func (r root) Subscription() generated.SubscriptionResolver { return subscription(r) }
func (r root) Viewer() generated.ViewerResolver             { return viewer(r) }

// NewSchema returns the executable API, unless a root field does not say who may call it.
func NewSchema(services Services) (graphql.ExecutableSchema, error) {
	schema := generated.NewExecutableSchema(generated.Config{
		Resolvers:  root{&services},
		Directives: generated.DirectiveRoot{Needs: needs},
	})
	return schema, CheckAccess(schema.Schema())
}

// needs lets in whoever holds the permission in some store. The service then checks which store.
func needs(ctx context.Context, _ any, next graphql.Resolver, permission authz.Permission) (any, error) {
	if err := authz.Require(ctx, permission, authz.AnyStore); err != nil {
		return nil, err
	}
	return next(ctx)
}

// CheckAccess wants each root field to be either public or in need of a permission of the policy.
func CheckAccess(schema *ast.Schema) (err error) {
	for _, object := range []*ast.Definition{schema.Query, schema.Mutation, schema.Subscription} {
		for _, field := range object.Fields {
			public, guard := field.Directives.ForName("public"), field.Directives.ForName("needs")
			switch {
			case strings.HasPrefix(field.Name, "__"):
			case (public == nil) == (guard == nil):
				err = errors.Join(err, fmt.Errorf("%s.%s must declare one of @public and @needs", object.Name, field.Name))
			case guard != nil && !slices.Contains(authz.Permissions(), authz.Permission(guard.Arguments[0].Value.Raw)):
				err = errors.Join(err, fmt.Errorf("%s.%s needs a permission that the policy gives nobody", object.Name, field.Name))
			}
		}
	}
	return err
}
