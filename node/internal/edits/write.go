package edits

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lineWidth is where a stroke's points go on to another line.
const lineWidth = 110

// quote gives a Lua string. What does not show, or could reorder a line, is escaped.
func quote(text string) string {
	out := []byte{'"'}
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r != utf8.RuneError && unicode.IsPrint(r):
			out = append(out, text[:size]...)
		default:
			for _, b := range []byte(text[:size]) {
				out = fmt.Appendf(out, `\%03d`, b)
			}
		}
		text = text[size:]
	}
	return string(append(out, '"'))
}

// Number is the shortest text that reads back as v.
func Number(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

func list(values []float64) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = Number(v)
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

func angle(radians float64) string {
	if degrees := Degrees(radians); radians != 0 && Radians(degrees) == radians {
		return "math.rad(" + Number(degrees) + ")"
	}
	return Number(radians)
}

// String is the item's call.
func (it Item) String() string {
	var fields []string
	add := func(set bool, name, value string) {
		if set {
			fields = append(fields, name+" = "+value)
		}
	}
	call, scale := "Change", list(it.Scale.V[:])
	if it.Placed() {
		call = "Place"
	} else if it.Removed {
		call, it = "Remove", Item{Key: it.Key}
	}
	if v := it.Scale.V; v[0] == v[1] && v[1] == v[2] {
		scale = Number(v[0])
	}
	add(!it.Placed(), "neuron", quote(it.Neuron))
	add(true, "name", quote(it.Name))
	add(it.Placed(), "model", quote(it.Model))
	add(it.Position.Set, "position", list(it.Position.V[:]))
	add(it.Facing.Set, "facing", angle(it.Facing.V))
	add(it.Scale.Set, "scale", scale)
	add(it.Color.Set, "color", list(it.Color.V[:]))
	add(it.Solid.Set, "solid", strconv.FormatBool(it.Solid.V))
	add(it.Click.Set, "onclick", quote(it.Click.V))
	add(it.Behavior.Set, "behavior", quote(it.Behavior.V))
	return "ParaEdit." + call + "{" + strings.Join(fields, ", ") + "}"
}

// String is the stroke's call.
func (s Stroke) String() string {
	var done strings.Builder
	line := fmt.Sprintf("ParaEdit.%s{radius = %s, ", s.Brush, Number(s.Radius))
	if field := s.Brush.LevelField(); field != "" {
		line += field + " = " + Number(s.Level) + ", "
	}
	line += "at = {"
	for i, d := range s.Dabs {
		point := list(d[:s.Brush.Numbers()])
		switch {
		case i == 0:
			line += point
		case len(line)+len(point) < lineWidth:
			line += ", " + point
		default:
			done.WriteString(line + ",\n")
			line = "  " + point
		}
	}
	return done.String() + line + "}}"
}
