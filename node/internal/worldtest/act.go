package worldtest

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/presence/commons"
	"paranode/node/internal/stage"
	"paranode/world/ui"
)

// walkTo takes a name, a player or (x, y, z).
func (c call) walkTo(p *player) int {
	var goal stage.Sight
	if c.L.Get(2).Type() == lua.LTNumber {
		point, sound := mgl64.Vec3{c.number(2, "x"), c.number(3, "y"), c.number(4, "z")}, false
		if goal, sound = p.seat.Stage().Spot(point); !sound {
			c.raise("%s cannot walk that far", p.nick)
		}
		goal.Name = fmt.Sprintf("%g, %g, %g", point[0], point[1], point[2])
	} else {
		goal = c.goal(p)
	}
	w := c.walk(p, goal, false)
	c.checkWay(p, goal, w)
	c.pass(answerTime)
	return c.results(lua.LBool(w.Outcome == stage.Reached))
}

func (c call) click(p *player) int {
	goal := c.goal(p)
	if !goal.Clickable {
		c.raise("%s cannot click %q: it has no onclick", p.nick, goal.Name)
	}
	if w := c.walk(p, goal, true); !w.Clicked {
		c.checkWay(p, goal, w)
		c.raise("%s did not get to click %q: it went, or the world moved them on the way", p.nick, goal.Name)
	}
	c.pass(answerTime)
	return 0
}

func (c call) walk(p *player, goal stage.Sight, click bool) *stage.Walk {
	w := p.seat.Stage().Approach(goal, click)
	for w.Outcome == stage.Underway {
		c.tick()
	}
	return w
}

func (c call) checkWay(p *player, goal stage.Sight, w *stage.Walk) {
	switch w.Outcome {
	case stage.Barred:
		c.raise("%s cannot walk to %q: the way is blocked, %.1f m short", p.nick, goal.Name, w.Left.Distance)
	case stage.Immobile:
		c.raise("%s cannot walk to %q: the world does not let them move now", p.nick, goal.Name)
	}
}

// goal is argument 2, which need not be in sight if it is an object of the player's own scene.
func (c call) goal(p *player) stage.Sight {
	sight, found := c.sighted(p)
	if name, named := c.L.Get(2).(lua.LString); named && !found {
		sight, found = p.seat.Stage().Named(string(name))
	}
	if !found {
		c.raise("%s cannot find %s: the things in sight are %s", p.nick, c.spell(c.L.Get(2)), choices(p.sightNames()))
	}
	return sight
}

// press takes the text or the name of a button, or an item of a list.
func (c call) press(p *player) int {
	label, st := c.text(2, "the label"), p.seat.Stage()
	var labels []string
	for _, control := range st.Controls() {
		item := slices.Index(control.Items, label)
		switch button := control.Kind == ui.Button; {
		case item < 0 && (!button || control.Text != label && control.Name != label):
			if labels = append(labels, control.Items...); button {
				labels = append(labels, labelOf(control))
			}
			continue
		case control.Disabled:
			c.raise("%s cannot press %q: it is disabled", p.nick, label)
		case button:
			st.Press(control)
		default:
			st.Choose(control, item)
		}
		c.pass(answerTime)
		return 0
	}
	c.raise("%s cannot press %q: the buttons and items on the screen are %s", p.nick, label, choices(labels))
	return 0
}

func labelOf(control stage.Control) string {
	if control.Text == "" {
		return control.Name
	}
	return control.Text
}

// fill takes (box, text).
func (c call) fill(p *player) int {
	name, text, st := c.text(2, "the box"), c.text(3, "the text"), p.seat.Stage()
	var names []string
	for _, control := range st.Controls() {
		if control.Kind != ui.EditBox || control.Disabled {
			continue
		}
		if names = append(names, control.Name); control.Name == name || st.NameOf(control) == name {
			st.Fill(control, text)
			c.pass(answerTime)
			return 0
		}
	}
	c.raise("%s cannot type into %q: the boxes on the screen that take text are %s", p.nick, name, choices(names))
	return 0
}

var manners = map[string]commons.Manner{
	"say": commons.Say, "emote": commons.Emote, "shout": commons.Shout, "whisper": commons.Whisper, "tell": commons.Tell,
}

// say takes (text, manner, player).
func (c call) say(p *player) int {
	text, manner, to := c.text(2, "the text"), commons.Say, ""
	if !c.absent(3) {
		var known bool
		if manner, known = manners[c.text(3, "the manner")]; !known {
			c.mustBe(3, "the manner", `"say", "emote", "shout", "whisper" or "tell"`)
		}
	}
	if manner == commons.Whisper || manner == commons.Tell {
		listener, given := valueOf[*player](c.L.Get(4))
		if !given {
			c.mustBe(4, "the listener", "a player")
		}
		to = listener.node
	}
	if err := p.seat.Stage().Speak(manner, to, text); err != nil {
		c.raise("%s cannot say that: %v", p.nick, err)
	}
	c.pass(answerTime)
	return 0
}
