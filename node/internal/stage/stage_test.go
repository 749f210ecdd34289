package stage

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/png"
	"io/fs"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/node/internal/gallery"
	"paranode/npl"
	"paranode/world"
)

type files map[string]string

func (f files) Find(_ context.Context, path string) (string, error) {
	if _, ok := f[path]; !ok {
		return "", fs.ErrNotExist
	}
	return path, nil
}

func (f files) ReadFile(ctx context.Context, path string, _ int64) ([]byte, error) {
	_, err := f.Find(ctx, path)
	return []byte(f[path]), err
}

// play is a group on a stage, and all that it has printed or had reported.
type play struct {
	*Stage
	t     *testing.T
	now   time.Duration
	lines []string
}

func start(t *testing.T, f files, cfg Config) *play {
	t.Helper()
	p := &play{t: t}
	say := func(line string) { p.lines = append(p.lines, line) }
	ns, err := npl.OpenNamespace(t.Context(), "test", f)
	if err != nil {
		t.Fatal(err)
	}
	g := npl.NewGroup(t.Context(), npl.Config{
		Node: "here", Namespace: ns, Group: npl.PlayerGroup,
		Limits: npl.Limits{Instructions: 2_000_000, Memory: 1 << 20},
		Print:  say, Fault: func(f *npl.Fault) { say(f.Error()) },
	})
	t.Cleanup(g.Close)
	cfg.Memory = cmp.Or(cfg.Memory, npl.DefaultMemory/memoryShare)
	if cfg.Player && cfg.Gallery == nil {
		cfg.Gallery = gallery.New(gallery.Config{Files: f, Report: func(err error) { say(err.Error()) }})
		t.Cleanup(cfg.Gallery.Close)
	}
	p.Stage = New(g, cfg)
	if err := g.Start("main.npl", ""); err != nil {
		t.Fatal(err)
	}
	p.respond()
	return p
}

func player(t *testing.T, main string) *play {
	t.Helper()
	return start(t, files{"main.npl": main}, Config{Player: true, Owner: "here"})
}

// respond runs slices until nothing more is due.
func (p *play) respond() {
	for at, wanted := p.group.Next(); wanted && at <= p.now; at, wanted = p.group.Next() {
		p.group.Slice(p.now)
	}
}

func (p *play) tick(in world.Input) {
	p.now += world.Tick
	p.Tick(in)
	p.respond()
}

func (p *play) finish() *play {
	for _, wanted := p.group.Next(); wanted || p.Moving(); _, wanted = p.group.Next() {
		p.tick(world.Input{})
	}
	return p
}

func (p *play) want(lines ...string) {
	p.t.Helper()
	got := strings.ReplaceAll(strings.Join(p.lines, "\n"), "\t", " ")
	if want := strings.Join(lines, "\n"); got != want {
		p.t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	p.lines = nil
}

func TestOnlyThePlayersGroupHasAnAvatarOrLoadsAssets(t *testing.T) {
	const script = `
		print(ParaScene.GetPlayer():IsValid())
		ParaScene.Attach(ParaScene.CreateCharacter("", ParaAsset.LoadParaX("", "lost.glb")))`
	p := player(t, script)
	p.want("true", `asset "lost.glb": there is no such file: add it or correct the path`)
	biped, _ := model.Builtin("biped")
	if shown := p.Snapshot().Clusters[0].Objects; len(shown) != 2 || shown[0].Model != biped || shown[1].Model != model.Placeholder() {
		t.Errorf("the player sees %+v", shown)
	}
	host := start(t, files{"main.npl": script}, Config{})
	host.want("false")
	if shown := host.Snapshot().Clusters[0].Objects; len(shown) != 1 || shown[0].Model != nil {
		t.Errorf("the host has %+v", shown)
	}
}

func TestAStageIsUnusedAndStillUntilAScriptSaysOtherwise(t *testing.T) {
	if p := player(t, `x = 1`); p.Used() || p.Moving() {
		t.Errorf("used %v, moving %v", p.Used(), p.Moving())
	}
	if p := player(t, `ParaScene.GetPlayer():ToCharacter():MoveTo(1, 0, 0)`); !p.Used() || !p.Moving() {
		t.Errorf("used %v, moving %v", p.Used(), p.Moving())
	}
}

func TestASnapshotShowsWhatScriptsSetWithNoTickBetween(t *testing.T) {
	seen := player(t, `
		local box = ParaScene.CreateMeshPhysicsObject("box", "builtin:box", 1, 1, 1, false, "")
		box:SetPosition(1, 2, 3)  box:SetScale(4, 5, 6)  box:SetRotation(0, 2, 0, 0)
		box:SetColor(1.5, 0.5, 0)  box:SetHeadOnText(7)
		ParaScene.Attach(box)
		ParaScene.CreateMeshPhysicsObject("not attached", "builtin:box")
		ParaCamera.SetEyePos(9, 9, 9)  ParaCamera.SetLookAtPos(1, 1, 1)`).Snapshot()
	box, _ := model.Builtin("box")
	want := world.Visible{
		ID: 2, Model: box, Position: mgl64.Vec3{1, 2, 3}, Scale: mgl64.Vec3{4, 5, 6},
		Rotation: mgl64.Quat{V: mgl64.Vec3{0, 1, 0}}, Color: [3]float32{1, 0.5, 0}, Text: "7",
	}
	if len(seen.Clusters[0].Objects) != 2 || seen.Clusters[0].Objects[1] != want {
		t.Errorf("got %+v, want the player and %+v", seen.Clusters[0].Objects, want)
	}
	if seen.Camera.Eye != (mgl64.Vec3{9, 9, 9}) || seen.Camera.LookAt != (mgl64.Vec3{1, 1, 1}) {
		t.Errorf("the camera is %+v", seen.Camera)
	}
}

// slowFiles answer once they are let.
type slowFiles struct {
	files
	let chan struct{}
}

func (f slowFiles) Find(ctx context.Context, path string) (string, error) {
	<-f.let
	return f.files.Find(ctx, path)
}

func TestAssetsAppearAsTheyArrive(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 5, 5))); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		slow := slowFiles{files{"skin.png": picture.String()}, make(chan struct{})}
		shelf := gallery.New(gallery.Config{Files: slow, Background: true})
		defer shelf.Close()
		p := start(t, files{"main.npl": `
			local box = ParaScene.CreateMeshPhysicsObject("", "builtin:box")
			box:SetTexture(ParaAsset.LoadTexture("skin", "./skin.png"))
			ParaScene.Attach(box)
			ParaScene.Attach(ParaScene.CreateMeshPhysicsObject("", "lost.glb"))`,
		}, Config{Player: true, Gallery: shelf})
		if shown := p.Snapshot().Clusters[0].Objects; shown[1].Model.Parts[0].Material.Texture != nil || shown[2].Model != nil {
			t.Errorf("at first: %+v", shown)
		}
		close(slow.let)
		synctest.Wait()
		if shown := p.Snapshot().Clusters[0].Objects; shown[1].Model.Parts[0].Material.Texture.Image.Rect.Dx() != 5 || shown[2].Model == nil {
			t.Errorf("then: %+v", shown)
		}
	})
}

func TestAClickActivatesAFunctionOrANeuron(t *testing.T) {
	p := start(t, files{
		"main.npl": `
			local box = ParaScene.CreateMeshPhysicsObject("box", "builtin:box")
			box:SetPosition(5, 0, 0)
			ParaScene.Attach(box)
			box.onclick = function()
				print(msg.event, msg.object == box.id, msg.other == ParaScene.GetPlayer().id)
				box.onclick = "door.npl"
			end`,
		"door.npl": `NPL.this(function()
				local box = ParaScene.GetObject(msg.object)
				print(box.name, box.onclick)
				box.onclick = nil
			end)`,
	}, Config{Player: true})
	click := world.Input{Clicks: []world.Ray{{Origin: mgl64.Vec3{2, 0.5, 0}, Direction: mgl64.Vec3{1, 0, 0}}}}
	for range 3 {
		p.tick(click)
	}
	p.want("onclick true true", "box door.npl")
}
