package input_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/platform/input"
)

func TestFold_DropsOnlyCaseWidthAndWhatCannotBeSeen(t *testing.T) {
	for text, folded := range map[string]string{
		"Cat FOOD":           "cat food",
		"ＣＡＴ\u3000２ｋｇ":       "cat 2kg",
		"ﾈｺ":                 "ネコ",
		"Straße":             "strasse",
		"ΟΔΟΣ οδος":          "οδοσ οδοσ",
		"Cafe\u0301":         "café",
		" two \t\n words ":   "two words",
		"mi\u200bmi\u202e":   "mimi",
		"❤\ufe0f":            "❤",
		"\u3164\u00ad\ufeff": "",
		`猫粮🐱 100%_\`:         `猫粮🐱 100%_\`,
	} {
		assert.Equal(t, folded, input.Fold(text))
		assert.Equal(t, folded, input.Fold(folded))
	}
}
