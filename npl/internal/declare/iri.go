package declare

import (
	"fmt"
	"regexp"
	"unicode/utf8"
)

// absoluteIRI has a scheme, and nothing that Turtle or a terminal would take for something else.
var absoluteIRI = regexp.MustCompile("^[A-Za-z][A-Za-z0-9+.-]*:(%[0-9A-Fa-f]{2}|[^%<>\"{}|^`\\\\\\pZ\\pC])+$")

// CheckIRI says why text cannot name an interface or a meaning.
func CheckIRI(text string) error {
	if len(text) > maxIRI {
		return fmt.Errorf("%.60q… is longer than the limit of %d bytes for an IRI", text, maxIRI)
	}
	if !utf8.ValidString(text) || !absoluteIRI.MatchString(text) {
		return fmt.Errorf(`%.100q is no IRI: write one with a scheme and no spaces, like "urn:example:Shop" or "https://schema.org/name"`, text)
	}
	return nil
}
