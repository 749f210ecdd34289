package analysis

import (
	"fmt"

	"paranode/npl/internal/spell"
)

// Severity says how sure a Finding is.
type Severity string

const (
	// Error is certain to go wrong if its line runs.
	Error Severity = "error"
	// Warning is likely to.
	Warning Severity = "warning"
)

// Rule is a kind of Finding.
type Rule string

// The rules, by the names that docs/checking.md gives them.
const (
	SyntaxRule      Rule = "syntax"
	ManifestRule    Rule = "manifest"
	DeclarationRule Rule = "declaration"
	AddressRule     Rule = "address"
	AssetRule       Rule = "asset"
	AccessRule      Rule = "access"
	MessageRule     Rule = "message"
	NameRule        Rule = "name"
	ConditionRule   Rule = "condition"
	StateRule       Rule = "state"
)

// Finding is a mistake at one line.
type Finding struct {
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Severity Severity `json:"severity"`
	Rule     Rule     `json:"rule"`
	Message  string   `json:"message"`
	// Private is the neuron whose being public would mend it, if any.
	Private string `json:"-"`
}

// IsError says whether the mistake is certain.
func (f Finding) IsError() bool { return f.Severity == Error }

// String gives "path:line: message", with "warning: " before a warning's message.
func (f Finding) String() string {
	if f.IsError() {
		return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message)
	}
	return fmt.Sprintf("%s:%d: warning: %s", f.Path, f.Line, f.Message)
}

func errorIf(certain bool) Severity {
	if certain {
		return Error
	}
	return Warning
}

// speller counts its searches, and stops at maxSuggestions.
type speller int

func (s *speller) willing() bool {
	*s++
	return *s <= maxSuggestions
}

// nearest takes the names as a function, since listing them is part of the cost.
func (s *speller) nearest(typed string, names func() []string) string {
	if !s.willing() {
		return ""
	}
	return spell.Nearest(typed, names())
}

// advice ends a message.
func advice(meant, otherwise string) string {
	if meant == "" {
		return otherwise
	}
	return "did you mean " + meant + "?"
}
