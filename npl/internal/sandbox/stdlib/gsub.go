package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/pattern"
)

func (l *library) gsub(t *thread) int {
	subject, source, with := t.CheckString(1), t.CheckString(2), t.Arg(3)
	most := t.OptInt(4, len(subject)+1)
	template, isTemplate := t.ToText(with)
	if !isTemplate && with.Type() != lua.LTFunction && with.Type() != lua.LTTable {
		t.BadArgument(3, "string/function/table expected")
	}
	s := search{pattern.Matcher{Pattern: l.compile(t, source, true), Subject: subject}, t}
	if s.Pattern.Anchored() {
		most = min(most, 1)
	}
	t.Pin(s.Pattern.Bytes())
	text, count, copied := buffer{t: t}, 0, 0
	for from := 0; count < most && s.next(from); from = s.resumeAt() {
		if text.add(subject[copied:s.Whole.Start]); isTemplate {
			s.expand(&text, template)
		} else {
			s.replace(&text, with)
		}
		count, copied = count+1, s.Whole.End
	}
	if t.Unpin(s.Pattern.Bytes()); count == 0 {
		return t.Return(part(t, subject, 0, len(subject)), t.Number(0))
	}
	text.add(subject[copied:])
	return t.Return(text.finish(), t.Number(float64(count)))
}

// expand adds a replacement in which %0 to %9 stand for captures.
func (s *search) expand(text *buffer, template string) {
	for {
		s.t.Spend(2)
		plain, rest, found := strings.Cut(template, "%")
		switch text.add(plain); {
		case !found:
			return
		case rest == "":
			text.add("\x00") // the reference reads its string's terminator
			return
		case rest[0] == '0':
			text.add(s.Subject[s.Whole.Start:s.Whole.End])
		case rest[0] >= '1' && rest[0] <= '9':
			capture, _ := s.t.ToText(s.capture(int(rest[0] - '1')))
			text.add(capture)
		default:
			text.add(rest[:1])
		}
		template = rest[1:]
	}
}

// replace adds what a function or table gives for the match.
func (s *search) replace(text *buffer, with lua.LValue) {
	var v lua.LValue
	t := s.t
	if with.Type() == lua.LTTable {
		v = t.Index(with, s.capture(0))
	} else {
		t.L.Push(with)
		t.Call(s.pushCaptures(1), 1)
		v = t.L.Get(-1)
		t.L.Pop(1)
	}
	replacement, ok := t.ToText(v)
	if lua.LVIsFalse(v) {
		replacement = s.Subject[s.Whole.Start:s.Whole.End]
	} else if !ok {
		t.Fail("invalid replacement value (a " + v.Type().String() + ")")
	}
	text.add(replacement)
}
