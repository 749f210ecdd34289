package machine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
)

// Failure is an error with the calls that were in progress.
type Failure struct {
	Value lua.LValue // a string, once Protect has returned it
	Limit Limit

	sites   [innerSites + outerSites]site
	count   int
	skipped int // between the inner and the outer sites
}

// site is a call in progress. It keeps no function or code alive.
type site struct {
	name      string
	path      string // empty for a Go function
	line      int
	defined   int
	inFile    bool
	tailCalls bool
}

func siteOf(f *layout.Frame) site {
	s := site{tailCalls: f.TailCall > 0}
	if info := code.InfoOf(f.Fn.Proto); info != nil {
		s.path, s.inFile = info.Program.Path, !info.Program.Dynamic
		s.line, s.defined = f.Fn.Proto.DbgSourcePositions[max(f.Pc-1, 0)], f.Fn.Proto.LineDefined
	}
	return s
}

// record makes v the latest error, raised from here.
func (t *Thread) record(v lua.LValue, limit Limit) {
	failure := &t.m.failure
	failure.Value, failure.Limit, failure.count, failure.skipped = v, limit, 0, 0
	var outer [outerSites]*layout.Frame
	seen := 0
	for state := t.L; state != nil; state = state.Parent {
		for f := layout.OfState(state).CurrentFrame; f != nil && f.Fn != driver; f = f.Parent {
			if failure.count < innerSites {
				failure.add(f)
			} else {
				outer[seen%outerSites] = f
				seen++
			}
		}
	}
	t.m.left -= int64(seen)
	failure.skipped = max(seen-outerSites, 0)
	for i := failure.skipped; i < seen; i++ {
		failure.add(outer[i%outerSites])
	}
}

func (e *Failure) add(f *layout.Frame) {
	e.sites[e.count] = siteOf(f)
	e.sites[e.count].name = calleeNote(f, 0).Name
	e.count++
}

// Locate returns the place in a file to which the error belongs, and its message
// without that place. That is where it was raised, unless the message names
// another line of a file on the stack, as error's level makes it do.
func (e *Failure) Locate() (path string, line int, message string) {
	sites := e.sites[:e.count]
	at := slices.IndexFunc(sites, func(s site) bool { return s.inFile })
	if at < 0 {
		at = slices.IndexFunc(sites, func(s site) bool { return s.path != "" })
	}
	if at >= 0 {
		path, line = sites[at].path, sites[at].line
	}
	if message = e.Value.String(); len(message) > maxMessage {
		message = message[:maxMessage] + "..."
	}
	for i := 0; i < len(sites); i++ {
		if s := sites[i]; s.inFile || i == at {
			if n, rest, found := cutPosition(message, s.path); found {
				path, line, message, i = s.path, n, rest, -1
			}
		}
	}
	return path, line, strings.Clone(message)
}

func cutPosition(message, path string) (line int, rest string, found bool) {
	rest, named := strings.CutPrefix(message, path+":")
	digits, rest, ended := strings.Cut(rest, ": ")
	line, err := strconv.Atoi(digits)
	return line, rest, named && ended && err == nil && line > 0
}

// Traceback lists the calls, the innermost first.
func (e *Failure) Traceback() string {
	var text strings.Builder
	text.WriteString("stack traceback:")
	for i, s := range e.sites[:e.count] {
		if i == innerSites && e.skipped > 0 {
			fmt.Fprintf(&text, "\n\t... (%d more)", e.skipped)
		}
		if s.path == "" {
			text.WriteString("\n\t[built-in]: ")
		} else {
			fmt.Fprintf(&text, "\n\t%s:%d: ", s.path, s.line)
		}
		switch {
		case s.name != "" && s.name != "?":
			fmt.Fprintf(&text, "in function '%.80s'", s.name)
		case s.path == "":
			text.WriteString("?")
		case s.defined == 0:
			text.WriteString("in main chunk")
		default:
			fmt.Fprintf(&text, "in function <%s:%d>", s.path, s.defined)
		}
		if s.tailCalls {
			text.WriteString("\n\t(tail calls)")
		}
	}
	return text.String()
}
