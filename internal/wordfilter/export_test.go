package wordfilter

// Finder returns the search over these lists, whose entries are folded already.
func Finder(words, allowedPhrases []string) func(text string) string {
	return newMatcher(0, words, allowedPhrases).find
}
