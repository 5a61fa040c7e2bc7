package moderation_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
)

func ban(admin *apitest.Client, reviewID, reason string, until any) apitest.Reply {
	return admin.Do(`mutation($id: ID!, $reason: String!, $until: DateTime) {
		reviewBan(id: $id, reason: $reason, until: $until) { review { status } `+apitest.Errors+`} }`, V{"id": reviewID, "reason": reason, "until": until})
}

func postIsShown(shop *apitest.Shop, id string) bool {
	return shop.Guest().Do(`{ post(id: "` + id + `") { id } }`).OK().IsObject()
}

func TestRemove_TakesDownEachKindAndClosesItsOtherReports(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	store, author, reporter, second := shop.NewStore(), shop.SignUp("Rude"), shop.Customer(), shop.Customer()
	post := author.Publish("Rude post")
	comment, product, pet := author.Comment(post, "", "Rude comment"), store.AddProduct("Rude hay", "1.00", 1).ID, store.AddPet("Rude cat", "1.00")
	unrelated := reporter.Report("POST", second.Publish("Polite"))

	for i, c := range []struct{ subject, id, authorID, text, read string }{
		{"COMMENT", comment, author.ID, "Rude comment", `comments(postId: "` + post + `") { nodes { text } }`},
		{"POST", post, author.ID, "Rude post", `posts { nodes { text } }`},
		{"PRODUCT", product, "", "Rude hay", `products { nodes { name } }`},
		{"PET", pet, "", "Rude cat", `pets { nodes { name } }`},
		{"PROFILE", author.ID, author.ID, "Rude", `userByNickname(nickname: "rude") { nickname }`},
	} {
		id := reporter.Report(c.subject, c.id)
		second.Report(c.subject, c.id)
		require.Contains(t, reporter.Do(`{`+c.read+`}`).OK().Raw, "Rude", "a report alone removes nothing")
		queued := reviews(shop, "OPEN")[1]
		assert.JSONEq(t, fmt.Sprintf(`["REPORT", %q, %q, %q, %q, "spam"]`, c.subject, c.id, reporter.ID, c.text),
			queued.Get("[source,subject,subjectId,reporter.id,text,reason]").Raw)
		assert.Equal(t, c.authorID, queued.Get("author.id").String())

		shop.Admin().ActOn("reviewRemove", id).OK()

		assert.NotContains(t, reporter.Do(`{`+c.read+`}`).OK().Raw, "Rude")
		assert.Len(t, reviews(shop, "REMOVED"), 2*(i+1))
	}
	open := reviews(shop, "OPEN")
	require.Len(t, open, 1)
	assert.Equal(t, unrelated, open[0].Get("id").String())
	assert.Nil(t, banOf(shop, author).Value())
}

func TestRemove_ClearsAProfileAndTellsItsNewNickname(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	person := shop.SignUp("Rude")
	person.Do(`mutation { profileUpdate(input: {bio: "Ruder"}) {` + apitest.Errors + `} }`).OK()

	shop.Admin().ActOn("reviewRemove", shop.Customer().Report("PROFILE", person.ID)).OK()

	viewer := person.Do(`{ viewer { user { nickname bio } notifications { nodes { body } } } }`).OK()
	nickname := viewer.Get("user.nickname").String()
	assert.Empty(t, viewer.Get("user.bio").String())
	assert.Contains(t, viewer.Get("notifications.nodes.0.body").String(), nickname)
	shop.Guest().SignIn(nickname, apitest.Password).OK()
	assert.Equal(t, "Rude\nRuder", reviews(shop, "REMOVED")[0].Get("text").String())
}

func TestRemove_ClosesAReportOfWhatIsAlreadyGone(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	store := shop.NewStore()
	author := store.Manager
	for _, c := range [][3]string{
		{"POST", "postDelete", author.Publish("Post")},
		{"COMMENT", "commentDelete", author.Comment(author.Publish("Post"), "", "Comment")},
		{"PRODUCT", "productDelete", store.AddProduct("Hay", "1.00", 1).ID},
		{"PET", "petDelete", store.AddPet("Bean", "1.00")},
	} {
		id := shop.Customer().Report(c[0], c[2])
		author.ActOn(c[1], c[2]).OK()
		shop.Admin().ActOn("reviewRemove", id).OK()
		author.TryReport(c[0], c[2], "spam").Refused("NOT_FOUND", "id")
	}
	assert.Empty(t, reviews(shop, "OPEN"))
}

func TestDismiss_ClosesOneReviewForGood(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	admin, reporter, post := shop.Admin(), shop.Customer(), shop.Customer().Publish("Post")
	shop.Customer().Report("POST", post)
	id := reporter.Report("POST", post)
	require.Equal(t, id, reporter.Report("POST", post), "a repeat is passed over while the first waits")

	admin.ActOn("reviewDismiss", id).OK()

	admin.ActOn("reviewDismiss", id).Refused("INVALID_STATE", "id")
	admin.ActOn("reviewRemove", id).Refused("INVALID_STATE", "id")
	ban(admin, id, "spam", nil).Refused("INVALID_STATE", "id")
	assert.True(t, postIsShown(shop, post))
	assert.Len(t, reviews(shop, "DISMISSED"), 1)
	reporter.Report("POST", post)
	assert.Len(t, reviews(shop, "OPEN"), 2)
	log := admin.Do(`query($id: ID) { auditLog(filter: {subjectId: $id}) { nodes { action } } }`, V{"id": id}).OK()
	assert.Equal(t, []string{"reviewDismiss"}, apitest.Strings(log.Get("nodes.#.action")))
}

func TestBan_ShutsTheAuthorOutAndRemovesWhatWasReported(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author := shop.Customer()
	post, kept := author.Publish("Spam"), author.Publish("Kept")
	id := shop.Customer().Report("POST", post)

	decided := ban(shop.Admin(), id, "advertising", shop.Now().Add(time.Hour)).OK()

	assert.Equal(t, "BANNED", decided.Get("review.status").String())
	assert.Equal(t, "advertising", banOf(shop, author).Get("reason").String())
	assert.False(t, postIsShown(shop, post))
	assert.True(t, postIsShown(shop, kept))
	author.TryPost(V{"text": "More"}).Refused("UNAUTHENTICATED")
	shop.Guest().SignIn(author.Nickname, apitest.Password).Refused("ACCOUNT_BANNED")
	shop.MoveClock(time.Hour)
	shop.Guest().SignIn(author.Nickname, apitest.Password).OK()
}

func TestBan_OverAMatchClosesOnlyThatReview(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author := shop.Customer()
	shop.Admin().EditWords("sensitiveWordsAdd", "casino").OK()
	for _, person := range []*apitest.Client{author, shop.Customer()} {
		person.TryPost(V{"text": "casino"}).Refused("SENSITIVE_CONTENT")
	}
	id := reviews(shop, "OPEN")[0].Get("id").String()

	shop.Admin().ActOn("reviewRemove", id).Refused("INVALID_STATE", "id")
	ban(shop.Admin(), id, "advertising", nil).OK()

	assert.True(t, banOf(shop, author).IsObject())
	assert.Len(t, reviews(shop, "OPEN"), 1)
}

func TestDecide_ARefusalChangesNothing(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	admin, author, reporter := shop.Admin(), shop.Customer(), shop.Customer()
	post := author.Publish("Post")
	ofPost, ofStore, ofAdmin := reporter.Report("POST", post), reporter.Report("STORE", shop.NewStore().ID), reporter.Report("PROFILE", admin.ID)

	reporter.TryReport("POST", post, " ").Refused("INVALID_INPUT", "reason")
	reporter.TryReport("COMMENT", post, "spam").Refused("NOT_FOUND", "id")
	admin.ActOn("reviewDismiss", post).Refused("NOT_FOUND", "id")
	admin.ActOn("reviewRemove", ofStore).Refused("INVALID_STATE", "id")
	ban(admin, ofStore, "spam", nil).Refused("INVALID_STATE", "id")
	ban(admin, ofAdmin, "spam", nil).Refused("INVALID_INPUT", "id")
	ban(admin, ofPost, "", nil).Refused("INVALID_INPUT", "reason")
	ban(admin, ofPost, "spam", shop.Now()).Refused("INVALID_INPUT", "until")

	assert.Len(t, reviews(shop, "OPEN"), 3)
	assert.True(t, postIsShown(shop, post))
	assert.Nil(t, banOf(shop, author).Value())
}

func TestRace_TheReviewSaysWhatWasDone(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	admin, reporter := shop.Admin(), shop.Customer()
	for range 5 {
		author := shop.Customer()
		post := author.Publish("Post")
		id := reporter.Report("POST", post)

		replies := apitest.Race(3, func(i int) apitest.Reply {
			if i == 2 {
				return ban(admin, id, "spam", nil)
			}
			return admin.ActOn([]string{"reviewDismiss", "reviewRemove"}[i], id)
		})

		banned, status := banOf(shop, author).IsObject(), "DISMISSED"
		if banned {
			status = "BANNED"
		} else if !postIsShown(shop, post) {
			status = "REMOVED"
		}
		assert.Equal(t, banned, replies[2].Code() == "", "%s", replies[2].Body)
		assert.True(t, slices.ContainsFunc(reviews(shop, status), func(r gjson.Result) bool { return r.Get("id").String() == id }), status)
	}
}

func TestQueue_CostsTheSameStatementsAtAnySize(t *testing.T) {
	t.Parallel()
	statements := func(size int) int {
		shop := apitest.New(t, apitest.WithoutRedis)
		for range size {
			shop.Customer().TryReport("POST", shop.Customer().Publish("Post"), "spam").OK()
		}
		admin := shop.Admin()
		shop.Restart(func() {}) // so that nothing is kept in the process
		admin.Balance()
		return shop.Statements(func() { assert.Len(t, reviews(shop, "OPEN"), size) })
	}
	assert.Equal(t, statements(2), statements(8))
}
