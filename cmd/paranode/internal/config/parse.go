package config

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxBrackets keeps nested lists from taking the parser deep.
const maxBrackets = 1000

// setting is a key with its values as they would be typed after the flag.
type setting struct {
	key    string
	line   int
	values []string
	list   bool
}

type mistake struct {
	line    int
	message string
}

func parse(data []byte) ([]setting, *mistake) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return nil, &mistake{1, "it is not text: save it as UTF-8"}
	}
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		return nil, &mistake{1, fmt.Sprintf("more than %d brackets", maxBrackets)}
	}
	var head struct {
		Format *int `toml:"format"`
	}
	if err := toml.Unmarshal(data, &head); err != nil {
		return nil, explain(err, data)
	}
	var settings []setting
	var first *mistake
	var parser unstable.Parser
	line, counted := 1, 0
	for parser.Reset(data); parser.NextExpression(); {
		expression := parser.Expression()
		key := expression.Key()
		key.Next()
		offset := int(key.Node().Raw.Offset)
		line, counted = line+bytes.Count(data[counted:offset], []byte("\n")), offset
		s := setting{key: string(key.Node().Data), line: line}
		switch plain := expression.Kind == unstable.KeyValue && key.IsLast() && s.take(expression.Value()); {
		case !plain && first == nil:
			first = &mistake{line, `the file has no tables: write each setting on a line of its own, as in cache = "10GB"`}
		case s.key != "format" || head.Format == nil:
			settings = append(settings, s)
		case *head.Format > format:
			return nil, &mistake{line, fmt.Sprintf("format %d is newer than this version reads (%d): upgrade paranode", *head.Format, format)}
		case *head.Format < 1:
			return nil, &mistake{line, fmt.Sprintf("there is no format %d: write format = %d", *head.Format, format)}
		}
	}
	return settings, first
}

// take reports false for a value that no flag could have.
func (s *setting) take(value *unstable.Node) bool {
	switch value.Kind {
	case unstable.InlineTable:
		return false
	case unstable.Array:
		s.list = true
		for items := value.Children(); items.Next(); {
			if !s.take(items.Node()) {
				return false
			}
		}
	case unstable.Integer, unstable.Float:
		s.values = append(s.values, strings.ReplaceAll(string(value.Data), "_", ""))
	default:
		s.values = append(s.values, string(value.Data))
	}
	return true
}

func explain(err error, data []byte) *mistake {
	m := &mistake{1, strings.TrimPrefix(err.Error(), "toml: ")}
	var text string
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		m.line, _ = malformed.Position()
		if lines := strings.Split(string(data), "\n"); m.line <= len(lines) {
			text, _, _ = strings.Cut(lines[m.line-1], "#")
		}
	}
	key, value, _ := strings.Cut(text, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	switch {
	case strings.ContainsRune(text, '\u00a0'):
		m.message = "a no-break space, as comes from a web page: type a plain space"
	case strings.ContainsAny(text, "“”‘’"):
		m.message = "a curly quote, as comes from a word processor: type a straight one"
	case strings.Contains(m.message, "already"):
		m.message += ": keep one line, with a list if the flag is repeatable"
	case strings.Contains(m.message, "escape"):
		m.message += ": write a path with / or in 'single quotes'"
	case key == "format":
		m.message = fmt.Sprintf("format is not a whole number: write format = %d", format)
	case value != "" && !strings.ContainsAny(value, `"'[{`):
		m.message = fmt.Sprintf("text needs quotes: write %.60s = %.200q", key, value)
	default:
		m.message += `: write a setting as in cache = "10GB"`
	}
	return m
}
