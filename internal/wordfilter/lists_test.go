package wordfilter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
)

const refused = "SENSITIVE_CONTENT"

func verdict(author *apitest.Client, text string) string {
	return author.TryPost(apitest.V{"text": text}).Code()
}

func listed(admin *apitest.Client, call string) []string {
	return apitest.Strings(admin.Do(`{ ` + call + ` { nodes { text } } }`).OK().Get("nodes.#.text"))
}

func TestMatch_SeesThroughDisguisesAndSparesInnocentWords(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author := shop.Customer()
	shop.Admin().EditWords("sensitiveWordsAdd", "casino", "ass", "赌博", "hell", "Ｆree Money").OK()
	shop.Admin().EditWords("allowedPhrasesAdd", "拒绝赌博", "He'll").OK()

	for _, text := range []string{
		"ＣａＳｉｎｏ", "c a-s*i.n o", "cas\u200bino", "ca\nsi🎰no", "c\u0336a\u0336sino", "the casino's door", "casino888", "去casino玩",
		"赌 博", "来赌博吧", "拒绝 赌博", "拒绝赌博，来赌博吧", "class ass", "hell", "he-ll", "freemoney",
	} {
		assert.Equal(t, refused, verdict(author, text), text)
	}
	for _, text := range []string{"class", "as sure", "assure", "c4sino", "请拒绝赌博", "博赌", "HE'LL come", "hello", "carefree money"} {
		assert.Empty(t, verdict(author, text), text)
	}
}

func TestLists_HoldOnEveryServerAtOnce(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	author := shop.Customer().On(shop.Other())
	published := author.Publish("拒绝赌博")

	for _, step := range []struct{ mutation, word, want string }{
		{"sensitiveWordsAdd", "赌博", refused},
		{"allowedPhrasesAdd", "拒绝赌博", ""},
		{"allowedPhrasesRemove", "拒绝赌博", refused},
		{"allowedPhrasesRemove", "赌博", refused},
		{"sensitiveWordsRemove", "赌博", ""},
		{"sensitiveWordsAdd", "赌博", refused},
	} {
		shop.Admin().EditWords(step.mutation, step.word).OK()
		assert.Equal(t, step.want, verdict(author, "拒绝赌博"), "after %v", step)
	}
	assert.Equal(t, "拒绝赌博", author.Do(`{ post(id: "`+published+`") { text } }`).OK().Get("text").String())
}

func TestLists_KeepEachFoldedEntryOnce(t *testing.T) {
	t.Parallel()
	admin := apitest.New(t).Admin()
	replies := apitest.Race(4, func(int) apitest.Reply { return admin.EditWords("sensitiveWordsAdd", "Casino", " ＣＡＳＩＮＯ ") })
	assert.Equal(t, map[string]int{"": 4}, apitest.Tally(replies))
	admin.EditWords("sensitiveWordsAdd", "100% win", "casino").OK()
	admin.EditWords("allowedPhrasesAdd", "casino").OK()

	assert.Equal(t, []string{"100% win", "casino"}, listed(admin, "sensitiveWords"))
	assert.Equal(t, []string{"casino"}, listed(admin, `sensitiveWords(search: "ＳＩ")`))
	assert.Equal(t, []string{"100% win"}, listed(admin, `sensitiveWords(search: "%")`))

	admin.EditWords("sensitiveWordsRemove", "CASINO", "never listed").OK()
	assert.Equal(t, []string{"100% win"}, listed(admin, "sensitiveWords"))
	assert.Equal(t, []string{"casino"}, listed(admin, "allowedPhrases"))
	log := admin.Do(`{ auditLog(first: 2) { nodes { action } } }`).OK()
	assert.Equal(t, []string{"sensitiveWordsRemove", "allowedPhrasesAdd"}, apitest.Strings(log.Get("nodes.#.action")))
}

func TestLists_RefuseTheWholeCallOverOneBadEntry(t *testing.T) {
	t.Parallel()
	admin := apitest.New(t).Admin()
	admin.EditWords("sensitiveWordsAdd").Refused("INVALID_INPUT", "words")
	for _, bad := range []string{"", "*-*", "\u200b", strings.Repeat("赌", 33)} {
		admin.EditWords("sensitiveWordsAdd", "casino", bad).Refused("INVALID_INPUT", "words.1")
	}
	assert.Empty(t, listed(admin, "sensitiveWords"))
	// This character folds to the most, 18.
	admin.EditWords("sensitiveWordsAdd", strings.Repeat("\ufdfa", 32)).OK()
}

func TestLists_TakeFiftyThousandWordsInOneCall(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t, apitest.WithoutRedis)
	author, words := shop.Customer(), make([]string, 50_000)
	for i := range words {
		words[i] = fmt.Sprintf("%c%c禁词", '一'+i%250*7, '一'+i/250*11)
	}

	shop.Admin().EditWords("sensitiveWordsAdd", words...).OK()

	assert.EqualValues(t, len(words), shop.Admin().Do(`{ sensitiveWords { totalCount } }`).OK().Get("totalCount").Int())
	for _, i := range []int{0, 31_415, len(words) - 1} {
		assert.Equal(t, refused, verdict(author, "这是"+words[i]+"吗"))
	}
	assert.Empty(t, verdict(author, "这不是禁词"))
	assert.Equal(t, 1, shop.Statements(func() { verdict(author, words[0]) }), "the lists are read again only after a change")
}
