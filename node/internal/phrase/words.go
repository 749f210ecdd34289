package phrase

import (
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// unspaced scripts put no blanks between their words.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

// In these scripts people leave accents and vowel points out as they please.
var looselyMarked = []*unicode.RangeTable{unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Arabic, unicode.Hebrew}

// Words gives a text's words without their case, width, accents or punctuation. In a script
// that has no blanks each letter is a word.
func Words(text string) (words []string) {
	var word []rune
	end := func() {
		if len(word) > 0 {
			words, word = append(words, norm.NFC.String(string(word))), word[:0]
		}
	}
	var base rune
	for _, r := range norm.NFKD.String(cases.Fold().String(norm.NFKC.String(text))) {
		switch {
		case r == '\'' || r == '’' || unicode.Is(unicode.Cf, r):
		case unicode.IsMark(r):
			if len(word) > 0 && !unicode.In(base, looselyMarked...) {
				word = append(word, r)
			}
		case unicode.IsLetter(r) || unicode.IsNumber(r):
			if unicode.In(r, unspaced...) || unicode.In(base, unspaced...) {
				end()
			}
			word, base = append(word, r), r
		default:
			end()
		}
	}
	end()
	return words
}
