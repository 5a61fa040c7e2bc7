package app_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/db"
)

// run runs a command on an installation, and returns what it printed. An error is a non-zero exit.
func run(t *testing.T, s app.Settings, stdin string, args ...string) (string, error) {
	t.Helper()
	var printed strings.Builder
	args = append(args, "--data-dir="+s.DataDir, "--database-url="+s.DatabaseURL, "--redis-url="+s.RedisURL)
	err := app.Main(t.Context(), args, strings.NewReader(stdin), &printed, t.Output())
	return printed.String(), err
}

func mustRun(t *testing.T, s app.Settings, stdin string, args ...string) string {
	t.Helper()
	printed, err := run(t, s, stdin, args...)
	require.NoError(t, err)
	return printed
}

const isAdmin = `{ viewer { isAdmin } }`

func TestAdmin_CreatesAnAdminBesideARunningServer(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	for stdin, reason := range map[string]string{"": "standard input", "short\n": "8 to 256"} {
		_, err := run(t, shop.Options.Settings, stdin, "admin", "root")
		assert.ErrorContains(t, err, reason)
	}

	assert.Equal(t, "Created the admin root.\n", mustRun(t, shop.Options.Settings, apitest.Password+"\r\n", "admin", "root"))

	root := shop.Guest().Session(shop.Guest().SignIn("root", apitest.Password))
	assert.True(t, root.Do(isAdmin).OK().Get("isAdmin").Bool())
	assert.JSONEq(t, `[{"action": "adminCreate", "actor": null}]`, root.Do(`{ auditLog { nodes { action actor { id } } } }`).OK().Get("nodes").Raw)
}

func TestAdmin_ResetsAPasswordWithoutPromoting(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	mimi := shop.SignUp("mimi")
	socket := mimi.Connect()
	for range 3 {
		shop.Guest().SignIn("mimi", "wrong")
	}

	assert.Contains(t, mustRun(t, shop.Options.Settings, "", "admin", "MIMI", "--admin-password", "battery staple"), "Reset the password of mimi")

	assert.Equal(t, 4403, socket.CloseCode())
	mimi.Do(isAdmin).Refused("UNAUTHENTICATED")
	assert.False(t, mimi.Session(shop.Guest().SignIn("mimi", "battery staple")).Do(isAdmin).OK().Get("isAdmin").Bool())
}

func TestCheck_FailsNamingEachMismatch(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	food, buyer := shop.NewStore().AddProduct("Cat food", "10.00", 5), shop.Buyer("50.00")
	buyer.Buy(food.Line(2)).OK()
	assert.Equal(t, "The books balance.\n", mustRun(t, shop.Options.Settings, "", "check"))

	shop.ExpectFaults()
	require.NoError(t, shop.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error { return tx.Variant.Update().AddStock(1).Exec(ctx) }))
	printed, err := run(t, shop.Options.Settings, "", "check")

	assert.EqualError(t, err, "mismatches found: 1")
	assert.Equal(t, "variant "+food.VariantID+" has 4 in stock, but its movements add up to 3\n", printed)
}

func TestCheck_RefusesAMistypedFolder(t *testing.T) {
	t.Parallel()
	empty := t.TempDir()
	for _, folder := range []string{filepath.Join(empty, "mistyped"), empty} {
		_, err := run(t, app.Settings{DataDir: folder}, "", "check")

		assert.ErrorContains(t, err, "no installation here")
		left, err := os.ReadDir(empty)
		require.NoError(t, err)
		assert.Empty(t, left)
	}
}

func TestMigrate_CanBeRepeatedAndLeavesTheModeOpen(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, func(o *app.Options) {
		assert.Contains(t, mustRun(t, o.Settings, "", "migrate", "--demo"), "up to date")
	})

	assert.Contains(t, mustRun(t, shop.Options.Settings, "", "migrate"), "up to date")
}

func TestVersion_TouchesNoData(t *testing.T) {
	t.Parallel()
	unused := filepath.Join(t.TempDir(), "unused")

	assert.Regexp(t, `^pethome \S* go1\.`, mustRun(t, app.Settings{DataDir: unused}, "", "version"))
	assert.NoDirExists(t, unused)
}

func TestMain_PointsToHelpForAnUnknownCommand(t *testing.T) {
	t.Parallel()
	_, err := run(t, app.Settings{DataDir: t.TempDir()}, "", "sevre")
	assert.ErrorContains(t, err, "--help")
}
