package main

import (
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"paranode/node"
	"paranode/testnet"
	"paranode/world/render"
)

// A picture of noise of this side is a PNG of 1 MB.
const (
	pictureSide = 500
	pictures    = 100
)

var homeLine = testnet.Link{RoundTrip: 50 * time.Millisecond, Bandwidth: 50_000_000 / 8}

// gallery is a world that shows all of its pictures, so a player asks for them all at once.
func gallery(l *lab) string {
	dir, noise := l.tempDir(), rand.NewChaCha8([32]byte{})
	picture := image.NewNRGBA(image.Rect(0, 0, pictureSide, pictureSide))
	for i := range l.scaled(pictures) {
		must(noise.Read(picture.Pix))
		file := must(os.Create(filepath.Join(dir, fmt.Sprintf("%d.png", i))))
		check((&png.Encoder{CompressionLevel: png.NoCompression}).Encode(file, picture))
		check(file.Close())
	}
	check(os.WriteFile(filepath.Join(dir, "main.npl"), fmt.Appendf(nil, `
for i = 0, %d - 1 do
  local crate = ParaScene.CreateMeshPhysicsObject("crate" .. i, "builtin:box", 1, 1, 1, true, "")
  crate:SetTexture(ParaAsset.LoadTexture("picture" .. i, i .. ".png"))
  crate:SetPosition(4 + 2 * math.floor(i / 10), 0, 2 * (i %% 10) - 9)
  ParaScene.Attach(crate)
end`, l.scaled(pictures)), 0o600))
	return dir
}

// firstFrame runs in real time, so that the processor's work counts, from the start of a
// new node that knows only the publisher's address. The baseline is the least that any
// download could take, since a measured one is slower and would flatter the ratio.
func firstFrame(l *lab) round {
	dir, size := gallery(l), int64(0)
	for _, file := range must(os.ReadDir(dir)) {
		size += must(file.Info()).Size()
	}
	return func() result {
		mesh := must(testnet.Simulate(l.ctx, 1, homeLine))
		l.later(func() { _ = mesh.Close() }) // its homes are temporary
		name := must(mesh.Publish(l.ctx, dir)).Name
		took := timed(func() {
			session := must(must(mesh.Add(l.ctx, node.Config{})).Play(l.ctx, name, node.PlayOptions{}))
			for session.Snapshot() == nil {
				check(l.ctx.Err())
				check(session.Err())
				time.Sleep(time.Millisecond)
			}
			scene, renderer := session.Snapshot(), render.New()
			renderer.Draw(image.NewRGBA(image.Rect(0, 0, 1280, 720)), render.Compose(scene, nil, 0, scene.Camera))
			if renderer.Stats().Triangles == 0 {
				failf("the first frame is empty")
			}
		})
		return result{took, float64(size) / float64(homeLine.Bandwidth)}
	}
}
