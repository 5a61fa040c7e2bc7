package dispute_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

func sendFeedback(c *apitest.Client, text string, key any) apitest.Reply {
	return c.Do(`mutation($text: String!, $key: String) { feedbackSend(text: $text, idempotencyKey: $key) { feedback { id } `+
		apitest.Errors+`} }`, V{"text": text, "key": key})
}

func answer(c *apitest.Client, id, text string) apitest.Reply {
	return c.Do(`mutation($id: ID!, $text: String!) { feedbackAnswer(id: $id, answer: $text) {`+apitest.Errors+`} }`, V{"id": id, "text": text})
}

func TestFeedback_IsSentOnceAndSeenByItsAuthorAndTheAdmins(t *testing.T) {
	s := newScene(t)
	sendFeedback(s.buyer, " ", nil).Refused("INVALID_INPUT", "text")
	first := sendFeedback(s.buyer, "More cats", "key").OK()
	assert.Equal(t, first.Raw, sendFeedback(s.buyer, "More cats", "key").OK().Raw)
	sendFeedback(s.buyer, "More dogs", "key").Refused("KEY_REUSED")
	sendFeedback(s.staff, "More pay", nil).OK()
	sendFeedback(s.buyer, "More fish", nil).OK()
	answer(s.Admin(), first.Get("feedback.id").String(), "Soon").OK()

	assert.JSONEq(t, `[{"text":"More fish","answer":null},{"text":"More cats","answer":"Soon"}]`,
		s.buyer.Do(`{ viewer { feedback { nodes { text answer } } } }`).OK().Get("feedback.nodes").Raw)
	const waiting = `{ feedback(answered: false) { nodes { text } } }`
	assert.Equal(t, []string{"More pay", "More fish"}, apitest.Strings(s.Admin().Do(waiting).OK().Get("nodes.#.text")))
	s.home.Manager.Do(waiting).Refused("FORBIDDEN")
}

func TestFeedback_GetsOneAnswerInItsAuthorsInbox(t *testing.T) {
	s := newScene(t)
	id := sendFeedback(s.buyer, "More cats", nil).OK().Get("feedback.id").String()
	answer(s.home.Manager, id, "No").Refused("FORBIDDEN")
	answer(s.Admin(), id, "").Refused("INVALID_INPUT", "answer")
	answer(s.Admin(), s.order, "Soon").Refused("NOT_FOUND", "id")

	replies := apitest.Race(4, func(int) apitest.Reply { return answer(s.Admin(), id, "Soon") })

	assert.Equal(t, map[string]int{"": 1, "INVALID_STATE": 3}, apitest.Tally(replies))
	assert.Equal(t, []string{"Soon"}, told(s.buyer, "FEEDBACK", id))
}
