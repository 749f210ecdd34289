package node_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paranode/node"
)

const limitAdvice = "start the node with a larger --max-download"

func (m *mesh) addLimited(maxDownload int64) *peer {
	p := &peer{t: m.t, log: &transcript{t: m.t}}
	p.Node = must(m.Add(m.t.Context(), node.Config{MaxDownload: maxDownload, Log: slog.New(slog.NewTextHandler(p.log, nil))}))
	return p
}

// padding is a line that no other file has.
func padding(size int) string { return fmt.Sprintf("%*d\n", size-1, rand.Uint64()) }

func TestAllThatAWorldCausesCountsAgainstItsDownloadLimit(t *testing.T) {
	const limit, large = 100_000, 70_000
	m := newMesh(t)
	author := m.add()
	publish := func(text string) string {
		return author.publish(folder(t, text+"\n-- paranode.toml --\n"+fmt.Sprintf(`name = "w%d"`, rand.Uint64()))).Name
	}
	// The world's own script leaves no room for another large file.
	script := func(code string) string { return code + "\nprint('goes on')\n--" + padding(large) }
	show := func(path string) string {
		return fmt.Sprintf(`local o = ParaScene.CreateMeshPhysicsObject("", %q) ParaScene.Attach(o) `, path)
	}
	other := "para://" + publish("print()\n"+triangleFile("a.gltf", 1)+padding(large)+"-- b.lua --\n--"+padding(limit-large))
	for name, world := range map[string]string{
		"assets":        script(show("a.gltf")+show("b.gltf")) + triangleFile("a.gltf", 1) + padding(large) + triangleFile("b.gltf", 1) + padding(large),
		"linked assets": script(show(other + "/a.gltf")),
		"guests":        script(show("builtin:box") + `o:SetBehavior("` + other + `/b.lua")`),
	} {
		player := m.addLimited(limit)
		session, printed := player.play(publish(world))
		printed.expect("goes on")
		player.log.awaitText("will have placeholders")
		session.Loaded(t.Context())
		if said := strings.Join(player.log.all(), ""); strings.Count(said, "will have placeholders") != 1 || name == "assets" && strings.Count(said, limitAdvice) != 1 {
			t.Errorf("%s: the player was told %s", name, said)
		}
		player.stop()
	}
}

func TestEndlessReleasesStopAtTheDownloadLimit(t *testing.T) {
	m := newMesh(t)
	author, player := m.add(), m.addLimited(100_000)
	version := func(n int) string { return fmt.Sprintf("print(%d)\n--%s", n, padding(40_000)) }
	dir := folder(t, version(1))
	_, printed := player.play(author.publish(dir).Link)
	printed.expect("1")
	write(t, dir, version(2))
	author.publish(dir)
	printed.expect("2")
	write(t, dir, version(3))
	author.publish(dir)
	player.log.awaitText(limitAdvice)

	_, printed = player.play(author.publish(folder(t, version(4)+"-- paranode.toml --\nname = \"another\"")).Link)
	printed.expect("4")
}

func TestGetAndPinRefuseAReleaseOverTheDownloadLimit(t *testing.T) {
	m := newMesh(t)
	link := m.add().publish(folder(t, "print()\n-- note.txt --\nsmall\n-- large --\n"+padding(200_000))).Name
	p, out := m.addLimited(100_000), filepath.Join(t.TempDir(), "out")
	_, err := p.Get(t.Context(), link, out, nil)
	expectError(t, err, limitAdvice)
	if _, err := os.Stat(out); err == nil {
		t.Error("get wrote something")
	}
	_, err = p.Pin(t.Context(), link, nil)
	expectError(t, err, limitAdvice)
	p.expectNote(link+"/note.txt", "small")
	must(m.addLimited(300_000).Pin(t.Context(), link, nil))
}
