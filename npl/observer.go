package npl

import "strings"

// Observer follows a group for its node's owner. It is called on the group's
// goroutine, so it must be quick.
type Observer interface {
	// Wrote takes what Print, Log and Fault do, with where it came from.
	Wrote(Output)
	// Follows says whether the group takes part in the trace that a letter is marked with.
	Follows(t *Trace, from Sender) bool
	// Branch notes a hop that follows from another, and gives nil if the trace is over.
	Branch(parent *Trace, next Hop) *Trace
	// Settle notes what became of a hop. It may be told several times.
	Settle(t *Trace, what Outcome)
}

// OutputKind says how a line came to be written.
type OutputKind string

// The kinds of Output.
const (
	Printed OutputKind = "print"
	Logged  OutputKind = "log"
	Faulted OutputKind = "error"
)

// Output is one line of a group's.
type Output struct {
	Kind OutputKind
	// Neuron is the one that was running, or that the line is about, if any.
	Neuron string
	// Path and Line are of the code, which may be a library's. Line is 0 if it is not known.
	Path string
	Line int
	Text string
}

func (g *Group) print(line string) {
	if g.write(g.cfg.Print, line) {
		g.observeScript(Printed, line)
	}
}

// observing is false while old code runs again unheard.
func (g *Group) observing() bool {
	return g.cfg.Observer != nil && (g.rerun == nil || g.rerun.occasion != undoing)
}

// observeScript passes on what the running script has written.
func (g *Group) observeScript(kind OutputKind, text string) {
	if !g.observing() {
		return
	}
	n := g.running.neuron
	out := Output{Kind: kind, Neuron: n.name, Path: n.name, Text: text}
	if path, line := g.vm.Site(); line > 0 && n.guest == nil {
		out.Path, out.Line = path, line
	}
	g.cfg.Observer.Wrote(out)
}

// observeNotice passes on a notice, which begins with a neuron's name if it is about one.
func (g *Group) observeNotice(text string) {
	if !g.observing() {
		return
	}
	out := Output{Kind: Logged, Text: text}
	if name, rest, _ := strings.Cut(text, ": "); g.neurons[name] != nil {
		out.Neuron, out.Path, out.Text = name, name, rest
	}
	g.cfg.Observer.Wrote(out)
}

func (g *Group) observeFault(f *Fault) {
	if g.cfg.Observer != nil {
		g.cfg.Observer.Wrote(Output{Kind: Faulted, Neuron: g.blamed, Path: f.Path, Line: f.Line, Text: f.Message})
	}
}

// blame reports a fault of a neuron's activation, wherever the code lies.
func (g *Group) blame(n *neuron, f *Fault) {
	n.tally.errors++
	g.settleTrace(g.trace, Outcome{Failure: Failed, Cause: f.Error()})
	g.blamed = n.name
	g.fault(f)
	g.blamed = ""
}
