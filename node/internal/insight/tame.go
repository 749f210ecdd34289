package insight

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"paranode/node/internal/phrase"
	"paranode/npl"
)

var (
	conditions = []Condition{Unloaded, Awake, Asleep, Suspended, Library}
	lineKinds  = []npl.OutputKind{npl.Printed, npl.Logged, npl.Faulted}
	thingKinds = []string{"object", "character", "player"}
	hopKinds   = []npl.HopKind{"", npl.MessageHop, npl.AskHop, npl.ReplyHop, npl.RefusalHop, npl.TimerHop, npl.EventHop}
	colorForm  = regexp.MustCompile(`^#[0-9a-f]{6}$`)
)

// tame brings a host's answer within the limits and the words that this node's own keep to.
// With hosts = ["*"] it is a stranger's.
func (a *answer) tame() error {
	a.Error = phrase.Shorten(a.Error, maxText)
	// Escapes can make a string that was cut at the limit six times as long.
	if a.State != nil && (len(a.State) > 4*maxState || !json.Valid(a.State) || a.State[0] != '{') {
		return errors.New("it sent a state that is too large or no JSON object")
	}
	a.Groups = first(a.Groups, maxPolls)
	for i := range a.Groups {
		a.Groups[i].tame()
	}
	a.Lines = first(a.Lines, maxLines)
	for i := range a.Lines {
		l := &a.Lines[i]
		l.Kind, l.Nick, l.Manner = string(oneOf(npl.OutputKind(l.Kind), lineKinds)), "", ""
		shorten(&l.Path, &l.Neuron, &l.Group)
	}
	a.Map.Things = first(a.Map.Things, maxThings)
	for i := range a.Map.Things {
		t := &a.Map.Things[i]
		if t.Kind = oneOf(t.Kind, thingKinds); !colorForm.MatchString(t.Color) {
			t.Color = "#ffffff"
		}
		shorten(&t.Name, &t.Neuron)
	}
	a.Outcome.Failure, a.Outcome.Cause = tameFailure(a.Outcome.Failure), clip(a.Outcome.Cause, maxText)
	a.Steps = first(a.Steps, maxSteps)
	for i := range a.Steps {
		s := &a.Steps[i]
		s.Kind, s.Failure, s.Cause = oneOf(s.Kind, hopKinds), tameFailure(s.Failure), clip(s.Cause, maxText)
		s.At, s.Took = min(max(s.At, 0), enrolTime+traceTime), min(max(s.Took, 0), traceTime)
		shorten(&s.From, &s.To, &s.World, &s.Node, &s.Group)
	}
	return nil
}

func (r *report) tame() {
	r.Neurons, r.Players, r.Standbys = first(r.Neurons, maxNeurons), first(r.Players, maxRoster), first(r.Standbys, maxStandbys)
	shorten(&r.Unseen)
	for i := range r.Neurons {
		r.Neurons[i].Condition = oneOf(r.Neurons[i].Condition, conditions)
	}
	for i := range r.Edges {
		e := &r.Edges[i]
		shorten(&e.From, &e.To, &e.World, &e.Node, &e.Group)
	}
	for i := range r.Players {
		shorten(&r.Players[i].Node, &r.Players[i].Nick)
	}
	for i := range r.Standbys {
		shorten(&r.Standbys[i])
	}
}

func tameFailure(f npl.Failure) npl.Failure {
	if f.Explain() == "" && f != "" {
		return npl.Failed
	}
	return f
}

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }

// oneOf gives the first of the words in place of any other.
func oneOf[Word cmp.Ordered](word Word, words []Word) Word {
	return words[max(slices.Index(words, word), 0)]
}

// clip cuts a text and marks that. Unlike phrase.Shorten it keeps lines and tabs.
func clip(text string, bytes int) string {
	if len(text) > bytes {
		return strings.ToValidUTF8(text[:bytes], "") + "…"
	}
	return text
}

func shorten(names ...*string) {
	for _, name := range names {
		*name = clip(*name, maxName)
	}
}
