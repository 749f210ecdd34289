package render

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
)

func between(before, after world.Visible, blend float64) Frame {
	before.ID, after.ID = 1, 1
	f := frame(ahead, after)
	f.Layers[0].Snapshot.Tick = 1
	f.Layers[0].Previous, f.Layers[0].Blend = frame(ahead, before).Layers[0].Snapshot, blend
	return f
}

func shifted(o world.Visible, x, turn float64) world.Visible {
	o.Position[0], o.Rotation = x, mgl64.QuatRotate(turn, vec{0, 0, 1})
	return o
}

func TestObjectsAreDrawnBetweenTwoSnapshots(t *testing.T) {
	c := card(textured(red, blue))
	for _, blend := range []float64{0, 0.25, 1} {
		wantSame(t, "moving", between(shifted(c, -0.5, 0), shifted(c, 0.5, 0), blend), frame(ahead, shifted(c, blend-0.5, 0)))
	}
	wantSame(t, "turning the short way", between(shifted(c, 0, -3), shifted(c, 0, 3), 0.5), frame(ahead, shifted(c, 0, math.Pi)))
	wantSame(t, "jumping", between(shifted(c, -maxJump-1, 0), c, 0.5), frame(ahead, c))
}

// sliding is a card whose clip takes it 4 m along X in 4 s.
func sliding(t *testing.T) world.Visible {
	o := card(unlit(red))
	o.Model.Rig = &model.Rig{
		Nodes: []model.Node{{Parent: -1, Rotation: [4]float64{3: 1}, Scale: [3]float64{1, 1, 1}}},
		Clips: []model.Clip{{Name: "slide", Duration: 4, Channels: []model.Channel{{Times: []float32{0, 4}, Values: []float32{0, 0, 0, 4, 0, 0}}}}},
	}
	if err := o.Model.Finish(); err != nil {
		t.Fatal(err)
	}
	return with(o, world.Effects{Animation: world.Animation{Clip: "slide", Speed: 1}})
}

func TestAnAnimationIsDrawnAtTheFramesTime(t *testing.T) {
	// At rest it is out of view.
	f, want := frame(ahead, shifted(sliding(t), -3, 0)), frame(ahead, shifted(card(unlit(red)), 0.25, 0))
	f.Time = 3.25
	wantSame(t, "by the time", f, want)
	f.Time, f.Layers[0].Snapshot.Tick = 0, 3.25*world.TickRate
	wantSame(t, "by the tick", f, want)
}

func TestAShadowIsPosedToo(t *testing.T) {
	posed, still := sliding(t), card(unlit(red))
	posed.Position, still.Position = toSun.Mul(20), toSun.Mul(20).Add(vec{2, 0, 0})
	f := frame(above, posed)
	f.Time = 2
	wantSame(t, "shadows", f, frame(above, still))
	if changed(shoot(f), shoot(frame(above))).Empty() {
		t.Error("there is no shadow")
	}
}

func TestALowerResolutionBlursTheSceneAlone(t *testing.T) {
	f := frame(ahead, backdrop(unlit(black)), card(unlit(white)))
	f.Resolution = 0.5
	img := shoot(f)
	for x, want := range map[int]uint8{48: 0, 49: 64, 50: 191, 51: 255} {
		wantPixel(t, img, x, 100, color.RGBA{want, want, want, 255})
		wantPixel(t, img, 100, 199-x, color.RGBA{want, want, want, 255})
	}
	sharp := frame(ahead, backdrop(unlit(black)))
	sharp.Caption = "Sharp"
	for _, resolution := range []float64{0.3, 1e-9, -1, 7, math.NaN()} {
		f = sharp
		f.Resolution = resolution
		wantSame(t, "text", f, sharp)
	}
}

func TestStatsCountWhatIsInView(t *testing.T) {
	shoot(frame(ahead, card(unlit(red)), card(unlit(red)), shifted(card(unlit(red)), 9, 0)))
	if got := shared.Stats(); got != (Stats{Triangles: 4, Objects: 2}) {
		t.Errorf("got %+v", got)
	}
}

// sparks gives off white squares, 10 pixels wide, where a card would be.
func sparks(change func(e *world.Emitter)) world.Visible {
	e := world.Emitter{Stop: math.Inf(1), Life: 1, Size: [2]float64{0.1, 0.1}, Color: [2][4]float32{{1, 1, 1, 1}, {1, 1, 1, 1}}, Texture: textured(white, white).Texture}
	change(&e)
	o := with(visible(nil, ahead.LookAt), world.Effects{Emitter: e})
	o.ID = 1
	return o
}

// particlesAt is where some objects show against black.
func particlesAt(r *Renderer, time float64, objects ...world.Visible) (*image.RGBA, image.Rectangle) {
	f, img := frame(ahead, append(objects, backdrop(unlit(black)))...), image.NewRGBA(image.Rect(0, 0, side, side))
	f.Time = time
	r.Draw(img, f)
	return img, changed(img, shoot(frame(ahead, backdrop(unlit(black)))))
}

func TestAParticleFliesGrowsFadesAndDies(t *testing.T) {
	o := sparks(func(e *world.Emitter) {
		e.Start, e.Burst, e.Offset, e.Velocity, e.Acceleration = 2, 1, vec{0.1, 0, 0}, vec{0.6, 0, 0}, vec{0, -4, 0}
		e.Size[1], e.Color[1] = 0.3, [4]float32{1, 0, 1, 0}
	})
	img, area := particlesAt(shared, 2.5, o)
	if area != image.Rect(130, 140, 150, 160) {
		t.Errorf("half way it covers %v", area)
	}
	wantPixel(t, img, 140, 150, color.RGBA{128, 64, 128, 255})
	for _, time := range []float64{1.9, 3.1} {
		if _, area := particlesAt(shared, time, o); !area.Empty() {
			t.Errorf("at %v s it covers %v", time, area)
		}
	}
}

func TestGlowingParticlesAddUp(t *testing.T) {
	img, _ := particlesAt(shared, 0.5, sparks(func(e *world.Emitter) {
		e.Burst, e.Glow, e.Color = 3, true, [2][4]float32{{1, 0.4, 0, 0.5}, {1, 0.4, 0, 0.5}}
	}))
	wantPixel(t, img, 100, 100, color.RGBA{255, 153, 0, 255})
}

func TestParticlesFollowFromTheIDAndTheTime(t *testing.T) {
	o := sparks(func(e *world.Emitter) { e.Rate, e.Spread = 20, 0.5 })
	want, area := particlesAt(New(), 7.3, o)
	if area.Dx() < 40 || !area.In(image.Rect(45, 45, 155, 155)) {
		t.Errorf("they cover %v", area)
	}
	particlesAt(shared, 7, o)
	if got, _ := particlesAt(shared, 7.3, o); !changed(got, want).Empty() {
		t.Error("an earlier frame changed them")
	}
	o.ID++
	if got, _ := particlesAt(shared, 7.3, o); changed(got, want).Empty() {
		t.Error("another object has the same ones")
	}
}

func TestParticlesTrailBehindAMovingEmitter(t *testing.T) {
	o, r := sparks(func(e *world.Emitter) { e.Rate = 100 }), New()
	var img *image.RGBA
	for i := range 101 { // right for half a second, and then up
		o.Position = ahead.LookAt.Add(vec{float64(min(i, 50)-50) / 100, float64(max(i-50, 0)) / 100, 0})
		img, _ = particlesAt(r, 1+float64(i)/100, o)
	}
	for at, want := range map[image.Point]color.RGBA{{55, 100}: white, {100, 100}: white, {100, 55}: white, {75, 75}: black} {
		wantPixel(t, img, at.X, at.Y, want)
	}
}

func TestParticlesAreBoundedInNumberAndFill(t *testing.T) {
	for size, most := range map[float64]int{0.001: maxParticles, 1: 4 * particleLayers} {
		var objects []world.Visible
		for range 9 {
			objects = append(objects, sparks(func(e *world.Emitter) { e.Rate, e.Burst, e.Size = 1e300, math.MaxInt32, [2]float64{size, size} }))
		}
		r := New()
		if particlesAt(r, 0.5, objects...); r.particles.count > most || r.particles.count < most-1 {
			t.Errorf("%d of size %v are drawn", r.particles.count, size)
		}
	}
}

func TestNonsenseEffectsStillGiveAPicture(t *testing.T) {
	for _, value := range []float64{0, -1, math.NaN(), math.Inf(1), math.Inf(-1), 1e300, 1e-320} {
		for place := range 16 {
			o, sky := sparks(func(e *world.Emitter) { e.Rate = 9 }), world.DefaultSky()
			o.Effects.Light = model.Light{Color: [3]float32{1, 1, 1}, Range: 3, Cone: 1}
			f := under(&sky, between(o, o, 0.5))
			e, l := &o.Effects.Emitter, &o.Effects.Light
			*[]*float64{
				&e.Start, &e.Stop, &e.Rate, &e.Life, &e.Spread, &e.Size[0], &e.Velocity[1], &l.Range, &l.Cone, &l.Position[0], &l.Direction[0],
				&sky.Sun[0], &sky.Sun[1], &f.Time, &f.Layers[0].Blend, &f.Layers[0].Previous.Clusters[0].Objects[0].Position[0],
			}[place] = value
			if !shoot(f).Opaque() {
				t.Errorf("%v in place %d left part of the picture undrawn", value, place)
			}
		}
	}
}
