package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pet-home/pethome/graph"
	"github.com/pet-home/pethome/internal/platform/authz"
)

func servedSchema(t *testing.T) *ast.Schema {
	t.Helper()
	executable, err := graph.NewSchema(graph.Services{})
	require.NoError(t, err)
	return executable.Schema()
}

func TestCheckAccess_RefusesAFieldThatDoesNotSayWhoMayCallIt(t *testing.T) {
	const sound = `
		directive @public on FIELD_DEFINITION
		directive @needs(permission: Permission!) on FIELD_DEFINITION
		enum Permission { ACCOUNT_USE UNHEARD_OF }
		type Query { open: Int @public }
		type Mutation { guarded: Int @needs(permission: ACCOUNT_USE) }
		type Subscription { open: Int @public }`
	check := func(text string) error { return graph.CheckAccess(gqlparser.MustLoadSchema(&ast.Source{Input: text})) }
	require.NoError(t, check(sound))

	for _, root := range []string{"Query", "Mutation", "Subscription"} {
		for _, directives := range []string{"", "@public @needs(permission: ACCOUNT_USE)", "@needs(permission: UNHEARD_OF)"} {
			assert.ErrorContains(t, check(sound+" extend type "+root+" { added: Int "+directives+" }"), root+".added", directives)
		}
	}
}

func TestSchema_NamesThePermissionsOfThePolicy(t *testing.T) {
	var named []authz.Permission
	for _, value := range servedSchema(t).Types["Permission"].EnumValues {
		named = append(named, authz.Permission(value.Name))
	}
	assert.ElementsMatch(t, authz.Permissions(), named)
}
