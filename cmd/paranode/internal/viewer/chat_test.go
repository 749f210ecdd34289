package viewer

import (
	"image/color"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"paranode/world/render"
)

type focus struct{ typing, ringed bool }

func (f focus) Typing() bool  { return f.typing }
func (f focus) Focused() bool { return f.typing || f.ringed }

// talker is a player whose devices pass through the chat first, as in the window.
type talker struct {
	*player
	chat      chat
	focus     focus
	shortcuts shortcuts
	commands  []string
	// leaked is all that got past the chat.
	leaked []string
}

func (p *talker) play(frames string) *talker {
	for words := range strings.SplitSeq(frames, ",") {
		d := frame(time.Duration(p.tick+1)*frameTime, words)
		d.text = []rune(strings.ReplaceAll(string(d.text), "_", " "))
		d = p.chat.read(d, p.focus, func(line string) { p.commands = append(p.commands, line) })
		if p.shortcuts.read(d, false) != (wishes{}) {
			p.leaked = append(p.leaked, "shortcut")
		}
		for _, s := range p.use(d).Devices.Strokes {
			p.leaked = append(p.leaked, string(s.Key)+s.Text)
		}
	}
	return p
}

func TestTypingInTheChat(t *testing.T) {
	for frames, want := range map[string][]string{
		"!enter, 'hi, !enter":                                                   {"say hi"},
		"!slash '/, 'who !enter":                                                {"/who"},
		"+shift, shift !7 '/wh, 'o, !enter":                                     {"/who"},
		"!enter !h 'h, 'i, !enter":                                              {"say hi"},
		"!enter, '__, !enter":                                                   nil,
		"!enter, 'no, !escape, !enter, 'yes, !enter":                            {"say yes"},
		"!enter, 'мирр, !backspace, !home, 'о_, !end, '!, !enter":               {"say о мир!"},
		"!enter, 'abc, !left, !left, !delete, !right, 'd, !enter":               {"say acd"},
		"!enter, 'a_bc_de, ctrl !backspace, ctrl !left, 'x, !enter":             {"say a xbc"},
		"!enter, 'ab, !left, ctrl !u, !enter":                                   {"say b"},
		"!enter, 'a, !enter, !enter, 'b, !enter, !enter, !up, !up, !up, !enter": {"say a", "say b", "say a"},
		"!enter, 'a, !enter, !enter, 'new, !up, !down, !down, !enter":           {"say a", "say new"},
	} {
		if p := (&talker{player: newPlayer()}).play(frames); !slices.Equal(p.commands, want) {
			t.Errorf("%s gives %q, want %q", frames, p.commands, want)
		}
	}
}

func TestKeysInTheChatReachNothingElse(t *testing.T) {
	p := (&talker{player: newPlayer()}).play("+enter, enter +w 'w, !space '_, !f12, +escape" + strings.Repeat(", escape", 100) + ",")
	if len(p.leaked) > 0 || p.chat.open {
		t.Errorf("%q got past", p.leaked)
	}
	if p.play("!escape"); !slices.Contains(p.leaked, "shortcut") {
		t.Error("a second Esc does not quit")
	}
}

func TestOpeningTheChatStopsWalkingAndLeavesTheMouse(t *testing.T) {
	p := (&talker{player: newPlayer()}).play("+w 'w, w 'w !enter, w, w, !mouseleft")
	if want := []string{"w", "w", "w", "mouseleft", "mouseleft"}; !slices.Equal(p.leaked, want) || p.chat.draft.text != "" || p.walking[0] {
		t.Errorf("%q got past, and the draft is %q", p.leaked, p.chat.draft.text)
	}
}

func TestTheInterfaceKeepsItsKeysFromTheChat(t *testing.T) {
	for _, c := range []struct {
		focus  focus
		frames string
		opens  bool
	}{
		{focus{typing: true}, "!enter", false}, {focus{typing: true}, "!slash '/", false},
		{focus{ringed: true}, "!enter", false}, {focus{ringed: true}, "!slash '/", true},
		{focus{}, "+alt, alt !enter", false},
	} {
		if p := (&talker{player: newPlayer(), focus: c.focus}).play(c.frames); p.chat.open != c.opens {
			t.Errorf("%+v", c)
		}
	}
}

func TestADraftIsBounded(t *testing.T) {
	var d draft
	if d.insert("\x1b" + strings.Repeat("я", maxDraft)); d.text != strings.Repeat("я", maxDraft/2) {
		t.Errorf("it has %d bytes", len(d.text))
	}
}

func TestLinesFadeAndComeBackWhileTyping(t *testing.T) {
	p := &talker{player: newPlayer()}
	for i := range maxBacklog + 1 {
		p.chat.hear(0, []Line{{strconv.Itoa(i), color.NRGBA{R: 255, A: 255}}})
	}
	last := func(now time.Duration) render.ChatLine { return p.chat.show(now).Lines[render.ChatLines-1] }
	if p.chat.show(0) != p.chat.show(chatTime) || last(0).Color.A != 255 || len(p.chat.lines) != maxBacklog {
		t.Error("fresh lines do not stand still")
	}
	if half := last(chatTime + fadeTime/2).Color.A; half != 127 || p.chat.show(chatTime+fadeTime) != (render.Chat{}) {
		t.Errorf("they do not fade: %d", half)
	}
	if p.play("!enter"); last(time.Hour) != last(0) || last(0).Text != strconv.Itoa(maxBacklog) {
		t.Error("they do not come back")
	}
	if p.play("!pageup"); last(0).Text != strconv.Itoa(maxBacklog-pageLines) {
		t.Errorf("paging back shows %q", last(0).Text)
	}
}
