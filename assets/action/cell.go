package action

import (
	"fmt"
	"strconv"
	"strings"
)

// literal starts a cell that is text whatever it looks like, and may have backslash escapes.
const literal = "'"

// readCell takes one that is trimmed and not empty.
func readCell(cell string) (Value, error) {
	if escaped, is := strings.CutPrefix(cell, literal); is {
		text, err := strconv.Unquote(`"` + strings.NewReplacer(`"`, `\x22`, "\n", `\n`).Replace(escaped) + `"`)
		if err != nil {
			return Value{}, fmt.Errorf("%.40q has a bad escape: after %s, write a backslash as \\\\", cell, literal)
		}
		return TextOf(text), nil
	}
	switch {
	case cell == "nil":
		return Value{}, nil
	case strings.EqualFold(cell, "true"), strings.EqualFold(cell, "false"):
		return TruthOf(len(cell) == len("true")), nil
	}
	if x, is := readNumber(cell); is {
		return NumberOf(x), nil
	}
	return TextOf(cell), nil
}

// readNumber takes a decimal comma and a typeset minus too.
func readNumber(cell string) (float64, bool) {
	if strings.Trim(cell, "0123456789.,+-−eE") != "" {
		return 0, false
	}
	x, err := strconv.ParseFloat(strings.ReplaceAll(strings.ReplaceAll(cell, ",", "."), "−", "-"), 64)
	return x, err == nil
}

// cellOf needs no quotes in a table, and is never a spreadsheet's formula.
func cellOf(v Value, separator rune) string {
	if v.Kind == None {
		return "nil"
	} else if v.Kind != Text {
		return v.String()
	}
	escaped := strconv.QuoteToGraphic(v.Text)
	escaped = strings.NewReplacer(`\\`, `\\`, `\"`, `\x22`, string(separator), fmt.Sprintf(`\x%02x`, separator)).Replace(escaped[1 : len(escaped)-1])
	if read, _ := readCell(v.Text); read == v && escaped == v.Text && escaped != "" && strings.TrimSpace(escaped) == escaped && !strings.ContainsAny(escaped[:1], formulaSigns) {
		return escaped
	}
	if kept := strings.TrimRightFunc(escaped, func(r rune) bool { return strings.TrimSpace(string(r)) == "" }); kept != escaped {
		for _, blank := range escaped[len(kept):] {
			kept += fmt.Sprintf(`\u%04x`, blank)
		}
		escaped = kept
	}
	return literal + escaped
}
