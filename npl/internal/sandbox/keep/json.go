package keep

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/number"
	"paranode/npl/internal/sandbox/table"
)

// JSON shows tables from a Reader to people. A table is written once, and after that as
// {"$ref": path}. Bytes that are not UTF-8 are {"$bytes": base64}, and what JSON has no
// word for is a string in angle brackets. Keys that are no text are written as in Lua.
type JSON struct {
	// Out is what has been written. Writing stops once it is longer than Limit.
	Out   []byte
	Limit int
	shown map[*lua.LTable]string
}

// Field starts a field of the object that is open.
func (j *JSON) Field(name string) {
	j.comma()
	j.scalar(name)
	j.Out = append(j.Out, ':')
}

func (j *JSON) comma() {
	if last := j.Out[len(j.Out)-1]; last != '{' && last != '[' {
		j.Out = append(j.Out, ',')
	}
}

// Fields writes the entries of a table as fields of the object that is open. It leaves
// out the code that top levels gave it.
func (j *JSON) Fields(path string, tb *lua.LTable) { j.fields(path, tb, 0) }

// Value writes a value that is at path.
func (j *JSON) Value(path string, v lua.LValue) { j.value(func() string { return path }, v, 0) }

func (j *JSON) remember(path string, tb *lua.LTable) {
	if j.shown == nil {
		j.shown = map[*lua.LTable]string{}
	}
	j.shown[tb] = path
}

func (j *JSON) fields(path string, tb *lua.LTable, depth int) {
	j.remember(path, tb)
	position := 0
	EachWhile(tb, func(key, v lua.LValue) bool {
		position++
		if a := absent(v); a != nil && a.Handle == "" && lineageOf(tb).Gave(key) == lua.LTrue {
			return true
		}
		name, isText := key.(lua.LString)
		if name = j.fit(name); isText {
			key = name
		}
		switch {
		case isText && utf8.ValidString(string(name)):
			j.Field(string(name))
		case isText:
			j.Field("[" + strconv.Quote(string(name)) + "]")
		case key.Type() == lua.LTNumber || key.Type() == lua.LTBool:
			j.Field(extendPath("", key))
		default:
			j.Field("[" + describe(key) + " " + strconv.Itoa(position) + "]")
		}
		j.value(func() string { return extendPath(path, key) }, v, depth+1)
		return len(j.Out) <= j.Limit
	})
}

func (j *JSON) value(path func() string, v lua.LValue, depth int) {
	switch v := v.(type) {
	case lua.LBool:
		j.Out = strconv.AppendBool(j.Out, bool(v))
	case lua.LNumber:
		if f := float64(v); math.IsNaN(f) || math.IsInf(f, 0) {
			j.scalar("<" + number.Format(f) + ">")
		} else {
			j.scalar(f)
		}
	case lua.LString:
		if v = j.fit(v); utf8.ValidString(string(v)) {
			j.scalar(string(v))
		} else {
			j.scalar(map[string][]byte{"$bytes": []byte(v)})
		}
	case *lua.LTable:
		if first, known := j.shown[v]; known {
			j.scalar(map[string]string{"$ref": first})
		} else if depth > maxJSONDepth {
			j.scalar("<a table that is too deep to show>")
		} else {
			j.table(shorten(path()), v, depth)
		}
	default:
		j.scalar("<" + describe(v) + ">")
	}
}

func (j *JSON) table(path string, tb *lua.LTable, depth int) {
	entries, list := 0, true
	EachWhile(tb, func(key, _ lua.LValue) bool {
		entries++
		list = key == lua.LNumber(entries)
		return list && entries <= j.Limit-len(j.Out) // no more could be written
	})
	if !list || entries == 0 {
		j.Out = append(j.Out, '{')
		j.fields(path, tb, depth)
		j.Out = append(j.Out, '}')
		return
	}
	j.remember(path, tb)
	j.Out = append(j.Out, '[')
	EachWhile(tb, func(key, v lua.LValue) bool {
		j.comma()
		j.value(func() string { return extendPath(path, key) }, v, depth+1)
		return len(j.Out) <= j.Limit
	})
	j.Out = append(j.Out, ']')
}

// EachWhile visits a table's own entries until visit returns false.
func EachWhile(tb *lua.LTable, visit func(key, v lua.LValue) bool) {
	for e := table.Seek(tb, 0); !table.IsNil(e.Value); e = table.Seek(tb, e.Next) {
		if e.Key == nil {
			e.Key = lua.LNumber(e.Next)
		}
		if !visit(e.Key, e.Value) {
			return
		}
	}
}

// fit cuts a string that would pass the limit, to one that only just does.
func (j *JSON) fit(s lua.LString) lua.LString {
	end := max(j.Limit-len(j.Out), maxPathKey)
	if len(s) <= end+utf8.UTFMax {
		return s
	}
	for last := end + utf8.UTFMax; end < last && !utf8.RuneStart(s[end]); {
		end++
	}
	return s[:end] + "…"
}

func shorten(path string) string {
	const most = 4 * maxPathKey
	if len(path) <= most {
		return path
	}
	return path[:most/2] + "…" + path[len(path)-most/2:]
}

func describe(v lua.LValue) string {
	if handle, ok := v.(*lua.LUserData); ok {
		if named, ok := handle.Value.(fmt.Stringer); ok {
			return fmt.Sprintf("%.200s", named)
		}
	}
	switch a := absent(v); {
	case a == nil:
		return v.Type().String()
	case a.function != 0:
		return "function"
	case a.Handle != "":
		return "handle " + a.Handle
	default:
		return a.What
	}
}

func (j *JSON) scalar(v any) {
	buffer := bytes.NewBuffer(j.Out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // strings, bytes and finite numbers always encode
	j.Out = bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
