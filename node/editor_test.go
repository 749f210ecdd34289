package node_test

import (
	"os"
	"strings"
	"testing"

	"paranode/node"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

// tapKeys presses each in turn, with the pointer a little right of the middle.
func tapKeys(s *node.Session, ctrl bool, keys ...ui.Key) {
	in := ui.Input{Pointer: ui.Point{X: 800, Y: 450}}
	for _, key := range keys {
		in.Strokes = append(in.Strokes, ui.Stroke{Kind: ui.Press, Key: key, At: in.Pointer, Ctrl: ctrl}, ui.Stroke{Kind: ui.Release, Key: key, At: in.Pointer})
	}
	s.Steer(world.Input{Devices: in})
}

func TestEditsReachAnotherNodeAsARelease(t *testing.T) {
	m := newMesh(t)
	author, visitor := m.add(), m.add()
	w := author.develop(folder(t, `ParaUI.SetHandler("onkeydown", function() print(msg.key) end)
-- server/ground.npl --
NPL.this(function() NPL.reply({box = ParaScene.GetObject("box1"):IsValid(), tiles = ParaScene.GetStats().tiles > 0}) end)
-- paranode.toml --
public = ["server/ground.npl"]
[groups.server]
files = ["server/**"]`), false)
	w.reports.expect("release 1")
	name := <-w.name
	owner := must(author.Play(t.Context(), name, node.PlayOptions{Edit: w.dir}))
	defer owner.Close()
	guest, heard := visitor.play(name)
	owner.Loaded(t.Context())
	guest.Loaded(t.Context())

	tapKeys(guest, false, "f4", "4")
	if heard.expect("f4", "4"); guest.Editing() {
		t.Fatal("a visitor has the editor")
	}
	await := func(boxes int, hill bool, host string) {
		t.Helper()
		eventually(t, func() bool {
			seen, found := guest.Snapshot(), 0
			for v := range seen.Objects() {
				if v.Model != nil && v.Model.Rig == nil {
					found++
				}
			}
			return found == boxes && len(seen.Ground.Tiles) > 0 == hill
		}, func() any { return w.reports.all() })
		var reply []byte
		eventually(t, func() bool {
			reply, _ = visitor.Ask(t.Context(), name+"/server/ground.npl", []byte("{}"))
			return string(reply) == host
		}, func() any { return string(reply) })
	}
	tapKeys(owner, false, "f4", "4", "mouseleft", "5", "mouseleft")
	await(1, true, `{"box":true,"tiles":true}`)
	if saved := string(must(os.ReadFile(w.at(npl.EditsFile)))); !strings.Contains(saved, `ParaEdit.Place{name = "box1"`) || !owner.Editing() {
		t.Errorf("the folder has %q", saved)
	}
	tapKeys(owner, true, "z", "z")
	await(0, false, `{"box":false,"tiles":false}`)
}
