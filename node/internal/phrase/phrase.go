// Package phrase finds what a player means by the words of a command: which of
// some names, in any script and letter case, whole or begun. It knows nothing of
// what the names stand for.
package phrase

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxWords is as many as a nickname can have.
const maxWords = 32

// Names are those of one choice.
type Names struct {
	// Usual names may be cut short, and Whole ones may not.
	Usual, Whole []string
}

// Fold is the same for names that differ only in case, spacing or encoding.
func Fold(name string) string {
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(name))), " ")
}

// Cut takes the first word off a text.
func Cut(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// How well a name fits, from the worst.
const (
	unlike = iota
	beginsWord
	beginsName
	isName
	isWhole
)

func folded(choices []Names) []Names {
	fold := func(names []string) (all []string) {
		for _, name := range names {
			all = append(all, Fold(name))
		}
		return all
	}
	all := make([]Names, len(choices))
	for i, c := range choices {
		all[i] = Names{fold(c.Usual), fold(c.Whole)}
	}
	return all
}

func (n Names) fit(typed string) (best int) {
	if typed == "" {
		return unlike
	}
	if slices.Contains(n.Whole, typed) {
		return isWhole
	}
	for _, name := range n.Usual {
		switch {
		case name == typed:
			return isName
		case strings.HasPrefix(name, typed):
			best = beginsName
		case strings.Contains(name, " "+typed):
			best = max(best, beginsWord)
		}
	}
	return best
}

func fittest(choices []Names, typed string) (found []int, best int) {
	typed = Fold(typed)
	for i, c := range choices {
		switch fit := c.fit(typed); {
		case fit > best:
			found, best = []int{i}, fit
		case fit == best && fit > unlike:
			found = append(found, i)
		}
	}
	return found, best
}

// unquote takes a name in double quotes off the start of a text.
func unquote(text string) (name, rest string, quoted bool) {
	if after, opened := strings.CutPrefix(text, `"`); opened {
		name, rest, quoted = strings.Cut(after, `"`)
	}
	return name, strings.TrimSpace(rest), quoted
}

// Find gives the choices that a text fits best: those that it names, or else those
// whose names it begins, or else those with a word that it begins.
func Find(choices []Names, text string) []int {
	if name, rest, quoted := unquote(strings.TrimSpace(text)); quoted && rest == "" {
		text = name
	}
	found, _ := fittest(folded(choices), text)
	return found
}

// Lead gives the choices that the first words of a text may stand for, and if there
// is just one the rest of the text. Where one name runs on into another both are
// given, so that nobody gets another's private words by the choice of a name.
func Lead(choices []Names, text string) (found []int, rest string) {
	choices = folded(choices)
	if name, rest, quoted := unquote(strings.TrimSpace(text)); quoted {
		found, _ = fittest(choices, name)
		return found, rest
	}
	var named []int
	var typed, afterName string
	for i := 0; i < maxWords && text != ""; i++ {
		var word string
		word, text = Cut(text)
		typed += " " + word
		fitting, fit := fittest(choices, typed)
		switch {
		case fit >= isName:
			named, afterName = append(named, fitting...), text
		case fit > unlike && len(found) != 1:
			found, rest = fitting, text
		}
	}
	if named != nil {
		slices.Sort(named)
		return slices.Compact(named), afterName
	}
	return found, rest
}

// Plain makes a text one line that shows all it has: without control or direction
// characters, and with one space for each run of blanks.
func Plain(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r), strings.ContainsRune(blanks, r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			return -1
		}
		return r
	}, text)), " ")
}

// Shorten gives one plain line of at most so many bytes, and then an ellipsis.
func Shorten(text string, bytes int) string {
	if len(text) > bytes {
		text = strings.ToValidUTF8(text[:bytes], "") + "…"
	}
	return Plain(text)
}

// Quote shortens another's text, and sets it apart from the words round it.
func Quote(text string, bytes int) string { return strconv.QuoteToGraphic(Shorten(text, bytes)) }

// blanks are the letters and symbols that are drawn as spaces.
const blanks = "\u115f\u1160\u2800\u3164\uffa0"

// brackets are angle brackets, what looks like them, and the escape.
const brackets = `\<>‹›«»˂˃ᐸᐳ〈〉⟨⟩❬❭❮❯❰❱＜＞﹤﹥≺≻` + "\u2329\u232a"

// Nick puts a nickname in angle brackets, which nothing in it can close.
func Nick(nick string) string {
	shown := []rune{'<'}
	for _, r := range Plain(nick) {
		if strings.ContainsRune(brackets, r) {
			shown = append(shown, '\\')
		}
		shown = append(shown, r)
	}
	return string(shown) + ">"
}
