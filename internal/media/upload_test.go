package media_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
)

type V = apitest.V

const (
	publicURL     = "https://shop.example.com"
	pictureUpload = `mutation($file: Upload!) { pictureUpload(file: $file) { image { id url thumbnailUrl width height } ` + apitest.Errors + `} }`
	avatarUpload  = `mutation($file: Upload!) { avatarUpload(file: $file) { user { avatar { url } } ` + apitest.Errors + `} }`
)

func newShop(t *testing.T) *apitest.Shop {
	t.Helper()
	t.Parallel()
	return apitest.New(t, func(o *app.Options) { o.PublicURL = publicURL + "/" })
}

func photo(t *testing.T, width, height int) []byte {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, width, height)), nil))
	return file.Bytes()
}

// servedSize fetches a link as a guest.
func servedSize(t *testing.T, shop *apitest.Shop, link string) image.Point {
	t.Helper()
	path, public := strings.CutPrefix(link, publicURL)
	require.True(t, public, link)
	reply := shop.Guest().Send(http.MethodGet, path, "", nil)
	config, format, err := image.DecodeConfig(bytes.NewReader(reply.Body))
	require.NoError(t, err)
	assert.Equal(t, "image/"+format, reply.Header.Get("Content-Type"))
	assert.Equal(t, "nosniff", reply.Header.Get("X-Content-Type-Options"))
	assert.Contains(t, reply.Header.Get("Cache-Control"), "immutable")
	return image.Pt(config.Width, config.Height)
}

func TestPicture_IsServedWithItsThumbnail(t *testing.T) {
	shop := newShop(t)

	picture := shop.Customer().Upload(pictureUpload, photo(t, 640, 480)).OK().Get("image")

	assert.Equal(t, `[640,480]`, picture.Get("[width,height]").Raw)
	assert.Equal(t, image.Pt(640, 480), servedSize(t, shop, picture.Get("url").String()))
	assert.Equal(t, image.Pt(320, 240), servedSize(t, shop, picture.Get("thumbnailUrl").String()))
}

func TestAvatar_ReplacesTheOneBefore(t *testing.T) {
	shop := newShop(t)
	mimi := shop.Customer()
	const avatar = `{ viewer { user { avatar { url } } } }`
	assert.Nil(t, mimi.Do(avatar).OK().Get("user.avatar").Value())

	for _, side := range []int{10, 20} {
		mimi.Upload(avatarUpload, photo(t, side, side)).OK()

		assert.Equal(t, image.Pt(side, side), servedSize(t, shop, mimi.Do(avatar).OK().Get("user.avatar.url").String()))
	}
}

func TestUpload_TakesUpToFiveMegabytesAndKeepsNothingOfARefusal(t *testing.T) {
	shop := newShop(t)
	mimi, small := shop.Customer(), photo(t, 64, 64)
	padded := func(size int) []byte { return slices.Concat(small, make([]byte, size-len(small))) }

	for _, mutation := range []string{pictureUpload, avatarUpload} {
		for _, file := range [][]byte{nil, []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`), small[:len(small)/2]} {
			mimi.Upload(mutation, file).Refused("INVALID_INPUT", "file")
		}
		mimi.Upload(mutation, padded(5<<20+1)).Refused("TOO_LARGE", "file")
		shop.Guest().Upload(mutation, small).Refused("UNAUTHENTICATED")
	}
	assert.NoDirExists(t, filepath.Join(shop.Options.DataDir, "uploads"))

	mimi.Upload(pictureUpload, padded(5<<20)).OK()
}

func TestMedia_ServesNothingButPictures(t *testing.T) {
	shop := newShop(t)
	shop.Customer().Upload(pictureUpload, photo(t, 8, 8)).OK()
	require.NoError(t, os.WriteFile(filepath.Join(shop.Options.DataDir, "uploads")+"/notes.txt", []byte("private"), 0o600))
	require.NoError(t, os.WriteFile(shop.Options.DataDir+"/outside.jpg", []byte("private"), 0o600))

	for _, name := range []string{"", "notes.txt", "unknown.jpg", "..%2Foutside.jpg"} {
		reply := shop.Guest().Send(http.MethodGet, "/media/"+name, "", nil)

		assert.Equal(t, http.StatusNotFound, reply.Status, name)
		assert.Empty(t, reply.Header.Get("Cache-Control"), name)
	}
}

func TestAttach_TakesOnlyOwnUploadsAndThoseAlreadyShown(t *testing.T) {
	shop := newShop(t)
	store := shop.NewStore()
	food := store.AddProduct("Cat food", "10.00", 1)
	upload := func(c *apitest.Client) string {
		return c.Upload(pictureUpload, photo(t, 8, 8)).OK().Get("image.id").String()
	}
	show := func(c *apitest.Client, ids ...string) apitest.Reply {
		return c.Do(`mutation($id: ID!, $ids: [ID!]) { productUpdate(id: $id, input: {pictureIds: $ids}) { product { pictures { id } } `+apitest.Errors+`} }`,
			V{"id": food.ID, "ids": ids})
	}
	managers, admins := upload(store.Manager), upload(shop.Admin())

	show(store.Manager, managers, admins).Refused("NOT_FOUND", "input.pictureIds.1")
	show(store.Manager, slices.Repeat([]string{managers}, 13)...).Refused("INVALID_INPUT", "input.pictureIds")
	show(shop.Admin(), admins).OK()

	assert.Equal(t, []string{managers, admins}, apitest.Strings(show(store.Manager, managers, admins).OK().Get("product.pictures.#.id")))
	assert.Equal(t, []string{managers, admins}, apitest.Strings(show(store.Manager).OK().Get("product.pictures.#.id")))
}
