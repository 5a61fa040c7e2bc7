// Package graph holds the resolvers, a file for each area of schema.graphql. A resolver converts its
// input, calls one service and wraps the result; rules and ownership checks live in the services.
package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/adoption"
	"github.com/pet-home/pethome/internal/appointment"
	"github.com/pet-home/pethome/internal/cart"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/chat"
	"github.com/pet-home/pethome/internal/community"
	"github.com/pet-home/pethome/internal/dispute"
	"github.com/pet-home/pethome/internal/flashsale"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/moderation"
	"github.com/pet-home/pethome/internal/order"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/limit"
	"github.com/pet-home/pethome/internal/report"
	"github.com/pet-home/pethome/internal/spreadsheet"
	"github.com/pet-home/pethome/internal/store"
	"github.com/pet-home/pethome/internal/takeout"
	"github.com/pet-home/pethome/internal/wallet"
	"github.com/pet-home/pethome/internal/wordfilter"
)

// Services are what the resolvers call.
type Services struct {
	*platform.Platform
	Media        *media.Service
	Accounts     *account.Service
	Wallets      *wallet.Service
	Stores       *store.Service
	Catalog      *catalog.Service
	Payments     *payment.Service
	Carts        *cart.Service
	Adoptions    *adoption.Service
	FlashSales   *flashsale.Service
	Appointments *appointment.Service
	Reports      *report.Service
	Sheets       *spreadsheet.Service
	Takeout      *takeout.Service
	Orders       *order.Service
	Inboxes      *inbox.Service
	Words        *wordfilter.Service
	Chats        *chat.Service
	Disputes     *dispute.Service
	Community    *community.Service
	Moderation   *moderation.Service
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
		Directives: generated.DirectiveRoot{Needs: needs, Counts: services.counts},
	})
	if err := CheckAccess(schema.Schema()); err != nil {
		return nil, err
	}
	described.Do(func() { describeAccess(schema.Schema()) })
	return schema, nil
}

// The parsed schema is shared by the whole process.
var described sync.Once

// describeAccess ends each root field's description with who may call it, since introspection shows no directives.
func describeAccess(schema *ast.Schema) {
	holders := map[string]string{"CUSTOMER": "anyone who is signed in", "STAFF": "a store's staff", "MANAGER": "a store's managers", "ADMIN": "admins"}
	for _, field := range slices.Concat(schema.Query.Fields, schema.Mutation.Fields, schema.Subscription.Fields) {
		who := "anyone"
		if guard := field.Directives.ForName("needs"); guard != nil {
			permission := guard.Arguments[0].Value.Raw
			who = fmt.Sprintf("%s (%s)", holders[authz.LeastRole(authz.Permission(permission))], permission)
		}
		field.Description = strings.TrimSpace(field.Description + "\n\nWho may call it: " + who + ".")
	}
}

// needs lets in whoever holds the permission in some store. The service then checks which store.
func needs(ctx context.Context, _ any, next graphql.Resolver, permission authz.Permission) (any, error) {
	if err := authz.Require(ctx, permission, authz.AnyStore); err != nil {
		return nil, err
	}
	return next(ctx)
}

// counts runs for each use of a field, so aliases and sockets count as any other call does.
func (s *Services) counts(ctx context.Context, _ any, next graphql.Resolver, window limit.Window) (any, error) {
	if err := s.Limits.Count(ctx, window); err != nil {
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
