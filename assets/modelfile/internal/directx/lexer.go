package directx

import "paranode/assets/internal/intake"

// lexer reads one of the two encodings. It passes over separators and GUIDs:
// every list has its count before it, and exporters punctuate as they please.
type lexer interface {
	// next gives the next token, and adds the numbers before it to dst. With a nil
	// dst, a number in text is a word, as it is in a name.
	next(dst *numbers) (token, error)
	// position is where the last token is, in units of unit.
	position() int
	unit() string
}

type token struct {
	kind tokenKind
	text string
}

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	word
	quoted
	openBrace
	closeBrace
)

// numbers collects an object's, and counts the whole file's against the limit.
type numbers struct {
	list  []float64
	total int
}

func (n *numbers) spend(count int) error {
	if n.total += count; n.total > maxValues {
		return intake.OverLimit(maxValues, "numbers and strings")
	}
	return nil
}
