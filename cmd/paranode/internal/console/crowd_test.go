package console_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const crowd = 1000

// openCrowd shows a world in which each of many neurons, in ten folders, passes a message on each second.
func openCrowd(t testing.TB) *tab {
	needBrowser(t)
	cell := func(i int) string { return fmt.Sprintf("cells/row%d/cell%d.npl", i%crowd/100, i%crowd) }
	world := files{
		"paranode.toml": "[groups.server]\nfiles = ['cells/**']\nmain = 'cells/pulse.npl'", "main.npl": "",
		"cells/pulse.npl": `NPL.every(1, function() for row = 0, 9 do NPL.activate(("cells/row%d/cell%d.npl"):format(row, row * 100), {left = 100}) end end)`,
	}
	for i := range crowd {
		world[cell(i)] = fmt.Sprintf(`seen = 0 NPL.this(function() seen = seen + 1 if msg.left > 1 then NPL.activate(%q, {left = msg.left - 1}) end end)`, cell(i+1))
	}
	n := start(t)
	n.publish(t, world)
	p := n.open(t)
	p.sees(`.item.folder[data-path="cells/row9/"] .lit`, "msg/s")
	return p
}

func (p *tab) unfoldAll() {
	p.Helper()
	p.pressUntil(kb.Tab, "[role=treeitem]")
	p.press(kb.End)
	for range p.count(".item.folder") {
		p.pressUntil(kb.ArrowUp, ".item.folder[aria-expanded=false]")
		p.press(kb.ArrowRight)
	}
}

func TestAThousandNeuronsCanBeFoundAndRead(t *testing.T) {
	p := openCrowd(t)
	if folders, neurons := p.count(".item.folder"), p.count(".item.neuron"); folders != 10 || neurons > 2 {
		t.Errorf("at first there are %d folders and %d neurons", folders, neurons)
	}
	p.unfoldAll()
	if n := p.count(`.item.neuron[data-path^="cells/row"]`); n != crowd {
		t.Errorf("unfolded, there are %d cells", n)
	}
	p.press("0")
	p.sees(".remark", "quieter edges not drawn")

	// A poll may change figures, but it makes no card anew.
	remade := eval[int](p, `new Promise(done => {
		let remade = 0;
		new MutationObserver(changes => remade += changes.length).observe(document.querySelector("[role=tree]"), {childList: true});
		new PerformanceObserver(() => done(remade)).observe({type: "measure"});
	})`)
	if remade > 0 {
		t.Errorf("a poll added or removed %d cards", remade)
	}

	p.press(kb.End)
	p.pressUntil(kb.ArrowUp, ".item[data-path^=cells]")
	p.await(`(box => document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).closest(".item")?.dataset.path === "cells/row9/cell999.npl")(document.activeElement.getBoundingClientRect())`)
	p.sees(":focus .lit", "msg/s")
	p.press("/", "cell737", kb.Enter, kb.Enter)
	p.sees(".panel h2", "cells/row7/cell737.npl")
	p.sees(".state .leaf", "seen")

	p.write("[type=search]", "row")
	p.click("#view-table")
	p.sees("#view-table-pane footer", "1–100 of 1,000")
	p.click("#view-table-pane footer button:last-child")
	p.sees("#view-table-pane tbody tr:first-child", "cells/row1/cell100.npl")
}

// BenchmarkAThousandNeurons gives the median milliseconds, by the browser's clock, from
// a poll's answer or a key's press to the end of the frame that shows it.
func BenchmarkAThousandNeurons(b *testing.B) {
	p := openCrowd(b)
	eval[bool](p, `(() => {
		const painted = (list, start) => requestAnimationFrame(() => setTimeout(() => list.push(performance.now() - start)));
		Object.assign(window, {updates: [], presses: [], median: list => list.sort((a, b) => a - b)[list.length >> 1]});
		new PerformanceObserver(seen => painted(updates, seen.getEntries()[0].startTime)).observe({type: "measure"});
		addEventListener("keydown", event => painted(presses, event.timeStamp), true);
		return true;
	})()`)
	measure := func(b *testing.B) {
		eval[int](p, "updates.length = presses.length = 0")
		for i := 0; b.Loop(); i++ {
			p.press([]string{kb.ArrowDown, kb.ArrowUp}[i/8%2])
			p.await(fmt.Sprintf("presses.length > %d && updates.length > %d", i, i))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(eval[float64](p, "median(updates)"), "ms/update")
		b.ReportMetric(eval[float64](p, "median(presses)"), "ms/key")
	}
	p.pressUntil(kb.Tab, "[role=treeitem]")
	b.Run("folded", measure)
	p.unfoldAll()
	p.press("0")
	b.Run("unfolded", measure)
	p.click("#view-table")
	p.pressUntil(kb.Tab, "td button")
	b.Run("table", measure)
}
