package community_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

func readPost(reader *apitest.Client, id string) gjson.Result {
	return reader.Do(`query($id: ID!) { post(id: $id) {
		author { id } text pictures { url width } likeCount commentCount isLiked canDelete createdAt } }`, V{"id": id}).OK()
}

// walk reads a whole list, two at a time, and returns its texts. The call's arguments are left open.
func walk(reader *apitest.Client, call string) []string {
	texts, variables := []string{}, V{}
	for more := true; more; {
		page := reader.Do(`query($after: String) { `+call+` first: 2, after: $after) { nodes { text } pageInfo { hasNextPage endCursor } } }`, variables).OK()
		texts = append(texts, apitest.Strings(page.Get("nodes.#.text"))...)
		more, variables["after"] = page.Get("pageInfo.hasNextPage").Bool(), page.Get("pageInfo.endCursor").Value()
	}
	return texts
}

// notices are a person's notifications, newest first.
func notices(person *apitest.Client) []string {
	all := []string{}
	for _, n := range person.Do(`{ viewer { notifications { nodes { kind subjectId body } } } }`).OK().Get("notifications.nodes").Array() {
		all = append(all, fmt.Sprint(n.Get("kind"), " ", n.Get("subjectId"), " ", n.Get("body")))
	}
	return all
}

func TestPost_ShowsItsPicturesInOrderToAGuest(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author := shop.Customer()
	narrow, wide := author.PostPicture(2), author.PostPicture(3)

	id := author.TryPost(V{"text": "", "pictureIds": []string{wide, narrow}}).OK().Get("post.id").String()

	post := readPost(shop.Other().Guest(), id)
	assert.Equal(t, author.ID, post.Get("author.id").String())
	assert.True(t, apitest.Start.Equal(post.Get("createdAt").Time()))
	assert.Equal(t, []string{"3", "2"}, apitest.Strings(post.Get("pictures.#.width")))
	link, err := url.Parse(post.Get("pictures.0.url").String())
	require.NoError(t, err)
	assert.Equal(t, http.StatusOK, shop.Guest().Send(http.MethodGet, link.RequestURI(), "", nil).Status)
	assert.Equal(t, "[]", readPost(author, author.Publish("No pictures")).Get("pictures").Raw)
}

func TestPost_RefusesBadInput(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author := shop.Customer()
	own := author.PostPicture(1)

	author.TryPost(V{"text": " \n"}).Refused("INVALID_INPUT", "input.text")
	author.TryPost(V{"text": strings.Repeat("猫", 50_000), "pictureIds": []string{own}}).Refused("INVALID_INPUT", "input.text")
	author.TryPost(V{"text": "Hi", "pictureIds": slices.Repeat([]string{own}, 13)}).Refused("INVALID_INPUT", "input.pictureIds")
	author.TryPost(V{"text": "Hi", "pictureIds": []string{own, shop.Customer().PostPicture(1)}}).Refused("NOT_FOUND", "input.pictureIds.1")
	assert.Empty(t, walk(author, "posts("))
}

func TestPosts_AreNewestFirstAndKeepUpWithChanges(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	mei, bo, guest := shop.Customer(), shop.Customer(), shop.Guest()
	byMei := `posts(authorId: "` + mei.ID + `"`
	var ids []string
	for i, author := range []*apitest.Client{mei, bo, mei, mei, bo} {
		ids = append(ids, author.Publish(fmt.Sprint(i)))
	}
	assert.Equal(t, []string{"4", "3", "2", "1", "0"}, walk(guest, "posts("))
	assert.Equal(t, []string{"3", "2", "0"}, walk(guest, byMei))

	mei.Publish("5")
	mei.ActOn("postDelete", ids[2]).OK()

	assert.Equal(t, []string{"5", "4", "3", "1", "0"}, walk(guest, "posts("))
	assert.Equal(t, []string{"5", "3", "0"}, walk(guest, byMei))
	assert.JSONEq(t, `{"totalCount": 5, "nodes": [{"text": "3"}, {"text": "1"}]}`, guest.Do(`{ posts(first: 2, page: 2) { totalCount nodes { text } } }`).OK().Raw)
}

func TestPages_CostTheSameStatementsAtAnySize(t *testing.T) {
	t.Parallel()
	statements := func(size int) (counts []int) {
		shop := apitest.New(t, apitest.WithoutRedis)
		reader := shop.Customer()
		first := reader.Publish("First")
		thread := reader.Comment(first, "", "Thread")
		for range size {
			reader.ActOn("postLike", shop.Customer().Publish("Post")).OK()
			shop.Customer().Comment(first, "", "Comment")
			shop.Customer().Comment(first, shop.Customer().Comment(first, thread, "Reply"), "Answer")
		}
		shop.Restart(func() {}) // so that nothing is kept in the process
		reader.Balance()
		const comments = `) { totalCount nodes { author { nickname } answers { nickname } replyCount canDelete } } }`
		for _, query := range []string{
			`{ posts { totalCount nodes { author { nickname } pictures { url } isLiked likeCount canDelete } } }`,
			`{ comments(postId: "` + first + `"` + comments,
			`{ comments(postId: "` + first + `", threadId: "` + thread + `"` + comments,
		} {
			counts = append(counts, shop.Statements(func() { reader.Do(query).OK() }))
		}
		return counts
	}
	few := statements(2)
	assert.NotContains(t, few, 0)
	assert.Equal(t, few, statements(8))
}

func TestKey_PublishesOnce(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author := shop.Customer()
	postID := author.Publish("First")
	for list, send := range map[string]func(*apitest.Client, string) apitest.Reply{
		"posts(": func(c *apitest.Client, text string) apitest.Reply {
			return c.TryPost(V{"text": text, "idempotencyKey": "k"})
		},
		`comments(postId: "` + postID + `"`: func(c *apitest.Client, text string) apitest.Reply {
			return c.TryComment(V{"postId": postID, "text": text, "idempotencyKey": "k"})
		},
	} {
		before, callers := len(walk(author, list)), []*apitest.Client{author, author.On(shop.Other())}
		replies := apitest.Race(6, func(i int) apitest.Reply { return send(callers[i%2], "Hello") })

		for _, reply := range replies {
			assert.Equal(t, replies[0].OK().Raw, reply.OK().Raw)
		}
		send(author, "Goodbye").Refused("KEY_REUSED")
		require.Eventually(t, func() bool { return len(walk(author, list)) == before+1 }, apitest.Patience, poll)
	}
}

func TestPost_LeadsToAChatWithItsAuthor(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author, reader := shop.Customer(), shop.Customer()
	authorID := readPost(reader, author.Publish("Kittens!")).Get("author.id").String()

	started := reader.Do(`mutation($id: ID) { conversationStart(userId: $id) { conversation { peer { nickname } } `+apitest.Errors+`} }`, V{"id": authorID}).OK()
	assert.Equal(t, author.Nickname, started.Get("conversation.peer.nickname").String())
}
