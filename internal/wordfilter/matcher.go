package wordfilter

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	ahocorasick "github.com/petar-dambovaliev/aho-corasick"

	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
)

// skeleton is folded text with nothing left but letters and digits, so that spacing and symbols
// cannot hide a word.
type skeleton struct {
	text string
	// These have an entry for each byte of text, and one for its end.
	origin []int  // where it is in the folded text
	inWord []bool // whether it goes on with a word that began before it
}

// class tells apart what can run together into one word. Scripts that are written without spaces
// show no edges to their words, so there only an allowed phrase can excuse a match.
type class int

const (
	gap class = iota
	unspaced
	letter
	digit
)

func classOf(r rune) class {
	switch {
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai):
		return unspaced
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return digit
	}
	return gap
}

func skeletonOf(folded string) skeleton {
	var s skeleton
	var text []byte
	previous := gap
	for at, r := range folded {
		if unicode.IsMark(r) {
			continue
		}
		current := classOf(r)
		if current != gap {
			for i := range utf8.RuneLen(r) {
				s.origin, s.inWord = append(s.origin, at+i), append(s.inWord, current == previous && current != unspaced)
			}
			text = utf8.AppendRune(text, r)
		}
		previous = current
	}
	s.text, s.origin, s.inWord = string(text), append(s.origin, len(folded)), append(s.inWord, false)
	return s
}

// matcher finds words in one pass over the text, however many are listed.
type matcher struct {
	version            int64
	words              []string
	sensitive, allowed ahocorasick.AhoCorasick
}

func newMatcher(version int64, words, allowedPhrases []string) *matcher {
	builder := ahocorasick.NewAhoCorasickBuilder(ahocorasick.Opts{MatchKind: ahocorasick.StandardMatch})
	return &matcher{
		version: version, words: words,
		sensitive: builder.Build(db.Map(words, func(word string) string { return skeletonOf(word).text })),
		allowed:   builder.Build(allowedPhrases),
	}
}

// find returns a listed word that the text holds, or nothing. A match must not begin or end inside a
// longer word, nor lie within an allowed phrase. Those count only as written, so "he'll" excuses no more.
func (m *matcher) find(text string) string {
	folded := input.Fold(text)
	// allowedTo[i] is the furthest end of the allowed phrases that begin at or before i.
	allowedTo := make([]int, len(folded)+1)
	phrases := m.allowed.IterOverlapping(folded)
	for phrase := phrases.Next(); phrase != nil; phrase = phrases.Next() {
		allowedTo[phrase.Start()] = max(allowedTo[phrase.Start()], phrase.End())
	}
	for i := 1; i < len(allowedTo); i++ {
		allowedTo[i] = max(allowedTo[i], allowedTo[i-1])
	}

	s := skeletonOf(folded)
	matches := m.sensitive.IterOverlapping(s.text)
	for match := matches.Next(); match != nil; match = matches.Next() {
		start, end := match.Start(), match.End()
		if !s.inWord[start] && !s.inWord[end] && !inContraction(folded, s.origin[start]) && allowedTo[s.origin[start]] <= s.origin[end-1] {
			return m.words[match.Pattern()]
		}
	}
	return ""
}

var contractionEnd = regexp.MustCompile(`^(s|t|d|m|re|ve|ll)\b`)

// inContraction tells the end of "it's" from a word that follows a quotation mark.
func inContraction(folded string, at int) bool {
	before := strings.TrimRight(folded[:at], "'’")
	last, _ := utf8.DecodeLastRuneInString(before)
	return len(before) < at && classOf(last) == letter && contractionEnd.MatchString(folded[at:])
}
