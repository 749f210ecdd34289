package viewer

import (
	"slices"
	"testing"
)

func TestTheLuaPromptStaysOpenUntilEscape(t *testing.T) {
	p := (&talker{player: newPlayer()}).play("!slash '/, 'lua !enter, 'x_=_1, !enter, !enter, '/neuron, !enter, 'x")
	if shown := p.chat.show(0); !shown.Typing || shown.Draft != "lua> x" || shown.Caret != len(shown.Draft) {
		t.Errorf("it shows %q, with the caret at %d", shown.Draft, shown.Caret)
	}
	p.play("!escape, !enter, 'hi, !enter")
	if want := []string{"/lua", "/lua x = 1", "/neuron", "say hi"}; !slices.Equal(p.commands, want) || len(p.leaked) > 0 {
		t.Errorf("it gave %q, and %q got past; want %q", p.commands, p.leaked, want)
	}
}
