package render

import (
	"image/color"
	"testing"

	"paranode/world"
)

func numbered(id world.ID, c color.RGBA) world.Visible {
	o := card(unlit(c))
	o.ID, o.Text = id, string(rune('a'+id))
	return o
}

func clustered(camera world.Camera, clusters ...*world.Cluster) Frame {
	return Frame{Camera: camera, Layers: []Layer{{Snapshot: &world.Snapshot{Clusters: clusters}}}}
}

func TestTheHigherIDShowsHoweverObjectsAreClustered(t *testing.T) {
	a, b, c := numbered(1, red), numbered(2, green), numbered(3, blue)
	want := frame(ahead, a, b, c)
	wantPixel(t, shoot(want), 100, 100, blue)
	wantSame(t, "reversed", want, frame(ahead, c, b, a))
	wantSame(t, "split", want, clustered(ahead, cluster(c), cluster(b, a)))

	layered := frame(ahead, c)
	layered.Layers = append(layered.Layers, frame(ahead, a).Layers[0])
	wantPixel(t, shoot(layered), 100, 100, blue)
	layered.Layers = append(layered.Layers, frame(ahead, numbered(3, white)).Layers[0])
	wantPixel(t, shoot(layered), 100, 100, white)
}

func TestAClusterIsCulledByItsBox(t *testing.T) {
	// The box does not hold the card, which shows only if it is looked at.
	for at, want := range map[vec]bool{{0, 10, -300}: true, {0, 10, 300}: false, {0, 10, -2100}: false, ahead.Eye.Add(toSun.Mul(90)): true} {
		c := &world.Cluster{Min: at, Max: at.Add(vec{1, 1, 1}), Objects: []world.Visible{card(unlit(red))}}
		if shown := shoot(clustered(ahead, c)).RGBAAt(100, 100) == red; shown != want {
			t.Errorf("with its box at %v, shown is %v", at, shown)
		}
	}
}

func TestAHiddenObjectLeavesOnlyItsShadow(t *testing.T) {
	ball := visible(builtin("sphere"), toSun.Mul(2).Sub(vec{0, 0.5, 0}))
	ball.ID, ball.Text = 7, "me"
	f := frame(above, ball)
	f.Layers[0].Snapshot.Hidden = 7
	if area := changed(shoot(f), shoot(frame(above))); area.Empty() || area.Min.X < 85 || area.Max.X > 115 || area.Min.Y < 85 || area.Max.Y > 115 {
		t.Errorf("it changes %v", area)
	}
}

func TestTextDoesNotShowThroughHillsOrWalls(t *testing.T) {
	wall := card(unlit(red))
	wall.Position[2] = -5
	ridge := relief(func(_, z float64) float64 { return 12 * saturate(2-(z+10)*(z+10)/9) })
	plain := visible(builtin("box"), vec{0, 9, -30})
	tagged := plain
	tagged.Text = "text"
	wantSame(t, "a wall", frame(ahead, wall, plain), frame(ahead, wall, tagged))
	wantSame(t, "a hill", landscape(ahead, ridge.tiles(1, 32), plain), landscape(ahead, ridge.tiles(1, 32), tagged))
	if wall.Position[2] = -32; changed(shoot(frame(ahead, wall, plain)), shoot(frame(ahead, wall, tagged))).Empty() {
		t.Error("a wall behind it hides the text")
	}
}
