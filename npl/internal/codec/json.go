package codec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// FromJSON reads an object or an array as a message, keeping its order.
func FromJSON(text []byte) (*lua.LTable, error) {
	if len(text) > MaxEncoded {
		return nil, errTooLarge
	}
	tokens := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff"))))
	v, err := readJSON(tokens, 0)
	if errors.Is(err, io.EOF) {
		return nil, errTruncated
	}
	if err != nil {
		return nil, err
	}
	t, ok := v.(*lua.LTable)
	if !ok {
		return nil, errors.New("it is not an object or an array")
	}
	if _, err := tokens.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the message")
	}
	return t, nil
}

func readJSON(tokens *json.Decoder, depth int) (lua.LValue, error) {
	token, err := tokens.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case string:
		return lua.LString(token), nil
	case float64:
		return lua.LNumber(token), nil
	case bool:
		return lua.LBool(token), nil
	case json.Delim:
		return readJSONTable(tokens, token == '[', depth+1)
	}
	return lua.LNil, nil
}

func readJSONTable(tokens *json.Decoder, list bool, depth int) (lua.LValue, error) {
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	t := sandbox.NewTable(0, 0)
	for index := 1; tokens.More(); index++ {
		var key lua.LValue = lua.LNumber(index)
		var err error
		if !list {
			if key, err = readJSON(tokens, depth); err != nil {
				return nil, err
			}
		}
		value, err := readJSON(tokens, depth)
		if err != nil {
			return nil, err
		}
		sandbox.Set(t, key, value)
	}
	_, err := tokens.Token()
	return t, err
}

// AppendJSON writes a value of a message as JSON, which cannot say everything:
// keys become text, NaN and infinities null, and bytes that are not UTF-8 U+FFFD.
func AppendJSON(out []byte, v lua.LValue) []byte {
	switch v := v.(type) {
	case lua.LString:
		return appendJSONScalar(out, string(v))
	case lua.LNumber:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return append(out, "null"...)
		}
		return appendJSONScalar(out, float64(v))
	case *lua.LTable:
		return appendJSONTable(out, v)
	}
	return fmt.Append(out, v == lua.LTrue)
}

func appendJSONScalar[T string | float64](out []byte, v T) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // strings and finite numbers always encode
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

func appendJSONTable(out []byte, t *lua.LTable) []byte {
	brackets := "{}"
	_, list := shape(t)
	if list {
		brackets = "[]"
	}
	out = append(out, brackets[0])
	start := len(out)
	sandbox.Entries(t, func(key, value lua.LValue) {
		if len(out) > start {
			out = append(out, ',')
		}
		if !list {
			name := key.String()
			if number, ok := key.(lua.LNumber); ok {
				name = sandbox.FormatNumber(float64(number))
			}
			out = append(appendJSONScalar(out, name), ':')
		}
		out = AppendJSON(out, value)
	})
	return append(out, brackets[1])
}
