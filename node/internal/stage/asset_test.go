package stage

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"

	"paranode/node/internal/gallery"
	"paranode/npl"
)

func TestAssetsAppearAsTheyArrive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := slowFiles{files{"skin.png": heightMap(make([]uint16, 5))}, make(chan struct{})}
		p := start(t, files{"main.npl": `
			local box = ParaScene.CreateMeshPhysicsObject("", "builtin:box")
			box:SetTexture(ParaAsset.LoadTexture("skin", "./skin.png"))
			ParaScene.Attach(box)
			ParaScene.Attach(ParaScene.CreateMeshPhysicsObject("", "lost.glb"))`,
		}, Config{Player: true, Gallery: gallery.New(gallery.Config{Files: slow, Background: true})})
		if shown := p.shown(); shown[1].Model.Parts[0].Material.Texture != nil || shown[2].Model != nil {
			t.Errorf("at first: %+v", shown)
		}
		close(slow.let)
		synctest.Wait()
		if shown := p.shown(); shown[1].Model.Parts[0].Material.Texture.Image.Rect.Dx() != 5 || shown[2].Model == nil {
			t.Errorf("then: %+v", shown)
		}
	})
}

func TestAnAssetIsFreedOnceNothingUsesItThoughAHandleIsKept(t *testing.T) {
	p := player(t, `
		deck = ParaAsset.LoadStaticMesh("", "deck.gltf")
		local a, b = ParaScene.CreateMeshPhysicsObject("", deck), ParaScene.CreateMeshPhysicsObject("", deck)
		a:SetCollider("mesh")
		ParaTerrain.SetTile(0, 0, "a.png", {texture = "a.png"})
		NPL.after(1, function() ParaScene.Delete(a) end)
		NPL.after(41, function() ParaScene.Delete(b)  ParaTerrain.RemoveTile(0, 0) end)
	`, "deck.gltf", platform(1), "a.png", heightMap([]uint16{0}))
	for _, want := range []int{5, 4, 1} { // the last is the avatar's
		if got := p.cfg.Gallery.Stats().Assets; got != want {
			t.Errorf("after %v there are %d assets, want %d", p.now, got, want)
		}
		p.run(40)
	}
	p.want()
}

func TestAHostCollidesWithAMeshThatFollowsItsObjectsModel(t *testing.T) {
	p := start(t, files{"low.gltf": platform(1), "high.gltf": platform(2), "main.npl": prelude + `
		local function deck(model)
			local o = put(ParaScene.CreateMeshPhysicsObject("deck", model, 1, 5, 1), 0, 0, 0)
			say(o:GetCollider(), ParaScene.Pick(0, 9, 0, 0, -1, 0).y)
			return o
		end
		deck("low.gltf"):SetCollider("mesh")
		deck("low.gltf")
		deck("high.gltf"):SetCollider("mesh", "low.gltf")
		deck("high.gltf"):SetCollider("cylinder")
		deck("")`}, Config{})
	p.want("nil 0", "mesh 1", "mesh 2", "mesh 1", "cylinder 5")
	if stats := p.cfg.Gallery.Stats(); stats.Assets != 2 || stats.Unused != 2 {
		t.Errorf("want two colliders, both let go: %+v", stats)
	}
}

// release is files that a gallery can tell from others.
type release struct{ files }

func (release) Name() string                                  { return "test" }
func (release) Outdated() bool                                { return false }
func (r release) Stamp(_ context.Context, path string) string { return r.files[path] }

func (release) Newer(ctx context.Context) (gallery.Edition, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestCollidersAndTerrainFollowANewerRelease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first := release{files{"deck.gltf": platform(1), "map.png": heightMap([]uint16{0})}}
		p := start(t, files{"main.npl": prelude + `
			put(ParaScene.CreateMeshPhysicsObject("", "deck.gltf"), -9, 0, -9):SetCollider("mesh")
			ParaTerrain.SetTile(1, 1, "map.png", {low = 3, high = 4, onready = function() print(msg.event) end})
			ParaTerrain.SetTile(2, 2, {5, 5, 5, 5}, {texture = "map.png", repeats = 8})
			NPL.every(1, function() say(ParaScene.Pick(-9, 9, -9, 0, -1, 0).y, ParaTerrain.GetHeight(99, 99)) end)`,
		}, Config{Player: true, Gallery: gallery.New(gallery.Config{Files: first, Background: true})})
		synctest.Wait()
		p.run(1).want("onready", "1 3")
		second := release{files{"deck.gltf": platform(2), "map.png": heightMap([]uint16{65535, 65535})}}
		if err := p.cfg.Gallery.Switch(second, func() error { return nil }); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		p.run(1).want("2 4")
		if tile := p.Snapshot().Ground.Tiles[1]; tile.Texture.Image.Rect.Dx() != 2 || tile.Repeat != 8 || tile.High != 5 {
			t.Errorf("the textured tile is %+v", tile)
		}
	})
}

func TestDecodingAFreedAssetAgainIsCharged(t *testing.T) {
	p := startWith(t, files{"a.png": heightMap(slices.Repeat([][]uint16{make([]uint16, 512)}, 512)...), "main.npl": `
		local function load() ParaAsset.LoadTexture("", "a.png")  print("loaded") end
		load()  NPL.after(1, load)  NPL.after(40, load)`}, Config{Player: true}, npl.Limits{Instructions: 100_000})
	p.run(2).want("loaded", "loaded").run(40).wantFault("instruction limit")
}
