package console_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"paranode/cmd/paranode/internal/console"
	"paranode/node"
)

type files map[string]string

// owner is a node on loopback, as the command starts it.
type owner struct {
	*node.Node
	client node.Client
}

func start(t testing.TB) owner { return startWith(t, node.Config{}) }

func startWith(t testing.TB, cfg node.Config) owner {
	cfg.Home, cfg.Local, cfg.ConsolePage = t.TempDir(), true, console.Page()
	n, err := node.New(t.Context(), cfg)
	check(t, err)
	t.Cleanup(func() { check(t, n.Close()) })
	return owner{n, node.Client{Home: cfg.Home}}
}

func (o owner) publish(t testing.TB, world files) (dir, link string) {
	dir = t.TempDir()
	for name, text := range world {
		check(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	published, err := o.Publish(t.Context(), dir, node.PublishOptions{})
	check(t, err)
	return dir, published.Link
}

func (o owner) link(t testing.TB) string {
	link, err := o.client.ConsoleLink(t.Context())
	check(t, err)
	return link
}

func (o owner) open(t testing.TB) *tab {
	p := newTab(t)
	p.do(chromedp.Navigate(o.link(t)))
	p.sees(".connection", "Live")
	return p
}

func (o owner) play(t testing.TB, link, nick string) *node.Session {
	session, err := o.Play(t.Context(), link, node.PlayOptions{Nick: nick})
	check(t, err)
	t.Cleanup(session.Close)
	return session
}

const villageManifest = `# A village, for the tests.
name = "village"
public = ["server/shop.npl"]   # anyone may buy

# The shop and its clock.
[groups.server]
files = ["server/**"]   # all of the folder
main = "server/clock.npl"

[groups.vault]
files = ["vault/**"]
main = "vault/bank.npl"
hosts = ["BANKER"]   # a friend's machine
`

// village has its server on the publisher, and its vault on the banker.
type village struct {
	publisher, banker owner
	dir, link         string
	*tab
}

func openVillage(t testing.TB) village {
	needBrowser(t)
	v := village{publisher: start(t), banker: start(t)}
	v.dir, v.link = v.publisher.publish(t, files{
		"paranode.toml":    strings.Replace(villageManifest, "BANKER", v.banker.ID(), 1),
		"main.npl":         `NPL.activate("lamp.npl", {})`,
		"lamp.npl":         `NPL.this(function() lit = true end)`,
		"server/clock.npl": `NPL.every(0.1, function() NPL.activate("server/bell.npl", {}) end)`,
		"server/bell.npl":  `rings = 0 NPL.this(function() rings = rings + 1 end)`,
		"server/notes.npl": `kept = {} NPL.this(function() kept[#kept + 1] = msg.text print("noted " .. msg.text) end)`,
		"server/shop.npl": `NPL.declare{about = "Sells pears.", inputs = {count = {type = "integer", required = true, min = 1}}}
NPL.this(function()
  if msg.count == 13 then error("unlucky") end
  NPL.ask("vault/bank.npl", {amount = msg.count * 3}, function(reply) NPL.reply({balance = reply.balance}) end)
end)`,
		"vault/bank.npl": `balance = 0 NPL.this(function() if msg.amount then balance = balance + msg.amount NPL.reply({balance = balance}) end end)`,
	})
	_, err := v.banker.Pin(t.Context(), v.link, nil)
	check(t, err)
	v.tab = v.publisher.open(t)
	v.sees(groupBox("vault", v.banker.ID()))
	v.sees(groupBox("server", v.publisher.ID()))
	v.sees(neuronCard("vault", "vault/bank.npl") + `[data-condition=awake]`)
	return v
}

// manifestHas also checks that no comment has been lost.
func (v village) manifestHas(text string) {
	v.Helper()
	manifest, err := os.ReadFile(filepath.Join(v.dir, "paranode.toml"))
	check(v, err)
	wanted := []string{text}
	for line := range strings.Lines(villageManifest) {
		if _, comment, has := strings.Cut(line, "#"); has {
			wanted = append(wanted, "#"+comment)
		}
	}
	for _, want := range wanted {
		if !strings.Contains(string(manifest), want) {
			v.Errorf("the manifest lacks %q:\n%s", want, manifest)
		}
	}
}

func (p *tab) compose(group, path, message string) {
	p.Helper()
	p.click(neuronCard(group, path))
	p.sees(".panel h2", path)
	// The form fills itself in when the source comes.
	p.await(`document.querySelector(".source li")`)
	p.click("#neuron-send")
	p.write("#message", message)
}
