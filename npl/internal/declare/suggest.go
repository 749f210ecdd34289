package declare

import (
	"fmt"
	"slices"

	"paranode/npl/internal/spell"
)

// synonyms are what other schema languages call things.
var synonyms = map[string]string{
	"int": "integer", "float": "number", "double": "number", "bool": "boolean", "str": "string", "text": "string",
	"array": "list", "object": "table", "record": "table", "map": "table",
	"description": "about", "doc": "about", "meaning": "means", "iri": "means", "enum": "choices", "items": "of",
	"properties": "fields", "minimum": "min", "maximum": "max", "optional": "required",
	"interface": "implements", "interfaces": "implements", "methods": "requests", "operations": "requests",
}

func suggest(typed string, known []string) string {
	meant := synonyms[typed]
	if !slices.Contains(known, meant) {
		meant = spell.Nearest(typed, known)
	}
	if meant == "" {
		return "use " + either(known)
	}
	return fmt.Sprintf("did you mean %q?", meant)
}
