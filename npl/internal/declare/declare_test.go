package declare

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox"
	"paranode/npl/internal/sandbox/syntax"
	"paranode/npl/internal/turtle"
)

const shop = `local schema = "https://schema.org/"
local Line = {closed = true, fields = {item = {type = "string", required = true, means = schema .. "name"}, count = {type = "integer", min = 1, max = 10}}}
NPL.declare{
  about = "Größe",
  implements = {"urn:b", "urn:a", "urn:b"},
  inputs = {note = {type = "string", min = 1, max = 3}},
  requests = {
    list = {outputs = {wares = {of = "string", required = true}}},
    buy = {inputs = {
      lines = {of = Line, max = 2, required = true}, gift = "boolean", tip = {type = "number", min = -0.5},
      pay = {choices = {"cash", "card"}}, size = {choices = {1, 2}}, extra = "table", ["odd key"] = "list", token = {required = false},
    }},
  },
}`

func read(t *testing.T, source string) *Declaration {
	t.Helper()
	d, err := ReadFile([]byte(source))
	if err != nil || d == nil {
		t.Fatalf("read %v, %v", d, err)
	}
	return d
}

func message(t *testing.T, text string) *lua.LTable {
	t.Helper()
	msg, err := codec.FromJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return msg
}

func verdict(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func TestARefusalNamesTheField(t *testing.T) {
	d := read(t, shop)
	for text, want := range map[string]string{
		`{"request": "list", "unknown": 1, "nid": "x"}`: "",
		`{"request": "list", "note": "öäü"}`:            "",
		`{"request": "buy", "lines": [{"item": "a", "count": 10}], "gift": false, "tip": -0.5, "pay": "card", "size": 2, "extra": {"a": 1}, "odd key": [], "token": 1}`: "",

		`{}`:                                  `request: wanted "buy" or "list", got nothing`,
		`{"request": "\u001b[2Jsell"}`:        `request: wanted "buy" or "list", got "\x1b[2Jsell"`,
		`{"request": 1}`:                      `request: wanted "buy" or "list", got a number`,
		`{"request": "list", "note": ""}`:     "note: wanted at least 1 character, got 0",
		`{"request": "list", "note": "four"}`: "note: wanted at most 3 characters, got 4",
		`{"request": "buy"}`:                  "lines: wanted a list, got nothing",
	} {
		if _, err := d.Admit(message(t, text)); verdict(err) != want {
			t.Errorf("%s: got %q, want %q", text, verdict(err), want)
		}
	}
	for fields, want := range map[string]string{
		`"lines": {"a": 1}`:                                      `lines: wanted a list, got a table with the key "a"`,
		`"lines": [{"item": "a"}, {}]`:                           "lines[2].item: wanted a string, got nothing",
		`"lines": [{"item": "a", "count": "2"}]`:                 "lines[1].count: wanted an integer, got a string",
		`"lines": [{"item": "a", "count": 1.5}]`:                 "lines[1].count: wanted an integer, got 1.5",
		`"lines": [{"item": "a", "count": 1e300}]`:               "lines[1].count: wanted an integer, got 1e+300",
		`"lines": [{"item": "a", "count": 0}]`:                   "lines[1].count: wanted at least 1, got 0",
		`"lines": [{"item": "a", "nid": 0}]`:                     "lines[1].nid: there is no such field",
		`"lines": [{"item": "a"}, {"item": "a"}, {"item": "a"}]`: "lines: wanted at most 2 items, got 3",
		`"lines": [], "gift": 0`:                                 "gift: wanted a boolean, got a number",
		`"lines": [], "tip": -1`:                                 "tip: wanted at least -0.5, got -1",
		`"lines": [], "pay": "Cash"`:                             `pay: wanted "cash" or "card", got "Cash"`,
		`"lines": [], "size": 3`:                                 "size: wanted 1 or 2, got 3",
		`"lines": [], "extra": true`:                             "extra: wanted a table, got a boolean",
		`"lines": [], "odd key": "no"`:                           `["odd key"]: wanted a list, got a string`,
	} {
		if _, err := d.Admit(message(t, `{"request": "buy", `+fields+`}`)); verdict(err) != want {
			t.Errorf("%s: got %q, want %q", fields, verdict(err), want)
		}
	}
}

func TestAListHasNoGapsAndANumberIsFinite(t *testing.T) {
	d, zero := read(t, `NPL.declare{closed = true, inputs = {list = "list", n = {type = "number", min = 0, max = 1}}}`), 0.0
	gaps := sandbox.NewTable(0, 0)
	sandbox.Set(gaps, lua.LNumber(1e15), lua.LTrue)
	for _, c := range []struct {
		key, value lua.LValue
		want       string
	}{
		{lua.LString("list"), gaps, "list: wanted a list, got a table with gaps"},
		{lua.LString("n"), lua.LNumber(zero / zero), "n: wanted a number, got "},
		{lua.LString("n"), lua.LNumber(1 / zero), "n: wanted a number, got inf"},
		{lua.LNumber(1), lua.LTrue, "[1]: there is no such field"},
	} {
		msg := sandbox.NewTable(0, 0)
		sandbox.Set(msg, lua.LString("nid"), lua.LTrue)
		sandbox.Set(msg, c.key, c.value)
		if _, err := d.Admit(msg); !strings.HasPrefix(verdict(err), c.want) {
			t.Errorf("got %q, want %q", verdict(err), c.want)
		}
	}
}

func TestAReplyIsThatOfItsRequestOrAnError(t *testing.T) {
	outputs, _ := read(t, shop).Admit(message(t, `{"request": "list"}`))
	for text, want := range map[string]string{
		`{"wares": ["a"]}`: "", `{"error": "shut"}`: "", `{"error": true}`: "wares: wanted a list, got nothing",
		`{"error": "shut", "wares": [1]}`: "wares[1]: wanted a string, got a number",
	} {
		if got := verdict(outputs.CheckReply(message(t, text))); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAMistakeHasItsLineAndASuggestion(t *testing.T) {
	doubling := "local T0 = {}\n"
	for i := range 40 {
		doubling += fmt.Sprintf("local T%d = {fields = {a = T%d, b = T%d}} ", i+1, i, i)
	}
	for source, want := range map[string]string{
		"NPL.declare{\n input = {\n a = 'string'\n}}":                                          `2: there is no key "input": did you mean "inputs"?`,
		"NPL.declare{inputs = {\n a = 'strnig'}}":                                              `2: inputs.a: there is no type "strnig": did you mean "string"?`,
		"NPL.declare{inputs = {a = {type = 'int'}}}":                                           `1: inputs.a.type: there is no type "int": did you mean "integer"?`,
		"NPL.declare{inputs = {a = 'colour'}}":                                                 `1: inputs.a: there is no type "colour": use string, number, integer, boolean, table, list or any`,
		"NPL.declare{inputs = {a = string}}":                                                   `1: inputs.a: a type is a string: write "string", in quotes`,
		"NPL.declare{inputs = {a = {rqeuired = true}}}":                                        `1: inputs.a: there is no key "rqeuired": did you mean "required"?`,
		"NPL.declare{inputs = {a = {required = 'yes'}}}":                                       "1: inputs.a.required: it must be true or false",
		"NPL.declare{inputs = {'a'}}":                                                          "1: inputs: each entry needs a name",
		"NPL.declare{inputs = {a = 'any',\n a = 'any'}}":                                       "2: inputs.a: it is on line 1 already",
		"NPL.declare{inputs = {nid = 'string'}}":                                               "1: inputs.nid: the runtime sets msg.nid",
		"NPL.declare{inputs = {a = {type = 'boolean', min = 1}}}":                              `1: inputs.a.min: it means nothing for the type "boolean"`,
		"NPL.declare{inputs = {a = {type = 'number', min = 2, max = 1}}}":                      "1: inputs.a.min: it is more than max",
		"NPL.declare{inputs = {a = {type = 'string', max = -1}}}":                              "1: inputs.a.max: it bounds the length of a string",
		"NPL.declare{inputs = {a = {type = 'number', max = 1/0}}}":                             "1: inputs.a.max: it must be finite",
		"NPL.declare{inputs = {a = {choices = {'x', 1}}}}":                                     "1: inputs.a.choices: wanted a string, got a number",
		"NPL.declare{inputs = {a = {type = 'string', choices = {}}}}":                          "1: inputs.a.choices: there are none",
		"NPL.declare{implements = {'Shop'}}":                                                   `1: implements: "Shop" is no IRI`,
		"NPL.declare{means = 'urn:a> . <b'}":                                                   `1: means: "urn:a> . <b" is no IRI`,
		"NPL.declare{by = 'op'}":                                                               "1: by: there are no requests",
		"NPL.declare{inputs = {request = 'any'}, requests = {a = {}}}":                         "1: inputs.request: it names the request",
		"NPL.declare{inputs = {n = 'any'}, requests = {a = {inputs = {\n n = 'any'}}}}":        "2: requests.a: every request has the field n already",
		"NPL.declare{about = ('x'):rep(2)}":                                                    "1: about: it must be a string, written out",
		"local a = 'x' a = 'y' NPL.declare{about = a}":                                         "1: about: it must be a string, written out",
		"NPL.declare(make())":                                                                  "1: it must be a table, written out",
		"NPL.declare()":                                                                        "1: it takes one table",
		"NPL.declare{}\nNPL.declare{}":                                                         "2: there is one already, on line 1",
		"local a = 'x' " + strings.Repeat("local a = a .. a ", 100) + "NPL.declare{about = a}": "1: about: it is longer than the limit",
		doubling + "NPL.declare{inputs = {a = T20}}":                                           "there are more than the limit of 4096 fields",
		doubling + "NPL.declare{inputs = {a = T40}}":                                           "nest deeper than the limit",
	} {
		_, err := ReadFile([]byte(source))
		fault, ok := errors.AsType[*syntax.Error](err)
		if !ok || !strings.Contains(fmt.Sprintf("%d: %s", fault.Line, strings.TrimPrefix(fault.Message, "NPL.declare: ")), want) {
			t.Errorf("%.100s\ngot %+v\nwant %s", source, fault, want)
		}
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(shop)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want, _ := json.Marshal(read(t, shop))
	if !strings.Contains(string(want), `"about":"Größe"`) || !strings.Contains(string(want), `"implements":["urn:a","urn:b"]`) {
		t.Fatalf("read %s", want)
	}
	for _, saved := range []string{"\ufeff" + shop, strings.ReplaceAll(shop, "\n", "\r\n"), string(wide)} {
		if got, _ := json.Marshal(read(t, saved)); string(got) != string(want) {
			t.Errorf("read %s\nwant %s", got, want)
		}
	}
}

func TestOnlyACallIsADeclaration(t *testing.T) {
	for _, source := range []string{"-- NPL.declare{}", "print('NPL.declare{}')", "local NPL = {} NPL.declare{1}", "war.declare{1}"} {
		if d, err := ReadFile([]byte(source)); d != nil || err != nil {
			t.Errorf("%s: read %v, %v", source, d, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(shop, `{"request": "buy", "lines": [{"item": "a"}]}`)
	f.Add(`NPL.declare{closed = true, by = "op", requests = {a = {}}, outputs = {a = {of = {of = "any"}}}}`, `{"op": "a"}`)
	f.Fuzz(func(t *testing.T, source, text string) {
		d, err := ReadFile([]byte(source))
		if _, placed := errors.AsType[*syntax.Error](err); err != nil && !placed {
			t.Fatal(err)
		}
		if msg, err := codec.FromJSON([]byte(text)); d != nil && err == nil {
			d.Describe(new(turtle.Properties))
			if outputs, err := d.Admit(msg); err == nil {
				_ = outputs.CheckReply(msg)
			}
		}
	})
}
