package editor

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"paranode/node/internal/edits"
	"paranode/npl"
	"paranode/world/ui"
)

func sameScene(t testing.TB, who string, got, want []string) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= min(len(got), len(want)) || got[i] != want[i] {
			t.Fatalf("%s has\n%q\nand not\n%q", who, got[min(i, len(got)-1)], want[min(i, len(want)-1)])
		}
	}
}

// grounds are each way that a script can have made terrain. A tile has an object too.
var grounds = []string{
	`prop("", 12, ParaTerrain.GetHeight(10, 0))`,
	`ParaTerrain.SetTileSize(32) ParaTerrain.SetTiles(0, -1, 1, 2, hills, {cells = 8}) prop("", 12, ParaTerrain.GetHeight(10, 0))`,
	`ParaTerrain.SetPager(function() ParaTerrain.SetTile(msg.i, msg.j, hills, {cells = 8}) prop("rock" .. msg.i .. msg.j, msg.x + 9, msg.z + 5) end, 64)`,
}

const scenery = `
local function hills(x, z) return math.sin(x / 5) * math.cos(z / 7), 0.5, x / 100, 0.5 end
%s
local crate = prop("crate", 6, %d)
crate.onclick = function() end
crate:SetBehavior("a.lua")
local x, y, z = crate:GetPosition()
prop("beside", x + 2, z):SetRotation(0.2, 0.1, 0, 1)
`

// doAnything is one gesture, aimed at an object more often than not.
func (d *desk) doAnything(r *rand.Rand) {
	pick := func(keys ...ui.Key) ui.Key { return keys[r.IntN(len(keys))] }
	d.point(4+r.Float64()*12, 0, r.Float64()*12-6)
	kind := r.IntN(12)
	if kind < 7 {
		var spots []edits.Item
		for v := range d.seen.Objects() {
			subject, _ := d.member.stage.Subject(v.ID)
			if x, y, _ := d.project(v.Position); x > 250 && x < 1000 && y > 150 && y < 700 {
				spots = append(spots, subject.Item)
			}
		}
		slices.SortFunc(spots, func(a, b edits.Item) int { return strings.Compare(a.String(), b.String()) })
		if d.tap(pick("1", "1", "2", "3")); len(spots) > 0 {
			at := spots[r.IntN(len(spots))].Position.V
			d.click(at[0], at[1]+0.4, at[2])
		}
	}
	switch kind {
	case 0, 1, 2:
		if d.editable() {
			d.dragBy(r.Float64()*200-100, r.Float64()*100-50)
		}
	case 3:
		d.tap(pick("delete", "delete", "delete", "up", "pageup", "comma", "equal"))
	case 4:
		d.tap("ctrl", "d")
	case 5:
		d.press(string(pick("Solid", "Reset")))
	case 6:
		if d.editable() && d.press(string(pick("On click", "Behaviour"))) {
			d.press(string(pick("None", "New neuron", "b.")))
		}
	case 7, 8:
		d.tap(pick("4", "4", "5", "6", "7", "8"))
		d.dragBy(r.Float64()*200-100, r.Float64()*100-50)
	default:
		for range 1 + r.IntN(3) {
			d.tap("ctrl", pick("z", "z", "y"))
		}
	}
}

// The owner gets releases late, and another player skips some. Now and then the author
// changes a script too.
func TestAllEndWithTheSameSceneAfterAnyEdits(t *testing.T) {
	calls := map[string]bool{}
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r, ground := rand.New(rand.NewPCG(seed, 1)), grounds[seed%3]
			d := newDesk(t, `NPL.load("scenery.npl") NPL.this(function() prop("late", 10, -4) end)`,
				"scenery.npl", props+fmt.Sprintf(scenery, ground, 0), "a.lua", "function onstart() end", "b.lua", "function onstart() end", "b.npl", "",
				"host.npl", `NPL.load("scenery.npl")`, "paranode.toml", "[groups.server]\nfiles = ['host.npl']")
			lagging := d.release()
			other, host := join(t, lagging, npl.PlayerGroup, "main.npl").run(5), join(t, lagging, "server", "host.npl").run(5)
			for step := range 60 {
				d.doAnything(r)
				if r.IntN(15) == 0 && seed%3 != 2 { // which would have the tiles make their objects anew
					d.put("scenery.npl", props+fmt.Sprintf(scenery, ground, r.IntN(4)))
				}
				if r.IntN(2) == 0 {
					d.follow(lagging)
					d.wait(1)
					lagging = d.release()
				}
				if r.IntN(3) == 0 {
					other.follow(d.release())
					other.run(r.IntN(3))
					host.follow(d.release())
					host.run(1)
				}
				if step%20 < 19 {
					continue
				}
				lagging = d.release()
				d.publish()
				other.follow(lagging)
				host.follow(lagging)
				newcomer := join(t, lagging, npl.PlayerGroup, "main.npl").run(10)
				sameScene(t, "the owner", d.scene(), newcomer.scene())
				sameScene(t, "a player who was there", other.run(2).scene(), newcomer.scene())
				if host.run(2); seed%3 != 2 { // a host pages only where someone is
					sameScene(t, "the host", host.ground(), newcomer.ground())
				}
				for _, it := range d.work.doc.Layout().Items {
					call, _, _ := strings.Cut(it.String(), "{")
					calls[call] = true
					here, there := newcomer.object(it.Neuron, it.Name), host.object(it.Neuron, it.Name)
					if it.Placed() && (here.Position != there.Position || here.Solid != there.Solid || here.Scale != there.Scale) {
						t.Errorf("the host has %v and not %v", there, here)
					}
				}
				for _, s := range d.work.doc.Layout().Strokes {
					calls[s.Brush.String()] = true
				}
				if d.work.previewing {
					t.Errorf("the owner still has a preview of\n%s", d.lines())
				}
			}
		})
	}
	if len(calls) < 7 {
		t.Errorf("only %v were tried", calls)
	}
}

// BenchmarkDrag is a tick of one, among so many placed objects.
func BenchmarkDrag(b *testing.B) {
	for _, count := range []int{100, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var file strings.Builder
			for i := range count {
				fmt.Fprintf(&file, "ParaEdit.Place{name = 'b%d', model = 'builtin:box', position = {%d, 0, %d}}\n", i, 20+i%100*3, i/100*3)
			}
			d := newDesk(b, crate, npl.EditsFile, header+file.String())
			d.point(6, 1, 0)
			d.down("mouseleft")
			for i := 0; b.Loop(); i++ {
				d.point(float64(7+i%2), 1, 0)
			}
		})
	}
}
