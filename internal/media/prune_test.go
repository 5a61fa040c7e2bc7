package media_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

func countFiles(t *testing.T, shop *apitest.Shop) int {
	t.Helper()
	files, err := os.ReadDir(filepath.Join(shop.Options.DataDir, "uploads"))
	require.NoError(t, err)
	return len(files)
}

func TestPrune_TakesOnlyUploadsThatNothingHasShownForADay(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions)
	mimi := shop.Customer()
	mimi.TryPost(V{"text": "Look", "pictureIds": []string{mimi.PostPicture(2)}}).OK()
	mimi.Upload(avatarUpload, photo(t, 4, 4)).OK()
	mimi.Upload(`mutation($id: ID!, $file: Upload!) { messagePictureSend(conversationId: $id, file: $file) {`+apitest.Errors+`} }`,
		photo(t, 4, 4), V{"id": mimi.ChatWithStore(shop.NewStore()).ID}).OK()
	forgotten := mimi.PostPicture(3)
	shop.Advance(23 * time.Hour)
	recent := mimi.PostPicture(4)
	require.Equal(t, 10, countFiles(t, shop))

	shop.Advance(2 * time.Hour)

	assert.Equal(t, 8, countFiles(t, shop))
	assert.Equal(t, 4, shop.DB.Picture.Query().CountX(t.Context()))
	mimi.TryPost(V{"text": "Late", "pictureIds": []string{forgotten}}).Refused("NOT_FOUND")
	mimi.TryPost(V{"text": "In time", "pictureIds": []string{recent}}).OK()
}

func TestPrune_AnInterruptedRunLeavesNothingToAttachAndIsFinishedLater(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions)
	mimi := shop.Customer()
	id := mimi.PostPicture(2)
	// A folder with something in it cannot be deleted like a file.
	thumbnail := filepath.Join(shop.Options.DataDir, "uploads", "thumb-"+shop.DB.Picture.Query().OnlyX(t.Context()).Image.File)
	require.NoError(t, os.Remove(thumbnail))
	require.NoError(t, os.MkdirAll(filepath.Join(thumbnail, "obstacle"), 0o700))
	shop.MoveClock(25 * time.Hour)
	require.Error(t, shop.Jobs.RunChores(t.Context()))

	mimi.TryPost(V{"text": "Late", "pictureIds": []string{id}}).Refused("NOT_FOUND")
	require.NoError(t, os.Remove(filepath.Join(thumbnail, "obstacle")))
	shop.RunJobs()

	assert.Zero(t, countFiles(t, shop))
	assert.Zero(t, shop.DB.Picture.Query().CountX(t.Context()))
}

func TestPrune_APictureAttachedAtThatMomentIsKeptOrRefused(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions)
	mimi := shop.Customer()
	ids := make([]string, 12)
	for i := range ids {
		ids[i] = mimi.PostPicture(2)
	}
	shop.MoveClock(25 * time.Hour)

	tally := apitest.Tally(apitest.Race(len(ids), func(i int) apitest.Reply {
		if i == 0 {
			assert.NoError(t, shop.Jobs.RunChores(t.Context()))
		}
		return mimi.TryPost(V{"text": "Look", "pictureIds": ids[i : i+1]})
	}))

	assert.Equal(t, len(ids), tally[""]+tally["NOT_FOUND"])
	assert.Equal(t, 2*tally[""], countFiles(t, shop))
}
