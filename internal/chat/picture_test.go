package chat_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

func picture(t *testing.T, side int) []byte {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, side, side))))
	return file.Bytes()
}

func sendPicture(c *apitest.Client, chat apitest.Chat, content []byte, key any) apitest.Reply {
	return c.Upload(`mutation($id: ID!, $file: Upload!, $key: String) { messagePictureSend(conversationId: $id, file: $file, idempotencyKey: $key) {
		message { id picture { id url thumbnailUrl } } `+apitest.Errors+`} }`, content, V{"id": chat.ID, "key": key})
}

// show fetches a link as an <img> does, without a token.
func show(shop *apitest.Shop, link string) apitest.Reply {
	return shop.Guest().Send(http.MethodGet, strings.TrimPrefix(link, shop.URL()), "", nil)
}

func TestPicture_LinksLastFiveToTenMinutesAndAreRenewedByReading(t *testing.T) {
	shop := newShop(t)
	mimi, _, hers, his := pair(shop)
	live := his.Follow(nil)
	sendPicture(mimi, hers, picture(t, 8), nil).OK()
	read := func() string {
		return his.Ask(`lastMessage { picture { url } }`).OK().Get("lastMessage.picture.url").String()
	}

	longest := live.Next().OK().Get("picture.url").String()
	shown := show(shop, longest)
	assert.Equal(t, http.StatusOK, shown.Status)
	assert.Contains(t, shown.Header.Get("Content-Type"), "image/")
	assert.Equal(t, "private, max-age=600", shown.Header.Get("Cache-Control"))

	shop.MoveClock(5*time.Minute - time.Second)
	shortest := read()
	shop.MoveClock(5 * time.Minute)
	assert.Equal(t, http.StatusOK, show(shop, shortest).Status)

	shop.MoveClock(time.Second)
	assert.Equal(t, http.StatusForbidden, show(shop, longest).Status)
	assert.Equal(t, http.StatusOK, show(shop, read()).Status)
}

func TestPicture_IsServedOnlyThroughItsOwnLink(t *testing.T) {
	shop := newShop(t)
	mimi, _, hers, _ := pair(shop)
	sent := sendPicture(mimi, hers, picture(t, 8), nil).OK().Get("message.picture")
	link, thumbnail := sent.Get("url").String(), sent.Get("thumbnailUrl").String()
	file, proof, _ := strings.Cut(link, "?")
	thumbnailFile, _, _ := strings.Cut(thumbnail, "?")

	assert.Equal(t, http.StatusOK, show(shop, thumbnail).Status)
	for _, wrong := range []string{file, thumbnailFile, thumbnailFile + "?" + proof, link + "x", strings.Replace(link, "expires=", "expires=9", 1)} {
		assert.Equal(t, http.StatusForbidden, show(shop, wrong).Status, wrong)
	}
	mimi.Do(`mutation($id: ID!) { postCreate(input: {text: "Look", pictureIds: [$id]}) {`+apitest.Errors+`} }`,
		V{"id": sent.Get("id").String()}).Refused("NOT_FOUND")
}

func TestPicture_KeyIsBoundToTheFile(t *testing.T) {
	mimi, _, hers, _ := pair(newShop(t))

	sendPicture(mimi, hers, []byte("not a picture"), "key").Refused("INVALID_INPUT", "file")
	first := sendPicture(mimi, hers, picture(t, 8), "key").OK()

	assert.Equal(t, first.Raw, sendPicture(mimi, hers, picture(t, 8), "key").OK().Raw)
	sendPicture(mimi, hers, picture(t, 9), "key").Refused("KEY_REUSED")
}
