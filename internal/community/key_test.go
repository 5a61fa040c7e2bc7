package community_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func TestKey_ARepeatGetsItsFirstResultAfterAWordIsListedOrThePostDeleted(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions)
	author := shop.Customer()
	post := func(text string) apitest.Reply {
		return author.Do(`mutation($text: String!) { postCreate(input: {text: $text, idempotencyKey: "k"}) {
			post { id text createdAt author { id } } `+apitest.Errors+`} }`, apitest.V{"text": text})
	}
	first := post("casino").OK()
	id := first.Get("post.id").String()
	comment := apitest.V{"postId": id, "text": "casino", "idempotencyKey": "k"}
	firstComment := author.TryComment(comment).OK().Raw
	shop.MoveClock(time.Hour)

	for _, change := range []func() apitest.Reply{
		func() apitest.Reply { return shop.Admin().EditWords("sensitiveWordsAdd", "casino") },
		func() apitest.Reply { return author.ActOn("postDelete", id) },
	} {
		change().OK()
		assert.JSONEq(t, first.Raw, post("casino").OK().Raw)
		assert.JSONEq(t, firstComment, author.TryComment(comment).OK().Raw)
	}

	post("Hello").Refused("KEY_REUSED")
	assert.JSONEq(t, `{"posts": {"totalCount": 0}, "reviews": {"totalCount": 0}}`, shop.Admin().Do(`{ posts { totalCount } reviews { totalCount } }`).Get("data").Raw)
	shop.MoveClock(7 * 24 * time.Hour)
	post("casino").Refused("SENSITIVE_CONTENT")
}
