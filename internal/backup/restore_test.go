package backup_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/backup"
	"github.com/pet-home/pethome/internal/platform/db"
)

func TestRestore_MovesAShopFromSQLiteWithNewSessionsAndTheSamePickupCodes(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, onSQLite)
	store, buyer := shop.NewStore(), shop.Buyer("50.00")
	food := store.AddProduct("猫粮", "10.00", 5)
	order := buyer.Buy(food.Line(2)).OrderID()
	chat := buyer.ChatWithStore(store)
	chat.Say("before").OK()
	postPicture(buyer)
	file := backUp(t, shop)
	chat.Say("after").OK()

	moved := restored(t, file)

	assert.NotEqual(t, shop.DB.Home.Name, moved.DB.Home.Name)
	buyer.On(moved.Server).Do(`{ viewer { balance } }`).Refused("UNAUTHENTICATED")
	back := signIn(moved, buyer)
	const fields = `status pickupCode total createdAt paidAt lines { name quantity } timeline { at }`
	assert.JSONEq(t, buyer.Order(order, fields).Raw, back.Order(order, fields).Raw)
	assert.Len(t, back.Order(order, fields).Get("pickupCode").String(), 6)
	assert.Equal(t, "30.00", back.Balance())
	assert.Equal(t, http.StatusOK, fetchPicture(t, moved).Status)
	assert.Equal(t, fetchPicture(t, shop).Body, fetchPicture(t, moved).Body)
	assert.Contains(t, chat.As(back).Follow(2).Next().Refused("INVALID_INPUT"), "Load it again")
	assert.Greater(t, back.Buy(food.Line(1)).OrderID(), order)
	if info, err := os.Stat(file); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	}
}

func TestBackup_ShowsOneMomentWhileOrdersComeIn(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	food, buyer := shop.NewStore().AddProduct("Cat food", "1.00", 100), shop.Buyer("100.00")
	buyer.Buy(food.Line(1)).OK()
	file := filepath.Join(t.TempDir(), "shop.tar.gz")

	_, err := backup.Save(t.Context(), backup.Source{DB: shop.DB, Files: shop.Media.Files, Now: shop.Now(), Progress: func(string, backup.Tally) {
		buyer.Buy(food.Line(1)).OK() // between each table and the next
		assert.NoFileExists(t, file)
	}}, file)

	require.NoError(t, err)
	copied := restored(t, file, onSQLite)
	assert.Equal(t, "99.00", signIn(copied, buyer).Balance())
	assert.Equal(t, 99, copied.Guest().Stock(food))
	assert.Less(t, shop.Guest().Stock(food), 90)
}

func TestBackup_LeavesNoFileWhenItCannotBeWhole(t *testing.T) {
	t.Parallel()
	shop, folder := apitest.New(t), t.TempDir()
	file := filepath.Join(folder, "shop.tar.gz")
	postPicture(shop.Customer())
	require.NoError(t, os.RemoveAll(filepath.Join(shop.Options.DataDir, "uploads")))

	_, lost := run(t, shop.Options.Settings, "backup", file)
	_, mistyped := run(t, app.Settings{DataDir: t.TempDir()}, "backup", file)

	assert.ErrorIs(t, lost, backup.ErrMissingFile)
	assert.ErrorContains(t, mistyped, "no installation here")
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, left)
	assert.Contains(t, mustRun(t, shop.Options.Settings, "backup", file, "--skip-missing"), "Left out thumb-")
	_, err = run(t, shop.Options.Settings, "backup", file, "--skip-missing")
	assert.ErrorContains(t, err, "exists already")
}

// archiveOf makes an archive from names and contents in turn.
func archiveOf(t testing.TB, entries ...string) []byte {
	t.Helper()
	var file bytes.Buffer
	zip := gzip.NewWriter(&file)
	archive := tar.NewWriter(zip)
	for entry := range slices.Chunk(entries, 2) {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: entry[0], Size: int64(len(entry[1]))}))
		_, err := archive.Write([]byte(entry[1]))
		require.NoError(t, err)
	}
	require.NoError(t, errors.Join(archive.Close(), zip.Close()))
	return file.Bytes()
}

const (
	firstManifest = `{"format": 1, "migration": "0001_shop"}`
	homePart      = `{"table": "installations", "columns": ["id", "name", "secret"], "kinds": ["int", "text", "bytes"], "rows": [[1, "old", "AAAA"]]}`
)

func TestRestore_RefusesABadArchiveAndWritesNothing(t *testing.T) {
	t.Parallel()
	whole, err := os.ReadFile(backUp(t, apitest.New(t)))
	require.NoError(t, err)
	changed := slices.Clone(whole)
	changed[len(changed)-8] ^= 0xff // gzip's checksum
	target := apitest.Settings(t)

	for _, c := range []struct {
		archive []byte
		reason  string
	}{
		{nil, "not a whole"}, {[]byte("notes on cats"), "not a whole"},
		{whole[:len(whole)/2], "not a whole"}, {whole[:len(whole)-1], "not a whole"}, {changed, "not a whole"},
		{archiveOf(t, "pethome.json", firstManifest), "no records"},
		{archiveOf(t, "tables/1", homePart), "manifest"},
		{archiveOf(t, "pethome.json", firstManifest, "tables/1", homePart, "uploads/../cat.png", ""), "not a whole"},
		{archiveOf(t, "pethome.json", `{"format": 2}`), "newer Pet Home (format 2)"},
		{archiveOf(t, "pethome.json", `{"format": 1, "migration": "9999_future"}`, "tables/1", homePart), "newer Pet Home (migration 9999_future)"},
	} {
		file := filepath.Join(t.TempDir(), "bad")
		require.NoError(t, os.WriteFile(file, c.archive, 0o600))
		_, err := run(t, target, "restore", file)
		assert.ErrorContains(t, err, c.reason)
	}

	assert.Zero(t, apitest.New(t, func(o *app.Options) { o.DataDir, o.DatabaseURL = target.DataDir, target.DatabaseURL }).DB.Home.Held)
}

func FuzzOpen(f *testing.F) {
	f.Add(firstManifest, homePart)
	f.Add(firstManifest, `{"table": "a", "columns": ["b", "c"], "kinds": ["json", "time"], "rows": [[{"base64": "/w=="}, null]]}`)
	f.Add(firstManifest, `{"table": "a", "columns": ["b"], "kinds": [], "rows": [[]]}`)
	f.Fuzz(func(t *testing.T, manifest, part string) {
		archive, err := backup.Open(t.Context(), bytes.NewReader(archiveOf(t, "pethome.json", manifest, "tables/1", part)), func(string, backup.Tally) {})
		if err == nil {
			assert.Positive(t, archive.Size.Rows)
		} else if !errors.Is(err, backup.ErrDamaged) {
			assert.ErrorContains(t, err, "newer")
		}
	})
}

func TestRestore_TakesOnlyAnInstallationThatIsIdleAndEmpty(t *testing.T) {
	t.Parallel()
	shop, target := apitest.New(t), apitest.New(t)
	buyer := shop.Buyer("5.00")
	file := backUp(t, shop)
	target.RunJobs()

	_, err := run(t, shop.Options.Settings, "restore", file)
	assert.ErrorContains(t, err, "not empty")
	assert.Equal(t, "5.00", buyer.Balance())
	_, err = run(t, target.Options.Settings, "restore", file)
	assert.ErrorContains(t, err, "stop it first")

	target.Restart(func() { assert.Contains(t, mustRun(t, target.Options.Settings, "restore", file), "Loading") })
	assert.Equal(t, "5.00", signIn(target, buyer).Balance())
}

func TestRestore_AnInterruptedOneCannotBeServedAndCanBeRepeated(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	buyer := shop.Buyer("5.00")
	path := backUp(t, shop)
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	archive, err := backup.Open(t.Context(), file, func(string, backup.Tally) {})
	require.NoError(t, err)

	again := restored(t, path, func(o *app.Options) {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		err := archive.Restore(ctx, db.Options{URL: o.DatabaseURL, DataDir: o.DataDir, Clock: time.Now}, nil, func(step string, _ backup.Tally) {
			if step == "wallets" {
				interrupt()
			}
		})
		require.ErrorIs(t, err, context.Canceled)
		_, err = app.StartServer(t.Context(), *o)
		require.ErrorIs(t, err, db.ErrHalfRestored)
	})

	assert.Equal(t, "5.00", signIn(again, buyer).Balance())
}

func TestS3_KeepsServesPrunesBacksUpAndRestoresPictures(t *testing.T) {
	t.Parallel()
	server, bucket := apitest.StartS3(t)
	shop := apitest.New(t, apitest.LongSessions, func(o *app.Options) { o.S3Settings = bucket })
	mimi := shop.Customer()
	mimi.PostPicture(3)
	unused := "/media/" + shop.DB.Picture.Query().OnlyX(t.Context()).Image.File
	postPicture(mimi)
	picture := fetchPicture(t, shop)
	require.Equal(t, "image/jpeg", picture.Header.Get("Content-Type"))
	assert.NoDirExists(t, filepath.Join(shop.Options.DataDir, "uploads"))

	assert.Equal(t, http.StatusOK, mimi.Send(http.MethodGet, unused, "", nil).Status)
	shop.Advance(25 * time.Hour)
	assert.Equal(t, http.StatusNotFound, mimi.Send(http.MethodGet, unused, "", nil).Status)

	inFolder := restored(t, backUp(t, shop))
	bucket.S3URL += "-copy"
	inBucket := restored(t, backUp(t, inFolder), func(o *app.Options) { o.S3Settings = bucket })
	assert.Equal(t, picture.Body, fetchPicture(t, inFolder).Body)
	assert.Equal(t, picture.Body, fetchPicture(t, inBucket).Body)

	wrong := shop.Options.Settings
	wrong.S3SecretKey = "mistyped"
	_, err := run(t, wrong, "backup", filepath.Join(t.TempDir(), "shop.tar.gz"), "--skip-missing")
	assert.ErrorContains(t, err, "bucket shop")
	server.Kill()
	failed := fetchPicture(t, shop)
	assert.Equal(t, http.StatusServiceUnavailable, failed.Status)
	assert.Empty(t, failed.Header.Get("Cache-Control"))
}

func TestSettings_SayWhatIsWrongWithABucketOrARedisLayout(t *testing.T) {
	t.Parallel()
	dir, keyed := t.TempDir(), func(address string) app.S3Settings {
		return app.S3Settings{S3URL: address, S3AccessKey: "id", S3SecretKey: "secret"}
	}
	for _, c := range []struct {
		app.Settings
		reason string
	}{
		{app.Settings{S3Settings: app.S3Settings{S3URL: "http://127.0.0.1:1/shop"}}, "PETHOME_S3_ACCESS_KEY"},
		{app.Settings{S3Settings: keyed("http://127.0.0.1:1")}, "must look like"},
		{app.Settings{S3Settings: keyed("s3://shop")}, "must look like"},
		{app.Settings{RedisURL: "redis://127.0.0.1:1?addr=127.0.0.1:2"}, "PETHOME_REDIS_LAYOUT"},
		{app.Settings{RedisURL: "redis://127.0.0.1:1?addr=127.0.0.1"}, "must look like"},
	} {
		c.DataDir = dir
		_, err := run(t, c.Settings, "migrate")
		assert.ErrorContains(t, err, c.reason)
	}
}
