package analysis

import (
	"errors"
	"regexp"
	"strings"

	"paranode/npl/internal/declare"
	"paranode/npl/internal/sandbox"
	"paranode/npl/internal/sandbox/syntax"
)

// Script is what one file says, whatever its path and whatever the others say.
type Script struct {
	// fault is why it cannot load, and unread says that nothing else is known.
	fault       *Finding
	unread      bool
	declaration *declare.Declaration
	silenced    map[int]bool
	// asNeuron is how it reads with a neuron's globals, and asBehavior with a behaviour's.
	asNeuron, asBehavior *facts
	source               string
}

// facts are what a walk of a file has found.
type facts struct {
	references []reference
	conditions []condition
	doubts     []doubt
	// mentions are strings that end like a neuron's name, each with its first line.
	mentions map[string]int
	// defined are the fields that it gives any table, and used those that it reads.
	defined, used set
	// opaque says that it may send what the walk has not seen.
	opaque bool
	// listens says that it takes mail, and wantsSelf that it reads a behaviour's global.
	listens, wantsSelf bool
}

type set map[string]bool

// place is where in a file something is.
type place struct {
	line int
	// inFunction is false at the top level, and inBranch says that it may not run.
	inFunction, inBranch bool
	// inActivation says that it is within what takes the file's own mail.
	inActivation bool
	// member is the field that holds the outermost function around it, if one does.
	member string
	// protected says that it is within pcall, and excused that the script expects it to fail.
	protected, excused bool
}

// reference is a use of another file.
type reference struct {
	place
	as      Role
	text    text
	message message
	// guessed is the method or field, if the type of its object is not known.
	guessed string
	// probing says that the script looks at the code that the call returns.
	probing bool
}

// condition is a call of NPL.when.
type condition struct {
	place
	fields []string
}

// doubt is a finding that the rest of the world may yet explain.
type doubt struct {
	Finding
	// unlessDefined and unlessUsed are fields, and clear it if any file has them.
	unlessDefined, unlessUsed string
	// ifNeuron holds only for a file that is known not to be somebody's guest.
	ifNeuron bool
}

// Read studies a file.
func Read(api *API, file []byte) *Script {
	s := &Script{asNeuron: &facts{opaque: true}, unread: true}
	// The code generator has limits of its own.
	if _, err := sandbox.Compile("", file); err != nil {
		s.fail(SyntaxRule, err)
		return s
	}
	s.source, _ = syntax.FileText(file) // as Compile did
	chunk, _ := syntax.Parse(s.source)
	var err error
	if s.declaration, err = declare.Read(chunk); err != nil {
		s.fail(DeclarationRule, err)
	}
	s.asNeuron, s.silenced, s.unread = walk(api, chunk, false), silencedLines(s.source), false
	return s
}

// Unreadable stands for a file that cannot be had.
func Unreadable(err error) *Script {
	s := &Script{asNeuron: &facts{opaque: true}, unread: true}
	s.fail(SyntaxRule, err)
	return s
}

func (s *Script) fail(rule Rule, err error) {
	s.fault = &Finding{Line: 1, Severity: Error, Rule: rule, Message: err.Error()}
	if e, ok := errors.AsType[*sandbox.Error](err); ok {
		s.fault.Line, s.fault.Message = max(e.Line, 1), e.Message
	} else if e, ok := errors.AsType[*syntax.Error](err); ok {
		s.fault.Line, s.fault.Message = e.Line, e.Message
	}
}

// behavior reads the file again, the first time that it turns out to be one.
func (s *Script) behavior(api *API) *facts {
	if s.unread {
		return s.asNeuron
	}
	if s.asBehavior == nil {
		chunk, _ := syntax.Parse(s.source) // as Read did
		s.asBehavior = walk(api, chunk, true)
	}
	return s.asBehavior
}

var (
	silencer = regexp.MustCompile(`--.*\bcheck: *ignore\b`)
	lineEnd  = regexp.MustCompile("\r\n|\n\r|\r|\n")
)

// silencedLines are those that end in the comment, and those below it where it stands alone.
func silencedLines(source string) map[int]bool {
	if !strings.Contains(source, "check:") {
		return nil
	}
	silenced := map[int]bool{}
	for i, line := range lineEnd.Split(source, -1) {
		if !silencer.MatchString(line) {
			continue
		}
		if strings.HasPrefix(strings.TrimSpace(line), "--") {
			i++
		}
		silenced[i+1] = true
	}
	return silenced
}
