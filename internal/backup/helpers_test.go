package backup_test

import (
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

type V = apitest.V

// run runs a command on an installation, and returns what it printed.
func run(t *testing.T, s app.Settings, args ...string) (string, error) {
	t.Helper()
	var printed strings.Builder
	args = append(args, "--data-dir="+s.DataDir, "--database-url="+s.DatabaseURL, "--redis-url="+s.RedisURL,
		"--s3-url="+s.S3URL, "--s3-access-key="+s.S3AccessKey, "--s3-secret-key="+s.S3SecretKey)
	err := app.Main(t.Context(), args, nil, &printed, t.Output())
	return printed.String(), err
}

func mustRun(t *testing.T, s app.Settings, args ...string) string {
	t.Helper()
	printed, err := run(t, s, args...)
	require.NoError(t, err)
	return printed
}

func backUp(t *testing.T, shop *apitest.Shop) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "shop.tar.gz")
	mustRun(t, shop.Options.Settings, "backup", file)
	return file
}

// restored starts a shop from an archive.
func restored(t *testing.T, file string, configure ...func(*app.Options)) *apitest.Shop {
	t.Helper()
	return apitest.New(t, append(configure, func(o *app.Options) { mustRun(t, o.Settings, "restore", file) })...)
}

func onSQLite(o *app.Options) { o.DatabaseURL = "" }

func signIn(shop *apitest.Shop, who *apitest.Client) *apitest.Client {
	return shop.Guest().Session(shop.Guest().SignIn(who.Nickname, apitest.Password))
}

func postPicture(c *apitest.Client) {
	c.TryPost(V{"text": "汤圆 🐈", "pictureIds": []string{c.PostPicture(7)}}).OK()
}

// fetchPicture gets the picture of the newest post.
func fetchPicture(t *testing.T, shop *apitest.Shop) apitest.Reply {
	t.Helper()
	link, err := url.Parse(shop.Guest().Do(`{ posts { nodes { pictures { url } } } }`).OK().Get("nodes.0.pictures.0.url").String())
	require.NoError(t, err)
	return shop.Guest().Send(http.MethodGet, link.Path, "", nil)
}
