// Package analysis finds mistakes in a namespace's scripts, and the network that
// they form, without running them. It knows no scene and reads no file: it is
// handed the API and the World.
//
// It works in two steps. Read makes a Script of one file's bytes, which can be
// kept while those stay the same. Link follows the Scripts' references to each
// other, in time that is linear in their number.
//
// An error is certain, should its line ever run. What is only likely is a warning,
// and what cannot be known is nothing.
package analysis

const (
	// maxDepth is how far down an expression is followed. The parser bounds
	// nesting, but not a chain such as a + b + c.
	maxDepth = 1000
	// maxText is longer than any address, and stops a string that doubles on each line.
	maxText = 8192
	// maxChoices bounds the values that are followed through "and" and "or".
	maxChoices = 8
	// maxMessageFields bounds the part of a message that is looked into, at each send.
	maxMessageFields = 64
	// maxSuggestions bounds the searches for a name that was meant, in a file and in a
	// Link, since each looks at all the names.
	maxSuggestions = 100
	// minGuessable is the shortest name that is taken for a misspelling on no other evidence.
	minGuessable = 5
)
