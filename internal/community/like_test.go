package community_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

// poll is how often a test asks whether another server's change has arrived.
const poll = 20 * time.Millisecond

func TestLike_IsEachPersonsOwnAndCountsOnce(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author, fan := shop.Customer(), shop.Customer()
	post := author.Publish("Post")
	const shown = `(id: $id) { post { isLiked likeCount } }`

	reply := fan.Do(`mutation($id: ID!) { a: postUnlike`+shown+` b: postLike`+shown+` c: postUnlike`+shown+` d: postLike`+shown+` e: postLike`+shown+` }`, V{"id": post})

	assert.Equal(t, "[false,true,false,true,true]", reply.Get("data.@values.#.post.isLiked").Raw)
	assert.Equal(t, "[0,1,0,1,1]", reply.Get("data.@values.#.post.likeCount").Raw)
	author.ActOn("postUnlike", post).OK()
	for reader, liked := range map[*apitest.Client]bool{fan: true, author: false, shop.Guest(): false} {
		seen := readPost(reader, post)
		assert.Equal(t, liked, seen.Get("isLiked").Bool())
		assert.EqualValues(t, 1, seen.Get("likeCount").Int())
	}
}

func TestRace_TheLikeCountIsThePeopleWhoLikeIt(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	post, servers := shop.Customer().Publish("Post"), []*apitest.Server{shop.Server, shop.Other()}
	fans := []*apitest.Client{shop.Customer(), shop.Customer(), shop.Customer(), shop.Customer(), shop.Customer()}

	for _, actions := range [][]string{{"postLike"}, {"postLike", "postUnlike", "postUnlike"}, {"postUnlike"}} {
		replies := apitest.Race(30, func(i int) apitest.Reply {
			return fans[i%len(fans)].On(servers[i%2]).ActOn(actions[i%len(actions)], post)
		})
		assert.Equal(t, map[string]int{"": 30}, apitest.Tally(replies))

		var likers int64
		for _, fan := range fans {
			if readPost(fan, post).Get("isLiked").Bool() {
				likers++
			}
		}
		if len(actions) == 1 {
			assert.EqualValues(t, map[string]int{"postLike": len(fans), "postUnlike": 0}[actions[0]], likers)
		}
		for _, server := range servers {
			assert.Eventually(t, func() bool { return readPost(server.Guest(), post).Get("likeCount").Int() == likers }, apitest.Patience, poll)
		}
	}
}
