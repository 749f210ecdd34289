package viewer

import (
	"testing"

	"paranode/world/ui"
)

func TestTheMenuTakesOnlyItsOwnKeysAndClicks(t *testing.T) {
	presses, page := 0, &MenuPage{Rows: []MenuRow{{Name: "a"}}, Button: "Go"}
	m := menu{Menu: &Menu{Title: "Nodes", Page: func() *MenuPage { return page }, Press: func() { presses++ }}}
	// tap reports whether the world gets the key.
	tap := func(key ui.Key, at ui.Point) bool {
		display := ui.Display{Width: 800, Height: 600, Scale: 1}
		m.read(&devices{cursor: at}, display)
		return m.read(&devices{cursor: at, buttons: []button{{name: key, pressed: true}}}, display).held(key)
	}
	tab, aside := ui.Point{X: 400, Y: 20}, ui.Point{X: 20, Y: 500}
	if !tap("escape", aside) || tap("mouseleft", tab) || !m.open {
		t.Fatal("a click on the tab does not open it, or it takes Escape while shut")
	}
	if tap("f6", aside); presses != 0 {
		t.Error("a button that is not ready was pressed")
	}
	page = &MenuPage{Button: "Go", Ready: true}
	tap("f6", aside)
	middle := m.button.Box().Min.Add(m.button.Box().Size().Div(2))
	if tap("mouseleft", ui.Point{X: float64(middle.X), Y: float64(middle.Y)}) || presses != 2 {
		t.Errorf("a key and a click pressed it %d times, or the world got the click", presses)
	}
	if !tap("w", tab) || !tap("mouseleft", aside) {
		t.Error("the world cannot be played behind it")
	}
	if tap("escape", aside) || m.open {
		t.Error("Escape does not just shut it")
	}
}
