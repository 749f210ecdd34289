package editor

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"paranode/node/internal/edits"
	"paranode/npl"
)

// neuronFolder is where new ones go.
const neuronFolder = "neurons/"

// The rows above a list of neurons.
const (
	noNeuron = iota
	newNeuron
)

// role is a way for an object to have a neuron.
type role struct {
	title, extension, template string
	field                      func(*edits.Item) *edits.Maybe[string]
}

var (
	clickRole = &role{"On click", ".npl", `-- Runs on the node of the player who clicks. msg has the object's id, and x, y and z.
clicks = 0

NPL.this(function()
  clicks = clicks + 1
  ParaScene.GetObject(msg.object):SetHeadOnText("Clicks: " .. clicks)
end)
`, func(it *edits.Item) *edits.Maybe[string] { return &it.Click }}

	behaviorRole = &role{"Behaviour", ".lua", `-- A behaviour: each object that carries it runs a copy, in which it is self.
function onclick()
  self:SetFacing(self:GetFacing() + math.pi / 4)
end
`, func(it *edits.Item) *edits.Maybe[string] { return &it.Behavior }}
)

// hearsEvents tells a behaviour's file from a neuron that takes mail.
var hearsEvents = regexp.MustCompile(`(?m)^\x{feff}?[ \t]*(function[ \t]+on[a-z]+[ \t]*\(|on[a-z]+[ \t]*=[ \t]*function)`)

// suits reports whether a file can have the role.
func (e *Editor) suits(r *role, file string) bool {
	// An address gives these signs meanings of their own.
	if !npl.IsScript(file) || strings.EqualFold(file, npl.EditsFile) || strings.ContainsAny(file, `@:;()\`) {
		return false
	}
	text, _ := readStart(filepath.Join(string(e.folder), file), maxSniffed)
	if carried := hearsEvents.Match(text); carried || r == behaviorRole {
		return carried && r == behaviorRole
	}
	m := e.world.Manifest()
	return m.GroupOf(file) == npl.PlayerGroup || m.IsPublic(file)
}

func (e *Editor) offerNeurons(r *role) {
	if e.panels.choosing == r {
		e.take(e.tool)
	} else if _, ok := e.subject(); ok {
		e.panels.choosing = r
		e.offer(r.title, slices.Concat([]string{noNeuron: "None", newNeuron: "New neuron"}, e.folder.list(func(file string) bool { return e.suits(r, file) })), -1)
	}
}

// attach gives the selection the neuron on a row of the list.
func (e *Editor) attach(r *role, row int, address string) {
	subject, ok := e.subject()
	if e.take(e.tool); !ok {
		return
	}
	if e.reread(); e.work.fault != nil {
		return
	}
	choice := edits.Some(address)
	switch row {
	case noNeuron:
		choice = edits.Maybe[string]{Set: !subject.Placed()}
	case newNeuron:
		var err error
		if choice.V, err = e.folder.create(neuronFolder+fileStem(subject.Name), r.extension, r.template); err != nil {
			e.notice = "Cannot make a neuron: " + err.Error()
			return
		}
	}
	if e.set("the neuron of", func(it *edits.Item) { *r.field(it) = choice }); row == newNeuron && e.notice == "" {
		e.notice = "Made " + choice.V + " for you to edit. Close the editor with F4 to try it."
	}
}

// fileStem is a name that any system takes, and that no address reads as anything else.
func fileStem(name string) string {
	words := strings.FieldsFunc(name[:min(len(name), maxStem)], func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem := strings.ToLower(cmp.Or(strings.Join(words, "-"), "object"))
	if !filepath.IsLocal(stem) {
		stem += "-object" // such as nul, on Windows
	}
	return stem
}
