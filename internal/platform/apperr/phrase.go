package apperr

import (
	"context"
	"fmt"

	"golang.org/x/text/language"
)

// Language is one that Pet Home speaks.
type Language byte

// English is the default.
const (
	English Language = iota
	Chinese
)

var spoken = language.NewMatcher([]language.Tag{English: language.English, Chinese: language.Chinese})

// Negotiate picks the language for an Accept-Language header.
func Negotiate(acceptLanguage string) Language {
	if acceptLanguage == "" {
		return English
	}
	_, index := language.MatchStrings(spoken, acceptLanguage)
	return Language(index)
}

type languageKey struct{}

// WithLanguage sets the language of every phrase shown under ctx.
func WithLanguage(ctx context.Context, lang Language) context.Context {
	return context.WithValue(ctx, languageKey{}, lang)
}

// LanguageOf is the caller's language.
func LanguageOf(ctx context.Context) Language {
	lang, _ := ctx.Value(languageKey{}).(Language)
	return lang
}

// Phrase is one thing said in both languages.
type Phrase struct{ English, Chinese string }

// Say formats a phrase. An argument that is itself a Phrase appears in the matching language.
func Say(english, chinese string, args ...any) Phrase {
	format := func(lang Language, pattern string) string {
		translated := make([]any, len(args))
		for i, arg := range args {
			if phrase, ok := arg.(Phrase); ok {
				arg = phrase.In(lang)
			}
			translated[i] = arg
		}
		return fmt.Sprintf(pattern, translated...)
	}
	return Phrase{format(English, english), format(Chinese, chinese)}
}

// Message is the phrase in the caller's language.
func (p Phrase) Message(ctx context.Context) string { return p.In(LanguageOf(ctx)) }

// In is the phrase in one language.
func (p Phrase) In(lang Language) string {
	if lang == Chinese {
		return p.Chinese
	}
	return p.English
}

// Verbatim is text that is not translated, such as what a person wrote.
func Verbatim(text string) Phrase { return Phrase{text, text} }
