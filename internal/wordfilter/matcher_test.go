package wordfilter_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/input"
	"github.com/pet-home/pethome/internal/wordfilter"
)

func isGap(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func bare(text string) string { return strings.Join(strings.FieldsFunc(text, isGap), "") }

// bruteForce tries every stretch of the text by the rules in docs/community.md, and returns each word found.
func bruteForce(words, phrases []string, text string) (found []string) {
	runes := []rune(input.Fold(text))
	spaced := func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Han, r) }
	splitsWord := func(at int) bool {
		return at > 0 && at < len(runes) &&
			(spaced(runes[at-1]) && spaced(runes[at]) || unicode.IsDigit(runes[at-1]) && unicode.IsDigit(runes[at]))
	}
	excused := func(start, end int) bool {
		for from := range start + 1 {
			for to := end; to <= len(runes); to++ {
				if slices.Contains(phrases, string(runes[from:to])) {
					return true
				}
			}
		}
		return false
	}
	bareWords := make([]string, len(words))
	for i, word := range words {
		bareWords[i] = bare(word)
	}
	for start := range runes {
		for end := start + 1; end <= len(runes); end++ {
			if isGap(runes[start]) || isGap(runes[end-1]) || splitsWord(start) || splitsWord(end) {
				continue
			}
			stretch := bare(string(runes[start:end]))
			for i, word := range bareWords {
				if word == stretch && !excused(start, end) {
					found = append(found, words[i])
				}
			}
		}
	}
	return found
}

func TestMatcher_DoesNotStartAWordInAContraction(t *testing.T) {
	t.Parallel()
	find := wordfilter.Finder([]string{"scam"}, nil)
	for text, want := range map[string]string{
		"the dog's cam": "", "it’s CAM footage": "", "a 'scam'": "scam", "s'c'a'm": "scam", "it's a scam's end": "scam", "l'scam": "scam",
	} {
		require.Equal(t, want, find(text), text)
	}
}

// Small alphabets make words overlap and nest. Short lists matter too: the library searches them another way.
func TestMatcher_AgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	for seed, alphabet := range []string{"ab ", "赌博", "赌博赔弊 吧", "aAｂzq1２ -", "ez赌博é я*7", "etaoinqzxj  猫狗。🐱"} {
		random, letters := rand.New(rand.NewPCG(uint64(seed), 0)), []rune(alphabet)
		some := func(most int) string {
			text := make([]rune, random.IntN(most+1))
			for i := range text {
				text[i] = letters[random.IntN(len(letters))]
			}
			return string(text)
		}
		list := func(most int, entry func() string) (entries []string) {
			for range random.IntN(most + 1) {
				if folded := input.Fold(entry()); bare(folded) != "" {
					entries = append(entries, folded)
				}
			}
			return entries
		}
		piece := func(lists ...[]string) string {
			pieces := append(slices.Concat(lists...), some(3))
			return pieces[random.IntN(len(pieces))]
		}

		outcomes := map[bool]int{}
		for round := range 400 {
			words := list(2+round%3*4, func() string { return some(5) })
			phrases := list(3, func() string { return some(2) + piece(words) + some(2) })
			find := wordfilter.Finder(words, phrases)
			for range 12 {
				text := some(3) + piece(words, phrases) + some(2) + piece(phrases) + some(2)
				want, got := bruteForce(words, phrases, text), find(text)
				require.True(t, slices.Contains(want, got) || got == "" && want == nil,
					"words %q, allowing %q: found %q in %q, but it holds %q", words, phrases, got, text, want)
				outcomes[got == ""]++
			}
		}
		require.Greater(t, min(outcomes[true], outcomes[false]), 400, "%q tries too few of one outcome", alphabet)
	}
}
