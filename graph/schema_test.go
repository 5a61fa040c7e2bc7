package graph_test

import (
	"regexp"
	"slices"
	"strings"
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

func TestSchema_EveryMutationSaysHowItCanRefuse(t *testing.T) {
	// These do what they can with any input.
	neverRefuse := []string{
		"signOut", "favouriteRemove", "cartClear", "phoneRemove", "notificationsMarkAllRead", "notificationPreferencesUpdate", "userUnblock",
		"sensitiveWordsRemove", "allowedPhrasesRemove", "accountExport",
	}
	schema, capitals := servedSchema(t), regexp.MustCompile(`\b[A-Z][A-Z_]{5,}\b`)
	for _, field := range schema.Mutation.Fields {
		_, refusals, says := strings.Cut(field.Description, "Refusals:")
		assert.Equal(t, !slices.Contains(neverRefuse, field.Name), says, field.Name)
		refusals, _, _ = strings.Cut(refusals, "Who may call it")
		for _, code := range capitals.FindAllString(refusals, -1) {
			assert.NotNil(t, schema.Types["ErrorCode"].EnumValues.ForName(code), "%s names %s", field.Name, code)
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

func TestSchema_TellsThePlaygroundWhoMayCallEachField(t *testing.T) {
	mutations := servedSchema(t).Mutation.Fields

	assert.Contains(t, mutations.ForName("signUp").Description, "Who may call it: anyone.")
	assert.Contains(t, mutations.ForName("orderRefund").Description, "Who may call it: a store's managers (ORDER_MANAGE).")
	assert.Contains(t, mutations.ForName("payoutRecord").Description, "Who may call it: admins (PAYMENT_MANAGE).")
}
