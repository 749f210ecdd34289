package dialog

import (
	"fmt"
	"strings"
	"unicode"

	"paranode/npl"
)

// maxLuaLines of one answer are shown, which is a few pages of the window's chat.
const maxLuaLines = 100

// Prompt runs Lua in the neurons of the player's world that are on this node.
type Prompt interface {
	// Main names that world, and the player's first neuron in it.
	Main() (world, path string)
	Neurons() []string
	Evaluate(path, code string) (npl.Answer, error)
}

// luaState belongs to the attendant.
type luaState struct {
	world, neuron string
	// begun is an entry that needs more lines.
	begun string
}

// lua gives the state, which starts afresh in each world.
func (d *Dialog) lua() *luaState {
	if world, main := d.cfg.Prompt.Main(); d.attendant.lua.world != world {
		d.attendant.lua = luaState{world: world, neuron: main}
	}
	return &d.attendant.lua
}

func runLua(d *Dialog, line string) (until, error) {
	state := d.lua()
	if line == "" {
		state.begun = ""
		d.show(InfoLine, "Lua runs in "+quoted(state.neuron)+". The command neuron chooses another.")
		return nil, nil
	}
	mark := state.neuron + "> "
	if state.begun != "" {
		mark = ">> "
	}
	d.showLua(mark + line)
	code := state.begun + line
	if state.begun = ""; npl.Unfinished(code) {
		state.begun = code + "\n"
		return nil, nil
	}
	answer, err := d.cfg.Prompt.Evaluate(state.neuron, code)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", quoted(state.neuron), err)
	}
	if len(answer.Values) > 0 {
		answer.Printed = append(answer.Printed, strings.Join(answer.Values, ", "))
	}
	if len(answer.Printed) > 0 {
		d.showLua(strings.Join(answer.Printed, "\n"))
	}
	return nil, answer.Err
}

func chooseNeuron(d *Dialog, path string) (until, error) {
	state := d.lua()
	if path == "" {
		var lines []string
		for _, name := range d.cfg.Prompt.Neurons() {
			if name == state.neuron {
				name += " (chosen)"
			}
			lines = append(lines, name)
		}
		d.show(InfoLine, firstOf(lines, maxWho)...)
		return nil, nil
	}
	path = strings.ReplaceAll(path, `\`, "/")
	if _, err := d.cfg.Prompt.Evaluate(path, ""); err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", quoted(path), err)
	}
	state.neuron, state.begun = path, ""
	d.show(InfoLine, "Lua runs in "+quoted(path)+".")
	return nil, nil
}

func (d *Dialog) showLua(text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, line := range firstOf(strings.Split(text, "\n"), maxLuaLines) {
		d.deliver(Line{Kind: LuaLine, Text: verbatim(line)})
	}
}

// verbatim keeps a line's spaces, and spells out what would not show.
func verbatim(line string) string {
	var shown strings.Builder
	for _, r := range line {
		switch {
		case r == '\t':
			shown.WriteString("  ")
		case unicode.IsPrint(r):
			shown.WriteRune(r)
		default:
			fmt.Fprintf(&shown, `\u%04x`, r)
		}
	}
	return shown.String()
}
