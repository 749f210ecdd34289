package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// markup would make an element and ask for a picture, were it ever parsed.
func markup(where string) string { return "<img src=" + where + ">" }

func TestMarkupStaysTextAndNoRequestLeaves(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file names with < in them")
	}
	needBrowser(t)
	publisher, guest := start(t), start(t)
	file := "server/" + markup("file") + ".npl"
	_, link := publisher.publish(t, files{
		"paranode.toml": fmt.Sprintf("name = %q\n[groups.server]\nfiles = ['server/**']\nmain = %q\n", markup("title"), file),
		"main.npl":      `ParaScene.Attach(ParaScene.CreateCharacter("<img src=thing>", "", "", false, 0.35, 0, 1))`,
		file: `-- </li><img src=source>
NPL.declare{about = "<img src=about>"}
state = {["<img src=key>"] = "<img src=value>"}
print("<img src=print>")
NPL.this(function()
  if msg.fail then error("<img src=error>") end
  if msg.echo then NPL.reply({echo = msg.echo}) end
end)`,
	})
	publisher.play(t, link, "owner")
	visit := guest.play(t, link, markup("NICK"))
	// A nick loses its punctuation before any page sees it.
	const nick = "img srcNICK"
	p := publisher.open(t)
	stillText := func(selector string, texts ...string) {
		t.Helper()
		p.sees(selector, texts...)
		if n := p.count("img:not(h1 img)"); n > 0 {
			t.Fatalf("%d pictures have appeared by the time of %s", n, selector)
		}
	}

	stillText(".summary h2", markup("title"))
	stillText(".item.node", nick)
	stillText(neuronCard("server", file), markup("file"))
	p.compose("server", file, `{"echo": "<img src=reply>"}`)
	stillText(".declared", markup("about"))
	p.click(".send .primary")
	stillText(".reply", markup("reply"))
	p.write("#message", `{"fail": true}`)
	p.click(".send .buttons button:not(.primary)")
	stillText(".waterfall tr", markup("file"), markup("error"))
	p.click("#neuron-state")
	p.click(".state li:last-child > details > summary")
	stillText(".state .leaf", markup("key"), markup("value"))
	p.click("#neuron-source")
	stillText(".source li", "</li>"+markup("source"))
	p.click("#neuron-log")
	stillText(".panel .line", markup("print"))
	p.click(".panel > header button:not(.quiet)")
	stillText("dialog", markup("file"))
	p.click("dialog [type=button]")

	p.click("#view-table")
	stillText("#view-table-pane td", markup("file"))
	p.click("#view-peers")
	stillText("[aria-label=Peers] td", nick)
	p.click("#view-map")
	stillText("[aria-label=Things] td", markup("thing"))
	stillText("[aria-label=Things] td", nick)
	p.click("#view-log")
	<-visit.Command("say " + markup("chat"))
	stillText("main .line[data-kind=chat]", nick, markup("chat"))
	stillText("main .line[data-kind=error]", markup("error"))

	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.requested) == 0 {
		t.Error("no request was seen")
	}
	for _, url := range p.requested {
		if !strings.HasPrefix(url, publisher.Console()+"/") {
			t.Errorf("the page asked for %s", url)
		}
	}
}

func TestABrowserWithNoTicketIsToldWhatToDo(t *testing.T) {
	p := newTab(t)
	n := start(t)
	for _, path := range []string{"/", "/console/", "/console/GUESSED/", "/console/GUESSED/js/main.js", "/metrics"} {
		response, err := chromedp.Run(p.ctx, chromedp.NavigateResponse(n.Console()+path))
		if check(t, err); response.Status != http.StatusUnauthorized {
			t.Errorf("%s: status %d", path, response.Status)
		}
		p.sees("body", "paranode console")
	}

	first := n.open(t)
	if status := eval[int](first, `fetch("/v1/overview", {method: "POST"}).then(r => r.status)`); status != http.StatusUnauthorized {
		t.Errorf("the page's own request with no token: status %d", status)
	}
	p.do(chromedp.Navigate(eval[string](first, "location.href")))
	p.sees("body > [role=alert]", "This link has been used")
}

func TestAPageOfAnotherOriginIsRefused(t *testing.T) {
	p := newTab(t)
	p.tolerant = true
	n := start(t)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html><title>Other</title>") }))
	defer other.Close()
	link, key := n.link(t), eval[string](n.open(t), `sessionStorage.getItem("key:" + location.pathname)`)
	p.do(chromedp.Navigate(other.URL))

	// It has even been told a key, and a ticket.
	for what, attempt := range map[string]string{
		"read":   fmt.Sprintf(`fetch(%q, {method: "POST", headers: {Authorization: "Bearer %s"}})`, n.Console()+"/v1/overview", key),
		"enter":  fmt.Sprintf(`fetch(%q, {method: "POST", mode: "no-cors"})`, link+"enter"),
		"import": fmt.Sprintf(`import(%q)`, link+"js/format.js"),
	} {
		if eval[bool](p, attempt+".then(() => true, () => false)") {
			t.Errorf("another origin can %s", what)
		}
	}
	eval[bool](p, `new Promise(loaded => document.body.append(Object.assign(document.createElement("iframe"), {src: %s, onload: () => loaded(true)})))`, link)

	// Neither its request nor its frame has spent the ticket.
	rightful := newTab(t)
	rightful.do(chromedp.Navigate(link))
	rightful.sees(".connection", "Live")
}

func TestTheBrowserItselfKeepsStringsFromBecomingMarkup(t *testing.T) {
	needBrowser(t)
	p := start(t).open(t)
	p.tolerant = true
	if eval[bool](p, `(async () => document.body.innerHTML = "<b></b>")().then(() => true, () => false)`) {
		t.Error("innerHTML can be set")
	}
}
