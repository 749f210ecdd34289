package npl

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// keyLines gives the line of each dotted key of a manifest.
type keyLines map[string]int

func findKeyLines(data []byte) keyLines {
	lines := keyLines{}
	var parser unstable.Parser
	parser.Reset(data)
	var table []string
	line, counted := 1, 0
	for parser.NextExpression() {
		expression := parser.Expression()
		path := table
		if expression.Kind != unstable.KeyValue {
			path = nil
		}
		for parts := expression.Key(); parts.Next() && len(path) < maxKeyDepth; {
			offset := int(parts.Node().Raw.Offset)
			line += strings.Count(string(data[counted:offset]), "\n")
			counted = offset
			path = append(path[:len(path):len(path)], string(parts.Node().Data))
			if key := strings.Join(path, "."); lines[key] == 0 {
				lines[key] = line
			}
		}
		if expression.Kind != unstable.KeyValue {
			table = path
		}
	}
	return lines
}

// fault blames the line of key, or of the nearest table that holds it.
func (m *Manifest) fault(key, format string, args ...any) error {
	for m.lines[key] == 0 && strings.Contains(key, ".") {
		key = key[:strings.LastIndexByte(key, '.')]
	}
	return manifestFault(max(m.lines[key], 1), format, args...)
}

func manifestFault(line int, format string, args ...any) error {
	return &Fault{Path: ManifestFile, Line: line, Message: fmt.Sprintf(format, args...)}
}

// explainTOML words the decoder's error for someone who has not seen our Go types.
func explainTOML(err *toml.DecodeError, data []byte) string {
	text := strings.TrimPrefix(err.Error(), "toml: ")
	line, column := err.Position()
	var rest string
	if lines := strings.Split(string(data), "\n"); line <= len(lines) && column <= len(lines[line-1]) {
		rest = lines[line-1][column-1:]
	}
	switch first, _ := utf8.DecodeRuneInString(rest); {
	case first == '\u00a0':
		return "a no-break space, as comes from a web page: type a plain space"
	case strings.ContainsRune("“”‘’", first):
		return "a curly quote, as comes from a word processor: type a straight one"
	case strings.Contains(text, "escape"):
		return text + `: write paths with / or in 'single quotes'`
	case !strings.Contains(text, "cannot decode") && !strings.Contains(text, "cannot store"):
		return text + ": fix the TOML on this line"
	case strings.HasSuffix(text, "[]string"):
		return `wrong type of value: expected a list such as ["a", "b"]`
	case strings.HasSuffix(text, " string"):
		return "wrong type of value: expected text in quotes"
	case strings.HasSuffix(text, " bool"):
		return "wrong type of value: expected true or false, with no quotes"
	case strings.HasSuffix(text, " int"):
		return "wrong type of value: expected a whole number"
	}
	return "wrong type of value: see the manifest's reference for what this key takes"
}
