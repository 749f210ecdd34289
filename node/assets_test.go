package node_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paranode/assets/model"
	"paranode/node"
)

// triangleFile is a txtar entry for a model of that height.
func triangleFile(path string, height float64) string {
	corners := must(binary.Append(nil, binary.LittleEndian, [9]float32{3: 1, 7: float32(height)}))
	return fmt.Sprintf(`-- %s --
{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
"bufferViews":[{"buffer":0,"byteLength":36}],
"buffers":[{"uri":"data:application/octet-stream;base64,%s","byteLength":36}]}
`, path, base64.StdEncoding.EncodeToString(corners))
}

// exhibition shows each model that it is sent, labelled with its path.
const exhibition = `
NPL.this(function()
  if not msg.show then return end
  local piece = ParaScene.CreateMeshPhysicsObject("", msg.show, 1, 1, 1, false, "")
  piece:SetHeadOnText(msg.show)
  ParaScene.Attach(piece)
end)
-- paranode.toml --
public = ["main.npl"]
`

// visitor is a node that plays the exhibition.
type visitor struct {
	*peer
	name    string
	session *node.Session
}

func (m *mesh) visit(published node.Publication) visitor {
	p := m.add()
	session, _ := p.play(published.Link)
	return visitor{p, published.Name, session}
}

func (v visitor) show(path string, height float64) *model.Model {
	v.t.Helper()
	if err := v.Send(v.t.Context(), v.name+"/main.npl", fmt.Appendf(nil, `{"show": %q}`, path)); err != nil {
		v.t.Fatal(err)
	}
	return v.sees(path, height)
}

// sees waits for a snapshot in which the model of a path has that height.
func (v visitor) sees(path string, height float64) (seen *model.Model) {
	v.t.Helper()
	eventually(v.t, func() bool {
		for object := range v.session.Loaded(v.t.Context()).Objects() {
			if object.Text == path {
				seen = object.Model
			}
		}
		return seen != nil && seen.Max[1] == height
	}, func() any { return []any{path, seen, v.log.all()} })
	return seen
}

func TestAPlayersAssetsFollowANewRelease(t *testing.T) {
	m := newMesh(t)
	author := m.add()
	dir := folder(t, exhibition)
	for _, name := range []string{"changed", "same", "dropped", "broken", "later"} {
		write(t, dir, triangleFile(name+".gltf", 2))
	}
	player := m.visit(author.publish(dir))
	player.show("changed.gltf", 2)
	kept := map[string]*model.Model{}
	for _, path := range []string{"same.gltf", "dropped.gltf", "broken.gltf"} {
		kept[path] = player.show(path, 2)
	}

	write(t, dir, "-- broken.gltf --\nrubbish\n"+triangleFile("changed.gltf", 3)+triangleFile("later.gltf", 4))
	if err := os.Remove(filepath.Join(dir, "dropped.gltf")); err != nil {
		t.Fatal(err)
	}
	author.publish(dir)
	player.sees("changed.gltf", 3)
	player.show("later.gltf", 4)
	player.log.awaitText("broken.gltf")
	for path, before := range kept {
		if player.sees(path, 2) != before {
			t.Errorf("%s was loaded again", path)
		}
	}
	if log := strings.Join(player.log.all(), ""); strings.Count(log, "event=asset") != 1 {
		t.Errorf("want only the broken model reported, got %s", log)
	}
}

func TestALinkedAssetFollowsItsNameButNotALinkToARelease(t *testing.T) {
	m := newMesh(t)
	sculptor, studio := m.add(), folder(t, triangleFile("statue.gltf", 2))
	first := sculptor.publish(studio)
	byName, byRelease := "para://"+first.Name+"/statue.gltf", "para://"+first.Release+"/statue.gltf"
	player := m.visit(m.add().publish(folder(t, exhibition)))
	player.show(byName, 2)
	player.show(byRelease, 2)
	for _, height := range []float64{3, 4} {
		write(t, studio, triangleFile("statue.gltf", height))
		sculptor.publish(studio)
		player.sees(byName, height)
		player.sees(byRelease, 2)
	}
}
