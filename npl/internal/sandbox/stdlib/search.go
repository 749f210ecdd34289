package stdlib

import (
	"errors"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/pattern"
)

type patternKey struct {
	source  string
	anchors bool
}

// search is a Matcher that draws on a thread's budget.
type search struct {
	pattern.Matcher
	t *thread
}

func (l *library) compile(t *thread, source string, anchors bool) *pattern.Pattern {
	t.Spend(mathCost)
	key, short := patternKey{source, anchors}, len(source) <= cachedPatternLength
	if short && l.patterns[key] != nil {
		return l.patterns[key]
	}
	t.Spend(floatCost + int64(len(source))*patternByteCost)
	p := pattern.Compile(source, anchors)
	if short {
		if len(l.patterns) == cachedPatterns {
			clear(l.patterns)
		}
		l.patterns[key] = p
	}
	return p
}

func (s *search) next(from int) bool {
	allowance := min(s.t.Left(), math.MaxInt64/stepsPerOne) * stepsPerOne
	s.Steps = allowance
	found, err := s.Find(from)
	s.t.Spend(searchCost + (allowance-s.Steps)/stepsPerOne)
	if err != nil && !errors.Is(err, pattern.ErrSteps) {
		s.t.Fail(err.Error())
	}
	return found
}

func (s *search) whole() lua.LValue { return part(s.t, s.Subject, s.Whole.Start, s.Whole.End) }

// capture returns capture i. A pattern without any has the whole match as its first.
func (s *search) capture(i int) lua.LValue {
	if i >= s.Pattern.Captures() {
		if i > 0 {
			s.t.Fail("invalid capture index")
		}
		return s.whole()
	}
	span, isPosition, err := s.Capture(i)
	if err != nil {
		s.t.Fail(err.Error())
	}
	if isPosition {
		return s.t.Number(float64(span.Start + 1))
	}
	return part(s.t, s.Subject, span.Start, span.End)
}

// pushCaptures pushes all the captures, or least of them if that is more.
func (s *search) pushCaptures(least int) int {
	n := max(s.Pattern.Captures(), least)
	for i := range n {
		s.t.L.Push(s.capture(i))
	}
	return n
}

// resumeAt is where the search for the next match starts.
func (s *search) resumeAt() int { return max(s.Whole.End, s.Whole.Start+1) }

func searchArguments(t *thread) (subject, source string, from int) {
	subject, source = t.CheckString(1), t.CheckString(2)
	return subject, source, min(max(fromStart(t.OptInt(3, 1), len(subject))-1, 0), len(subject))
}

func (l *library) find(t *thread) int {
	subject, source, from := searchArguments(t)
	t.Spend(int64(len(source)) / mappedPerOne)
	if lua.LVAsBool(t.Arg(4)) || !strings.ContainsAny(source, "^$*+?.([%-") {
		if at := index(t, subject, source, from); at >= 0 {
			return t.Return(t.Number(float64(at+1)), t.Number(float64(at+len(source))))
		}
		return t.Return(lua.LNil)
	}
	s := search{pattern.Matcher{Pattern: l.compile(t, source, true), Subject: subject}, t}
	if !s.next(from) {
		return t.Return(lua.LNil)
	}
	return t.Return(t.Number(float64(s.Whole.Start+1)), t.Number(float64(s.Whole.End))) + s.pushCaptures(0)
}

// index is strings.Index, which can take quadratic time on a long needle, in
// steps that are paid for.
func index(t *thread, subject, needle string, from int) int {
	for ; from+len(needle) <= len(subject); from++ {
		passed := strings.Index(subject[from:], needle[:min(len(needle), shortNeedle)])
		if passed < 0 {
			t.Spend(int64(len(subject)-from) / scannedPerOne)
			break
		}
		t.Spend(mathCost + int64(passed/scannedPerOne+len(needle)/machine.BytesPerInstruction))
		if from += passed; strings.HasPrefix(subject[from:], needle) {
			return from
		}
	}
	return -1
}

func (l *library) match(t *thread) int {
	subject, source, from := searchArguments(t)
	s := search{pattern.Matcher{Pattern: l.compile(t, source, true), Subject: subject}, t}
	if !s.next(from) {
		return t.Return(lua.LNil)
	}
	return s.pushCaptures(1)
}

func (l *library) gmatch() func(*thread) int {
	step := machine.Function(func(t *thread) int {
		state := t.Self().Upvalues
		subject, source := state[0].Value().String(), state[1].Value().String()
		s := search{pattern.Matcher{Pattern: l.compile(t, source, false), Subject: subject}, t}
		if !s.next(int(state[2].Value().(lua.LNumber))) {
			return 0
		}
		state[2].SetValue(lua.LNumber(s.resumeAt()))
		return s.pushCaptures(1)
	})
	return func(t *thread) int {
		return t.Return(t.NewClosure(step, lua.LString(t.CheckString(1)), lua.LString(t.CheckString(2)), lua.LNumber(0)))
	}
}
