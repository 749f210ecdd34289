package script

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"paranode/assets/vrml/internal/graph"
)

func (w *writer) value(s graph.Setting, depth int) string {
	const shortest = len("0,")
	if count := len(s.Numbers) + len(s.Strings); w.room < shortest*count {
		w.room = -1
		return ""
	}
	kind := s.Field.Kind
	var items []string
	for _, text := range s.Strings {
		if items = append(items, w.text(text)); !w.spend(len(items[len(items)-1]) + 1) {
			return ""
		}
	}
	for group := range slices.Chunk(s.Numbers, kind.Width) {
		var words []string
		for _, v := range group {
			words = append(words, numeral(v, kind))
		}
		if items = append(items, strings.Join(words, ", ")); !w.spend(len(items[len(items)-1]) + 1) {
			return ""
		}
	}
	switch {
	case !w.fits(s.Value) && kind.Many:
		return apart(items, kind, depth)
	case !kind.Many && kind.Width == 1:
		return append(items, `""`)[0]
	}
	return list(items, kind, depth)
}

func list(items []string, kind graph.Kind, depth int) string {
	gap := ", "
	if kind.Width > 1 {
		gap = ",  "
	}
	var out strings.Builder
	lineStart := 0
	for i, item := range items {
		if i > 0 && out.Len()-lineStart+len(item) > lineWidth {
			out.WriteString(",\n" + strings.Repeat("  ", min(depth, 8)))
			lineStart = out.Len()
		} else if i > 0 {
			out.WriteString(gap)
		}
		out.WriteString(item)
	}
	return "{" + out.String() + "}"
}

func numeral(v float64, kind graph.Kind) string {
	switch whole := int64(v); {
	case kind.Base == graph.Boolean:
		return strconv.FormatBool(v != 0)
	case float64(whole) != v:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case kind.Name == "SFImage" && whole > 0xff:
		return fmt.Sprintf("0x%x", whole)
	default:
		return strconv.FormatInt(whole, 10)
	}
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	keywords   = strings.Fields("and break do else elseif end false for function goto if in local nil not or repeat return then true until while")
)

// Key writes the name of a table's field.
func Key(name string) string {
	if identifier.MatchString(name) && !slices.Contains(keywords, name) {
		return name
	}
	return "[" + Quote(name) + "]"
}

// Quote writes a Lua string on one line. Whatever it holds stays text.
func Quote(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		letter, size := utf8.DecodeRuneInString(text)
		switch {
		case letter == '"' || letter == '\\':
			out.WriteString(`\` + text[:1])
		case letter != utf8.RuneError && strconv.IsPrint(letter):
			out.WriteString(text[:size])
		default:
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&out, `\%03d`, b)
			}
		}
		text = text[size:]
	}
	return `"` + out.String() + `"`
}
