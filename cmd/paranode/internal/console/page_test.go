package console_test

import (
	"context"
	"crypto/rand"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"paranode/node"
)

const places = `[...document.querySelectorAll(".item")].map(e => e.style.left + e.style.top).join()`

func TestFiguresAreLiveAndNothingMoves(t *testing.T) {
	v := openVillage(t)
	before := eval[string](v.tab, places)
	v.sees(neuronCard("server", "server/bell.npl")+" .lit", "msg/s")
	v.sees(neuronCard("server", "server/bell.npl")+" .lit", "instr/s")
	v.sees("text.edge.live", "/s")

	v.click(neuronCard("server", "server/bell.npl"))
	v.sees(".state .leaf", "rings")
	const rings = `document.querySelector(".state > .tree > ul > .leaf .number").textContent`
	v.await(rings+" !== %s", eval[string](v.tab, rings))
	v.click("#neuron-flows")
	v.sees(".flows li", "server/clock.npl", "in all")
	if after := eval[string](v.tab, places); after != before {
		t.Errorf("the graph moved from %s to %s", before, after)
	}

	v.click("#view-table")
	v.click("#view-table-pane th:nth-child(5) button")
	v.sees("#view-table-pane th[aria-sort=descending]", "In/s")
	v.sees("#view-table-pane tbody tr:first-child", "server/bell.npl")
}

func TestPeersAndTransfersAreListed(t *testing.T) {
	needBrowser(t)
	// At this rate the download outlasts the test.
	publisher, slow := start(t), startWith(t, node.Config{FetchRate: 16 << 10})
	noise := make([]byte, 8<<20)
	rand.Read(noise)
	_, link := publisher.publish(t, files{"main.npl": "", "noise.bin": string(noise)})
	ctx, stop := context.WithCancel(t.Context())
	var fetching sync.WaitGroup
	fetching.Go(func() { _, _ = slow.Pin(ctx, link, nil) })
	defer fetching.Wait()
	defer stop()

	p := slow.open(t)
	p.click("#view-peers")
	p.sees("[aria-label=Peers] tr", publisher.ID(), "127.0.0.1", "direct")
	p.sees("[aria-label=Transfers] tr", "fetching", "of 8 MiB")
}

func TestAMessageGetsItsReplyOrItsError(t *testing.T) {
	v := openVillage(t)
	v.click(neuronCard("server", "server/shop.npl"))
	v.click("#neuron-send")
	v.sees(".declared", "Sells pears.", "integer, required, at least 1")
	v.click(".send .primary")
	v.sees(".reply", `"balance": 3`)

	for message, refusal := range map[string]string{`{"count":`: "That is not a message", `{"count": "two"}`: "count: wanted an integer"} {
		v.write("#message", message)
		v.click(".send .primary")
		v.sees(".send .alert", refusal)
	}

	v.write("#message", `{"count": 13}`)
	v.click(".send .primary")
	v.sees(neuronCard("server", "server/shop.npl")+" .badge.bad", "1")
	v.click("#neuron-log")
	v.sees(".panel .line[data-kind=error]", "server/shop.npl:3", "unlucky")
	v.click(".panel .line[data-kind=error] button")
	v.sees(".source li:nth-child(3)[aria-current]", `error("unlucky")`)
}

func TestATraceCrossesNodes(t *testing.T) {
	v := openVillage(t)
	v.compose("server", "server/shop.npl", `{"count": 2}`)
	v.click(".send .buttons button:not(.primary)")
	v.sees("#view-trace-pane [role=status]", "on 2 nodes")
	v.sees(`.waterfall tbody tr:nth-child(1)[data-hue="0"][data-outcome=ran]`, "server/shop.npl", "This node")
	v.sees(`.waterfall tbody tr:nth-child(2)[data-hue="1"][data-outcome=ran]`, "vault/bank.npl", "ask", v.banker.ID()[len(v.banker.ID())-8:])
	v.sees(`.waterfall tbody tr:nth-child(3)[data-hue="0"]`, "server/shop.npl", "reply")
}

func TestTheKeyboardAloneSendsAMessage(t *testing.T) {
	v := openVillage(t)
	v.press("/", "NOTES")
	v.await(`document.querySelectorAll(".item.neuron").length === 1`)
	v.press(kb.Enter, kb.Enter)
	v.pressUntil(kb.ArrowRight, "#neuron-send")
	v.pressUntil(kb.Tab, "#message")
	v.do(chromedp.KeyEvent("a", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	v.press(`{"text": "milk"}`)
	v.pressUntil(kb.Tab, ".send .primary")
	v.press(kb.Enter)
	v.sees(".reply", "Sent.")

	v.press(kb.Escape)
	v.await(`document.activeElement.matches(%s) && getComputedStyle(document.activeElement).outlineStyle === "solid"`, neuronCard("server", "server/notes.npl")+":focus-visible")
	v.press(kb.Enter, kb.Home)
	v.sees(".state summary", "kept", "1 item")
	v.sees(".state summary", "input", "1 field, as last received")
	v.pressUntil(kb.Tab, ".state li:last-child > details > summary")
	v.press(kb.Enter)
	v.sees(".state li:last-child .leaf", `"milk"`)

	unnamed := eval[[]string](v.tab, `[...document.querySelectorAll("button, input, select, textarea, [tabindex]")]
		.filter(e => !(e.ariaLabel || e.labels?.length || e.matches("button") && e.textContent || e.hidden)).map(e => e.outerHTML)`)
	if len(unnamed) > 0 {
		t.Errorf("these have no name: %q", unnamed)
	}
}

func TestThePageOutlivesAReloadAndItsNode(t *testing.T) {
	needBrowser(t)
	n := start(t)
	p := n.open(t)
	p.sees(".welcome", "no world yet")
	n.publish(t, files{"main.npl": "", "paranode.toml": "[groups.server]\nfiles = ['keeper.npl']\nmain = 'keeper.npl'", "keeper.npl": ""})
	p.sees(neuronCard("server", "keeper.npl"))
	p.do(chromedp.Reload())
	p.sees(neuronCard("server", "keeper.npl"))

	check(t, n.Close())
	p.sees("body > [role=alert]", "The node has stopped")
	p.click("#view-table")
	p.sees("#view-table-pane", "Errors")
}
