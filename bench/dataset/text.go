package dataset

import "strings"

// Prose is harmless text of this many characters, in English and Chinese.
func Prose(length int) string {
	both := english.sentence + chinese.sentence
	return string([]rune(strings.Repeat(both, length))[:length-1]) + "."
}

// SensitiveWord is made up, and differs for each number: seven letters, or three Chinese characters.
func SensitiveWord(number int) string {
	first, alphabet, word := 'a', 26, make([]rune, 7)
	if number%2 == 1 {
		first, alphabet, word = '一', 3000, make([]rune, 3)
	}
	// A large prime spreads the words, so that they share no more prefixes than real ones do.
	digits := (number + 1) * 2_654_435_761
	for i := range word {
		word[i], digits = first+rune(digits%alphabet), digits/alphabet
	}
	return string(word)
}
