package npl

import (
	"bytes"
	"strings"
	"unicode"
)

// maxObjection is how many bytes of a refusal's text are sent, and believed.
const maxObjection = 1024

// objectionMark starts the Body of a refusal that goes on to name a field.
const objectionMark = string(Denied) + ": "

// object gives the letter that turns l down for what it holds.
func (l Letter) object(objection string) Letter {
	refusal := l.Refuse(Denied)
	refusal.Body = []byte(objectionMark + objection[:min(len(objection), maxObjection)])
	return refusal
}

// Objection gives what a refusal says was wrong with the message, or "". A peer wrote
// that, so it is cut short and holds only printable characters.
func (l Letter) Objection() string {
	text, found := bytes.CutPrefix(l.Body, []byte(objectionMark))
	if !found {
		return ""
	}
	return printable(string(text[:min(len(text), maxObjection)]), maxObjection)
}

// printable makes a stranger's text one line, of at most limit bytes, that cannot steer a terminal.
func printable(text string, limit int) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsPrint(r):
			return '?'
		}
		return r
	}, strings.ToValidUTF8(text[:min(len(text), limit)], "?"))
}
