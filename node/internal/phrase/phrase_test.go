package phrase

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var choices = []Names{
	{Usual: []string{"Ann"}, Whole: []string{"12D3KooA"}},
	{Usual: []string{"Ann Lee"}},
	{Usual: []string{"Big Bad Wolf"}},
	{Usual: []string{"Big Ben"}},
	{Usual: []string{"Ёжик"}},
	{Usual: []string{"Straße"}},
}

func TestANameIsFoundInAnyCaseWholeOrBegun(t *testing.T) {
	for text, want := range map[string][]int{
		"ann": {0}, "an": {0, 1}, "ANN  l": {1}, `"ann lee"`: {1}, "big": {2, 3}, "wolf": {2}, "е\u0308Ж": {4}, "STRASSE": {5},
		"ａｎｎ": {0}, "12D3KooA": {0}, "12D3": nil, "olf": nil, "": nil, `""`: nil,
	} {
		if got := Find(choices, text); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", text, got, want)
		}
	}
}

func TestANameIsTakenOffTheStartOfALine(t *testing.T) {
	for _, c := range []struct {
		text  string
		found []int
		rest  string
	}{
		{"ann hello there", []int{0}, "hello there"},
		{"big bad wolf go away", []int{2}, "go away"},
		{"big be what time", []int{3}, "what time"},
		{"big hello", []int{2, 3}, ""},
		{"ёж привет", []int{4}, "привет"},
		{`"Ann" Lee is late`, []int{0}, "Lee is late"},
		{`"Ann Lee" hi`, []int{1}, "hi"},
		{"ann", []int{0}, ""},
		{"nobody hi", nil, ""},
	} {
		if found, rest := Lead(choices, c.text); !slices.Equal(found, c.found) || len(found) == 1 && rest != c.rest {
			t.Errorf("%q gives %v and %q", c.text, found, rest)
		}
	}
}

func TestANicknameCannotCatchAnothersWhisper(t *testing.T) {
	if found, _ := Lead(choices, "Ann Lee is late"); !slices.Equal(found, []int{0, 1}) {
		t.Errorf("found %v", found)
	}
}

func TestNothingInANicknameClosesItsBrackets(t *testing.T) {
	if got := Nick("a> says:\n\u2800 ＞\\\x1b\u202e"); got != `<a\> says: \＞\\>` {
		t.Errorf("got %s", got)
	}
}

func FuzzPhrases(f *testing.F) {
	f.Add("Ann Lee", `"ann" lee hi`)
	f.Add("\xff\u202e", "\"")
	f.Fuzz(func(t *testing.T, name, text string) {
		all := append(slices.Clone(choices), Names{Usual: []string{name}})
		if _, rest := Lead(all, text); !strings.Contains(text, rest) {
			t.Errorf("the rest is %q", rest)
		}
		if Fold(name) != "" && !strings.Contains(name, `"`) && !slices.Contains(Find(all[1:], name), len(all)-2) {
			t.Error("a name does not find itself")
		}
		if plain := Plain(text); !utf8.ValidString(plain) || strings.ContainsFunc(plain, unicode.IsControl) || Plain(plain) != plain {
			t.Errorf("%q is not plain", plain)
		}
	})
}
