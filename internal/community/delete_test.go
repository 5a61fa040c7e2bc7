package community_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestPostDelete_TakesItsCommentsAndLikesAlong(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author, fan := shop.Customer(), shop.Customer()
	post, kept := author.Publish("Post"), author.Publish("Kept")
	comment := fan.Comment(post, "", "Comment")
	fan.Comment(post, comment, "Reply")
	fan.Comment(kept, "", "Kept")
	fan.ActOn("postLike", post).OK()
	fan.ActOn("postLike", kept).OK()
	assert.Len(t, walk(fan, thread(post, comment)), 1)

	author.ActOn("postDelete", post).OK()

	assert.Nil(t, readPost(fan, post).Value())
	assert.Empty(t, walk(fan, commentsOn(post)))
	assert.Empty(t, walk(fan, thread(post, comment)))
	assert.Equal(t, 1, shop.DB.Comment.Query().CountX(t.Context()))
	assert.Equal(t, 1, shop.DB.Like.Query().CountX(t.Context()))
	author.ActOn("postDelete", post).Refused("NOT_FOUND", "id")
	fan.ActOn("postLike", post).Refused("NOT_FOUND", "id")
	fan.ActOn("commentDelete", comment).Refused("NOT_FOUND", "id")
}

func TestCommentDelete_TakesItsThreadAlongAndKeepsTheCounts(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	mei, bo := shop.Customer(), shop.Customer()
	post := mei.Publish("Post")
	head := mei.Comment(post, "", "head")
	reply := bo.Comment(post, head, "reply")
	mei.Comment(post, reply, "answer")
	bo.Comment(post, "", "other")
	assert.Equal(t, []string{"2", "0"}, replyCounts(bo, post))

	bo.ActOn("commentDelete", reply).OK()
	assert.Equal(t, []string{"answer"}, walk(bo, thread(post, head)))
	assert.Equal(t, []string{"1", "0"}, replyCounts(bo, post))
	assert.EqualValues(t, 3, readPost(bo, post).Get("commentCount").Int())

	mei.ActOn("commentDelete", head).OK()
	assert.Empty(t, walk(bo, thread(post, head)))
	assert.Equal(t, []string{"other"}, walk(bo, commentsOn(post)))
	assert.EqualValues(t, 1, readPost(bo, post).Get("commentCount").Int())
}

func TestDelete_IsForTheAuthorOrAnAdminWhoLeavesARecord(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author, stranger, admin := shop.Customer(), shop.Customer(), shop.Admin()
	post := author.Publish("post")
	comment := author.Comment(post, "", "comment")
	for reader, want := range map[*apitest.Client]bool{author: true, admin: true, stranger: false, shop.Guest(): false} {
		assert.Equal(t, want, readPost(reader, post).Get("canDelete").Bool())
		assert.Equal(t, want, reader.Do(`{ `+commentsOn(post)+`) { nodes { canDelete } } }`).OK().Get("nodes.0.canDelete").Bool())
	}

	for _, deletion := range [][2]string{{"commentDelete", comment}, {"postDelete", post}} {
		action, id := deletion[0], deletion[1]
		stranger.ActOn(action, id).Refused("FORBIDDEN")
		admin.ActOn(action, id).OK()
		log := admin.Do(`query($id: ID) { auditLog(filter: {subjectId: $id}) { nodes { action } } }`, V{"id": id}).OK()
		assert.Equal(t, []string{action}, apitest.Strings(log.Get("nodes.#.action")))
	}
	author.ActOn("postDelete", author.Publish("own")).OK()

	assert.Equal(t, []string{"REMOVAL " + post + " post", "REMOVAL " + comment + " comment"}, notices(author))
}

func TestRace_ADeletedThreadLeavesNoReplyBehind(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author := shop.Customer()
	post := author.Publish("Post")
	head := author.Comment(post, "", "Head")

	replies := apitest.Race(12, func(i int) apitest.Reply {
		if i < 3 {
			return author.ActOn("commentDelete", head)
		}
		return author.TryComment(V{"postId": post, "replyToId": head, "text": "Reply"})
	})

	assert.Equal(t, map[string]int{"": 1, "NOT_FOUND": 2}, apitest.Tally(replies[:3]))
	assert.Zero(t, readPost(author, post).Get("commentCount").Int())
	assert.Zero(t, shop.DB.Comment.Query().CountX(t.Context()))
}
