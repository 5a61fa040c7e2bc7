package community_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func commentsOn(postID string) string { return `comments(postId: "` + postID + `"` }

func thread(postID, threadID string) string {
	return commentsOn(postID) + `, threadId: "` + threadID + `"`
}

func replyCounts(reader *apitest.Client, postID string) []string {
	return apitest.Strings(reader.Do(`{ ` + commentsOn(postID) + `) { nodes { replyCount } } }`).OK().Get("nodes.#.replyCount"))
}

func TestComments_FormThreadsOldestFirst(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	mei, bo, guest := shop.Customer(), shop.Customer(), shop.Guest()
	post := mei.Publish("Post")
	a, b := mei.Comment(post, "", "a"), bo.Comment(post, "", "b")
	assert.Equal(t, []string{"0", "0"}, replyCounts(guest, post))
	assert.Empty(t, walk(guest, thread(post, a)))

	mei.Comment(post, bo.Comment(post, a, "a1"), "a2")
	mei.Comment(post, b, "b1")
	bo.Comment(post, a, "a3")
	bo.Comment(post, "", "c")

	assert.Equal(t, []string{"a", "b", "c"}, walk(guest, commentsOn(post)))
	assert.Equal(t, []string{"a1", "a2", "a3"}, walk(guest, thread(post, a)))
	assert.Equal(t, []string{"b1"}, walk(guest, thread(post, b)))
	assert.Equal(t, []string{"3", "1", "0"}, replyCounts(guest, post))
	assert.EqualValues(t, 7, readPost(guest, post).Get("commentCount").Int())
	answered := guest.Do(`{ ` + thread(post, a) + `) { nodes { answers { id } } } }`).OK()
	assert.Equal(t, []string{mei.ID, bo.ID, mei.ID}, apitest.Strings(answered.Get("nodes.#.answers.id")))
}

func TestComment_RefusesBadInput(t *testing.T) {
	t.Parallel()
	author := apitest.New(t).Customer()
	post := author.Publish("Post")
	elsewhere := author.Comment(author.Publish("Another"), "", "Comment")

	author.TryComment(V{"postId": post, "text": " "}).Refused("INVALID_INPUT", "input.text")
	author.TryComment(V{"postId": post, "text": strings.Repeat("猫", 1001)}).Refused("INVALID_INPUT", "input.text")
	author.TryComment(V{"postId": elsewhere, "text": "Hi"}).Refused("NOT_FOUND", "input.postId")
	author.TryComment(V{"postId": post, "replyToId": elsewhere, "text": "Hi"}).Refused("NOT_FOUND", "input.replyToId")
	assert.Zero(t, readPost(author, post).Get("commentCount").Int())
}

func TestComment_TellsTheAuthorAndThePersonAnsweredOnceEach(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author, mei, bo := shop.Customer(), shop.Customer(), shop.Customer()
	post := author.Publish("Post")

	own := author.Comment(post, "", "own")
	bo.Comment(post, mei.Comment(post, own, "from mei"), "from bo")

	about := "COMMENT " + post + " "
	assert.Equal(t, []string{about + "from bo", about + "from mei"}, notices(author))
	assert.Equal(t, []string{about + "from bo"}, notices(mei))
	assert.Empty(t, notices(bo))
}

func TestRace_CommentsOnEachOthersPostsAreAllCounted(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	people := []*apitest.Client{shop.Customer(), shop.Customer()}
	posts := []string{people[1].Publish("Post"), people[0].Publish("Post")}

	replies := apitest.Race(12, func(i int) apitest.Reply { return people[i%2].TryComment(V{"postId": posts[i%2], "text": "Hi"}) })

	assert.Equal(t, map[string]int{"": 12}, apitest.Tally(replies))
	for i, post := range posts {
		assert.EqualValues(t, 6, readPost(people[i], post).Get("commentCount").Int())
		assert.Len(t, notices(people[i]), 6)
	}
}
