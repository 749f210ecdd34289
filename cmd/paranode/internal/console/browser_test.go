package console_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const (
	// patience only ends a test that has failed.
	patience = 90 * time.Second
	recheck  = 25 * time.Millisecond
)

// closeBrowser ends the one browser that the tests share.
var closeBrowser = func() {}

func TestMain(m *testing.M) {
	defer func() { closeBrowser() }()
	m.Run()
}

var browser = sync.OnceValues(func() (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, nil
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	closeBrowser = func() { cancel(); stop() }
	return ctx, chromedp.Do(ctx)
})

// tab fails its test if the page throws, or goes against its security policy.
type tab struct {
	testing.TB
	ctx context.Context
	// tolerant is for a page that is meant to be refused.
	tolerant bool

	mu        sync.Mutex
	requested []string
	faults    []string
}

// needBrowser comes first in a test, so that one that is skipped starts no nodes.
func needBrowser(t testing.TB) context.Context {
	ctx, err := browser()
	if err != nil {
		t.Fatalf("cannot start Chromium: %v", err)
	}
	if ctx == nil {
		t.Skip("chromium is not on the PATH")
	}
	return ctx
}

// blankTabs have been used and emptied. Opening one costs more than most tests.
var blankTabs []context.Context

func blankTab(t testing.TB) (ctx context.Context) {
	if last := len(blankTabs) - 1; last >= 0 {
		ctx, blankTabs = blankTabs[last], blankTabs[:last]
		return ctx
	}
	ctx, _ = chromedp.NewContext(needBrowser(t)) // it ends with the browser
	// Otherwise all tabs but one are hidden, and rest.
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	check(t, err)
	check(t, chromedp.Do(ctx, chromedp.EmulateViewport(1500, 900)))
	return ctx
}

func newTab(t testing.TB) *tab {
	blank := blankTab(t)
	ctx, cancel := context.WithCancel(blank)
	p := &tab{TB: t, ctx: ctx}
	t.Cleanup(func() {
		defer cancel()
		p.do(chromedp.Navigate("about:blank"))
		blankTabs = append(blankTabs, blank)
		p.mu.Lock()
		defer p.mu.Unlock()
		if len(p.faults) > 0 && !p.tolerant {
			t.Errorf("the page failed:\n%s", strings.Join(p.faults, "\n"))
		}
	})
	check(t, chromedp.Listen(ctx, p.note))
	return p
}

func (p *tab) note(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		p.requested = append(p.requested, e.Request.URL)
	case *runtime.EventExceptionThrown:
		p.faults = append(p.faults, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *log.EventEntryAdded:
		if e.Entry.Source == "security" {
			p.faults = append(p.faults, e.Entry.Text)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	check(p, chromedp.Do(ctx, steps...))
}

// eval gives the value of JavaScript, in which each %s is an argument as a string.
func eval[T any](p *tab, script string, args ...string) T {
	p.Helper()
	for _, arg := range args {
		quoted, _ := json.Marshal(arg)
		script = strings.Replace(script, "%s", string(quoted), 1)
	}
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", script, err)
	}
	return value
}

func (p *tab) await(condition string, args ...string) {
	p.Helper()
	for deadline := time.Now().Add(patience); !eval[bool](p, "!!("+condition+")", args...); time.Sleep(recheck) {
		if time.Now().After(deadline) {
			p.Fatalf("never true: %s with %q. The page says:\n%.1500s", condition, args, eval[string](p, `document.body.innerText.replaceAll("\n", " | ")`))
		}
	}
}

// sees waits for a visible element that matches selector and has all of the texts.
func (p *tab) sees(selector string, texts ...string) {
	p.Helper()
	p.await(`[...document.querySelectorAll(%s)].some(e => e.checkVisibility() && %s.split("\0").every(text => e.textContent.includes(text)))`,
		selector, strings.Join(texts, "\x00"))
}

func (p *tab) count(selector string) int {
	p.Helper()
	return eval[int](p, `document.querySelectorAll(%s).length`, selector)
}

func (p *tab) middle(selector string) (x, y float64) {
	p.Helper()
	p.sees(selector)
	at := eval[[2]float64](p, `(async e => {
		for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame); // the camera fits a view once it has a size
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})([...document.querySelectorAll(%s)].find(e => e.checkVisibility()))`, selector)
	return at[0], at[1]
}

// until repeats a gesture whose target may move between a look and the mouse, as it does
// whenever a poll changes the layout.
func (p *tab) until(selector string, hit func(x, y float64) bool) {
	p.Helper()
	for deadline := time.Now().Add(patience); !hit(p.middle(selector)); {
		if time.Now().After(deadline) {
			p.Fatalf("the mouse never lands on %s, but on %s", selector, eval[string](p, "String(window.missed?.outerHTML).slice(0, 300)"))
		}
	}
}

// guard keeps the page from hearing the mouse anywhere but on an element, until hit is asked.
// The graph goes by the press alone.
func (p *tab) guard(selector string) (hit func() bool) {
	p.Helper()
	eval[bool](p, `(selector => {
		const {signal} = window.guarding = new AbortController();
		window.missed = undefined;
		for (const type of ["pointerdown", "mousedown", "click"]) addEventListener(type, event => {
			if (type !== "pointerdown" && guarding.inGraph) return;
			if (!missed && event.target.closest(selector)) {
				guarding.inGraph = !!event.target.closest(".viewport");
				return type === "click" && guarding.abort();
			}
			missed = event.target;
			event.preventDefault();
			event.stopPropagation();
		}, {capture: true, signal});
		return true;
	})(%s)`, selector)
	return func() bool { return eval[bool](p, "guarding.abort(), !missed") }
}

func (p *tab) click(selector string) {
	p.Helper()
	p.until(selector, func(x, y float64) bool {
		hit := p.guard(selector)
		p.do(chromedp.MouseClickXY(x, y))
		return hit()
	})
}

func (p *tab) mouse(kind input.DispatchMouseEventType, x, y float64) {
	p.Helper()
	p.do(chromedp.MouseEvent(kind, x, y, chromedp.ButtonLeft))
}

// hold presses the mouse on an element and starts to drag it.
func (p *tab) hold(selector string) {
	p.Helper()
	p.until(selector, func(x, y float64) bool {
		hit := p.guard(selector)
		p.mouse(chromedp.MousePressed, x, y)
		held := hit()
		if p.mouse(chromedp.MouseMoved, x+12, y); !held {
			p.mouse(chromedp.MouseReleased, 1, 1)
		}
		return held
	})
}

func (p *tab) dropOn(selector string) {
	p.Helper()
	p.until(selector, func(x, y float64) bool {
		p.mouse(chromedp.MouseMoved, x, y)
		aimed := eval[bool](p, `!!document.querySelector(%s)?.closest(".item, .new-group").matches(".target")`, selector)
		if aimed {
			p.mouse(chromedp.MouseReleased, x, y)
		}
		return aimed
	})
}

func (p *tab) press(keys ...string) {
	p.Helper()
	p.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// pressUntil presses a key until the focus is on what matches selector.
func (p *tab) pressUntil(key, selector string) {
	p.Helper()
	for presses := 0; !eval[bool](p, `document.activeElement.matches(%s)`, selector); presses++ {
		if presses == 40 {
			p.Fatalf("the key %q does not lead to %s", key, selector)
		}
		p.press(key)
	}
}

// write replaces what is in a field.
func (p *tab) write(selector, text string) {
	p.Helper()
	p.click(selector)
	p.do(chromedp.KeyEvent("a", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	p.press(text)
}

func neuronCard(group, path string) string {
	return fmt.Sprintf(`.item.neuron[data-group=%q][data-path=%q]`, group, path)
}

func groupBox(group, node string) string {
	return fmt.Sprintf(`.item.group[data-group=%q][data-node=%q]`, group, node)
}

func nodeBox(id string) string { return fmt.Sprintf(`.item.node[data-node=%q]`, id) }
