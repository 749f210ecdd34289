package console_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestDraggingRedeploys(t *testing.T) {
	v := openVillage(t)
	v.compose("server", "server/notes.npl", `{"text": "milk"}`)
	v.click(".send .primary")
	v.click("#neuron-state")
	v.sees(".state summary", "kept", "1 item")

	v.hold(neuronCard("server", "server/notes.npl"))
	v.dropOn(groupBox("vault", v.banker.ID()) + " .head")
	v.sees(".report[data-outcome=done]", "Moved server/notes.npl to vault")
	v.manifestHas(`"server/notes.npl"`)
	v.sees(neuronCard("vault", "server/notes.npl") + "[aria-selected]")
	v.click("#neuron-send")
	v.click(".send .primary")
	v.click("#neuron-state")
	v.sees(".state summary", "kept", "2 items")
	v.click(".report .quiet")

	v.hold(groupBox("vault", v.banker.ID()) + " .head")
	v.dropOn(nodeBox(v.publisher.ID()) + " .head")
	v.sees(".report[data-outcome=done]", "Moved vault to this node")
	v.sees(groupBox("vault", v.publisher.ID()))
	v.click(".report .quiet")

	v.hold(neuronCard("server", "server/bell.npl"))
	v.dropOn(".new-group")
	v.sees("dialog")
	v.press("belfry", kb.Enter)
	v.sees(".report[data-outcome=done]", "Moved server/bell.npl to belfry")
	v.sees(neuronCard("belfry", "server/bell.npl")+" .lit", "msg/s")
	v.manifestHas("[groups.belfry]")
}

func TestTheKeyboardRedeploys(t *testing.T) {
	v := openVillage(t)
	v.pressUntil(kb.Tab, "[role=treeitem]")
	v.pressUntil(kb.ArrowDown, neuronCard("server", "server/clock.npl"))
	v.press("m")
	v.pressUntil(kb.ArrowDown, "dialog label:nth-of-type(2) input")
	v.press(kb.Enter)
	v.sees(".report[data-outcome=refused]", "Could not move server/clock.npl to vault", "main")
	v.manifestHas(`files = ["server/**"]   #`)

	v.pressUntil(kb.ArrowDown, neuronCard("server", "server/notes.npl"))
	v.press("m")
	v.pressUntil(kb.ArrowDown, "dialog label:nth-of-type(2) input")
	v.press(kb.Enter)
	v.sees(".report[data-outcome=done]", "Moved server/notes.npl to vault")
	v.manifestHas(`"server/notes.npl"`)
	v.await(`document.activeElement.matches(%s)`, neuronCard("vault", "server/notes.npl"))

	v.press(kb.Home)
	v.pressUntil(kb.PageDown, groupBox("server", v.publisher.ID()))
	v.press("m", kb.Enter)
	v.sees(".report[data-outcome=done]", "Moved server to node")
	v.sees(groupBox("server", v.banker.ID()))
	v.manifestHas(`hosts = ["` + v.banker.ID() + "\"]\n")
}

func TestANeuronIsMadePublicOnlyWhenAsked(t *testing.T) {
	v := openVillage(t)
	v.hold(neuronCard("", "lamp.npl"))
	v.dropOn(groupBox("server", v.publisher.ID()) + " .head")
	v.sees(".report[data-outcome=refused]", "make it public")
	v.manifestHas(`public = ["server/shop.npl"] `)
	// The report lies over every view.
	v.click("#view-map")
	v.sees("[aria-label=Things] th")
	v.await(`[...document.querySelectorAll(".report > *")].every(e => (box => e.contains(document.elementFromPoint(box.x + 9, box.y + 9)))(e.getBoundingClientRect()))`)
	v.click("#view-graph")
	v.click(".report > button")
	v.sees(neuronCard("server", "lamp.npl"), "public")
	v.manifestHas(`public = ["server/shop.npl", "lamp.npl"] `)
}
